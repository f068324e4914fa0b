package room_test

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// eventNames notes the players' events.
type eventNames struct {
	room.BaseRules
	names []string
}

func (e *eventNames) Event(_ *room.Room, _ sim.BodyID, name, _ string) {
	e.names = append(e.names, name)
}

func TestAnUndecidedHelloWaitsWithTheEventsBehindIt(t *testing.T) {
	rules := &eventNames{}
	cfg := gametest.Deathmatch()
	cfg.Rules = func() room.Rules { return rules }
	r, err := room.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	pass := room.Pass{Undecided: true}
	p := connect(r)
	p.Guard(func(room.Applicant) (room.Pass, *message.Goodbye) { return pass, nil })
	p.Event(wire.AppendEvent(nil, &message.Hello{Version: wire.Version, Features: message.WithResume, Resume: "outdated"}))
	p.Event(wire.AppendEvent(nil, &message.Custom{Name: "first"}))
	for range 6 * int(r.Rate()) { // longer than a client may take to say hello
		r.Tick()
	}
	p.Event(wire.AppendEvent(nil, &message.Custom{Name: "second"}))
	if r.Players().Len() != 0 {
		t.Fatal("it was seated before the guard decided")
	}

	pass = room.Pass{ID: "ada"}
	r.Tick()
	r.Tick()
	if r.FindPlayer("ada") == sim.Nobody || !slices.Equal(rules.names, []string{"first", "second"}) || p.Refusals()[refusal.BadResume] != 1 {
		t.Errorf("%d players, the events %q and the refusals %v", r.Players().Len(), rules.names, p.Refusals())
	}
}
