package ballistics

import (
	"math/bits"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// The broad phase rules out the bodies that an exact test would find nothing in. It yields
// the rest in the scene's order, so it changes no result, not even of a tie.

const (
	// fewestIndexed is how many bodies make an index cheaper than testing them all.
	fewestIndexed = 8
	// gridCells is into how many cells each axis of a scene is cut.
	gridCells = 32
	// gridMargin is the metres added to each body's box, which outweigh any rounding.
	gridMargin = 0.01
)

// Candidates is a set of indexes into a scene's Bodies.
type Candidates [sim.MaxBodies / 64]uint64

// All yields the indexes in rising order.
func (c Candidates) All(yield func(int) bool) {
	for i, word := range c {
		for ; word != 0; word &= word - 1 {
			if !yield(i*64 + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

func (c *Candidates) add(index int) { c[index/64] |= 1 << (index % 64) }

func (c Candidates) and(d Candidates) Candidates {
	return Candidates{c[0] & d[0], c[1] & d[1], c[2] & d[2]}
}

func (c Candidates) or(d Candidates) Candidates {
	return Candidates{c[0] | d[0], c[1] | d[1], c[2] | d[2]}
}

// allCandidates returns the candidates from 0 to n-1.
func allCandidates(n int) Candidates {
	return Candidates{1<<n - 1, 1<<max(n-64, 0) - 1, 1<<max(n-128, 0) - 1}
}

// grid indexes a box around each living body. A query takes the same time whatever its
// size, and however many bodies there are.
type grid struct {
	bounds  geom.Box // of all the boxes
	fastest float64  // the longest of the scene's Moved
	x, y, z gridAxis
}

// gridAxis knows which boxes overlap any interval of one axis.
type gridAxis struct {
	origin, end   float64
	cellsPerMetre float64

	startBy [gridCells]Candidates // the boxes that start in a cell or before it
	endFrom [gridCells]Candidates // the boxes that end in a cell or after it
}

// Index builds a scene's broad phase, which pays where many projectiles fly through it.
// Once a scene has been indexed, it must be indexed again whenever a body comes, moves
// or comes to life.
func (t *Tracer) Index(s *Scene) {
	s.indexed = len(s.Bodies) >= fewestIndexed
	if !s.indexed {
		return
	}
	if s.grid == nil {
		s.grid = new(grid)
	}
	g := s.grid
	g.fastest = 0
	t.boxes = t.boxes[:0]
	for i := range s.Bodies[:min(len(s.Bodies), sim.MaxBodies)] {
		body := &s.Bodies[i]
		moved, sweptBy := s.Motion(i)
		speed := moved.Len()
		box := geom.BoxAt(body.Pose.Pos).Grow(t.reach[body.Kind] + speed + sweptBy.Len() + gridMargin)
		if i == 0 {
			g.bounds = box
		}
		g.bounds = g.bounds.With(box.Min).With(box.Max)
		g.fastest = max(g.fastest, speed)
		t.boxes = append(t.boxes, box)
	}

	g.x.reset(g.bounds.Min.X, g.bounds.Max.X)
	g.y.reset(g.bounds.Min.Y, g.bounds.Max.Y)
	g.z.reset(g.bounds.Min.Z, g.bounds.Max.Z)
	for i, box := range t.boxes {
		if s.Bodies[i].Alive() {
			g.x.add(i, box.Min.X, box.Max.X)
			g.y.add(i, box.Min.Y, box.Max.Y)
			g.z.add(i, box.Min.Z, box.Max.Z)
		}
	}
	g.x.accumulate()
	g.y.accumulate()
	g.z.accumulate()
}

// Near returns at least the living bodies that have a hitbox within a distance of a path,
// each in its own frame of motion and anywhere along its SweptBy.
func (s *Scene) Near(path geom.Segment, distance float64) Candidates {
	if !s.indexed {
		return allCandidates(len(s.Bodies))
	}
	g := s.grid
	x := g.x.overlapping(path.A.X, path.B.X, distance)
	if x == (Candidates{}) {
		return x
	}
	y := g.y.overlapping(path.A.Y, path.B.Y, distance)
	z := g.z.overlapping(path.A.Z, path.B.Z, distance)
	return x.and(y).and(z)
}

// Approached is Near for a bullet's step, but may also leave out the bodies that the
// step leads away from.
func (s *Scene) Approached(step geom.Segment, distance float64) Candidates {
	near := s.Near(step, distance)
	if s.indexed && near != (Candidates{}) && s.grid.behind(step) {
		return Candidates{}
	}
	return near
}

// behind reports whether a step leads away from every point in the bounds, in the frame of
// motion of any body.
func (g *grid) behind(step geom.Segment) bool {
	move := step.B.Sub(step.A)
	lo, hi := g.bounds.Min.Sub(step.A), g.bounds.Max.Sub(step.A)
	ahead := max(lo.X*move.X, hi.X*move.X) + max(lo.Y*move.Y, hi.Y*move.Y) + max(lo.Z*move.Z, hi.Z*move.Z)
	if ahead >= 0 {
		return false
	}
	// A body's motion m makes the step start at A+m and move by move-m. For a point at p
	// from A, (p-m)·(move-m) exceeds p·move by at most |m|(|p|+|move|+|m|).
	furthest := geom.Vec3{X: max(-lo.X, hi.X), Y: max(-lo.Y, hi.Y), Z: max(-lo.Z, hi.Z)}
	return ahead+float64(g.fastest*(furthest.Len()+move.Len()+g.fastest)) < 0
}

func (a *gridAxis) reset(lo, hi float64) {
	*a = gridAxis{origin: lo, end: hi, cellsPerMetre: gridCells / (hi - lo)}
}

// cell returns the cell of a coordinate, or the nearest one.
func (a *gridAxis) cell(coordinate float64) int {
	switch cell := float64((coordinate - a.origin) * a.cellsPerMetre); {
	case cell >= gridCells:
		return gridCells - 1
	case cell > 0:
		return int(cell)
	}
	return 0
}

func (a *gridAxis) add(index int, lo, hi float64) {
	a.startBy[a.cell(lo)].add(index)
	a.endFrom[a.cell(hi)].add(index)
}

// accumulate follows the last add.
func (a *gridAxis) accumulate() {
	for up, down := 1, gridCells-2; up < gridCells; up, down = up+1, down-1 {
		a.startBy[up] = a.startBy[up].or(a.startBy[up-1])
		a.endFrom[down] = a.endFrom[down].or(a.endFrom[down+1])
	}
}

// overlapping returns the boxes in the cells that are within a distance of the interval
// between two coordinates.
func (a *gridAxis) overlapping(from, to, distance float64) Candidates {
	if from > to {
		from, to = to, from
	}
	lo := from - distance
	hi := to + distance
	if hi < a.origin || lo > a.end {
		return Candidates{}
	}
	return a.startBy[a.cell(hi)].and(a.endFrom[a.cell(lo)])
}
