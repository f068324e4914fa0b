package sim

import (
	"iter"
	"math"
	"slices"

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
	cells  *[gridWidth * gridWidth][]uint16 // slots; nil until there is one
	large  []uint16                         // the slots that cover too many cells, which every search looks at
	listed int
}

// cellSpan returns the first and last cell that an interval touches, at most a grid's width apart.
func cellSpan(low, high float64) (first, last int) {
	const far = 1 << 28 // beyond any position, and within an int

	first = int(math.Floor(max(low, -far) / cellSize))
	last = int(math.Floor(min(high, far) / cellSize))
	return first, min(last, first+gridWidth-1)
}

func (g *entityGrid) cell(x, y int) *[]uint16 {
	return &g.cells[(x&(gridWidth-1))*gridWidth+y&(gridWidth-1)]
}

func (g *entityGrid) add(slot int, bounds geom.Box) {
	if g.cells == nil {
		g.cells = new([gridWidth * gridWidth][]uint16)
	}
	g.listed++
	for list := range g.listsFor(&bounds) {
		*list = append(*list, uint16(slot))
	}
}

func (g *entityGrid) remove(slot int, bounds geom.Box) {
	for list := range g.listsFor(&bounds) {
		i := slices.Index(*list, uint16(slot))
		*list = slices.Delete(*list, i, i+1)
	}
	g.listed--
}

// listsFor yields the lists that have an entity with some bounds.
func (g *entityGrid) listsFor(bounds *geom.Box) iter.Seq[*[]uint16] {
	return func(yield func(*[]uint16) bool) {
		firstX, lastX := cellSpan(bounds.Min.X, bounds.Max.X)
		firstY, lastY := cellSpan(bounds.Min.Y, bounds.Max.Y)
		if (lastX-firstX+1)*(lastY-firstY+1) > mostCells {
			yield(&g.large)
			return
		}
		for cell := range g.cellsOf(bounds) {
			if !yield(cell) {
				return
			}
		}
	}
}

// cellsOf yields each cell under a box once.
func (g *entityGrid) cellsOf(box *geom.Box) iter.Seq[*[]uint16] {
	return func(yield func(*[]uint16) bool) {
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
func (g *entityGrid) cellsAlong(from, to geom.Vec3) iter.Seq[*[]uint16] {
	const margin = 0.001 // metres, for rounding

	return func(yield func(*[]uint16) bool) {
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
