package sim

import (
	"iter"
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

const (
	cellSize  = 4  // metres
	gridWidth = 64 // cells
	// mostCells is in how many cells an entity is listed at most, so that a change to a large one, or one on a long path, is cheap.
	mostCells = 64
)

// entityGrid lists the entities in each square of the ground plan. It repeats every 256 m, so it
// serves a level of any size, and a cell may also list entities that are far away.
type entityGrid struct {
	cells  *[gridWidth * gridWidth]listing // the first of each; nil until there is an entity
	large  listing                         // the entities that cover too many cells, which every search looks at
	listed int

	// All lists share these, so that an entity which moves into a new cell allocates nothing.
	links  []link
	unused listing
}

// listing is one more than the index of a list's first link, or 0 for an empty list.
type listing int32

type link struct {
	slot uint16
	rest listing
}

// cellSpan returns the first and last cell that an interval touches, at most a grid's width apart.
func cellSpan(low, high float64) (first, last int) {
	const far = 1 << 28 // beyond any position, and within an int

	first = int(math.Floor(max(low, -far) / cellSize))
	last = int(math.Floor(min(high, far) / cellSize))
	return first, min(last, first+gridWidth-1)
}

func (g *entityGrid) cell(x, y int) *listing {
	return &g.cells[(x&(gridWidth-1))*gridWidth+y&(gridWidth-1)]
}

func (g *entityGrid) add(slot int, bounds *geom.Box) {
	if g.cells == nil {
		g.cells = new([gridWidth * gridWidth]listing)
	}
	g.listed++
	if isLarge(bounds) {
		g.push(&g.large, slot)
		return
	}
	for cell := range g.cellsOf(bounds) {
		g.push(cell, slot)
	}
}

func (g *entityGrid) remove(slot int, bounds *geom.Box) {
	if isLarge(bounds) {
		g.unlink(&g.large, slot)
	} else {
		for cell := range g.cellsOf(bounds) {
			g.unlink(cell, slot)
		}
	}
	g.listed--
}

func isLarge(bounds *geom.Box) bool {
	firstX, lastX := cellSpan(bounds.Min.X, bounds.Max.X)
	firstY, lastY := cellSpan(bounds.Min.Y, bounds.Max.Y)
	return (lastX-firstX+1)*(lastY-firstY+1) > mostCells
}

func (g *entityGrid) push(list *listing, slot int) {
	if g.unused == 0 {
		g.links = append(g.links, link{})
		g.unused = listing(len(g.links))
	}
	first := g.unused
	g.unused = g.links[first-1].rest
	g.links[first-1] = link{slot: uint16(slot), rest: *list}
	*list = first
}

// unlink takes a slot out of a list that has it.
func (g *entityGrid) unlink(list *listing, slot int) {
	for g.links[*list-1].slot != uint16(slot) {
		list = &g.links[*list-1].rest
	}
	found := *list
	*list = g.links[found-1].rest
	g.links[found-1].rest = g.unused
	g.unused = found
}

// slotsIn yields the slots of a list, in no particular order.
func (g *entityGrid) slotsIn(list listing) iter.Seq[uint16] {
	return func(yield func(uint16) bool) {
		for list != 0 && yield(g.links[list-1].slot) {
			list = g.links[list-1].rest
		}
	}
}

// cellsOf yields each cell under a box once.
func (g *entityGrid) cellsOf(box *geom.Box) iter.Seq[*listing] {
	return func(yield func(*listing) bool) {
		if g.listed == 0 {
			return
		}
		firstX, lastX := cellSpan(box.Min.X, box.Max.X)
		firstY, lastY := cellSpan(box.Min.Y, box.Max.Y)
		for x := firstX; x <= lastX; x++ {
			for y := firstY; y <= lastY; y++ {
				if !yield(g.cell(x, y)) {
					return
				}
			}
		}
	}
}

// cellsAlong yields each cell under a line once.
func (g *entityGrid) cellsAlong(from, to geom.Vec3) iter.Seq[*listing] {
	const margin = 0.001 // metres, for rounding

	return func(yield func(*listing) bool) {
		if g.listed == 0 || !from.Finite() || !to.Finite() {
			return
		}
		if to.X < from.X {
			from, to = to, from
		}
		firstX, lastX := cellSpan(from.X-margin, to.X+margin)
		width := to.X - from.X
		// A line that is wider than the grid passes each column more than once.
		whole := width < margin || width > cellSize*(gridWidth-2)
		yAt := func(x float64) float64 { return geom.Lerp(from.Y, to.Y, min(max((x-from.X)/width, 0), 1)) }
		for x := firstX; x <= lastX; x++ {
			a, b := from.Y, to.Y
			if !whole {
				a = yAt(float64(x*cellSize) - margin)
				b = yAt(float64((x+1)*cellSize) + margin)
			}
			firstY, lastY := cellSpan(min(a, b)-margin, max(a, b)+margin)
			for y := firstY; y <= lastY; y++ {
				if !yield(g.cell(x, y)) {
					return
				}
			}
		}
	}
}
