package message

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

const (
	// maxZoom is the most by which sights magnify.
	maxZoom = 100
	// minEyeMargin is how far a prone eye must be inside its capsule, as a share of that capsule's height.
	minEyeMargin = 0.1
)

func (g *Game) checkSights(s *sim.Sights) error {
	someoneAims := slices.ContainsFunc(g.Kinds, func(k sim.Kind) bool { return k.SightsIndex() >= 0 })
	leastZoom := 0.0
	if s.Gives(sim.GivesZoom) {
		leastZoom = 1
	}
	return cmp.Or(
		require(!s.Own || someoneAims, s, "it has sights, and no body has a state for them"),
		inRange("the time to raise its sights", &s.Raise, 0, sim.MaxRaise),
		inRange("its sights' scale of the speed", &s.Speed, 0, MaxScale),
		inRange("zoom", &s.Zoom, leastZoom, maxZoom),
		degrees("the spread with sights", &s.Spread, 45),
		inRange("its sights' scale of the bloom", &s.Bloom, 0, MaxScale),
	)
}

func checkBloom(b *weapons.Bloom) error {
	return cmp.Or(
		degrees("the bloom of a shot", &b.PerShot, 45),
		degrees("the bloom of a m/s", &b.PerSpeed, 45),
		degrees("the bloom in the air", &b.InAir, 45),
		degrees("the most bloom", &b.Max, 45),
		degrees("the bloom recovered in a second", &b.Recover, 179.999),
		inRange("the share of spread that crouching takes away", &b.CrouchRelief, 1-MaxScale, 1),
		inRange("the share of spread that lying prone takes away", &b.ProneRelief, 1-MaxScale, 1),
	)
}

// checkStateIn checks what a state needs of its kind.
func checkStateIn(k *sim.Kind, s *sim.State) error {
	const cannot = "its body cannot go prone: give the body prone = true"
	isSights := s.Sights != sim.NotSights
	return firstErrorOf("state", &s.Name,
		inRange("the time to raise it", &s.Raise, 0, sim.MaxRaise),
		inRange("its role as sights", &s.Sights, sim.NotSights, sim.SightedWeapons),
		require(!isSights || s.Held, &s.Sights, "sights last while a button is down"),
		require(!isSights || &k.States[k.SightsIndex()] == s, &s.Sights, "its body already has another state for sights"),
		require(s.Zoom == 0 || s.Zoom >= 1 && s.Zoom <= maxZoom, &s.Zoom, fmt.Sprintf("zoom is %v, and must be from 1 to %d", s.Zoom, maxZoom)),
		require(!s.Prone || k.GoesProne(), &s.Prone, cannot),
		require(s.When != sim.WhenProne || k.GoesProne(), &s.When, cannot),
	)
}

func checkStances(k *sim.Kind) error {
	shape := &k.Shape
	walker, _ := k.Walking()
	margin := float64(minEyeMargin * shape.Height.Prone)
	return cmp.Or(
		require(shape.LeanReach == 0 || shape.Radius > 0, &shape.LeanReach, "a body that leans needs a radius"),
		inRange("the seconds that a lean takes", &k.Leaning.Time, 0, 60),
		inRange("the share of speed that a lean takes", &k.Leaning.Slowdown, 0, 1),
		require(shape.Height.Prone == walker.Prone.Height, &shape.Height.Prone, "its shape and its walker must have the same prone height"),
		inRange("the prone eye height, which must be well inside the prone body,", &shape.Eye.Prone, margin, shape.Height.Prone-margin),
		inRange("the prone pivot", &shape.Pivot.Prone, -1000, 1000),
		checkList("states", &k.States, 0, sim.MaxStates, func(s *sim.State) error { return checkStateIn(k, s) }),
	)
}
