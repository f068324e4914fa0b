package match

import (
	"github.com/hindsight/hindsight/server/internal/sight"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Culls reports whether bodies out of a player's line of sight are withheld from it.
func (m *Match) Culls() bool { return m.culler != nil }

// cull tells the culler where everybody is, and has it decide who sees whom.
func (m *Match) cull() {
	m.culler.Begin(m.now, m.Level())
	for id := range m.World.Present().All() {
		m.culler.Place(id, m.Shape(id).EyeOf(m.World.Body(id)))
	}
}

// unseenBy returns the bodies that the last cull withholds from a seat. A seat with no body sees none.
func (m *Match) unseenBy(viewer sim.BodyID) sim.BodySet {
	unseen := m.World.Present().Without(m.revealed).Without(m.Player(viewer).revealed)
	unseen.Put(viewer, false)
	for id := range unseen.All() {
		if m.Team(viewer).Allied(m.Team(id)) || m.culler.Sees(viewer, id) {
			unseen.Put(id, false)
		}
	}
	return unseen
}

// SeesPoint reports whether a seat could see a point, with the allowances that bodies get. It is true with sight off.
func (m *Match) SeesPoint(viewer sim.BodyID, p geom.Vec3) bool {
	return !m.Culls() || m.culler.SeesPoint(viewer, p)
}

// FirstSeen returns the share of a way, from A to B, at which it comes into a seat's sight. The seat sees
// that point, and the true one is about [sight.WayStep] nearer to A at most. It is 0 with sight off.
func (m *Match) FirstSeen(viewer sim.BodyID, way geom.Segment) (share float64, seen bool) {
	if !m.Culls() {
		return 0, true
	}
	return m.culler.FirstSeen(viewer, way)
}

func (m *Match) openCuller() {
	if m.cfg.Sight {
		m.culler = sight.New()
	}
}
