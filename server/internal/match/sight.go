package match

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Hide withholds a body from one client, or shows it again.
func (m *Match) Hide(body, from sim.BodyID, hidden bool) {
	if m.seated.Has(from) && body < sim.MaxBodies && body != from {
		m.Player(from).hidden.Put(body, hidden)
	}
}

// Withhold returns the bodies of a frame that a player's snapshot must leave out.
func (p *Player) Withhold(frame *history.Frame) sim.BodySet {
	hidden := frame.Present.And(p.hidden)
	if hidden != (sim.BodySet{}) {
		p.lastHidden = frame.Tick
	}
	return hidden
}

// witnesses returns the clients from whom a body is not hidden.
func (m *Match) witnesses(body sim.BodyID) (clients sim.BodySet) {
	for id := range m.seated.All() {
		clients.Put(id, !m.Player(id).hidden.Has(body))
	}
	return clients
}

// InSight reports whether neither the level nor cover is between two points now.
func (m *Match) InSight(from, to geom.Vec3) bool {
	scene := &m.scratch.sight
	scene.Covers = m.coversAt(scene.Covers[:0], m.now.Time())
	enclosing := m.coversAround(from) | m.coversAround(to)
	enclosing.Clear(scene.Covers)
	return m.tracer.Clear(from, to, scene)
}

// coversAround returns the covers that have shut on a living body in which a point is.
func (m *Match) coversAround(point geom.Vec3) (set sim.CoverSet) {
	physics := &m.Game.Physics
	if len(physics.Covers) == 0 {
		return 0
	}
	for id := range m.World.Alive().All() {
		body := m.World.Body(id)
		shape := m.Shape(id)
		bounds := geom.Upright(body.Pos, shape.Radius, shape.Height.At(body.Crouch)).Bounds().With(shape.EyeOf(body))
		if bounds.Overlaps(geom.BoxAt(point)) {
			set |= physics.Enclosing(m.Rate(), m.now, shape, body.Pos, body.Crouch)
		}
	}
	return set
}
