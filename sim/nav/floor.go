package nav

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

const (
	// roomyArea is the m² that tell a place to play from a closet or a perch.
	roomyArea = 30

	// enclosure is the share of level rays that must end on the front of a
	// triangle for a floor to count as enclosed. It leaves room for windows. From
	// a roof they escape, and inside a solid they meet backs.
	enclosure = 0.85
)

// aroundSpawns builds the graph of a level that has spawns. Its floor is the
// roomy region that holds the most of them.
func aroundSpawns(b body, spawns []level.Spawn, budget int) *Graph {
	points, box := make([]geom.Vec3, len(spawns)), geom.BoxAt(spawns[0].Pos)
	for i, s := range spawns {
		points[i], box = s.Pos, box.With(s.Pos)
	}
	e := newExplorer(b, fineCell, budget)
	complete := e.flood(points...)
	regions, held := e.holding(points)
	if !complete && !slices.Contains(held, len(points)) {
		wide := 2 * box.Max.Dist(box.Min) / math.Sqrt(float64(budget)) // spans the spawns twice over
		e = newExplorer(b, min(max(wide, 2*fineCell), coarseCell), budget)
		e.flood(points...)
		regions, held = e.holding(points)
	}

	var best []int
	for i, region := range regions {
		merit := []int{min(len(region), e.roomy()), held[i], len(region)}
		if slices.Compare(merit, best) > 0 {
			best, e.floor = merit, region
		}
	}
	e.spawns = spawns
	return e.finish()
}

// holding returns the regions and how many of the points are in each.
func (g *Graph) holding(points []geom.Vec3) (regions [][]int32, held []int) {
	regions = g.regions()
	held = make([]int, len(regions))
	for _, point := range points {
		if p, ok := g.locate(point); ok {
			held[g.places[p].region-1]++
		}
	}
	return regions, held
}

// onBestFloor builds the graph of a level that has no spawns. It explores from
// enclosed points first, which mostly saves exploring the roofs.
func onBestFloor(b body) *Graph {
	e := newExplorer(b, fineCell, maxFlood)
	var open []geom.Vec3
	for _, seed := range e.seeds() {
		if fronts, _ := e.outlook(seed); float64(fronts) < enclosure*bearings {
			open = append(open, seed)
		} else if e.explored < e.budget {
			e.flood(seed)
		}
	}
	if e.floor = e.largestEnclosed(e.regionsBySize(), e.roomy()); e.floor == nil {
		for _, seed := range open {
			if e.explored < e.budget {
				e.flood(seed)
			}
		}
		if regions := e.regionsBySize(); len(regions) > 0 {
			// In a tiny level even a closet is better than its roof.
			if e.floor = e.largestEnclosed(regions, min(e.roomy(), len(regions[0])/4)); e.floor == nil {
				e.floor = regions[0]
			}
		}
	}
	e.spawns = e.spread()
	return e.finish()
}

// roomy returns roomyArea as a number of places.
func (g *Graph) roomy() int { return int(roomyArea / (g.cell * g.cell)) }

func (g *Graph) regionsBySize() [][]int32 {
	regions := g.regions()
	slices.SortStableFunc(regions, func(a, b []int32) int { return cmp.Compare(len(b), len(a)) })
	return regions
}

// largestEnclosed returns the first enclosed region of at least the given size.
func (g *Graph) largestEnclosed(regions [][]int32, size int) []int32 {
	for _, region := range regions {
		if len(region) < size {
			break
		}
		fronts, samples := 0, sample(region, 64)
		for _, p := range samples {
			n, _ := g.outlook(g.places[p].pos)
			fronts += n
		}
		if float64(fronts) >= enclosure*bearings*float64(len(samples)) {
			return region
		}
	}
	return nil
}

// finish keeps wanderers off the rim of the floor, if it has more than a rim.
func (e *explorer) finish() *Graph {
	inner := slices.DeleteFunc(slices.Clone(e.floor), func(p int32) bool { return !e.places[p].inner })
	if len(inner) > 0 {
		e.floor = inner
	}
	e.near = nil
	return e.Graph
}

// sample returns up to n places, evenly taken.
func sample(places []int32, n int) []int32 {
	taken := make([]int32, min(n, len(places)))
	for i := range taken {
		taken[i] = places[i*len(places)/len(taken)]
	}
	return taken
}
