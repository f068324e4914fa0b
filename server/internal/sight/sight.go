// Package sight decides which bodies each player could see.
package sight

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// WayStep is how many metres apart the points of a way are tested.
const WayStep = 1.0

// Culler holds the eyes of one tick.
type Culler struct {
	level  *level.Level
	placed sim.BodySet
	eyes   [sim.MaxBodies]geom.Vec3
}

// New returns a culler that knows no body.
func New() *Culler { return &Culler{} }

// Begin starts a tick.
func (c *Culler) Begin(_ sim.Tick, l *level.Level) {
	c.level = l.For(level.Sight)
	c.placed = sim.BodySet{}
}

// Place says where a body's eye is.
func (c *Culler) Place(id sim.BodyID, eye geom.Vec3) {
	c.placed.Put(id, true)
	c.eyes[id] = eye
}

// Sees reports whether one body could see another.
func (c *Culler) Sees(viewer, body sim.BodyID) bool { return c.SeesPoint(viewer, c.eyes[body]) }

// SeesPoint reports whether a body could see a point.
func (c *Culler) SeesPoint(viewer sim.BodyID, p geom.Vec3) bool {
	if !c.placed.Has(viewer) {
		return false
	}
	way := p.Sub(c.eyes[viewer])
	length := way.Len()
	_, blocked := c.level.Cast(geom.Ray{Origin: c.eyes[viewer], Dir: way.Scale(1 / length)}, length-0.1)
	return !blocked
}

// FirstSeen returns the share of a way at which it comes into a body's sight.
func (c *Culler) FirstSeen(viewer sim.BodyID, way geom.Segment) (share float64, seen bool) {
	steps := min(int(way.A.Dist(way.B)/WayStep)+1, 64)
	for i := range steps + 1 {
		share = float64(i) / float64(steps)
		if c.SeesPoint(viewer, way.A.Lerp(way.B, share)) {
			return share, true
		}
	}
	return 0, false
}
