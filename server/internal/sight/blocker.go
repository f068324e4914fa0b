package sight

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// blocker is a flat piece of the level that blocks sight: a triangle or a rectangle.
type blocker struct {
	origin geom.Vec3 // a corner
	normal geom.Vec3
	// u and v give a point's coordinates, which run from 0 to 1 along the two edges from origin.
	u, v geom.Vec3
	// cut is 1 for a triangle, where u+v is at most 1, and 0 for a rectangle.
	cut float64
}

const (
	// seam is the share of their size by which blockers overlap, so that no line passes between two.
	seam = 1e-7
	// onPlane is within how many metres of a blocker's plane a point is on neither side of it.
	onPlane = 1e-4
)

// triangleBlocker returns the blocker of a triangle that has an area.
func triangleBlocker(t geom.Triangle) blocker {
	b := parallelogram(t.A, t.B.Sub(t.A), t.C.Sub(t.A))
	b.cut = 1
	return b
}

// parallelogram returns the blocker with two edges from a corner.
func parallelogram(corner, first, second geom.Vec3) blocker {
	cross := first.Cross(second)
	area := cross.Len()
	normal := cross.Scale(1 / area)
	return blocker{origin: corner, normal: normal, u: second.Cross(normal).Scale(1 / area), v: normal.Cross(first).Scale(1 / area)}
}

// place is a point in a blocker's terms.
type place struct {
	height float64    // above its plane
	inside [4]float64 // how far within each of its edges, seen along the normal; a triangle has one edge twice
}

func (b *blocker) locate(at *place, p *geom.Vec3) {
	d := p.Sub(b.origin)
	u := d.Dot(b.u)
	v := d.Dot(b.v)
	at.height = d.Dot(b.normal)
	at.inside[0] = u + seam
	at.inside[1] = v + seam
	at.inside[2] = 1 + seam - u - float64(b.cut*v)
	at.inside[3] = 1 + seam - v - float64(b.cut*u)
}

// slopes is a place divided by its distance from the plane. The line between two points on opposite sides meets
// the blocker if their slopes add up to 0 or more for every edge. So each point is projected once for all its
// lines, and the least slopes of a set of points answer for the whole of its convex hull.
type slopes struct {
	side int64 // of the plane: 1, -1, or 0 for neither
	edge [4]float64
}

// sideOf returns 1 or -1, by the sign of a height.
func sideOf(height float64) int64 { return int64(math.Float64bits(height))>>63 | 1 }

func (b *blocker) project(s *slopes, p *geom.Vec3) {
	x := p.X - b.origin.X
	y := p.Y - b.origin.Y
	z := p.Z - b.origin.Z
	height := float64(x*b.normal.X) + float64(y*b.normal.Y) + float64(z*b.normal.Z)
	if !(math.Abs(height) > onPlane) {
		s.side = 0
		return
	}
	s.side = sideOf(height)
	u := float64(x*b.u.X) + float64(y*b.u.Y) + float64(z*b.u.Z)
	v := float64(x*b.v.X) + float64(y*b.v.Y) + float64(z*b.v.Z)
	inverse := 1 / math.Abs(height)
	s.edge[0] = float64((u + seam) * inverse)
	s.edge[1] = float64((v + seam) * inverse)
	s.edge[2] = float64((1 + seam - u - float64(b.cut*v)) * inverse)
	s.edge[3] = float64((1 + seam - v - float64(b.cut*u)) * inverse)
}

// projectBox makes s stand for every point of a box.
func (b *blocker) projectBox(s *slopes, box *centredBox) {
	d := box.centre.Sub(b.origin)
	height := d.Dot(b.normal)
	spread := box.reachAlong(b.normal)
	nearest := math.Abs(height) - spread
	if nearest <= onPlane {
		s.side = 0
		return
	}
	s.side = sideOf(height)
	steepest := 1 / nearest
	flattest := 1 / (math.Abs(height) + spread)
	least := func(inside float64) float64 {
		if inside < 0 {
			return float64(inside * steepest)
		}
		return float64(inside * flattest)
	}
	u := d.Dot(b.u)
	v := d.Dot(b.v)
	uSpread := box.reachAlong(b.u)
	vSpread := box.reachAlong(b.v)
	s.edge[0] = least(u - uSpread)
	s.edge[1] = least(v - vSpread)
	s.edge[2] = least(1 - (u + uSpread) - float64(b.cut*(v+vSpread)))
	s.edge[3] = least(1 - (v + vSpread) - float64(b.cut*(u+uSpread)))
}

// passes returns 0 if the blocker is between the points of s and t, and otherwise 1. It joins sign bits,
// since branches on them cannot be predicted.
func (s *slopes) passes(t *slopes) uint64 {
	first := math.Float64bits(s.edge[0]+t.edge[0]) | math.Float64bits(s.edge[1]+t.edge[1])
	second := math.Float64bits(s.edge[2]+t.edge[2]) | math.Float64bits(s.edge[3]+t.edge[3])
	return (first | second | ^uint64(s.side*t.side)) >> 63
}

// blocks reports whether the blocker is between the points of s and t.
func (s *slopes) blocks(t *slopes) bool { return s.passes(t) == 0 }

// span is a part of a segment, in shares of its length. It is empty if from is above to.
type span struct{ from, to float64 }

// shadow returns the part of a segment that the blocker hides from a point.
func (b *blocker) shadow(from *geom.Vec3, on *geom.Segment) span {
	var apex, start, end place
	b.locate(&apex, from)
	b.locate(&start, &on.A)
	b.locate(&end, &on.B)
	if apex.height > 0 {
		start.height = -start.height
		end.height = -end.height
	}
	depth := math.Abs(apex.height)
	if depth < onPlane {
		return span{from: 1}
	}
	hidden := span{to: 1}
	hidden.clip(start.height-onPlane, end.height-onPlane)
	for i := 0; i < len(apex.inside) && hidden.from <= hidden.to; i++ {
		hidden.clip(
			float64(start.inside[i]*depth)+float64(apex.inside[i]*start.height),
			float64(end.inside[i]*depth)+float64(apex.inside[i]*end.height),
		)
	}
	return hidden
}

// clip keeps the part in which a linear function is not negative, given its values at 0 and 1.
func (s *span) clip(start, end float64) {
	switch {
	case start >= 0 && end >= 0:
	case start < 0 && end < 0:
		*s = span{from: 1}
	case start < 0:
		s.from = max(s.from, start/(start-end))
	default:
		s.to = min(s.to, start/(start-end))
	}
}
