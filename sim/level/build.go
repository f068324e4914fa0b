package level

const (
	leafFaces = 2  // the most in a leaf
	bins      = 16 // candidate planes along an axis, plus one

	// Below this depth runs are simply halved, so no arrangement of triangles
	// makes the tree deeper than this plus log₄ MaxTriangles.
	heuristicDepth = 24
)

// item stands for a face while the tree is built.
type item struct {
	box  cuboid
	face uint32
}

// centre returns twice the middle of the item along an axis.
func (it *item) centre(axis int) int64 { return int64(it.box[axis] + it.box[axis+3]) }

// run is a range of items and the box around them.
type run struct {
	box        cuboid
	start, end int
}

func (r *run) len() int { return r.end - r.start }

type builder struct {
	items []item
	nodes []node
}

// buildTree divides faces from the top down by the surface area heuristic.
func buildTree(faces []face) tree {
	b := builder{items: make([]item, len(faces)), nodes: make([]node, 0, len(faces)/4+1)}
	for i := range faces {
		b.items[i] = item{cuboidAround(faces[i].triangle().Bounds()), uint32(i)}
	}
	b.node(b.run(0, len(faces)), 0)

	sorted := make([]face, len(faces))
	for i := range sorted {
		sorted[i] = faces[b.items[i].face]
	}
	return tree{b.nodes, sorted}
}

func (b *builder) run(start, end int) run {
	r := run{emptyCuboid(), start, end}
	for i := start; i < end; i++ {
		r.box.add(&b.items[i].box)
	}
	return r
}

// node adds the subtree over whole.
func (b *builder) node(whole run, depth int) child {
	parts := append(make([]run, 0, width), whole)
	for len(parts) < width {
		i := largest(parts)
		if i < 0 {
			break
		}
		left, right := b.split(parts[i], depth)
		parts[i] = left
		parts = append(parts, right)
	}

	index := len(b.nodes)
	b.nodes = append(b.nodes, node{})
	var n node
	for i := range width {
		switch {
		case i >= len(parts):
			n.boxes[i] = emptyCuboid()
		case parts[i].len() <= leafFaces:
			n.boxes[i], n.children[i] = parts[i].box, childAt(parts[i].start, parts[i].len())
		default:
			n.boxes[i], n.children[i] = parts[i].box, b.node(parts[i], depth+1)
		}
	}
	b.nodes[index] = n
	return childAt(index, 0)
}

// largest returns the part that rays meet most often among those too long for a
// leaf, or -1.
func largest(parts []run) int {
	best := -1
	for i := range parts {
		if parts[i].len() > leafFaces && (best < 0 || parts[i].box.area() > parts[best].box.area()) {
			best = i
		}
	}
	return best
}

// split reorders r into two runs, neither empty.
func (b *builder) split(r run, depth int) (left, right run) {
	var best cut
	if depth < heuristicDepth {
		best = cheapestCut(b.items[r.start:r.end])
	}
	if best.cost == 0 {
		middle := r.start + r.len()/2
		return b.run(r.start, middle), b.run(middle, r.end)
	}
	middle := r.start
	for i := r.start; i < r.end; i++ {
		if best.binOf(&b.items[i]) < best.bin {
			b.items[i], b.items[middle] = b.items[middle], b.items[i]
			middle++
		}
	}
	return run{best.left, r.start, middle}, run{best.right, middle, r.end}
}

// ruler deals items into bins by their centres along an axis.
type ruler struct {
	axis  int
	least int64
	scale int64 // bins per unit of length, times 2⁴⁰
}

func (r *ruler) binOf(it *item) int { return int((it.centre(r.axis) - r.least) * r.scale >> 40) }

// cut parts the items below a bin from the rest. The zero value is no cut.
type cut struct {
	ruler
	bin         int
	left, right cuboid
	cost        float64
}

// cheapestCut finds no cut if all centres coincide.
func cheapestCut(items []item) cut {
	var best cut
	used := min(bins, 2*len(items)) // most runs are short, and sweeping empty bins would dominate them
	for axis := range 3 {
		least, most := items[0].centre(axis), items[0].centre(axis)
		for i := range items {
			centre := items[i].centre(axis)
			least, most = min(least, centre), max(most, centre)
		}
		if least < most {
			best.improve(items, ruler{axis, least, int64(used) << 40 / (most - least + 1)}, used)
		}
	}
	return best
}

// improve replaces c with any cheaper cut between the first used bins of r.
func (c *cut) improve(items []item, r ruler, used int) {
	var boxes, above [bins]cuboid
	var counts [bins]int
	for bin := range used {
		boxes[bin] = emptyCuboid()
	}
	for i := range items {
		bin := r.binOf(&items[i])
		boxes[bin].add(&items[i].box)
		counts[bin]++
	}
	above[used-1] = boxes[used-1]
	for bin := used - 2; bin > 0; bin-- {
		above[bin] = above[bin+1]
		above[bin].add(&boxes[bin])
	}

	below, count := emptyCuboid(), 0
	for bin := 1; bin < used; bin++ {
		if counts[bin-1] == 0 {
			continue
		}
		below.add(&boxes[bin-1])
		if count += counts[bin-1]; count == len(items) {
			return
		}
		cost := float64(below.area()*float64(count)) + float64(above[bin].area()*float64(len(items)-count))
		if c.cost == 0 || cost < c.cost {
			*c = cut{r, bin, below, above[bin], cost}
		}
	}
}
