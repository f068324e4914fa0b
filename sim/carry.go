package sim

import "github.com/hindsight/hindsight/sim/geom"

// crushDepth is how far a cover may get into a body, which happens when it pins
// the body against something else. After that it passes through: a body is never
// forced into a wall, and never trapped.
const crushDepth = 0.05

// carry moves a body with the cover that it stands on, and out of the way of cover
// that runs into it. Other bodies do not hold it back: they separate afterwards.
func (w *Walker) carry(b Body, env *Env) Body {
	for i := range env.Covers {
		cover := &env.Covers[i]
		travel := cover.movedIn(env.Rate, env.Tick)
		if travel == (geom.Vec3{}) {
			continue
		}
		move := travel
		if !b.Grounded || b.Riding != rideOn(i) {
			before := cover.At(env.Rate, (env.Tick - 1).Time())
			move = pushByBox(geom.Upright(b.Pos, w.Radius, w.height(b.Crouch)), before, travel)
		}
		outruns := !b.Grounded && b.Vel.Scale(env.Dt).Sub(travel).Dot(move) > 0
		if move == (geom.Vec3{}) || outruns {
			continue
		}
		var c collider
		c.reset(w, &b, move.Len(), env)
		c.addCovers(&b, rideOn(i))
		b.Pos = c.shift(&b, move)

		// A lift that catches up with a rising body ends its jump, so that it can land.
		fromBelow := move.Unit().Z >= c.slopeCos
		if fromBelow && b.Vel.Z > 0 {
			b.Vel.Z = 0
		}
	}
	return b
}

// coverVelocity returns the velocity of a cover in this tick, or zero for none.
func (e *Env) coverVelocity(ride Ride) geom.Vec3 {
	if ride == 0 || int(ride) > len(e.Covers) {
		return geom.Vec3{}
	}
	return e.Covers[ride-1].movedIn(e.Rate, e.Tick).Scale(float64(e.Rate))
}

// pushByBox returns how far a box pushes a body by moving.
func pushByBox(body geom.Capsule, box geom.Box, move geom.Vec3) (push geom.Vec3) {
	if !body.Bounds().Grow(move.Len()).Overlaps(box) || penetrates(box, body) {
		return push
	}
	first := 1.0
	for _, face := range box.Triangles() {
		if contact, hit := body.Sweep(move.Scale(-1), face); hit && contact.Fraction < first {
			first = contact.Fraction
			push = contact.Normal.Scale(float64(contact.Normal.Dot(move) * (1 - first)))
		}
	}
	return push
}

// penetrates reports whether a box is well inside an upright body.
func penetrates(box geom.Box, body geom.Capsule) bool {
	return axisGap(box, body) < body.Radius-min(crushDepth, body.Radius/2)
}

// axisGap returns the distance from a box to the axis of an upright body.
func axisGap(box geom.Box, body geom.Capsule) float64 {
	return geom.Vec3{
		X: max(box.Min.X-body.A.X, body.A.X-box.Max.X, 0),
		Y: max(box.Min.Y-body.A.Y, body.A.Y-box.Max.Y, 0),
		Z: max(box.Min.Z-body.B.Z, body.A.Z-box.Max.Z, 0),
	}.Len()
}
