package geom

import "math"

// Triangle is solid from both sides. Its front is the side from which A, B and
// C run counter-clockwise.
type Triangle struct{ A, B, C Vec3 }

// Normal returns the unit normal of the front, or zero if t has no area.
func (t Triangle) Normal() Vec3 { return t.cross().Unit() }

// Bounds returns the smallest box around t.
func (t Triangle) Bounds() Box { return BoxAt(t.A).With(t.B).With(t.C) }

// Closest returns a point of t and a point of s that are as close as any.
func (t Triangle) Closest(s Segment) (onT, onS Vec3) {
	if n := t.cross(); n != (Vec3{}) {
		// Take the point of s nearest to the plane. If it is over the face, nothing is closer.
		overA, overB := s.A.Sub(t.A).Dot(n), s.B.Sub(t.A).Dot(n)
		p, over := s.A, overA
		if overA < 0 != (overB < 0) {
			p, over = s.A.Lerp(s.B, overA/(overA-overB)), 0
		} else if math.Abs(overB) < math.Abs(overA) {
			p, over = s.B, overB
		}
		if t.covers(p, n) {
			return p.AddScaled(n, -over/n.Dot(n)), p
		}
		// Otherwise an edge is closest: toward that point s nears the plane, and
		// it must leave the face on the way.
	}
	best := math.Inf(1)
	for _, edge := range [...]Segment{{t.A, t.B}, {t.B, t.C}, {t.C, t.A}} {
		p, q := edge.Closest(s)
		if gap := p.Sub(q); gap.Dot(gap) < best {
			best, onT, onS = gap.Dot(gap), p, q
		}
	}
	return onT, onS
}

func (t Triangle) cross() Vec3 { return t.B.Sub(t.A).Cross(t.C.Sub(t.A)) }

// covers reports whether p, moved along the normal n into the plane, is in t.
func (t Triangle) covers(p, n Vec3) bool {
	return t.B.Sub(t.A).Cross(p.Sub(t.A)).Dot(n) >= 0 &&
		t.C.Sub(t.B).Cross(p.Sub(t.B)).Dot(n) >= 0 &&
		t.A.Sub(t.C).Cross(p.Sub(t.C)).Dot(n) >= 0
}
