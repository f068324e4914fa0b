package level

import "github.com/hindsight/hindsight/sim/geom"

// Vicinity is for asking about one place again and again, as a moving body does. It
// keeps the part of a level's index that is around there, in 3 KiB, which changes
// only how long an answer takes. The zero value is ready, and it belongs to one
// goroutine.
type Vicinity struct {
	level *Level
	frame gridBox
	count int // of the leaves that overlap frame; more than maxKept if they do not fit

	// Those leaves, in the order of the tree.
	boxes  [maxKept]packedBox
	leaves [maxKept]child
}

const (
	maxKept    = 256
	keptMargin = 0.2 // metres
)

// Near gives what l.Near does, in the same order. Later boxes are expected on the
// way from this one to where ahead would move it.
func (v *Vicinity) Near(l *Level, dst []geom.Triangle, box geom.Box, ahead geom.Vec3) []geom.Triangle {
	var grid gridBox
	grid.surround(&box)
	if v.level != l || !v.frame.contains(&grid) {
		v.level = l
		v.count = 0
		swept := box.With(box.Min.Add(ahead)).With(box.Max.Add(ahead)).Grow(keptMargin)
		v.frame.surround(&swept)
		v.frame.add(&grid) // even if ahead is not a number
		v.keep(0)
	}
	if v.count > maxKept {
		return l.near(dst, 0, &grid, &box)
	}
	limit := v.frame.limit(&grid)
	for i, o := range v.boxes[:v.count] {
		if o.within(limit) {
			dst = l.nearIn(dst, v.leaves[i], &box)
		}
	}
	return dst
}

// keep adds the leaves below a node that overlap the frame.
func (v *Vicinity) keep(index uint32) {
	n := &v.level.nodes[index]
	for found := n.overlaps(&v.frame); found != 0 && v.count <= maxKept; found &= found - 1 {
		i := firstOf(found)
		if n.children[i].faces() == 0 {
			v.keep(n.children[i].index())
			continue
		}
		if v.count < maxKept {
			s := &n.sides
			v.boxes[v.count] = v.frame.pack(s[0][i], s[1][i], s[2][i], s[3][i], s[4][i], s[5][i])
			v.leaves[v.count] = n.children[i]
		}
		v.count++
	}
}
