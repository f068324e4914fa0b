package level

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// Crossing is where a ray passes through a triangle.
type Crossing struct {
	Distance float64
	// Normal is that of the triangle's front, whichever side was met.
	Normal  geom.Vec3
	Surface *Surface

	// Shell is the same for the triangles of one surface that shared edges join, and Closed says that those
	// have no hole, except perhaps underneath. Both are set only on a surface that has a penetration.
	Shell  uint32
	Closed bool
}

// AppendCrossings appends every crossing of a ray, in an order that depends only on the level. One
// on the seam of two triangles comes twice. It allocates only to grow dst.
func (l *Level) AppendCrossings(dst []Crossing, ray geom.Ray) []Crossing {
	if !ray.Origin.Finite() || !ray.Dir.Finite() {
		return dst
	}
	p := traversal{
		ray: ray,
		x:   slabOf(0, ray.Origin.X, ray.Dir.X),
		y:   slabOf(1, ray.Origin.Y, ray.Dir.Y),
		z:   slabOf(2, ray.Origin.Z, ray.Dir.Z),
	}
	return l.crossings(dst, &p, 0)
}

func (l *Level) crossings(dst []Crossing, p *traversal, index uint32) []Crossing {
	n := &l.nodes[index]
	for i, next := range n.children {
		entry := int64(0)
		exit := int64(math.MaxInt64)
		for _, s := range [...]*slab{&p.x, &p.y, &p.z} {
			entry = max(entry, s.crossing(n.sides[s.entry][i]))
			exit = min(exit, s.crossing(n.sides[s.exit][i]))
		}
		switch {
		case entry > exit:
		case next.faces() == 0:
			dst = l.crossings(dst, p, next.index())
		default:
			dst = l.crossingsIn(dst, p.ray, next)
		}
	}
	return dst
}

// crossingsIn is crossings for the faces of one leaf.
func (l *Level) crossingsIn(dst []Crossing, ray geom.Ray, leaf child) []Crossing {
	for i := range leaf.faces() {
		face := leaf.index() + i
		t := l.faces[face].triangle()
		distance, ok := ray.Triangle(t)
		if !ok || l.skips(face) || t.Normal() == (geom.Vec3{}) {
			continue
		}
		c := Crossing{Distance: math.Abs(distance), Normal: t.Normal(), Surface: &l.surfaces[l.surfaceOf(face)]}
		if l.faceShells != nil {
			c.Shell = uint32(l.faceShells[face])
			c.Closed = l.faceShells[face].closed()
		}
		dst = append(dst, c)
	}
	return dst
}
