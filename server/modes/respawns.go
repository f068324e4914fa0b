package modes

import (
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
)

// respawns says when each dead player is spawned again: after a delay or, if it is then still watching its killcam, when that ends.
type respawns [room.MaxPlayers]struct{ earliest, latest sim.Tick }

// longestWait returns after how long a player respawns even if its killcam has not ended, so that a quick game stays quick.
func longestWait(delay time.Duration) time.Duration { return 2 * delay }

// wait starts the wait of a player who has just died.
func (s *respawns) wait(r *room.Room, player sim.BodyID, delay time.Duration) {
	s[player].earliest = r.Now() + r.Rate().Ticks(delay)
	s[player].latest = r.Now() + r.Rate().Ticks(longestWait(delay))
}

// spawnDue spawns the players whose wait is over.
func (s *respawns) spawnDue(r *room.Room) {
	for id := range r.Players().Without(r.Alive()).All() {
		if r.Now() >= s[id].latest || r.Now() >= s[id].earliest && !r.WatchesKillcam(id) {
			r.Spawn(id)
		}
	}
}
