package ballistics

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Props are the moving cover and the entities of a scene.
type Props struct {
	Covers   []geom.Box
	Entities sim.EntityView
	// Except stop nothing: those that enclose the shooter of a hitscan shot.
	Except sim.PropSet

	// source has them at any other moment, for a projectile that bounces. Without one they stand still.
	source PropSource
}

// PropSource is what says where a room's props are at any moment.
type PropSource struct {
	Physics  *sim.Physics
	Rate     sim.Rate
	Entities *sim.Entities // nil in a game that has none
}

// SetAt makes p the props of a moment, for one who rides none.
func (p *Props) SetAt(from PropSource, at sim.Time) {
	*p = Props{Covers: from.Physics.CoversAt(p.Covers[:0], from.Rate, at, 0, 0), Entities: from.Entities.ViewAt(at), source: from}
}

// SetAsSeen makes p the props as a client draws them, and so as its shots meet them: at
// its view, except that the one that it rides is at its camera's time.
func (p *Props) SetAsSeen(from PropSource, view history.View, riding sim.PropID, camera sim.Time) {
	*p = Props{
		Covers:   from.Physics.CoversAt(p.Covers[:0], from.Rate, view.Time(), riding, camera),
		Entities: sim.EntityView{Table: from.Entities, Tick: view.From, Time: view.Time(), Riding: riding, RiddenAt: camera},
		source:   from,
	}
}

// appendNear appends the props that stop shots, and whose bounds overlap a box.
func (p *Props) appendNear(dst []sim.Prop, box geom.Box) []sim.Prop {
	for i, cover := range p.Covers {
		if cover.Overlaps(box) {
			dst = append(dst, sim.CoverProp(i, cover))
		}
	}
	dst = p.Entities.AppendNear(dst, box, level.Shots)
	return slices.DeleteFunc(dst, func(prop sim.Prop) bool { return p.Except.Has(prop.ID) })
}
