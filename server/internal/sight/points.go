package sight

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// WayStep is about how many metres [Culler.FirstSeen] can go past the point at which a short way comes into sight.
const WayStep = sweepStep

// lookout returns where a viewer looks from now, and where it will if it goes on as it does. It has none before its first look.
func (c *Culler) lookout(viewer sim.BodyID) (b *tracked, eyes [2]*geom.Vec3) {
	if !c.viewers.Has(viewer) || !c.bodies[viewer].looked {
		return nil, eyes
	}
	b = c.bodies[viewer]
	eyes = [2]*geom.Vec3{&b.eyes.hull[centre][middle], &b.eyes.hull[0][middle]}
	if c.thirdPerson {
		eyes[0] = &b.cameras.hull[centre][middle]
	}
	return b, eyes
}

// SeesPoint reports whether a viewer could see a point from any of the eyes of its last look.
func (c *Culler) SeesPoint(viewer sim.BodyID, point geom.Vec3) bool {
	b, _ := c.lookout(viewer)
	if b == nil || !point.Finite() {
		return false
	}
	c.probe.begin(b, nil, c.now)
	return c.hullSees(&b.eyes.hull, &point) || c.thirdPerson && c.hullSees(&b.cameras.hull, &point)
}

func (c *Culler) hullSees(eyes *hull, point *geom.Vec3) bool {
	p := &c.probe
	var from slopes
	var to [mostBlockers]slopes
	for i := range p.count {
		p.blockers[i].project(&to[i], point)
	}
	known := func(eye *geom.Vec3) bool {
		for i := p.count - 1; i >= 0; i-- {
			p.blockers[i].project(&from, eye)
			if from.blocks(&to[i]) {
				return true
			}
		}
		return false
	}
	for column := centre; column >= 0; column-- {
		for height := range heights {
			eye := &eyes[column][height]
			if known(eye) {
				continue
			}
			found, open := p.cast(eye, point)
			if open {
				return true
			}
			if found != nil {
				found.project(&to[p.count-1], point)
			}
		}
	}
	return false
}

// FirstSeen returns the share of a way, from A to B, at which it comes into a viewer's sight.
func (c *Culler) FirstSeen(viewer sim.BodyID, way geom.Segment) (share float64, seen bool) {
	b, eyes := c.lookout(viewer)
	if b == nil || !way.A.Finite() || !way.B.Finite() {
		return 0, false
	}
	c.probe.begin(b, nil, c.now)
	for _, eye := range eyes {
		share, seen = c.probe.sweep(eye, way)
		if seen {
			return share, true
		}
	}
	return 0, false
}
