package match

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// InSight reports whether nothing that blocks sight is between two points now.
func (m *Match) InSight(from, to geom.Vec3) bool {
	props := &m.scratch.sight.Props
	props.SetAt(m.props(), m.now.Time())
	if len(props.Covers) > 0 || len(m.Game.Entities) > 0 {
		m.addPropsAround(&props.Except, from)
		m.addPropsAround(&props.Except, to)
	}
	return m.tracer.InSight(from, to, props)
}

// addPropsAround adds the props that have shut on a living body in which a point is.
func (m *Match) addPropsAround(set *sim.PropSet, point geom.Vec3) {
	for id := range m.World.Alive().All() {
		body := m.World.Body(id)
		shape := m.Shape(id)
		if !shape.Bounds(body.Pos, body.Lowered()).Overlaps(geom.BoxAt(point)) {
			continue
		}
		for _, prop := range m.Game.Physics.Enclosing(m.Entities, m.Rate(), m.now, shape, body.Pos, body.Lowered()) {
			set.Add(prop)
		}
	}
}
