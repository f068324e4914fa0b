package sim

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim/geom"
)

func withSights(t *testing.T, role SightsRole) *soldier {
	return soldierOn(t, floor(), State{
		Button: GameButton, Held: true, Sights: role, Raise: 250 * time.Millisecond, Zoom: 2, Disables: Jumping,
		Scales: []Scale{{Of: Speed, By: 0.6}, {Of: Spread, By: 0.2}},
	})
}

func (s *soldier) sightsUp() float64 { return s.kind.SightsUp(&s.Effects) }

func TestSightsComeInAndGoOutEvenly(t *testing.T) {
	s := withSights(t, AnyWeapon)
	aim := Input{Buttons: GameButton | Sprint, Forward: FullAxis}
	s.hold(aim, 0.125)
	spread, _ := s.kind.SpreadScales(&s.Effects)
	near(t, "half way", s.sightsUp(), 0.5, 0)
	near(t, "the spread then", spread, 0.6, 1e-9)
	near(t, "the zoom then", s.kind.Zoom(nil, s.sightsUp()), 1.5, 1e-9)
	s.hold(aim, 1)
	near(t, "the speed, with no sprint", s.Vel.Len(), 3.3, 0.01)
	near(t, "the time to lower them", s.secondsUntil(Input{Buttons: Jump}, func() bool { return s.sightsUp() == 0 || !s.Grounded }), 0.25, 1e-9)
}

func TestTappingTheSightsPaysInSpeedForWhatItGains(t *testing.T) {
	for _, period := range []int{2, 3, 8, 30} {
		s := withSights(t, AnyWeapon)
		s.hold(Input{Buttons: GameButton, Forward: FullAxis}, 1)
		const ticks = 1200
		var speed, up float64
		for i := range ticks {
			in := Input{Forward: FullAxis}
			if i%period < (period+1)/2 {
				in.Buttons = GameButton
			}
			in.Aim.Yaw = geom.Angle(i) << 22 // to stay on the floor
			s.step(in)
			speed += s.Vel.Len() / ticks
			up += s.sightsUp() / ticks
		}
		near(t, "the mean speed", speed, 5.5*(1-0.4*up), 0.02)
	}
}

func TestTheWeaponInHandRulesTheSights(t *testing.T) {
	aim := Input{Buttons: GameButton, Forward: FullAxis}
	for name, c := range map[string]struct {
		role      SightsRole
		hands     Hands
		up, speed float64
	}{
		"any weapon":        {AnyWeapon, Hands{Sights: &Sights{}}, 1, 3.3},
		"one that has none": {AnyWeapon, Hands{Sights: &Sights{None: true}}, 0, 5.5},
		"reloading":         {AnyWeapon, Hands{Busy: true}, 0, 5.5},
		"none of its own":   {SightedWeapons, Hands{Sights: &Sights{}}, 0, 5.5},
		"its own speed":     {SightedWeapons, Hands{Sights: &Sights{Own: true, Given: GivesSpeed, Speed: 0.2}}, 1, 1.1},
		"its own time":      {AnyWeapon, Hands{Sights: &Sights{Own: true, Given: GivesRaise, Raise: 2 * time.Second}}, 0.5, 4.4},
	} {
		s := withSights(t, c.role)
		s.env.Hands = c.hands
		s.hold(aim, 1)
		near(t, name+": the sights", s.sightsUp(), c.up, 0)
		near(t, name+": the speed", s.Vel.Len(), c.speed, 0.02)
		s.env.Hands.Switching = true
		s.step(aim)
		near(t, name+": the sights after a switch", s.sightsUp(), 0, 0)
	}
}
