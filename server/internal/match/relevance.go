package match

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// Everyone stands for every seat in [Match.Reveal], those that join later too.
const Everyone = sim.Nobody - 1

// Relevance is what one seat may not be told of.
type Relevance struct {
	Unseen sim.BodySet // out of its line of sight, and neither a teammate, nor near enough to touch, nor revealed
	Hidden sim.BodySet // by the rules, which wins over everything
}

// Withheld returns the bodies that the seat is not sent.
func (r *Relevance) Withheld() sim.BodySet { return r.Unseen.Or(r.Hidden) }

// UpdateRelevance fills the Relevance of each seat. It runs once a published tick, before the snapshots are written.
func (m *Match) UpdateRelevance() {
	if !m.Culls() {
		return
	}
	m.cull()
	for id := range m.seated.All() {
		m.Player(id).Relevance.Unseen = m.unseenBy(id)
	}
}

// Hide withholds a body from one client, or shows it again.
func (m *Match) Hide(body, from sim.BodyID, hidden bool) {
	if m.seated.Has(from) && body < sim.MaxBodies && body != from {
		m.Player(from).Relevance.Hidden.Put(body, hidden)
	}
}

// Reveal has a body sent to one client or to [Everyone] whether or not it is in sight, or ends that.
func (m *Match) Reveal(body, to sim.BodyID, on bool) {
	switch {
	case !m.driven().Has(body):
	case to == Everyone:
		m.revealed.Put(body, on)
	case m.seated.Has(to):
		m.Player(to).revealed.Put(body, on)
	}
}

// forgetRelevance clears what the rules have said of a body whose id someone else may get next.
func (m *Match) forgetRelevance(id sim.BodyID) {
	m.revealed.Put(id, false)
	for other := range m.seated.All() {
		p := m.Player(other)
		p.Relevance.Hidden.Put(id, false)
		p.revealed.Put(id, false)
	}
}

// Withhold returns the bodies of a frame that a player's snapshot must leave out, and remembers them.
func (p *Player) Withhold(frame *history.Frame) sim.BodySet {
	withheld := frame.Present.And(p.Relevance.Withheld())
	if withheld != (sim.BodySet{}) {
		p.lastHidden = frame.Tick
	}
	*p.sentBodies.Put(frame.Tick) = frame.Present.Without(withheld)
	return withheld
}

// Witnesses returns the seats from which a body is not withheld.
func (m *Match) Witnesses(body sim.BodyID) (seats sim.BodySet) {
	for id := range m.seated.All() {
		r := &m.Player(id).Relevance
		seats.Put(id, !r.Unseen.Has(body) && !r.Hidden.Has(body))
	}
	return seats
}

// WasSent reports whether a seat that drew a view had a body in it. As in [history.Blend], the earlier snapshot decides.
// It is true for an NPC, which is sent nothing, and for a view of which the seat got no snapshot.
func (m *Match) WasSent(viewer, body sim.BodyID, view history.View) bool {
	if !m.seated.Has(viewer) {
		return true
	}
	sent := m.Player(viewer).sentBodies.Get(view.From)
	return sent == nil || sent.Has(body)
}
