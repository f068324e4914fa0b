package room_test

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

func TestCustomEventsThatAnOutageHeldUpAreNotDropped(t *testing.T) {
	upd := wire.AppendUpd(nil, &wire.Upd{})
	play := func(r *room.Room, p *peer, seconds int) {
		for range 64 * seconds {
			p.Datagram(upd)
			r.Tick()
		}
	}
	for name, c := range map[string]struct {
		before func(*room.Room, *peer)
		taken  int // of 400 that then arrive at once
	}{
		"steady play":           {func(r *room.Room, p *peer) { play(r, p, 4) }, 32},
		"an outage of the link": {func(r *room.Room, _ *peer) { tickFor(r, 4*time.Second) }, 32 + 4*32},
		"a stall of the server": {func(r *room.Room, _ *peer) { r.Stall(4 * 64) }, 32 + 4*32},
		"a very long silence":   {func(r *room.Room, _ *peer) { tickFor(r, 30*time.Second) }, 32 + 10*32},
	} {
		r := newRoom(t, gametest.Deathmatch())
		p := join(r, "Ada")
		play(r, p, 1)
		c.before(r, p)
		for range 400 {
			p.Event(wire.AppendEvent(nil, &message.Custom{Name: "chat"}))
		}
		if taken := 400 - int(r.Refusals()[refusal.OverLimit]); taken != c.taken {
			t.Errorf("after %s, %d were taken, want %d", name, taken, c.taken)
		}
	}
}
