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

// Hitbox returns a hitbox of a kind, or nil if it has none with that index, as for [weapons.NoHitbox].
func Hitbox(kinds []sim.Kind, kind, index uint8) *sim.Hitbox {
	if hitboxes := kinds[kind].Shape.Hitboxes; int(index) < len(hitboxes) {
		return &hitboxes[index]
	}
	return nil
}
