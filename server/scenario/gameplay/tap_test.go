package gameplay

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// tappedRoom is a room that culls by sight, and real clients in step with it, whose every byte is kept.
type tappedRoom struct {
	*room.Room
	t        *testing.T
	now      time.Duration
	clients  []*tappedClient
	verdicts []*verdict.Verdict
}

type tappedClient struct {
	*core.Client
	core.Controls
	id    sim.BodyID
	conn  *room.Conn
	frame *core.Frame

	got      [][]byte        // every datagram and event
	events   []message.Event // the events among them, effects included
	reliable []message.Event // those of the stream
	down, up []packet
	fate     datagramFate // of those that it is sent

	snapshots *wire.Snapshots
	effects   wire.EffectReader
}

type packet struct {
	event   bool
	payload []byte
}

type datagramFate string

const (
	delivered     datagramFate = ""
	lost          datagramFate = "lost"
	refusedByLink datagramFate = "refused"
)

// queue is one direction of a link.
type queue struct {
	packets *[]packet
	fate    *datagramFate
}

func (q queue) SendDatagram(payload []byte) bool {
	if *q.fate == delivered {
		*q.packets = append(*q.packets, packet{payload: bytes.Clone(payload)})
	}
	return *q.fate != refusedByLink
}

func (q queue) SendEvent(payload []byte) {
	*q.packets = append(*q.packets, packet{event: true, payload: bytes.Clone(payload)})
}

func (queue) Close() {}

// tap returns the yard's room, with a client at each of some places.
func (y *yard) tap(t *testing.T, places ...geom.Vec3) *tappedRoom {
	t.Helper()
	return y.tapWith(t, room.BaseRules{}, places...)
}

func (y *yard) tapWith(t *testing.T, rules room.Rules, places ...geom.Vec3) *tappedRoom {
	t.Helper()
	r := &tappedRoom{t: t}
	cfg := y.config(t)
	cfg.Sight = room.SightOn
	cfg.Rules = func() room.Rules { return rules }
	cfg.Hooks.Judged = func(v *verdict.Verdict) {
		r.verdicts = append(r.verdicts, new(verdict.Verdict))
		r.verdicts[len(r.verdicts)-1].Set(v)
	}
	var err error
	r.Room, err = room.New(cfg)
	must(t, err)
	for _, pos := range places {
		r.join(pos)
	}
	r.run(2 * time.Second)
	return r
}

func (r *tappedRoom) join(pos geom.Vec3) *tappedClient {
	c := r.connect("")
	must(r.t, r.SpawnAs(c.id, room.Placement{Spawn: level.Spawn{Pos: pos}}))
	return c
}

// resume gives a client's seat to a new one.
func (r *tappedRoom) resume(old *tappedClient) *tappedClient {
	r.clients = slices.DeleteFunc(r.clients, func(c *tappedClient) bool { return c == old })
	return r.connect(heard[*message.Welcome](old)[0].Token)
}

func (r *tappedRoom) connect(token string) *tappedClient {
	c := &tappedClient{snapshots: wire.NewSnapshots()}
	c.conn = r.Connect(queue{&c.down, &c.fate})
	var err error
	c.Client, err = core.New(core.Config{Level: r.Level(), Evidence: true, Resumable: true, Resume: token}, queue{&c.up, new(delivered)})
	must(r.t, err)
	r.clients = append(r.clients, c)
	r.step()
	c.id, _ = c.conn.Player()
	return c
}

func (r *tappedRoom) run(d time.Duration) {
	for range r.Rate().Ticks(d) {
		r.step()
	}
}

func (r *tappedRoom) step() {
	r.now += r.Rate().Duration(sim.OneTick)
	for _, c := range r.clients {
		for _, p := range c.up {
			if p.event {
				c.conn.Event(p.payload)
			} else {
				c.conn.Datagram(p.payload)
			}
		}
		c.up = nil
	}
	r.Tick()
	for _, c := range r.clients {
		c.receive(r.now, r.Now())
		c.frame = c.Step(r.now, c.Controls)
		must(r.t, c.Err())
	}
}

func (c *tappedClient) receive(now time.Duration, tick sim.Tick) {
	for _, p := range c.down {
		c.got = append(c.got, p.payload)
		if !p.event {
			c.Datagram(now, p.payload)
			c.readEffects(p.payload)
			continue
		}
		c.Event(p.payload)
		if event, err := wire.ParseEvent(p.payload, tick); err == nil {
			c.events = append(c.events, event)
			c.reliable = append(c.reliable, event)
		}
	}
	c.down = nil
}

// readEffects keeps the effects of a datagram as they were sent, whatever the core makes of them.
func (c *tappedClient) readEffects(datagram []byte) {
	if wire.IsEffects(datagram) {
		_ = c.effects.AddDatagram(datagram, c.snapshots) // a repeat adds nothing
	} else if part, err := c.snapshots.Parse(datagram); err == nil {
		c.effects.AddPart(part)
	}
	if welcome := c.Welcome(); welcome != nil {
		c.events, _ = c.effects.Take(c.events, c.snapshots, &welcome.Game) // the core counts a malformed list
	}
}

// fire has a client turn to a point and pull its trigger once.
func (r *tappedRoom) fire(c *tappedClient, at geom.Vec3) {
	c.Aim = geom.AimAlong(at.Sub(c.frame.Eye))
	r.run(100 * time.Millisecond)
	c.Trigger = true
	r.step()
	c.Trigger = false
}

func (c *tappedClient) sees(id sim.BodyID) bool {
	_, ok := c.Newest(id)
	return ok
}

func (c *tappedClient) entity(kind string) *core.Entity {
	i := slices.IndexFunc(c.frame.Entities, func(e core.Entity) bool { return e.KindName == kind })
	if i < 0 {
		return nil
	}
	return &c.frame.Entities[i]
}

func heard[E message.Event](c *tappedClient) (events []E) {
	for _, event := range c.events {
		if e, ok := event.(E); ok {
			events = append(events, e)
		}
	}
	return events
}

func sounds(c *tappedClient, what message.SoundKind) []*message.Sound {
	return slices.DeleteFunc(heard[*message.Sound](c), func(s *message.Sound) bool { return s.What != what })
}

// expectSameBytes fails unless a client got the same in each of some runs.
func expectSameBytes(t *testing.T, runs ...*tappedClient) {
	t.Helper()
	for _, other := range runs[1:] {
		for i := range min(len(runs[0].got), len(other.got)) {
			if !bytes.Equal(runs[0].got[i], other.got[i]) {
				t.Fatalf("message %d is %x in one run, and %x in another", i, runs[0].got[i], other.got[i])
			}
		}
		if len(other.got) != len(runs[0].got) {
			t.Fatalf("one run has %d messages, and another %d", len(runs[0].got), len(other.got))
		}
	}
}
