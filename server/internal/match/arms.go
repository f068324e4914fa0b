package match

import (
	"cmp"
	"fmt"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

// gunNamed returns a unit's gun of the weapon with a name, or nil.
func (m *Match) gunNamed(u *Unit, name string) *weapons.Gun {
	for slot := range uint8(weapons.MaxSlots) {
		if gun := u.Arms.Gun(slot); gun != nil && gun.Spec.Name == name {
			return gun
		}
	}
	return nil
}

// giveWeapon reports false if the unit has neither the weapon nor an empty slot.
func (m *Match) giveWeapon(u *Unit, weapon uint8) bool {
	if slot, has := u.Arms.SlotOf(weapon); has {
		gun := u.Arms.Gun(slot)
		gun.AddAmmo(gun.Spec.Magazine + gun.Spec.Reserve)
		return true
	}
	return u.Arms.Give(weapon)
}

// Give gives a living body a loaded weapon, or its rounds if it has one.
func (m *Match) Give(id sim.BodyID, name string) error {
	weapon, err := entity.WeaponNamed(m.Game, name)
	err = cmp.Or(err, m.checkSimulated(id))
	if err == nil && !m.giveWeapon(m.units[id], weapon) {
		err = fmt.Errorf("body %d already has %d", id, weapons.MaxSlots)
	}
	return m.fail("cannot give a weapon", err)
}

// slotOf returns where a living body has the weapon with a name.
func (m *Match) slotOf(id sim.BodyID, name string) (slot uint8, err error) {
	weapon, err := entity.WeaponNamed(m.Game, name)
	if err := cmp.Or(err, m.checkSimulated(id)); err != nil {
		return 0, err
	}
	slot, has := m.units[id].Arms.SlotOf(weapon)
	if !has {
		return 0, fmt.Errorf("body %d has no %q", id, name)
	}
	return slot, nil
}

// Take takes a weapon from a living body, unless that is its last.
func (m *Match) Take(id sim.BodyID, name string) error {
	slot, err := m.slotOf(id, name)
	if err == nil && !m.units[id].Arms.Take(slot, m.now) {
		err = fmt.Errorf("%q is the last that body %d has: give it another first", name, id)
	}
	return m.fail("cannot take a weapon", err)
}

// SetAmmo sets the rounds in a weapon's magazine and in its reserve.
func (m *Match) SetAmmo(id sim.BodyID, name string, ammo weapons.Ammo) error {
	const doing = "cannot set ammo"
	slot, err := m.slotOf(id, name)
	if err != nil {
		return m.fail(doing, err)
	}
	gun := m.units[id].Arms.Gun(slot)
	switch spec := gun.Spec; {
	case ammo.Rounds < 0 || ammo.Rounds > spec.Magazine:
		return m.fail(doing, fmt.Errorf("the magazine of %q holds 0 to %d rounds, and not %d", name, spec.Magazine, ammo.Rounds))
	case ammo.Reserve < 0 || ammo.Reserve > spec.ReserveLimit():
		return m.fail(doing, fmt.Errorf("the reserve of %q holds 0 to %d rounds, and not %d", name, spec.ReserveLimit(), ammo.Reserve))
	}
	gun.Ammo = ammo
	return nil
}

// AddAmmo adds rounds for a weapon, as far as they fit.
func (m *Match) AddAmmo(id sim.BodyID, name string, rounds int) error {
	slot, err := m.slotOf(id, name)
	if err := cmp.Or(err, checkNotNegative(rounds)); err != nil {
		return m.fail("cannot add ammo", err)
	}
	m.units[id].Arms.Gun(slot).AddAmmo(rounds)
	return nil
}

// Ammo returns what a living body has for a weapon. ok is false if it does not have that.
func (m *Match) Ammo(id sim.BodyID, name string) (ammo weapons.Ammo, ok bool) {
	if !m.World.Alive().Has(id) {
		return ammo, false
	}
	gun := m.gunNamed(m.units[id], name)
	if gun == nil {
		return ammo, false
	}
	return gun.Ammo, true
}

// Refill loads a living body's guns and fills their reserves.
func (m *Match) Refill(id sim.BodyID) {
	if m.World.Alive().Has(id) {
		m.units[id].Arms.Refill()
	}
}
