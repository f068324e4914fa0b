package importer

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// maxConcave bounds the corners of a concave polygon, since the time to divide
// one grows at least with their square.
const maxConcave = 2048

// polygon is a ring of three or more corners, roughly in one plane.
type polygon []geom.Vec3

// triangulate appends len(p)-2 triangles that cover p and face as it does. It
// overwrites p.
func (p polygon) triangulate(dst []geom.Triangle) ([]geom.Triangle, error) {
	if normal := p.normal(); len(p) > 3 && !p.convex(normal) {
		if len(p) > maxConcave {
			return nil, fmt.Errorf("a concave face has %d corners and the limit is %d: re-export with faces triangulated",
				len(p), maxConcave)
		}
		for i := 0; len(p) > 3; {
			i = p.ear(i, normal)
			dst = append(dst, p.corner(i))
			p = slices.Delete(p, i, i+1)
		}
	}
	for i := 2; i < len(p); i++ {
		dst = append(dst, geom.Triangle{A: p[0], B: p[i-1], C: p[i]})
	}
	return dst, nil
}

// normal is the sum over a fan, which is right for concave polygons too.
func (p polygon) normal() (sum geom.Vec3) {
	for i := 2; i < len(p); i++ {
		sum = sum.Add(p[i-1].Sub(p[0]).Cross(p[i].Sub(p[0])))
	}
	return sum
}

// convex reports whether p is convex enough that no triangle of a fan from its
// first corner folds back.
func (p polygon) convex(normal geom.Vec3) bool {
	for i := 2; i < len(p); i++ {
		if turn(p[0], p[i-1], p[i], normal) < 0 {
			return false
		}
	}
	return true
}

// corner returns the triangle of corner i and its neighbours.
func (p polygon) corner(i int) geom.Triangle {
	return geom.Triangle{A: p[(i+len(p)-1)%len(p)], B: p[i], C: p[(i+1)%len(p)]}
}

// ear returns the first corner from start on that can be cut off. A polygon
// that crosses itself may have none, and then loses the corner at start.
func (p polygon) ear(start int, normal geom.Vec3) int {
	for n := range p {
		i := (start + n) % len(p)
		t := p.corner(i)
		inside := func(q geom.Vec3) bool {
			// A corner appears twice where a bridge leads to a hole.
			return q != t.A && q != t.B && q != t.C &&
				turn(t.A, t.B, q, normal) >= 0 && turn(t.B, t.C, q, normal) >= 0 && turn(t.C, t.A, q, normal) >= 0
		}
		bend := turn(t.A, t.B, t.C, normal)
		if bend == 0 || bend > 0 && !slices.ContainsFunc(p, inside) {
			return i
		}
	}
	return start % len(p)
}

// turn is positive if a, b and c run counter-clockwise about normal.
func turn(a, b, c, normal geom.Vec3) float64 { return b.Sub(a).Cross(c.Sub(a)).Dot(normal) }
