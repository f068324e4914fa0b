// Package weapons holds what a weapon is, when it may fire, where its shots go
// and what they hit. The server judges with it and a client predicts with it.
package weapons

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/sim/geom"
)

// Spec is a hitscan weapon.
type Spec struct {
	Name        string
	Interval    time.Duration // between shots
	Magazine    int           // rounds
	Reload      time.Duration
	Range       float64    // metres
	Spread      geom.Angle // half the width of the cone that shots fall in
	Damage      int
	Multipliers []Multiplier // a part that is not listed counts once
}

// Multiplier scales the damage to one part of a body.
type Multiplier struct {
	Part   string
	Factor float64
}

// Rifle returns the weapon of the built-in deathmatch. It takes 100 health with
// two shots to the head or five to the torso.
func Rifle() Spec {
	return Spec{
		Name:        "rifle",
		Interval:    100 * time.Millisecond,
		Magazine:    30,
		Reload:      1500 * time.Millisecond,
		Range:       500,
		Spread:      geom.Degrees(0.4),
		Damage:      22,
		Multipliers: []Multiplier{{"head", 2.5}, {"arms", 0.75}, {"legs", 0.75}},
	}
}

// DamageTo returns the damage of a hit on a part, which is at least 1.
func (s *Spec) DamageTo(part string) int {
	for _, m := range s.Multipliers {
		if m.Part == part {
			return max(int(math.Round(float64(s.Damage)*m.Factor)), 1)
		}
	}
	return s.Damage
}
