package level

import (
	"math/bits"

	"github.com/hindsight/hindsight/sim/geom"
)

// Near appends to dst every triangle whose bounds overlap box, in an order that
// depends only on the level. It allocates only to grow dst.
func (l *Level) Near(dst []geom.Triangle, box geom.Box) []geom.Triangle {
	grid := cuboidAround(box)
	return l.near(dst, 0, &grid, &box)
}

func (t *tree) near(dst []geom.Triangle, index uint32, grid *cuboid, box *geom.Box) []geom.Triangle {
	n := &t.nodes[index]
	var found uint // a bit for each child, so that the tests need no branch
	for i := range width {
		found |= n.overlap(i, grid) << i
	}
	for ; found != 0; found &= found - 1 {
		c := n.children[bits.TrailingZeros(found)%width]
		if c.faces() == 0 {
			dst = t.near(dst, c.index(), grid, box)
			continue
		}
		for f := range c.faces() {
			if triangle := t.faces[c.index()+f].triangle(); !apart(&triangle, box) {
				dst = append(dst, triangle)
			}
		}
	}
	return dst
}

// apart reports whether t lies wholly beyond a face of b.
func apart(t *geom.Triangle, b *geom.Box) bool {
	return outside(t.A.X, t.B.X, t.C.X, b.Min.X, b.Max.X) ||
		outside(t.A.Y, t.B.Y, t.C.Y, b.Min.Y, b.Max.Y) ||
		outside(t.A.Z, t.B.Z, t.C.Z, b.Min.Z, b.Max.Z)
}

func outside(a, b, c, least, most float64) bool {
	return a < least && b < least && c < least || a > most && b > most && c > most
}
