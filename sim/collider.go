package sim

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// collider answers what one upright capsule runs into during one tick. It asks
// the level once, for every triangle that the tick could reach.
type collider struct {
	env                *Env
	radius, height     float64
	stepHeight         float64
	slopeSin, slopeCos float64 // of the steepest walkable ground
}

func (w *Walker) collider(b Body, env *Env) collider {
	c := collider{env: env, radius: w.Radius, height: w.height(b.Crouch), stepHeight: w.StepHeight}
	c.slopeSin, c.slopeCos = geom.Radians(w.MaxSlope).SinCos()

	travel := float64((b.Vel.Len() + float64(w.Gravity*env.Dt)) * env.Dt)
	reach := geom.Upright(b.Pos, w.Radius, w.Height).Bounds().Grow(travel + maxShift + maxPush)
	reach.Min.Z -= w.StepHeight
	reach.Max.Z += w.StepHeight + w.Radius + travel // a step up from hanging on an edge, then a ramp

	env.near, env.bounds = env.Level.Near(env.near[:0], reach), env.bounds[:0]
	for _, t := range env.near {
		env.bounds = append(env.bounds, t.Bounds())
	}
	return c
}

// sweep returns the first contact of a body whose feet move from pos by move.
func (c *collider) sweep(pos, move geom.Vec3) (first geom.Contact, hit bool) {
	capsule := geom.Upright(pos, c.radius, c.height)
	path := geom.BoxAt(capsule.A).With(capsule.B).With(capsule.A.Add(move)).With(capsule.B.Add(move)).Grow(c.radius)
	if move.Z == 0 {
		path.Min.Z += geom.Slop // a level floor cannot be in the way
	}
	for i, bounds := range c.env.bounds {
		if !bounds.Overlaps(path) {
			continue
		}
		if contact, ok := capsule.Sweep(move, c.env.near[i]); ok && (!hit || contact.Fraction < first.Fraction) {
			first, hit = contact, true
		}
	}
	return first, hit
}

// rise returns pos raised by height, or as far as there is room.
func (c *collider) rise(pos geom.Vec3, height float64) geom.Vec3 {
	if contact, hit := c.sweep(pos, geom.Vec3{Z: height}); hit {
		height = float64(height * contact.Fraction)
	}
	return pos.Up(height)
}

// onLedge reports whether a contact is with the rim of walkable ground, such as
// the nose of a stair. The round foot meets that at a slant, yet it bears weight.
func (c *collider) onLedge(contact geom.Contact) bool {
	if contact.Normal.Z < 0.02 {
		return false
	}
	spot := geom.Capsule{Segment: geom.Segment{A: contact.Point, B: contact.Point}, Radius: geom.Slop}
	around := spot.Bounds()
	for i, t := range c.env.near {
		if c.env.bounds[i].Overlaps(around) && math.Abs(t.Normal().Z) >= c.slopeCos && spot.Gap(t) <= 0 {
			return true
		}
	}
	return false
}
