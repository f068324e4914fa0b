package nav

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// groundBelow returns the point beneath feet that may be in the air or slightly sunk,
// or feet itself if there is nothing to stand on or they are afloat.
func (b *prober) groundBelow(feet geom.Vec3) geom.Vec3 {
	if water := findWater(b.level, feet, b.Height); water != nil && !water.Contains(feet.Up(b.Height)) && !b.onFloor(feet) {
		return feet
	}
	if p, ok := b.ground(feet, b.Step, math.Inf(1)); ok {
		return p
	}
	return feet
}

// locate returns the explored place that stands for feet. A body on the very
// rim of a ledge is over the floor below, but belongs to the ledge.
func (g *Graph) locate(feet geom.Vec3) (int32, bool) {
	column := func(c cell) span { return g.columns[c] }
	p, ok := g.nearest(feet, column, true)
	if ok && math.Abs(g.places[p].pos.Z-feet.Z) <= g.Step {
		return p, true
	}
	if below, found := g.nearest(g.groundBelow(feet), column, true); found {
		return below, true
	}
	return p, ok
}

// nearest returns the closest place around feet that is not behind a wall.
func (g *Graph) nearest(feet geom.Vec3, column func(cell) span, explored bool) (int32, bool) {
	const around = 2 // columns each way
	if !g.level.Bounds().Grow(g.Height).Overlaps(geom.BoxAt(feet)) {
		return 0, false
	}
	centre := g.cellAt(feet)
	waist := float64(g.Height / 2)
	best := int32(-1)
	closest := g.Height + float64(around*g.cell)
	for dx := int32(-around); dx <= around; dx++ {
		for dy := int32(-around); dy <= around; dy++ {
			s := column(cell{centre.x + dx, centre.y + dy})
			for p := s.start; p < s.end; p++ {
				at := &g.places[p]
				d := at.pos.Dist(feet)
				if at.onPad { // a body that is beside one is not thrown
					d += float64(around * g.cell)
				}
				eligible := at.done || !explored
				if d < closest && eligible && g.lineOfSight(feet.Up(waist), at.pos.Up(waist)) {
					best = p
					closest = d
				}
			}
		}
	}
	return best, best >= 0
}
