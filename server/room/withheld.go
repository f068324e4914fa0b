package room

import "github.com/hindsight/hindsight/sim"

// Withheld returns the bodies that a client is not being sent: those out of its sight, and those that [Room.Hide] hides from it.
func (r *Room) Withheld(from sim.BodyID) sim.BodySet {
	if !r.Everyone().Has(from) {
		return sim.BodySet{}
	}
	return r.match.Player(from).Relevance.Withheld().And(r.match.World.Present())
}
