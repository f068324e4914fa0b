package bot

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/weapons"
)

// role is how a bot uses a weapon on an enemy.
type role int

const (
	gun     role = iota // it is aimed straight
	melee               // it is for an enemy that is close
	grenade             // it is thrown on an arc, now and then
	useless             // it only heals
)

func roleOf(spec *weapons.Spec) role {
	switch {
	case !harms(spec):
		return useless
	case spec.IsMelee():
		return melee
	case isThrown(spec):
		return grenade
	}
	return gun
}

func harms(spec *weapons.Spec) bool {
	return !spec.Heals() || spec.Damage > 0 || spec.Splash.Damage > 0
}

// reachOf returns the distance beyond which a bot does not fire a weapon.
func reachOf(spec *weapons.Spec) float64 {
	switch {
	case spec.IsMelee(), spec.Beam, spec.Heals() && spec.Hitscan():
		return spec.Range
	case isThrown(spec):
		return throwRange(&spec.Projectile)
	}
	return math.Inf(1)
}

// weaponIn returns the weapon of a slot that is not empty.
func (b *Brain) weaponIn(f *core.Frame, slot uint8) *weapons.Spec {
	return &b.game.Weapons[f.Arms.Weapons[slot]]
}

func hasAmmo(spec *weapons.Spec, ammo weapons.Ammo) bool {
	return spec.NoAmmo || spec.Reserve == 0 && !spec.NoReload || ammo != weapons.Ammo{}
}

// findWeapon returns the first slot whose weapon has ammo and is wanted.
func (b *Brain) findWeapon(f *core.Frame, wanted func(*weapons.Spec) bool) (slot uint8, found bool) {
	for i, weapon := range f.Arms.Weapons {
		if weapon != weapons.EmptySlot && hasAmmo(&b.game.Weapons[weapon], f.Arms.Ammo[i]) && wanted(&b.game.Weapons[weapon]) {
			return uint8(i), true
		}
	}
	return 0, false
}

func (b *Brain) findRole(f *core.Frame, r role) (slot uint8, found bool) {
	return b.findWeapon(f, func(spec *weapons.Spec) bool { return roleOf(spec) == r })
}

// armAgainst picks the weapon for an enemy at a distance.
func (b *Brain) armAgainst(now time.Duration, f *core.Frame, distance float64, isNew bool) {
	const drawMelee, keepMelee = 0.5, 2 // metres beyond its range

	held := roleOf(b.weaponIn(f, b.slot))
	_, hasGun := b.findRole(f, gun)
	blade, hasMelee := b.findRole(f, melee)
	lunge := drawMelee
	if held == melee {
		lunge = keepMelee
	}
	thrown, hasGrenade := b.findRole(f, grenade)
	switch {
	case hasMelee && b.target.pos.Dist(f.Self.Pose.Pos) < b.weaponIn(f, blade).Range+lunge:
		b.slot = blade
	case hasGrenade && b.wantsToThrow(now, b.weaponIn(f, thrown), distance, held == grenade, hasGun):
		b.slot = thrown
	case !hasGun && hasMelee:
		b.slot = blade
	case !hasGun && hasGrenade:
		b.slot = thrown
	case isNew || held != gun || b.needsOtherWeapon(f, distance):
		b.slot = b.chooseGun(f, distance)
	}
}

// drawGun has a bot with no target put away what is no gun.
func (b *Brain) drawGun(f *core.Frame) {
	if slot, found := b.findRole(f, gun); found && roleOf(b.weaponIn(f, b.slot)) != gun {
		b.slot = slot
	}
}

// noticeWeapons draws a gun that the bot has just been given, and puts away a slot that is now empty.
func (b *Brain) noticeWeapons(f *core.Frame) {
	for slot, weapon := range f.Arms.Weapons {
		if weapon != b.weapons[slot] && weapon != weapons.EmptySlot && roleOf(&b.game.Weapons[weapon]) == gun {
			b.slot = uint8(slot)
		}
	}
	b.weapons = f.Arms.Weapons
	if b.weapons[b.slot] == weapons.EmptySlot {
		b.slot = f.Arms.Slot
	}
}

// chooseGun returns the slot of a gun that has ammo and suits a distance: one that
// it has picked up, or else most often the first such.
func (b *Brain) chooseGun(f *core.Frame, distance float64) uint8 {
	chosen := f.Arms.Slot
	found := false
	for slot, weapon := range f.Arms.Weapons {
		if weapon == weapons.EmptySlot {
			continue
		}
		spec := &b.game.Weapons[weapon]
		armed := roleOf(spec) == gun && hasAmmo(spec, f.Arms.Ammo[slot])
		suits := suitsDistance(spec, distance)
		if armed && (!found || suits && (distance > reachOf(b.weaponIn(f, chosen)) || b.pickedUp(f, weapon) || b.rand.IntN(4) == 0)) {
			chosen = uint8(slot)
			found = true
		}
	}
	return chosen
}

// needsOtherWeapon reports whether the weapon in hand is empty or out of reach,
// or is one that it picked up and does not suit a distance.
func (b *Brain) needsOtherWeapon(f *core.Frame, distance float64) bool {
	weapon := f.Arms.Weapons[b.slot]
	spec := &b.game.Weapons[weapon]
	return f.Arms.Ammo[b.slot] == weapons.Ammo{} || distance > reachOf(spec) || b.pickedUp(f, weapon) && !suitsDistance(spec, distance)
}

func (b *Brain) pickedUp(f *core.Frame, weapon uint8) bool {
	return !slices.Contains(b.game.Loadouts[f.Arms.Loadout].Weapons, weapon)
}

func suitsDistance(spec *weapons.Spec, distance float64) bool {
	return distance > 2*spec.Splash.Radius && distance*spec.Spread.Radians() < 0.6 && distance <= reachOf(spec)
}
