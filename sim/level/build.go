package level

const (
	leafFaces = 2 // the most in a leaf

	// Below this depth ranges are simply halved, so no arrangement of triangles
	// makes the tree deeper than this plus log₄ MaxTriangles.
	heuristicDepth = 24
)

// item stands for a face while the tree is built.
type item struct {
	box  gridBox
	face uint32
}

// centre returns twice the middle of the item along an axis.
func (it *item) centre(axis int) int64 { return int64(it.box[axis] + it.box[axis+3]) }

// itemRange is a range of items and the box around them.
type itemRange struct {
	box        gridBox
	start, end int
}

func (r *itemRange) len() int { return r.end - r.start }

type builder struct {
	items  []item
	nodes  []node
	splits splitFinder
}

// buildTree divides faces from the top down by the surface area heuristic. surfaces has
// the surface of each, or is nil.
func buildTree(faces []face, surfaces []uint16) tree {
	b := builder{items: make([]item, len(faces)), nodes: make([]node, 0, len(faces)/3+1)}
	for i := range faces {
		b.items[i].face = uint32(i)
		b.items[i].box.surround(new(faces[i].triangle().Bounds()))
	}
	b.node(b.rangeOf(0, len(faces)), 0)

	t := tree{nodes: b.nodes, faces: make([]face, len(faces))}
	for i := range t.faces {
		t.faces[i] = faces[b.items[i].face]
	}
	if surfaces != nil {
		t.faceSurfaces = make([]uint16, len(faces))
		for i := range t.faces {
			t.faceSurfaces[i] = surfaces[b.items[i].face]
		}
	}
	return t
}

func (b *builder) rangeOf(start, end int) itemRange {
	r := itemRange{emptyGridBox(), start, end}
	for i := start; i < end; i++ {
		r.box.add(&b.items[i].box)
	}
	return r
}

// node adds the subtree over whole.
func (b *builder) node(whole itemRange, depth int) child {
	parts := append(make([]itemRange, 0, width), whole)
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
			n.set(i, emptyGridBox(), 0)
		case parts[i].len() <= leafFaces:
			n.set(i, parts[i].box, childAt(parts[i].start, parts[i].len()))
		default:
			n.set(i, parts[i].box, b.node(parts[i], depth+1))
		}
	}
	b.nodes[index] = n
	return childAt(index, 0)
}

// largest returns the part that rays meet most often among those too long for a
// leaf, or -1.
func largest(parts []itemRange) int {
	best := -1
	for i := range parts {
		if parts[i].len() > leafFaces && (best < 0 || parts[i].box.area() > parts[best].box.area()) {
			best = i
		}
	}
	return best
}

// split reorders r into two ranges, neither empty.
func (b *builder) split(r itemRange, depth int) (left, right itemRange) {
	var best splitPlane
	if depth < heuristicDepth {
		best = b.splits.cheapest(b.items[r.start:r.end])
	}
	if best.cost == 0 {
		middle := r.start + r.len()/2
		return b.rangeOf(r.start, middle), b.rangeOf(middle, r.end)
	}
	middle := r.start
	for i := r.start; i < r.end; i++ {
		if best.binOf(&b.items[i]) < best.bin {
			b.items[i], b.items[middle] = b.items[middle], b.items[i]
			middle++
		}
	}
	return itemRange{best.left, r.start, middle}, itemRange{best.right, middle, r.end}
}
