package sight

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// wallTree is a bounding volume hierarchy that finds the largest wall between two points. The rooms of a level share one.
type wallTree struct {
	walls []wall
	nodes []wallNode // each is followed by those below it
}

type wallNode struct {
	sides   [3][2]float64 // the least and the greatest along each axis
	largest float64       // area of the walls below it
	next    int32         // the first node that is not below it
	// A leaf has some walls.
	first, count int32
}

const wallsInLeaf = 3

func newWallTree(walls []wall) *wallTree {
	t := &wallTree{walls: walls}
	if len(walls) > 0 {
		t.add(0, len(walls))
	}
	t.nodes = slices.Clone(t.nodes) // without the spare capacity
	return t
}

// add adds the nodes of a range of walls, which it reorders.
func (t *wallTree) add(first, count int) {
	walls := t.walls[first : first+count]
	box := walls[0].bounds
	for i := range walls {
		box = box.With(walls[i].bounds.Min).With(walls[i].bounds.Max)
	}
	box = box.Grow(weld)
	index := len(t.nodes)
	t.nodes = append(t.nodes, wallNode{
		sides:   [3][2]float64{{box.Min.X, box.Max.X}, {box.Min.Y, box.Max.Y}, {box.Min.Z, box.Max.Z}},
		largest: largestOf(walls),
	})
	if count <= wallsInLeaf {
		t.nodes[index].first = int32(first)
		t.nodes[index].count = int32(count)
	} else if n := split(walls); largestOf(walls[:n]) >= largestOf(walls[n:]) {
		t.add(first, n)
		t.add(first+n, count-n)
	} else {
		t.add(first+n, count-n)
		t.add(first, n)
	}
	t.nodes[index].next = int32(len(t.nodes))
}

func largestOf(walls []wall) (area float64) {
	for i := range walls {
		area = max(area, walls[i].area)
	}
	return area
}

// split orders walls so that the first n and the rest are cheapest to search, by the surface area heuristic.
func split(walls []wall) (n int) {
	keys := [...]func(*wall) float64{
		func(w *wall) float64 { return w.bounds.Min.X + w.bounds.Max.X },
		func(w *wall) float64 { return w.bounds.Min.Y + w.bounds.Max.Y },
		func(w *wall) float64 { return w.bounds.Min.Z + w.bounds.Max.Z },
		func(w *wall) float64 { return w.area },
	}
	least := math.Inf(1)
	var best []*wall
	for _, key := range keys {
		order := sortedBy(walls, key)
		before := costs(order)
		slices.Reverse(order)
		after := costs(order)
		slices.Reverse(order)
		margin := len(walls)/16 + 1 // which bounds the depth
		for i := margin; i <= len(walls)-margin; i++ {
			if cost := before[i-1] + after[len(walls)-i-1]; cost < least {
				least = cost
				best = order
				n = i
			}
		}
	}
	sorted := make([]wall, len(walls))
	for i, w := range best {
		sorted[i] = *w
	}
	copy(walls, sorted)
	return n
}

// sortedBy keeps equal walls in their order. A stable sort that asks for each key as it compares takes far longer.
func sortedBy(walls []wall, key func(*wall) float64) []*wall {
	type rank struct {
		key   float64
		index int
	}
	ranks := make([]rank, len(walls))
	for i := range walls {
		ranks[i] = rank{key(&walls[i]), i}
	}
	slices.SortFunc(ranks, func(a, b rank) int { return cmp.Or(cmp.Compare(a.key, b.key), a.index-b.index) })
	order := make([]*wall, len(walls))
	for i, r := range ranks {
		order[i] = &walls[r.index]
	}
	return order
}

// costs returns the cost of searching the first wall, the first two, and so on.
func costs(walls []*wall) []float64 {
	all := make([]float64, len(walls))
	box := walls[0].bounds
	for i, w := range walls {
		box = box.With(w.bounds.Min).With(w.bounds.Max)
		size := box.Max.Sub(box.Min)
		all[i] = float64(size.Dot(geom.Vec3{X: size.Y, Y: size.Z, Z: size.X}) * float64(i+1))
	}
	return all
}

// slab is a segment seen along one axis.
type slab struct {
	start, inverse float64
	entry          int // the side of a box that it crosses first
}

func slabOf(start, end float64) slab {
	const tilt = 1e-100 // which keeps infinities out of the arithmetic
	s := slab{start: start, inverse: 1 / max(math.Abs(end-start), tilt)}
	if end < start {
		s.inverse = -s.inverse
		s.entry = 1
	}
	return s
}

// crossing returns the shares of the segment at which it enters and leaves the space between two sides. They
// are integers in the same order, which compare without a branch, except that negative ones are in none.
func (s *slab) crossing(sides *[2]float64) (entry, exit int64) {
	entry = int64(math.Float64bits(float64((sides[s.entry&1] - s.start) * s.inverse)))
	exit = int64(math.Float64bits(float64((sides[^s.entry&1] - s.start) * s.inverse)))
	return entry, exit
}

// largestBetween returns the index of the largest wall between two points, or -1.
func (t *wallTree) largestBetween(from, to *geom.Vec3) (index int) {
	x := slabOf(from.X, to.X)
	y := slabOf(from.Y, to.Y)
	z := slabOf(from.Z, to.Z)
	end := int64(math.Float64bits(1))
	index = -1
	area := 0.0
	var a, b slopes
	for i := 0; i < len(t.nodes); {
		n := &t.nodes[i]
		xIn, xOut := x.crossing(&n.sides[0])
		yIn, yOut := y.crossing(&n.sides[1])
		zIn, zOut := z.crossing(&n.sides[2])
		if max(xIn, yIn, zIn, 0) > min(xOut, yOut, zOut, end) || n.largest <= area {
			i = int(n.next)
			continue
		}
		i++
		for k := n.first; k < n.first+n.count; k++ {
			w := &t.walls[k]
			if w.area <= area {
				continue
			}
			w.project(&a, from)
			w.project(&b, to)
			if a.blocks(&b) {
				index = int(k)
				area = w.area
			}
		}
	}
	return index
}
