package ballistics

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

// Part returns the name of the part that a hitbox of a kind belongs to, or nothing for [weapons.NoHitbox].
func Part(kinds []sim.Kind, kind, hitbox uint8) string {
	if hitbox == weapons.NoHitbox {
		return ""
	}
	return kinds[kind].Shape.Hitboxes[hitbox].Part
}
