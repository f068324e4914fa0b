package game

import (
	"github.com/hindsight/hindsight/server/game/internal/diagnose"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/nav"
)

// walker returns how the server moves a kind of body, or nil if its client does, or a
// game's own mover that does not wrap the walker.
func (f *file) walker(kind uint8) *sim.Walker {
	if f.isLegacy() {
		return nil
	}
	if w, walks := f.cfg.Game.Kinds[kind].Walking(); walks {
		return &w
	}
	return nil
}

// falls reports whether a kind of body is known to need a floor.
func (f *file) falls(kind uint8) bool {
	if f.isLegacy() {
		return f.legacy.Units[kind].Ground
	}
	w := f.walker(kind)
	return w != nil && w.Gravity > 0
}

// size returns a walker's height, and the longest side of the hitboxes of any other body.
func (f *file) size(kind uint8) float64 {
	if w := f.walker(kind); w != nil {
		return w.Height
	}
	bounds := boundsOf(standing(&f.cfg.Game.Kinds[kind].Shape))
	sides := bounds.Max.Sub(bounds.Min)
	return max(sides.X, sides.Y, sides.Z)
}

// bodySizes takes in a person's, since a game of mice or giants may be played in a level made for people.
func (f *file) bodySizes() diagnose.Bodies {
	person := sim.DefaultWalker().Height
	sizes := diagnose.Bodies{Smallest: person, Largest: person}
	for _, kind := range f.playerKinds() {
		sizes.Smallest = min(sizes.Smallest, f.size(kind))
		sizes.Largest = max(sizes.Largest, f.size(kind))
	}
	return sizes
}

// playerKinds returns the kinds of body that players have. Custom rules may give them any.
func (f *file) playerKinds() []uint8 {
	kinds := []uint8{f.player}
	for _, side := range f.sides {
		kinds = append(kinds, side.Kind)
	}
	if f.cfg.Rules == nil {
		for kind := range f.cfg.Game.Kinds {
			kinds = append(kinds, uint8(kind))
		}
	}
	return kinds
}

// agent returns the capsule that spawns are judged for. A body that is no walker
// gets a person's, or less if it is less than half that size.
func (f *file) agent(kind uint8) nav.Agent {
	if f.walker(kind) != nil {
		return nav.AgentOf(&f.cfg.Game.Kinds[kind])
	}
	person := sim.DefaultWalker()
	if size := f.size(kind); size < person.Height/2 {
		return nav.Agent{Radius: person.Radius * size / person.Height, Height: size}
	}
	return nav.Agent{}
}

// standing returns the hitboxes of a body that stands at the origin.
func standing(shape *sim.Shape) []geom.Capsule { return shape.Place(nil, sim.Body{}.Pose()) }

func boundsOf(capsules []geom.Capsule) geom.Box {
	bounds := capsules[0].Bounds()
	for _, c := range capsules {
		bounds = bounds.With(c.Bounds().Min).With(c.Bounds().Max)
	}
	return bounds
}
