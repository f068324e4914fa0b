// Package weapontest has a weapon for the tests of packages that cannot read a game file.
package weapontest

import (
	"time"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// Rifle returns the weapon of the built-in deathmatch. It takes 100 health with
// two shots to the head or five to the torso.
func Rifle() weapons.Spec {
	return weapons.Spec{
		Name:        "rifle",
		Interval:    100 * time.Millisecond,
		Magazine:    30,
		Reload:      1500 * time.Millisecond,
		Range:       500,
		Spread:      geom.Degrees(0.4),
		Damage:      22,
		Multipliers: []weapons.Multiplier{{Part: "head", Factor: 2.5}, {Part: "arms", Factor: 0.75}, {Part: "legs", Factor: 0.75}},
	}
}
