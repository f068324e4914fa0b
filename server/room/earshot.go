package room

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/server/internal/match"
)

// Silent is the earshot of a sound that nobody hears.
const Silent = -1

// MaxEarshot is the most metres that a sound can carry.
const MaxEarshot = 10_000

// Earshot is how many metres a client hears what it cannot see, as a [message.Sound]. A zero field has its default.
type Earshot struct {
	Shots     float64 // 60 by default
	Footsteps float64 // 20 by default; it is a melee weapon's default too
	Blasts    float64 // 80 by default
	// Weapons takes the place of Shots for the weapons that it names, such as one with a silencer.
	Weapons map[string]float64
	// QuietSpeed is the most m/s at which a body has no footsteps: 3 by default. One that crouches or lies prone never has any.
	QuietSpeed float64
}

// WithDefaults returns e with the default in each field that is zero.
func (e Earshot) WithDefaults() Earshot {
	e.Shots = cmp.Or(e.Shots, 60)
	e.Footsteps = cmp.Or(e.Footsteps, 20)
	e.Blasts = cmp.Or(e.Blasts, 80)
	e.QuietSpeed = cmp.Or(e.QuietSpeed, 3)
	return e
}

// earshot returns Earshot as a match takes it.
func (c *Config) earshot() match.Earshot {
	e := c.Earshot.WithDefaults()
	played := match.Earshot{Footsteps: e.Footsteps, Blasts: e.Blasts, QuietSpeed: e.QuietSpeed}
	for i := range c.Game.Weapons {
		weapon := &c.Game.Weapons[i]
		usual := e.Shots
		if weapon.IsMelee() {
			usual = e.Footsteps
		}
		played.Shots = append(played.Shots, cmp.Or(e.Weapons[weapon.Name], usual))
	}
	return played
}

// checkEarshot returns what is wrong with Earshot, or "".
func (c *Config) checkEarshot() string {
	e := c.earshot()
	named := 0
	for i := range c.Game.Weapons {
		if _, ok := c.Earshot.Weapons[c.Game.Weapons[i].Name]; ok {
			named++
		}
	}
	if named < len(c.Earshot.Weapons) {
		return "Earshot.Weapons names a weapon that the game does not have"
	}
	for _, value := range append(e.Shots, e.Footsteps, e.Blasts, e.QuietSpeed) {
		if math.IsNaN(value) || value > MaxEarshot {
			return "each number of Earshot is at most 10000"
		}
	}
	return ""
}
