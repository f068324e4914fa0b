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

func TestABurstIsForgivenAndAFloodIsNot(t *testing.T) {
	upd := wire.AppendUpd(nil, &wire.Upd{})
	for seconds, dropped := range map[int]bool{4: false, 5: true} {
		r := newRoom(t, gametest.Deathmatch())
		p := join(r, "")
		for range 2 {
			for range 64 * seconds {
				for range 20 {
					p.Datagram(upd)
				}
				r.Tick()
			}
			tickFor(r, 2*time.Second)
		}
		goodbyes := eventsOf[*message.Goodbye](p)
		if p.closed != dropped || dropped && goodbyes[0].Reason != message.Flooding || r.Refusals()[refusal.OverLimit] < 4*250 {
			t.Errorf("after floods of %d s: %+v, and the refusals %v", seconds, goodbyes, r.Refusals())
		}
	}
}

func TestSilentConnectionsCannotKeepAPlayerOut(t *testing.T) {
	cfg := gametest.Deathmatch()
	cfg.HelloTimeout = time.Second
	r := newRoom(t, cfg)
	var silent []*peer
	for range 2 * room.MaxPlayers {
		silent = append(silent, connect(r))
	}
	if p := join(r, "Ada"); len(eventsOf[*message.Welcome](p)) != 1 || !silent[0].closed || silent[1].closed {
		t.Errorf("the player got %+v", p.events)
	}
	tickFor(r, 1100*time.Millisecond)
	if !silent[127].closed || r.Players().Len() != 1 {
		t.Error("the time for hello is not the room's")
	}
}

func TestHeldSeatsWithoutATicketGiveWayInAFullRoom(t *testing.T) {
	r := newRoom(t, gametest.Deathmatch())
	for range room.MaxPlayers {
		p := connect(r)
		p.Event(wire.AppendEvent(nil, &message.Hello{Version: wire.Version, Features: message.WithResume}))
		p.Close()
		r.Tick()
	}
	if welcomes := eventsOf[*message.Welcome](join(r, "Ada")); len(welcomes) != 1 || welcomes[0].You != 0 || r.Away().Len() != room.MaxPlayers-1 {
		t.Errorf("got %+v, with %d seats held", welcomes, r.Away().Len())
	}
}
