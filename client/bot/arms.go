package bot

import (
	"slices"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/weapons"
)

// noticeWeapons draws a weapon that the bot has just been given, and puts away a slot that is now empty.
func (b *Brain) noticeWeapons(f *core.Frame) {
	for slot, weapon := range f.Arms.Weapons {
		if weapon != b.weapons[slot] && weapon != weapons.EmptySlot {
			b.slot = uint8(slot)
		}
	}
	b.weapons = f.Arms.Weapons
	if b.weapons[b.slot] == weapons.EmptySlot {
		b.slot = f.Arms.Slot
	}
}

// chooseWeapon returns the slot of a weapon that has ammo and suits a distance: one that
// it has picked up, or else most often the first such.
func (b *Brain) chooseWeapon(f *core.Frame, distance float64) uint8 {
	chosen := f.Arms.Slot
	found := false
	for slot, weapon := range f.Arms.Weapons {
		if weapon == weapons.EmptySlot {
			continue
		}
		spec := &b.game.Weapons[weapon]
		armed := spec.Reserve == 0 && !spec.NoReload || f.Arms.Ammo[slot] != weapons.Ammo{}
		suits := suitsDistance(spec, distance)
		if armed && (!found || suits && (b.pickedUp(f, weapon) || b.rand.IntN(4) == 0)) {
			chosen = uint8(slot)
			found = true
		}
	}
	return chosen
}

// needsOtherWeapon reports whether the weapon in hand is empty, or is one that it picked up and does not suit a distance.
func (b *Brain) needsOtherWeapon(f *core.Frame, distance float64) bool {
	weapon := f.Arms.Weapons[b.slot]
	return f.Arms.Ammo[b.slot] == weapons.Ammo{} || b.pickedUp(f, weapon) && !suitsDistance(&b.game.Weapons[weapon], distance)
}

func (b *Brain) pickedUp(f *core.Frame, weapon uint8) bool {
	return !slices.Contains(b.game.Loadouts[f.Arms.Loadout].Weapons, weapon)
}

func suitsDistance(spec *weapons.Spec, distance float64) bool {
	return distance > 2*spec.Splash.Radius && distance*spec.Spread.Radians() < 0.6
}
