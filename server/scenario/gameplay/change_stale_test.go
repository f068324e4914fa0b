package gameplay

import (
	"bytes"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
)

// echoingPath is one direction of a link that can deliver all of its datagrams again, however much later.
type echoingPath struct{ events, datagrams, delivered [][]byte }

func (p *echoingPath) SendEvent(payload []byte) { p.events = append(p.events, bytes.Clone(payload)) }

func (p *echoingPath) SendDatagram(payload []byte) bool {
	p.datagrams = append(p.datagrams, bytes.Clone(payload))
	return true
}

func (*echoingPath) Close() {}

func (p *echoingPath) deliver(event, datagram func([]byte)) {
	for _, payload := range p.events {
		event(payload)
	}
	for _, payload := range p.datagrams {
		datagram(payload)
	}
	*p = echoingPath{delivered: append(p.delivered, p.datagrams...)}
}

func TestDatagramsFromBeforeAChangeCountForNothingAfterIt(t *testing.T) {
	// play returns what both ends make of a second match, at whose start the first one's datagrams may come again.
	play := func(echo bool) (shots int, refused uint64, stats core.Stats, frame *core.Frame) {
		cfg := rotating(t, "")
		cfg.Hooks.Judged = func(*verdict.Verdict) { shots++ }
		r, err := room.New(cfg)
		if err != nil {
			t.Fatal(err)
		}
		var up, down echoingPath
		conn := r.Connect(&down)
		c, err := core.New(core.Config{Level: cfg.Level}, &up)
		if err != nil {
			t.Fatal(err)
		}
		var now time.Duration
		tick := func() {
			now += r.Rate().Duration(sim.OneTick)
			up.deliver(conn.Event, conn.Datagram)
			r.Tick()
			down.deliver(c.Event, func(payload []byte) { c.Datagram(now, payload) })
			c.SetLevel(r.Level())
			frame = c.Step(now, core.Controls{Trigger: true})
		}
		for range 64 {
			tick()
		}

		first := c.Welcome()
		staleUp := up.delivered
		staleDown := down.delivered
		if err := r.ChangeLevel("high"); err != nil {
			t.Fatal(err)
		}
		for i := 0; i < 64 && c.Welcome() == first; i++ {
			tick()
		}
		if echo {
			up.datagrams = append(up.datagrams, staleUp...)
			down.datagrams = append(down.datagrams, staleDown...)
		}
		for range 64 {
			tick()
		}
		for _, count := range r.Refusals() {
			refused += count
		}
		return shots, refused, c.Stats(), frame
	}

	wantShots, wantRefused, wantStats, _ := play(false)
	shots, refused, stats, frame := play(true)
	if shots != wantShots || refused != wantRefused || stats != wantStats {
		t.Errorf("%d shots, %d refusals and %+v; want %d, %d and %+v", shots, refused, stats, wantShots, wantRefused, wantStats)
	}
	if shots < 10 || frame.Self.Pose.Pos.Z < 19 {
		t.Errorf("after %d shots the player is at %v", shots, frame.Self.Pose.Pos)
	}
}
