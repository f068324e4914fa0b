package sim

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

const (
	// allowedOverlap is how far two solid bodies may be in each other before they separate, in
	// metres. It is more than poses are rounded by, so leaning on a body does not push it.
	allowedOverlap = 0.03

	// separationRate is the share of a greater overlap that each body moves in a second. It sees the
	// other only as last published, so a faster one would overshoot and shake.
	separationRate = 6
)

// separate moves a body out of the solid bodies that it overlaps: up if it stands on
// one, and otherwise aside, as the other body does too.
func (w *Walker) separate(b *Body, env *Env) {
	if len(env.Solids) == 0 {
		return
	}
	own := geom.Upright(b.Pos, w.Radius, w.height(b.Crouch))
	slopeSin, _ := geom.Radians(w.MaxSlope).SinCos()
	var aside geom.Vec3
	up := 0.0
	for i := range env.Solids {
		other := &env.Solids[i]
		reach := own.Radius + other.Radius
		offset := own.A.Sub(other.A).Flat()
		if other.ID == env.Self || offset.Dot(offset) >= float64(reach*reach) {
			continue
		}
		onOwn, onOther := own.Closest(other.Segment)
		overlap := reach - onOwn.Dist(onOther)
		stacked := offset.Len() <= float64(reach*slopeSin)
		switch {
		case overlap <= geom.Slop: // they only touch
		case stacked && above(own, other.Capsule):
			clearance := math.Sqrt(float64(reach*reach) - offset.Dot(offset))
			up = max(up, other.B.Z+clearance-own.A.Z)
		case stacked && above(other.Capsule, own): // the other one rises
		default:
			excess := max(overlap-min(allowedOverlap, reach/8), 0)
			aside = aside.AddScaled(separationDir(offset, reach, env.Self, other.ID), excess*separationRate*env.Dt)
		}
	}
	if up == 0 && aside == (geom.Vec3{}) {
		return
	}

	var c collider
	c.reset(w, b, aside.Len(), env)
	c.addProps(b, 0)
	if up > 0 {
		b.Pos = c.rise(b.Pos, up)
	}
	b.Pos = c.shift(b, aside)
}

// above reports whether the feet of one upright body are above the middle of another.
func above(upper, lower geom.Capsule) bool {
	return upper.A.Z-upper.Radius > (lower.A.Z+lower.B.Z)/2
}

// separationDir returns the level direction in which a body leaves another that it is
// offset from. Two on one spot each see the other's rounded pose on the same side, so
// their ids choose the line, and which of them goes which way.
func separationDir(offset geom.Vec3, reach float64, self, other BodyID) geom.Vec3 {
	const goldenAngle = 0x61C88647 // 137.5°: its multiples spread evenly round the circle

	if offset.Len() > reach/4 {
		return offset.Unit()
	}
	sin, cos := geom.Angle(goldenAngle * (uint32(self) + uint32(other))).SinCos()
	if self < other {
		return geom.Vec3{X: cos, Y: sin}
	}
	return geom.Vec3{X: -cos, Y: -sin}
}
