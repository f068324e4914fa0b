package geom

import "math"

// Triangle is solid from both sides. Its front is the side from which A, B and
// C run counter-clockwise.
type Triangle struct{ A, B, C Vec3 }

// Normal returns the unit normal of the front, or zero if t has no area.
func (t Triangle) Normal() Vec3 { return t.cross().Unit() }

// Bounds returns the smallest box around t.
func (t Triangle) Bounds() Box { return Box{least(least(t.A, t.B), t.C), most(most(t.A, t.B), t.C)} }

// Closest returns a point of t and a point of s that are as close as any.
func (t Triangle) Closest(s Segment) (onT, onS Vec3) { return t.closest(t.cross(), s.A, s.B) }

// closest is Closest to the segment from a to b, where n is t.cross().
func (t *Triangle) closest(n, a, b Vec3) (onT, onS Vec3) {
	if n != (Vec3{}) {
		// Take the point of the segment nearest to the plane. If it is over the face, nothing is closer.
		overA, overB := a.Sub(t.A).Dot(n), b.Sub(t.A).Dot(n)
		p, over := a, overA
		if (overA < 0) != (overB < 0) { // it crosses the plane
			p = a.Lerp(b, overA/(overA-overB))
			over = 0
		} else if math.Abs(overB) < math.Abs(overA) {
			p = b
			over = overB
		}
		if t.covers(p, n) {
			return p.AddScaled(n, -over/n.Dot(n)), p
		}
		// Otherwise an edge is closest: toward that point the segment nears the
		// plane, and it must leave the face on the way.
	}
	best := math.Inf(1)
	along := b.Sub(a)
	corners := [...]*Vec3{&t.A, &t.B, &t.C, &t.A}
	for i, from := range corners[:3] {
		p, q := closest(*from, corners[i+1].Sub(*from), a, along)
		if gap := p.Sub(q); gap.Dot(gap) < best {
			best = gap.Dot(gap)
			onT = p
			onS = q
		}
	}
	return onT, onS
}

func (t *Triangle) cross() Vec3 { return t.B.Sub(t.A).Cross(t.C.Sub(t.A)) }

// covers reports whether p, moved along the normal n into the plane, is in t.
func (t *Triangle) covers(p, n Vec3) bool {
	return t.B.Sub(t.A).Cross(p.Sub(t.A)).Dot(n) >= 0 &&
		t.C.Sub(t.B).Cross(p.Sub(t.B)).Dot(n) >= 0 &&
		t.A.Sub(t.C).Cross(p.Sub(t.C)).Dot(n) >= 0
}
