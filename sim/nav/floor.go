package nav

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// Areas, in m² for an agent of a person's size.
const (
	minPlayArea = 30  // tells a place to play from a closet or a perch
	courtArea   = 150 // could be a whole level
	arenaArea   = 500 // is taken for the level, if things stand on it
)

const (
	maxFloors = 32 // that are compared
	maxProbes = 64 // places of a floor from which rays are cast

	// enclosure is the share of level rays that must end on the front of a triangle
	// for a floor to count as enclosed. It leaves room for windows.
	enclosure = 0.85
)

// floor is a region, and what tells whether a game would be played on it.
type floor struct {
	places []int32
	bounds geom.Box
	area   float64 // as for an agent of a person's size; infinite if it was too large to explore

	rim, walled int // places at its edge, and those of them that are beside a wall

	enclosed bool // level rays end on walls; from a roof they escape
	solid    bool // it is the inside of a solid: its walls are the backs of triangles
	covered  bool // most of it has something overhead
	hasProps bool // something stands in the middle of it
}

// floors returns the largest regions, the largest first. One below minPlayArea
// counts only in a level that has nothing much larger.
func (g *Graph) floors() []*floor {
	regions := slices.Clone(g.findRegions())
	slices.SortStableFunc(regions, func(a, b []int32) int { return cmp.Compare(len(b), len(a)) })
	var floors []*floor
	for _, region := range regions[:min(len(regions), maxFloors)] {
		if len(region) >= min(g.minPlayPlaces(), len(regions[0])/4) {
			floors = append(floors, g.describe(region))
		}
	}
	return floors
}

// minPlayPlaces returns minPlayArea as a number of places.
func (g *Graph) minPlayPlaces() int { return int(minPlayArea / g.placeArea()) }

func (g *Graph) placeArea() float64 { return (g.cell / g.scale) * (g.cell / g.scale) }

func (g *Graph) describe(region []int32) *floor {
	f := &floor{places: region, bounds: geom.BoxAt(g.places[region[0]].pos), area: float64(len(region)) * g.placeArea()}
	var rim []int32
	for _, p := range region {
		at := &g.places[p]
		f.bounds = f.bounds.With(at.pos)
		if slices.ContainsFunc(g.linksOf(p), func(l link) bool { return l.kind == walk && !g.places[l.to].done }) {
			f.area = math.Inf(1)
		}
		if !at.inner {
			rim = append(rim, p)
		}
	}
	f.rim = len(rim)
	f.walled = g.countWalled(rim)

	var fronts, backs, covered int
	probes := sample(region, maxProbes)
	for _, p := range probes {
		view := g.surroundings(g.places[p].pos)
		fronts += view.fronts
		backs += view.backs
		if view.overhead != noSurface {
			covered++
		}
	}
	rays := float64(numDirections * len(probes))
	f.covered = covered > len(probes)/2
	// Backs that are not its own walls are those of a shell around the level.
	inShell := f.covered && f.walled < f.rim/2 && float64(fronts+backs) >= enclosure*rays
	f.enclosed = inShell || float64(fronts) >= enclosure*rays
	f.solid = !inShell && f.covered && float64(backs) > rays/2
	f.hasProps = g.hasProps(f.bounds)
	return f
}

// countWalled estimates how many of some places are beside a wall.
func (g *Graph) countWalled(places []int32) int {
	probes := sample(places, 4*maxProbes)
	walled := 0
	for _, p := range probes {
		if _, depth := g.overlap(g.capsuleAbove(g.places[p].pos, g.stepClearance(), float64(2*g.cell))); depth > 0 {
			walled++
		}
	}
	return walled * len(places) / max(len(probes), 1)
}

// hasProps reports whether anything upright stands on the middle of a floor.
func (g *Graph) hasProps(bounds geom.Box) bool {
	const margin = 0.2 // of its width, which keeps clear of the walls of a round floor
	middle := geom.Box{Min: bounds.Min.Lerp(bounds.Max, margin), Max: bounds.Max.Lerp(bounds.Min, margin)}
	middle.Min.Z = bounds.Min.Z + g.Step
	middle.Max.Z = bounds.Max.Z + g.Step
	g.near = g.level.Near(g.near[:0], middle)
	return slices.ContainsFunc(g.near, func(t geom.Triangle) bool { return math.Abs(t.Normal().Z) < g.minNormalZ && !g.sky.Has(t) })
}

// height is that of the middle of the floor's bounds.
func (f *floor) height() float64 { return geom.Lerp(f.bounds.Min.Z, f.bounds.Max.Z, 0.5) }

// overlaps reports whether two floors' bounds do, seen from above.
func (f *floor) overlaps(other *floor) bool {
	return footprint(f.bounds).Overlaps(footprint(other.bounds))
}

func footprint(b geom.Box) geom.Box { return geom.Box{Min: b.Min.Flat(), Max: b.Max.Flat()} }

// sample returns up to n places, evenly taken.
func sample(places []int32, n int) []int32 {
	taken := make([]int32, min(n, len(places)))
	for i := range taken {
		taken[i] = places[i*len(places)/len(taken)]
	}
	return taken
}
