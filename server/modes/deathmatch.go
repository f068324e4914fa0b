// Package modes holds match rules. They are written on the public API of
// package room alone, as a game's own would be.
package modes

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// Deathmatch is everyone against everyone, without end. Players spawn when they
// join and again after each death, away from the living.
type Deathmatch struct {
	RespawnDelay time.Duration

	due  [sim.MaxBodies]sim.Tick // when each dead player comes back
	turn int                     // of the spawns, so that they take turns
}

// Joined implements room.Rules.
func (d *Deathmatch) Joined(r *room.Room, player sim.BodyID) { r.Spawn(player, d.pick(r)) }

// Killed implements room.Rules.
func (d *Deathmatch) Killed(r *room.Room, kill message.Kill) {
	d.due[kill.Victim] = r.Now() + r.Rate().Ticks(d.RespawnDelay)
}

// Tick implements room.Rules.
func (d *Deathmatch) Tick(r *room.Room) {
	for id := range r.Players().Without(r.Alive()).All() {
		if r.Now() >= d.due[id] {
			r.Spawn(id, d.pick(r))
		}
	}
}

// pick returns the next spawn that nobody is near, or else the loneliest. Always
// taking the loneliest would tell a camper where to aim.
func (d *Deathmatch) pick(r *room.Room) level.Spawn {
	const enough = 15 // metres

	spawns := r.Spawns()
	best, bestSpace := 0, -1.0
	for i := 1; i <= len(spawns) && bestSpace < enough; i++ {
		candidate, space := (d.turn+i)%len(spawns), math.Inf(1)
		for id := range r.Alive().All() {
			space = min(space, r.Body(id).Pos.Dist(spawns[candidate].Pos))
		}
		if space > bestSpace {
			best, bestSpace = candidate, space
		}
	}
	d.turn = best
	return spawns[best]
}
