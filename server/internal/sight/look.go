package sight

import "github.com/hindsight/hindsight/sim"

// look finds a viewer's eyes afresh, and tests some bodies from there.
func (c *Culler) look(viewer sim.BodyID, targets sim.BodySet) {
	b := c.bodies[viewer]
	if c.spent(c.work) {
		b.due = c.now
		c.failOpen(viewer, targets)
		return
	}
	before := c.work
	b.due = c.nextLook(c.now, viewer)
	b.looked = true
	c.placeEyes(b)
	c.test(viewer, targets)
	b.work = c.work - before
}

// test decides anew whether a viewer sees each of some bodies until its next look.
func (c *Culler) test(viewer sim.BodyID, targets sim.BodySet) {
	b := c.bodies[viewer]
	for id := range targets.All() {
		if c.spent(c.work) {
			c.failOpen(viewer, targets)
			return
		}
		targets.Put(id, false)
		c.work += pairWork
		c.stats.Pairs++
		b.unseen.Put(id, !c.shown(viewer, id))
	}
}

// failOpen shows a viewer some bodies that there is no budget left to test. The next update tries them again.
func (c *Culler) failOpen(viewer sim.BodyID, targets sim.BodySet) {
	b := c.bodies[viewer]
	b.unseen = b.unseen.Without(targets)
	b.others = b.others.Without(targets)
	c.missed(viewer, targets.Len())
}

// shown reports whether a viewer sees a body, is near it, or has lately seen it.
func (c *Culler) shown(viewer, id sim.BodyID) bool {
	memory, side := c.pairOf(viewer, id)
	own := &memory.sides[side]
	if c.now+c.recheck < own.until {
		return true
	}
	b := c.bodies[viewer]
	target := c.bodies[id]
	mutual := c.near(b, target) || !c.crowded && own.until > c.now && own.wasDirect() && c.faceToFace(b, target)
	if !mutual && !c.inSight(b, id, memory, own) {
		return c.now < own.until
	}
	switch {
	case c.crowded: // where the two hulls are much alike
		own.until = c.now + c.hold + c.hold/2 + sim.Tick(c.period)*c.step
		memory.sides[1-side].until = own.until
	case mutual:
		own.until = c.now + c.hold
		memory.sides[1-side].until = own.until
	default:
		own.until = c.now + c.briefHold
	}
	return true
}

// near reports whether two bodies could soon touch.
func (c *Culler) near(a, b *tracked) bool {
	first := a.kind
	second := b.kind
	gap := float64(Touch * max(first.scale, second.scale))
	apart := b.Pos.Sub(a.Pos)
	within := first.Shape.Radius + second.Shape.Radius + gap
	return apart.Flat().Dot(apart) < float64(within*within) && apart.Z < first.Height+gap && -apart.Z < second.Height+gap
}

// faceToFace reports whether the eyes of two bodies see each other now. Most pairs that were in sight need only this one line.
func (c *Culler) faceToFace(a, b *tracked) bool {
	from := a.kind.Shape.EyeOf(a.Body)
	to := b.kind.Shape.EyeOf(b.Body)
	c.probe.begin(a, b, c.now)
	return c.probe.isClear(&from, &to)
}

// inSight tests a body from a viewer's eyes, and then from its cameras.
func (c *Culler) inSight(viewer *tracked, id sim.BodyID, memory *pair, own *sighting) bool {
	target := c.bodies[id]
	if target.outline.until < viewer.due {
		c.placeOutline(target, max(viewer.due, c.outlineUntil(c.now)))
	}
	seen := c.sees(viewer, &viewer.eyes, target, memory, &own.fromEyes)
	metProp := len(c.probe.props) > 0
	if c.thirdPerson && !seen {
		seen = c.sees(viewer, &viewer.cameras, target, memory, &own.fromCameras)
	}
	viewer.behindProps.Put(id, metProp || len(c.probe.props) > 0)
	return seen
}

// pairOf returns the pair of two bodies, and the index of the first in it.
func (c *Culler) pairOf(viewer, target sim.BodyID) (memory *pair, side int) {
	if viewer < target {
		return &c.bodies[target].pairs[viewer], 0
	}
	return &c.bodies[viewer].pairs[target], 1
}
