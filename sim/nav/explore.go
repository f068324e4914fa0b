package nav

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

const (
	fineCell   = 0.5 // metres
	coarseCell = 4.0

	// Exploring stops at any of these bounds and keeps what it has.
	maxFlood    = 1 << 18 // places explored in one go
	maxSearch   = 1 << 16 // and of one floor, while it is not known which is played
	maxSurfaces = 1 << 21 // surfaces met in all columns together
	maxLayers   = 512     // surfaces met in one column
)

// cell names a vertical line of the grid: a column.
type cell struct{ x, y int32 }

var neighbours = [...]cell{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}

func (c cell) toward(d cell, n int32) cell { return cell{c.x + d.x*n, c.y + d.y*n} }

func (g *Graph) cellAt(p geom.Vec3) cell {
	return cell{int32(math.Floor(p.X / g.cell)), int32(math.Floor(p.Y / g.cell))}
}

// explorer grows a graph. It scans a column only when it gets next to it, so
// what cannot be reached costs nothing.
type explorer struct {
	*Graph
	rehearser
	surfaces int
	explored int
}

func newExplorer(b prober, cellSize float64) *explorer {
	return &explorer{Graph: &Graph{prober: b, cell: cellSize, columns: map[cell]span{}}}
}

// placesAt returns the place that stands for each point that has one.
func (e *explorer) placesAt(points ...geom.Vec3) (places []int32) {
	for _, point := range points {
		if p, ok := e.nearest(e.groundBelow(point), e.scanColumn, false); ok {
			places = append(places, p)
		}
	}
	return places
}

// flood explores up to budget places that can be reached from some, nearest first,
// and reports whether that was all of them.
func (e *explorer) flood(starts []int32, budget int, followDrops bool) (complete bool) {
	var queue []int32
	visit := func(p int32) {
		if !e.places[p].seen {
			e.places[p].seen = true
			queue = append(queue, p)
		}
	}
	for _, p := range starts {
		visit(p)
	}
	for i := 0; i < len(queue); i++ { //nolint:intrange // the queue grows
		if i == budget || e.surfaces >= maxSurfaces {
			for _, p := range queue[i:] {
				e.places[p].seen = false
			}
			return false
		}
		e.explore(queue[i])
		for _, l := range e.linksOf(queue[i]) {
			if followDrops || l.kind != drop {
				visit(l.to)
			}
		}
	}
	return true
}

// scanColumn returns the places of a column: its floors from the top down, and then those afloat.
func (e *explorer) scanColumn(c cell) span {
	if known, ok := e.columns[c]; ok {
		return known
	}
	// Levels are drawn on round numbers. Columns that are a little off centre
	// miss their edges.
	const centre = 0.5137
	p := geom.Vec3{X: float64(c.x) + centre, Y: float64(c.y) + centre}.Scale(e.cell)
	p.Z = e.level.Bounds().Max.Z + e.Height + 1

	start := int32(len(e.places))
	for range maxLayers {
		e.surfaces++
		ray := downFrom(p)
		hit, ok := e.level.Cast(ray, math.Inf(1))
		if !ok {
			break
		}
		p.Z -= hit.Distance
		headroom := hit.Distance+geom.Slop >= e.Height
		if headroom && e.walkable(hit) && (e.skyIsFloor(p.Z) || !e.sky.IsHit(ray, hit)) {
			if pos, ok := e.fit(p, e.cell*0.6); ok {
				e.addPlace(place{pos: pos, cell: c})
			}
		}
		p.Z -= geom.Slop
	}
	e.addAfloat(c, p)
	column := span{start, int32(len(e.places))}
	e.columns[c] = column
	return column
}

// explore finds the links that leave p.
func (e *explorer) explore(p int32) {
	start := int32(len(e.links))
	inner := false
	switch at := e.places[p]; {
	case at.onPad:
		e.linkLaunch(p)
	case at.afloat:
		e.linkSwim(p)
	default:
		inner = e.linkOnFoot(p) && at.toll == 0
	}
	if len(e.level.Volumes()) > 0 && !e.places[p].onPad {
		e.linkClimb(p)
		e.linkDive(p)
	}
	at := &e.places[p]
	at.links = span{start, int32(len(e.links))}
	at.inner = inner
	at.done = true
	e.explored++
}

// linkOnFoot finds the links to the columns around p, and reports whether all are walks.
func (e *explorer) linkOnFoot(p int32) (inner bool) {
	inner = true
	for _, d := range neighbours {
		walked := e.linkWalk(p, d)
		if walked {
			continue
		}
		inner = false
		squeezed := e.linkSqueeze(p, d)
		if !squeezed {
			e.linkLeap(p, d)
		}
		if !squeezed && len(e.level.Volumes()) > 0 {
			e.linkPlunge(p, d)
		}
	}
	return inner
}

func (e *explorer) linkWalk(p int32, d cell) bool {
	column := e.scanColumn(e.places[p].cell.toward(d, 1))
	for q := column.start; q < column.end; q++ {
		if e.joined(p, q) {
			e.links = append(e.links, link{q, walk})
			return true
		}
	}
	return false
}

// joined reports whether the agent can walk between p and q. That goes both
// ways, so the answer for whichever was explored first serves again.
func (e *explorer) joined(p, q int32) bool {
	if e.places[q].afloat {
		return false
	}
	if e.places[q].done && !e.places[q].onPad {
		for _, l := range e.linksOf(q) {
			if l == (link{p, walk}) {
				return true
			}
		}
		return false
	}
	from := e.places[p].pos
	to := e.places[q].pos
	return math.Abs(to.Z-from.Z) <= e.rise(2*e.cell) && e.canWalk(from, to, 0)
}

func (e *explorer) linkSqueeze(p int32, d cell) bool {
	column := e.scanColumn(e.places[p].cell.toward(d, 1))
	var points [1 << maxBends]routePoint
	for q := column.start; q < column.end; q++ {
		if _, ok := e.bend(points[:0], e.places[p].pos, e.places[q].pos, maxBends); ok && !e.places[q].afloat {
			e.links = append(e.links, link{q, squeeze})
			return true
		}
	}
	return false
}

// linkLeap looks past a ledge. The next column is too close to it to land in.
func (e *explorer) linkLeap(p int32, d cell) {
	const maxLeap = 1.8 // metres across
	from := e.places[p]
	for n := int32(2); n <= 3; n++ {
		column := e.scanColumn(from.cell.toward(d, n))
		for q := column.start; q < column.end; q++ {
			to := e.places[q].pos
			if e.places[q].afloat || to.Sub(from.pos).Flat().Len() > maxLeap*e.scale {
				continue
			}
			if kind, ok := e.canLeap(from.pos, to); ok && e.leapIsClear(from.pos, to) {
				e.links = append(e.links, link{q, kind})
				return
			}
		}
	}
}
