package room_test

import (
	"fmt"
	"log"
	"time"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// lava hurts every body once a second.
type lava struct{ room.BaseRules }

func (lava) Tick(r *room.Room) {
	if r.Now()%r.Rate().Ticks(time.Second) == 0 {
		for id := range r.Alive().All() {
			r.Damage(sim.Nobody, id, 40)
		}
	}
}

func (lava) Kill(r *room.Room, kill message.Kill) {
	fmt.Println("body", kill.Victim, "burnt after", r.Rate().Duration(r.Now().Time()))
}

// A room has no clock, so a test of rules plays seconds in a moment.
func ExampleRules() {
	cfg, err := game.Load(game.Options{})
	if err != nil {
		log.Fatal(err)
	}
	cfg.Rules = func() room.Rules { return lava{} }
	r, err := room.New(cfg)
	if err != nil {
		log.Fatal(err)
	}
	r.Add(sim.NoTeam, room.Placement{Spawn: r.Spawns()[0]})
	for range r.Rate().Ticks(5 * time.Second) {
		r.Tick()
	}
	// Output: body 128 burnt after 3s
}
