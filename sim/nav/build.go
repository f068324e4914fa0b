package nav

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Build explores l outward from its spawns. If it has none that can be used, it
// looks for the floor that the level is played on, and spreads spawns over that.
//
// Work and memory are bounded: the graph covers about 65,000 m² of a larger
// floor, or more at a coarser grain if it takes that to join the spawns.
func Build(l *level.Level, agent Agent) *Graph {
	b := newProber(l, agent)
	starts := b.check(l.Spawns())
	g := b.explore(usable(starts))
	if len(starts) > 0 {
		g.relocate(starts)
		g.spawns = Spawns(starts)
	}
	return g
}

func (b prober) explore(spawns []level.Spawn) *Graph {
	if len(spawns) > 0 {
		return aroundSpawns(b, spawns, maxFlood)
	}
	b.skyFloor = b.sky.IsRoom || b.inHall()
	g := onBestFloor(b)
	if !b.skyFloor && b.sky.Contents != b.level.Bounds() && len(g.floor) < g.minPlayPlaces()/2 {
		b.skyFloor = true // nothing else is a floor
		g = onBestFloor(b)
	}
	return g
}

// inHall reports whether the level's shell is low, and its contents are a few
// platforms that hang just overhead.
func (b *prober) inHall() bool {
	const highest = 25 // metres
	all := b.level.Bounds()
	contents := b.sky.Contents
	area := func(box geom.Box) float64 { return (box.Max.X - box.Min.X) * (box.Max.Y - box.Min.Y) }
	gap := contents.Min.Z - all.Min.Z
	return all.Max.Z-all.Min.Z < highest*b.scale && gap >= b.Height && gap <= b.maxDrop() && area(contents) < area(all)/2
}

// aroundSpawns builds the graph of a level that has spawns. Its floor is the
// region of at least minPlayArea that holds the most of them.
func aroundSpawns(b prober, spawns []level.Spawn, budget int) *Graph {
	points := make([]geom.Vec3, len(spawns))
	box := geom.BoxAt(spawns[0].Pos)
	for i, s := range spawns {
		points[i] = s.Pos
		box = box.With(s.Pos)
	}
	fine := float64(fineCell * b.scale)
	e := newExplorer(b, fine)
	complete := e.flood(e.placesAt(points...), budget, true)
	held := e.countByRegion(points)
	wide := 2 * box.Max.Dist(box.Min) / math.Sqrt(float64(budget)) // a grid that spans the spawns twice over
	if !complete && !slices.Contains(held, len(points)) && wide <= 2*coarseCell*b.scale {
		e = newExplorer(b, min(max(wide, 2*fine), coarseCell*b.scale))
		e.flood(e.placesAt(points...), budget, true)
		held = e.countByRegion(points)
	}

	var best []int
	for i, region := range e.regions {
		score := []int{min(len(region), e.minPlayPlaces()), held[i], len(region)} // compared in this order
		if slices.Compare(score, best) > 0 {
			best = score
			e.floor = e.awayFromRim(region)
		}
	}
	e.near = nil
	return e.Graph
}

// countByRegion finds the regions, and returns how many of the points are in each.
func (g *Graph) countByRegion(points []geom.Vec3) []int {
	held := make([]int, len(g.findRegions()))
	for _, point := range points {
		if p, ok := g.locate(point); ok {
			held[g.places[p].region-1]++
		}
	}
	return held
}

// onBestFloor builds the graph of a level that has no spawns.
func onBestFloor(b prober) *Graph {
	e := newExplorer(b, fineCell*b.scale)
	floors := e.findFloors()
	if len(floors) == 0 {
		return e.Graph
	}
	main := e.choose(floors)
	played := append(e.otherPlayedFloors(main, floors), main)

	// Explore the rest of a vast floor, and where the played ones drop to.
	budget := maxSearch
	if math.IsInf(main.area, 1) {
		budget = maxFlood - min(len(main.places), maxFlood-maxSearch)
	}
	var frontier []int32
	for _, f := range played {
		frontier = e.unexplored(frontier, f.places)
	}
	e.flood(frontier, budget, true)
	e.findRegions()

	var places []int32
	for _, f := range played {
		e.floor = e.awayFromRim(e.regions[e.regionOf(f)-1]) // the last is the main one
		places = append(places, e.floor...)
	}
	e.spawns = e.spread(places)
	e.near = nil
	return e.Graph
}

// findFloors explores from enclosed points first, which mostly saves exploring the roofs.
func (e *explorer) findFloors() []*floor {
	var vast []float64 // the heights of floors that were too large to explore
	search := func(starts []int32) {
		if len(starts) == 0 || e.explored >= maxFlood {
			return
		}
		z := e.places[starts[0]].pos.Z
		if slices.ContainsFunc(vast, func(height float64) bool { return math.Abs(height-z) < e.Step }) {
			return
		}
		complete := e.flood(starts, maxSearch, false)
		if !complete {
			vast = append(vast, z)
		}
	}

	var open []geom.Vec3
	for _, seed := range e.seeds() {
		if float64(e.surroundings(seed).fronts) < enclosure*numDirections {
			open = append(open, seed)
		} else if e.explored < maxFlood {
			search(e.placesAt(seed))
		}
	}
	floors := e.floors()
	if len(floors) > 0 && e.isClearlyBest(e.choose(floors)) {
		return floors
	}
	for _, seed := range open {
		if e.explored < maxFlood {
			search(e.placesAt(seed))
		}
	}
	for _, l := range e.links { // to floors that face down, and so have no seeds
		if l.kind == drop && !e.places[l.to].done {
			search([]int32{l.to})
		}
	}
	return e.floors()
}

// isClearlyBest reports whether f is an arena, and too little floor could drop to it for it to be a pit.
func (e *explorer) isClearlyBest(f *floor) bool {
	above := 0.0
	for t := range e.level.Triangles() {
		if t.A.Z > f.height()+e.Step && t.A.Z <= f.bounds.Max.Z+e.maxDrop() && !e.sky.Has(t) {
			above += max(t.B.Sub(t.A).Cross(t.C.Sub(t.A)).Z, 0) / (2 * e.scale * e.scale)
		}
	}
	return f.isArena() && above <= 4*f.area
}

// unexplored appends the places that some others link to, and whose own links are not known.
func (e *explorer) unexplored(dst, from []int32) []int32 {
	for _, p := range from {
		for _, l := range e.linksOf(p) {
			if !e.places[l.to].done {
				dst = append(dst, l.to)
			}
		}
	}
	return dst
}

// awayFromRim returns the inner places of a region, or all of one that is only a rim.
func (g *Graph) awayFromRim(region []int32) []int32 {
	inner := slices.DeleteFunc(slices.Clone(region), func(p int32) bool { return !g.places[p].inner })
	if len(inner) == 0 {
		return region
	}
	return inner
}
