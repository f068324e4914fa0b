package room

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// This file is how a room's owner says that it is behind with its ticks.

// Stall tells the room that its next tick starts late through its owner's fault. Call it
// before passing on the messages that have arrived meanwhile. lost is how many ticks
// the owner gives up rather than catch up with, or 0.
//
// Until each client has recovered, its verdicts are marked as stalled, and count in no
// figures. The inputs and shots of the lost ticks are dropped.
func (r *Room) Stall(lost sim.Tick) {
	if lost > 0 {
		r.seats.AllowForStall(lost)
	}
	r.match.Stall(r.seats.Connected(), lost)
}

// Shed says whether the room's owner is behind with its ticks. While it is, the room
// sends only as many snapshots as clients need in order to interpolate, and simulates and
// judges as ever. It returns how many have been left out so far.
func (r *Room) Shed(behind bool) (shed uint64) {
	r.shedding.on = behind
	return r.shedding.skipped
}

type shedding struct {
	on       bool
	skipped  uint64
	lastSent sim.Tick
}

// skip decides whether a tick's snapshots are left out.
func (s *shedding) skip(now sim.Tick, game *message.Game) bool {
	nextChance := now + game.PublishEvery
	if s.on && nextChance-s.lastSent <= game.MaxSpan()/2 {
		s.skipped++
		return true
	}
	s.lastSent = now
	return false
}
