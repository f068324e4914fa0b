package sim

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim/geom"
)

// SightsRole says whether a state is its kind's sights, and for which weapons. Sights are a held state
// that a reload lowers, a switch of weapon drops, and the weapon in hand may give numbers of its own.
type SightsRole uint8

// The roles. Their values are part of the wire protocol.
const (
	NotSights      SightsRole = iota
	AnyWeapon                 // but one that has [Sights.None]
	SightedWeapons            // only those with [Sights.Own]
)

// Sights is what one weapon changes of the sights of the body that holds it. The zero value changes nothing.
type Sights struct {
	Own   bool // the weapon has sights, whether or not other weapons do
	None  bool // it cannot be aimed
	Given SightsFields

	Raise  time.Duration
	Speed  float64    // in place of the state's scale
	Zoom   float64    // see State
	Spread geom.Angle // in place of the weapon's spread, and of the state's scale of that
	Bloom  float64    // scales what the weapon's bloom adds
}

// SightsFields says which numbers of a [Sights] count.
type SightsFields uint8

// The fields. Their values are part of the wire protocol.
const (
	GivesRaise SightsFields = 1 << iota
	GivesSpeed
	GivesZoom
	GivesSpread
	GivesBloom
)

// Gives reports whether s has a number of its own. A nil s has none.
func (s *Sights) Gives(field SightsFields) bool { return s != nil && s.Given&field != 0 }

// Hands is what a body's step needs to know of the weapon that it holds.
type Hands struct {
	Sights    *Sights // of that weapon; may be nil
	Busy      bool    // it is being drawn or reloaded
	Switching bool    // this tick's input takes it in place of another
}

// canAim reports whether sights with a role can rise.
func (h *Hands) canAim(role SightsRole) bool {
	switch {
	case h.Busy || h.Switching:
		return false
	case h.Sights == nil:
		return role == AnyWeapon
	}
	return !h.Sights.None && (role == AnyWeapon || h.Sights.Own)
}

// SightsIndex returns the index of the state that is a kind's sights, or -1.
func (k *Kind) SightsIndex() int {
	return slices.IndexFunc(k.States, func(s State) bool { return s.Sights != NotSights })
}

// Aims reports whether a body of the kind that is in some states has its sights up, or is raising them.
func (k *Kind) Aims(states StateSet) bool { return states.Has(k.SightsIndex()) }

// SightsUp returns how far a body's sights are up, from 0 to 1.
func (k *Kind) SightsUp(e *Effects) float64 {
	i := k.SightsIndex()
	if i < 0 {
		return 0
	}
	return e.share(i, &k.States[i])
}

// Zoom returns by how much a kind's sights magnify with a weapon, when they are some way up.
func (k *Kind) Zoom(weapon *Sights, up float64) float64 {
	i := k.SightsIndex()
	if i < 0 {
		return 1
	}
	zoom := cmp.Or(k.States[i].Zoom, 1)
	if weapon.Gives(GivesZoom) {
		zoom = weapon.Zoom
	}
	return partOf(zoom, up)
}

// SpreadScales returns by how much a body's states scale its spread: its sights, as far as they are up, and all the others.
func (k *Kind) SpreadScales(e *Effects) (sights, others float64) {
	sights, others = 1, 1
	for i := range k.States {
		state := &k.States[i]
		for _, scale := range state.Scales {
			if scale.Of != Spread {
				continue
			}
			by := partOf(scale.By, e.share(i, state))
			if state.Sights != NotSights {
				sights = float64(sights * by)
			} else {
				others = float64(others * by)
			}
		}
	}
	return sights, others
}

// partOf returns a share of a scale's effect.
func partOf(scale, share float64) float64 {
	if share == 1 {
		return scale
	}
	return geom.Lerp(1, scale, share)
}

// MaxRaise is the longest that a state may take to come in.
const MaxRaise = 10 * time.Second

// raisedSteps is the value of Effects.Raised for a state that is fully in.
const raisedSteps = 1 << 13

// gradual reports whether Effects.Raised is kept for the state.
func (s *State) gradual() bool { return s.Raise > 0 || s.Sights != NotSights }

// share returns how far the state with an index has come in, from 0 to 1.
func (e *Effects) share(i int, state *State) float64 {
	switch {
	case state.gradual():
		return float64(float64(e.Raised[i]) / raisedSteps)
	case e.Left[i] > 0:
		return 1
	}
	return 0
}

// raise takes a state one tick further in, or out. It goes out as slowly as it comes in, so that
// a button which is tapped buys the state's benefits and its costs in the same measure.
func (e *Effects) raise(i int, state *State, env *Env) {
	takes := state.Raise
	if state.Sights != NotSights {
		if env.Hands.Switching {
			e.Raised[i] = 0
		}
		if env.Hands.Sights.Gives(GivesRaise) {
			takes = env.Hands.Sights.Raise
		}
	}
	ticks := int(max(env.Rate.Ticks(takes), 1))
	done := (int(e.Raised[i])*ticks + raisedSteps/2) / raisedSteps
	if e.Left[i] > 0 {
		done = min(done+1, ticks)
	} else {
		done = max(done-1, 0)
	}
	e.Raised[i] = uint16(done * raisedSteps / ticks)
}

// scaleByState applies a share of a state's scales to the step.
func (e *Env) scaleByState(state *State, share float64) {
	ownSpeed := state.Sights != NotSights && e.Hands.Sights.Gives(GivesSpeed)
	if ownSpeed {
		e.scaleBy(Scale{Of: Speed, By: partOf(e.Hands.Sights.Speed, share)})
	}
	for _, scale := range state.Scales {
		if scale.Of != Speed || !ownSpeed {
			e.scaleBy(Scale{Of: scale.Of, By: partOf(scale.By, share)})
		}
	}
}
