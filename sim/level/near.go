package level

import "github.com/hindsight/hindsight/sim/geom"

// Near appends to dst every triangle whose bounds overlap box, in an order that
// depends only on the level. It allocates only to grow dst.
func (l *Level) Near(dst []geom.Triangle, box geom.Box) []geom.Triangle {
	var grid gridBox
	grid.surround(&box)
	return l.near(dst, 0, &grid, &box)
}

func (t *tree) near(dst []geom.Triangle, index uint32, grid *gridBox, box *geom.Box) []geom.Triangle {
	n := &t.nodes[index]
	for found := n.overlaps(grid); found != 0; found &= found - 1 {
		if c := n.children[firstOf(found)]; c.faces() == 0 {
			dst = t.near(dst, c.index(), grid, box)
		} else {
			dst = t.nearIn(dst, c, box)
		}
	}
	return dst
}

// nearIn is near for the faces of one leaf.
func (t *tree) nearIn(dst []geom.Triangle, leaf child, box *geom.Box) []geom.Triangle {
	for i := range leaf.faces() {
		f := &t.faces[leaf.index()+i]
		a := f[0].vec()
		b := f[1].vec()
		c := f[2].vec()
		if outside(a.Z, b.Z, c.Z, box.Min.Z, box.Max.Z) ||
			outside(a.X, b.X, c.X, box.Min.X, box.Max.X) ||
			outside(a.Y, b.Y, c.Y, box.Min.Y, box.Max.Y) ||
			t.skips(leaf.index()+i) {
			continue
		}
		dst = append(dst, geom.Triangle{})
		added := &dst[len(dst)-1] // filled in place, since a copy would wait for these writes
		added.A = a
		added.B = b
		added.C = c
	}
	return dst
}

func outside(a, b, c, least, most float64) bool {
	return a < least && b < least && c < least || a > most && b > most && c > most
}
