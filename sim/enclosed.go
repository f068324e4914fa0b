package sim

import (
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Inside reports whether a prop encloses a body whose feet are at pos. That prop is
// then not there for the body, which moves, shoots and is shot through it.
//
// The prop must hold the body's eye or be halfway to its axis, so that the rounded pose
// of a body that only leans on it never counts.
func (s *Shape) Inside(p *Prop, pos geom.Vec3, lowered float64) bool {
	if p.Contains(pos.Up(s.Eye.At(lowered))) {
		return true
	}
	body := s.Capsule(pos, lowered)
	return p.gapTo(body, body.Radius) < body.Radius/2
}

// Bounds returns a box around the upright capsule and the eye of a body whose feet are at pos.
func (s *Shape) Bounds(pos geom.Vec3, lowered float64) geom.Box {
	return s.Capsule(pos, lowered).Bounds().With(pos.Up(s.Eye.At(lowered)))
}

// PropSet is the few props that enclose a body, followed by zeros.
type PropSet [4]PropID

// Has reports whether a prop is in the set.
func (set *PropSet) Has(id PropID) bool { return slices.Contains(set[:], id) }

// Add adds a prop, unless the set is full.
func (set *PropSet) Add(id PropID) {
	if free := slices.Index(set[:], 0); free >= 0 && !set.Has(id) {
		set[free] = id
	}
}

// Enclosing returns the props that a body is inside after the step to a tick. entities may be nil.
func (p *Physics) Enclosing(entities *Entities, rate Rate, tick Tick, shape *Shape, pos geom.Vec3, lowered float64) (set PropSet) {
	for i := range p.Covers {
		if cover := CoverProp(i, p.Covers[i].At(rate, tick.Time())); shape.Inside(&cover, pos, lowered) {
			set.Add(cover.ID)
		}
	}
	if entities == nil {
		return set
	}
	var usual [4]Prop
	view := EntityView{Table: entities, Tick: tick - 1, Time: tick.Time()}
	near := view.AppendNear(usual[:0], shape.Bounds(pos, lowered), level.Bodies)
	for i := range near {
		if shape.Inside(&near[i], pos, lowered) {
			set.Add(near[i].ID)
		}
	}
	return set
}
