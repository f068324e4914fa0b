package level

import (
	"math"
	"math/bits"

	"github.com/hindsight/hindsight/sim/geom"
)

// tree is a bounding volume hierarchy with four children to a node.
type tree struct {
	nodes []node // the root is first
	faces []face // those of one leaf are adjacent

	// The layers of a level share one tree, and each passes over the faces that are not in it.
	faceSurfaces []uint16 // by face; nil if all are plain
	faceBlocks   []Blocks // by face; nil if all are in this layer
	layer        Blocks

	faceShells []shell // by face; nil if no surface has a penetration
}

// skips reports whether a face is outside the layer.
func (t *tree) skips(face uint32) bool {
	return t.faceBlocks != nil && t.faceBlocks[face]&t.layer == 0
}

// surfaceOf returns the number of a face's surface.
func (t *tree) surfaceOf(face uint32) int {
	if t.faceSurfaces == nil {
		return 0
	}
	return int(t.faceSurfaces[face])
}

// node holds the boxes of its children side by side, so that one visit tests all
// four. An unused child has an empty box.
type node struct {
	sides    [len(gridBox{})][width]int32
	children [width]child
}

func (n *node) set(i int, box gridBox, c child) {
	for side, plane := range box {
		n.sides[side][i] = plane
	}
	n.children[i] = c
}

// overlaps returns a bit for each child whose box shares a point with c, so that
// the tests need no branch.
func (n *node) overlaps(c *gridBox) uint {
	return n.overlap(0, c) | n.overlap(1, c)<<1 | n.overlap(2, c)<<2 | n.overlap(3, c)<<3
}

// firstOf returns the child that the lowest bit stands for.
func firstOf(children uint) int { return bits.TrailingZeros(children) % width }

// overlap returns 1 if the box of child i shares a point with c, and else 0.
func (n *node) overlap(i int, c *gridBox) uint {
	s := &n.sides
	signs := (c[3] - s[0][i]) | (c[4] - s[1][i]) | (c[5] - s[2][i]) | (s[3][i] - c[0]) | (s[4][i] - c[1]) | (s[5][i] - c[2])
	return uint(^uint32(signs) >> 31)
}

// width is how many children a node has.
const width = 4

// child is a node or a range of faces: an index times eight, plus the length of
// the range or 0 for a node.
type child uint32

func childAt(index, faces int) child { return child(index<<3 | faces) }

func (c child) index() uint32 { return uint32(c >> 3) }
func (c child) faces() uint32 { return uint32(c & 7) }

// gridBox is a box on an integer grid: least x, y and z, then greatest. Integers
// compare without branches, which is most of the speed of building and walking
// the tree.
type gridBox [6]int32

const (
	// perMetre is the grid's resolution. The difference of any two coordinates
	// up to gridEdge fits an int32.
	perMetre = 8192
	gridEdge = 1<<30 - 1
)

func emptyGridBox() gridBox {
	return gridBox{gridEdge, gridEdge, gridEdge, -gridEdge, -gridEdge, -gridEdge}
}

// surround puts c around b. It leaves a margin on every side, which absorbs the
// rounding of ray tests.
func (c *gridBox) surround(b *geom.Box) {
	c[0] = onGrid(b.Min.X) - 2
	c[1] = onGrid(b.Min.Y) - 2
	c[2] = onGrid(b.Min.Z) - 2
	c[3] = onGrid(b.Max.X) + 2
	c[4] = onGrid(b.Max.Y) + 2
	c[5] = onGrid(b.Max.Z) + 2
}

// onGrid truncates x, after holding it to just beyond the range of a level.
func onGrid(x float64) int32 {
	const limit = MaxCoordinate + 1
	if !(math.Abs(x) < limit) {
		x = math.Copysign(limit, x)
	}
	return int32(x * perMetre)
}

func (c *gridBox) add(d *gridBox) {
	c[0] = min(c[0], d[0])
	c[1] = min(c[1], d[1])
	c[2] = min(c[2], d[2])
	c[3] = max(c[3], d[3])
	c[4] = max(c[4], d[4])
	c[5] = max(c[5], d[5])
}

func (c *gridBox) contains(d *gridBox) bool {
	return (d[0]-c[0])|(d[1]-c[1])|(d[2]-c[2])|(c[3]-d[3])|(c[4]-d[4])|(c[5]-d[5]) >= 0
}

// area is half the surface, which is in proportion to the chance that a ray
// meets c.
func (c *gridBox) area() float64 {
	x := int64(c[3] - c[0])
	y := int64(c[4] - c[1])
	z := int64(c[5] - c[2])
	return float64(x*y + y*z + z*x)
}
