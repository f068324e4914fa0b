// Package modes holds match rules. They are written on the public API of
// package room alone, as a game's own would be.
package modes

import (
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// Deathmatch is everyone against everyone, without end. Players spawn when they
// join and again after each death, away from the living.
type Deathmatch struct {
	room.BaseRules
	RespawnDelay time.Duration

	due [sim.MaxBodies]sim.Tick // when each dead player comes back
}

// Join implements room.Rules.
func (d *Deathmatch) Join(r *room.Room, player sim.BodyID) { r.Spawn(player) }

// Kill implements room.Rules.
func (d *Deathmatch) Kill(r *room.Room, kill message.Kill) {
	d.due[kill.Victim] = r.Now() + r.Rate().Ticks(d.RespawnDelay)
}

// Tick implements room.Rules.
func (d *Deathmatch) Tick(r *room.Room) {
	for id := range r.Players().Without(r.Alive()).All() {
		if r.Now() >= d.due[id] {
			r.Spawn(id)
		}
	}
}
