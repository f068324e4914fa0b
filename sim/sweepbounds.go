package sim

import "github.com/hindsight/hindsight/sim/geom"

// sweepBounds is one straight move of an upright capsule. It tells cheaply what the move
// cannot meet, or not soon, so that few triangles need an exact sweep.
type sweepBounds struct {
	body  geom.Capsule
	move  geom.Vec3
	path  geom.Box // around all that it can touch
	reach float64  // from the axis; [geom.Capsule.Sweep] finds no contact further off
}

// never is a fraction beyond the end of any move.
const never = 2

func (s *sweepBounds) reset(feet geom.Vec3, radius, height float64, move geom.Vec3) {
	s.body = geom.Upright(feet, radius, height)
	s.move = move
	back := geom.Vec3{X: min(move.X, 0), Y: min(move.Y, 0), Z: min(move.Z, 0)}
	skin := geom.Vec3{X: radius, Y: radius, Z: radius}
	s.path.Min = s.body.A.Add(back).Sub(skin)
	s.path.Max = s.body.B.Add(move.Sub(back)).Add(skin)
	if move.Z == 0 {
		s.path.Min.Z += geom.Slop // a level floor cannot be in the way
	}
	s.reach = radius + geom.Slop/32 + float64(move.Len()/4096)
}

// earliest returns a fraction of the move before which it has no contact with a
// triangle that is thickened by a radius.
//
// Two shapes are at least as far apart as they are along any one direction. So a
// poor choice of direction only makes the answer too early, and never wrong.
func (s *sweepBounds) earliest(t *geom.Triangle, radius float64) float64 {
	a := t.A.Sub(s.body.A)
	b := t.B.Sub(s.body.A)
	c := t.C.Sub(s.body.A)
	toward := nearOrigin(a, b, c)
	lead := 0.0
	if tall := s.body.B.Z - s.body.A.Z; toward.Z > 0 { // it is beside the axis, or overhead
		toward.Z = max(toward.Z-tall, 0)
		lead = float64(toward.Z * tall)
	}
	gap := min(a.Dot(toward), b.Dot(toward), c.Dot(toward)) - lead - float64((s.reach+radius)*toward.Len())
	switch closing := s.move.Dot(toward); {
	case gap > 0 && gap > closing:
		return never
	case gap > 0:
		return gap / closing
	}
	return 0
}

// nearOrigin returns a point of a triangle that is near the origin: the nearest,
// except beyond a blunt corner. For one with no area it may not be a number.
func nearOrigin(a, b, c geom.Vec3) geom.Vec3 {
	u, v := b.Sub(a), c.Sub(a)
	uu := u.Dot(u)
	uv := u.Dot(v)
	vv := v.Dot(v)
	ou := -a.Dot(u)
	ov := -a.Dot(v)
	alongU := float64(vv*ou) - float64(uv*ov)
	alongV := float64(uu*ov) - float64(uv*ou)
	switch whole := float64(uu*vv) - float64(uv*uv); {
	case alongV <= 0:
		return a.AddScaled(u, clamp01(ou/uu))
	case alongU <= 0:
		return a.AddScaled(v, clamp01(ov/vv))
	case alongU+alongV >= whole:
		return b.Lerp(c, clamp01((ov-ou+uu-uv)/(uu+vv-uv-uv)))
	default:
		return a.AddScaled(u, alongU/whole).AddScaled(v, alongV/whole)
	}
}

func clamp01(share float64) float64 { return min(max(share, 0), 1) }
