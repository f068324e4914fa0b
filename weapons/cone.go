package weapons

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// MaxSpread is the widest that a cone gets, whatever widens it: 45°.
const MaxSpread = geom.QuarterTurn / 2

// Bloom is how a weapon's spread grows with what its shooter does. The zero value has none.
type Bloom struct {
	PerShot  geom.Angle // for each shot before this one
	PerSpeed geom.Angle // for each m/s along the ground
	InAir    geom.Angle // off the ground
	Max      geom.Angle // that those three add together
	// Recover is how much of what shots have added goes in a second. That starts when
	// the gun could have fired again, so steady fire never recovers.
	Recover geom.Angle

	// CrouchRelief and ProneRelief are the shares of the whole cone that those stances take away.
	CrouchRelief, ProneRelief float64
}

// Cone is the spread of one shot, and what made it. Angle is the sum of the four parts times Scale.
type Cone struct {
	Angle geom.Angle // half the width of the cone that the bullets fall in

	Base                  geom.Angle // the weapon's spread, or that of its sights as far as they are up
	Firing, Moving, InAir geom.Angle // what its bloom adds
	Scale                 float64    // by the shooter's states and stance
	Sights                float64    // how far they are up, from 0 to 1
}

// Posture is all that a body does to the spread of its shots in the next tick.
type Posture struct {
	slot          uint8 // that its sights are up for
	grounded      bool
	speed         float64
	crouch, prone float64
	sights        float64

	sightsScale, statesScale float64
}

// PostureOf returns the posture of a body after a step in which it held the gun of a slot.
func PostureOf(kind *sim.Kind, b *sim.Body, slot uint8) Posture {
	p := Posture{slot: slot, grounded: b.Grounded, speed: b.Vel.Flat().Len(), crouch: b.Crouch, prone: b.Prone}
	p.sights = kind.SightsUp(&b.Effects)
	p.sightsScale, p.statesScale = kind.SpreadScales(&b.Effects)
	return p
}

// Cone returns the spread of a shot from the gun of a slot, to which earlier shots have added some bloom.
func (a *Arms) Cone(slot uint8, p Posture, firing geom.Angle) Cone {
	spec := a.guns[slot].Spec
	if slot != p.slot { // or a quick weapon's sights could be raised for a slow one's shot
		p.sights = 0
		p.sightsScale = 1
	}
	cone := Cone{Base: spec.Spread, Sights: p.sights, Scale: float64(p.statesScale * spec.Bloom.stanceScale(&p))}
	if spec.Sights.Gives(sim.GivesSpread) {
		cone.Base = spec.Spread.Lerp(spec.Sights.Spread, p.sights)
	} else {
		cone.Scale = float64(cone.Scale * p.sightsScale)
	}

	bloom := &spec.Bloom
	if !p.grounded {
		cone.InAir = min(bloom.InAir, bloom.Max)
	}
	cone.Moving = times(bloom.PerSpeed, p.speed, bloom.Max-cone.InAir)
	cone.Firing = min(firing, bloom.Max-cone.InAir-cone.Moving)
	if spec.Sights.Gives(sim.GivesBloom) {
		by := geom.Lerp(1, spec.Sights.Bloom, p.sights)
		for _, part := range [...]*geom.Angle{&cone.Firing, &cone.Moving, &cone.InAir} {
			*part = times(*part, by, MaxSpread)
		}
	}
	cone.Angle = times(cone.Base+cone.Firing+cone.Moving+cone.InAir, cone.Scale, MaxSpread)
	return cone
}

func (b *Bloom) stanceScale(p *Posture) float64 {
	crouched := float64(b.CrouchRelief * min(max(p.crouch, 0), 1))
	return 1 - geom.Lerp(crouched, b.ProneRelief, p.prone)
}

// times scales an angle by a factor that is not negative, up to a limit.
func times(a geom.Angle, factor float64, most geom.Angle) geom.Angle {
	return geom.Angle(min(float64(float64(a)*factor), float64(most)))
}

// Hands returns what the step of a body to a tick needs to know. That step comes before the tick's shots
// on the server and after them in a client, so nothing here depends on those.
func (a *Arms) Hands(tick sim.Tick, in sim.Input) sim.Hands {
	slot := a.SlotAfter(in)
	gun := &a.guns[slot]
	return sim.Hands{Sights: &gun.Spec.Sights, Busy: tick <= a.drawEnd || gun.Reloading(tick-1), Switching: slot != a.slot}
}

// SlotAfter returns the slot that is in hand after the Step of an input.
func (a *Arms) SlotAfter(in sim.Input) uint8 {
	if a.Gun(in.Slot) == nil {
		return a.slot
	}
	return in.Slot
}
