package weapons

import (
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Arms is a loadout in a body's hands. In each tick its shots come first, and
// then Step.
type Arms struct {
	specs   []Spec
	guns    []Gun // by slot; that of an empty one has no Spec
	weapons [MaxSlots]uint8
	rate    sim.Rate
	loadout uint8

	slot     uint8
	drawEnd  sim.Tick // the last tick in which the gun in hand cannot fire yet
	previous uint8    // the slot before it, whose shots may still arrive late
	switched sim.Tick // the last tick whose shots that slot may fire; 0 if it was never drawn
}

// Equip fills a with one of a game's loadouts, every gun loaded.
func (a *Arms) Equip(specs []Spec, loadouts []Loadout, loadout uint8, rate sim.Rate) {
	*a = Arms{specs: specs, guns: a.guns[:0], rate: rate, loadout: loadout}
	for slot := range a.weapons {
		a.weapons[slot] = EmptySlot
	}
	for slot, weapon := range loadouts[loadout].Weapons {
		a.put(slot, weapon)
	}
}

// put fills a slot with a loaded gun, or empties it.
func (a *Arms) put(slot int, weapon uint8) {
	for len(a.guns) <= slot {
		a.guns = append(a.guns, Gun{})
	}
	a.weapons[slot] = weapon
	a.guns[slot] = Gun{}
	if weapon != EmptySlot {
		a.guns[slot] = NewGun(&a.specs[weapon], a.rate)
	}
}

// SlotOf returns the first slot that has a weapon.
func (a *Arms) SlotOf(weapon uint8) (slot uint8, ok bool) {
	i := slices.Index(a.weapons[:], weapon)
	return uint8(i), i >= 0
}

// Give puts a loaded gun in the first empty slot. It reports false if there is none.
func (a *Arms) Give(weapon uint8) bool {
	slot, free := a.SlotOf(EmptySlot)
	if free {
		a.put(int(slot), weapon)
	}
	return free
}

// Take empties a slot after the Step of a tick. The others keep their numbers. If that gun was
// in hand, the first of the others is drawn. It reports false, and does nothing, if there is no other.
func (a *Arms) Take(slot uint8, tick sim.Tick) bool {
	other := 0
	for other < len(a.guns) && (other == int(slot) || a.guns[other].Spec == nil) {
		other++
	}
	if other == len(a.guns) {
		return false
	}
	a.put(int(slot), EmptySlot)
	if slot == a.slot {
		a.slot = uint8(other)
		a.drawEnd = tick + a.rate.Ticks(a.guns[other].Spec.Draw)
	}
	if slot == a.previous {
		a.switched = 0
	}
	return true
}

// Slot returns the slot in hand.
func (a *Arms) Slot() uint8 { return a.slot }

// Gun returns the gun in a slot, or nil if that is empty.
func (a *Arms) Gun(slot uint8) *Gun {
	if int(slot) >= len(a.guns) || a.guns[slot].Spec == nil {
		return nil
	}
	return &a.guns[slot]
}

// Weapon returns the index among the game's weapons of the one in a slot.
func (a *Arms) Weapon(slot uint8) uint8 { return a.weapons[slot] }

// Drawn reports whether the gun of a slot was in hand and ready for the shots of a tick.
func (a *Arms) Drawn(slot uint8, tick sim.Tick) bool {
	inHand := slot == a.slot && tick > a.drawEnd
	wasInHand := slot == a.previous && tick <= a.switched
	return inHand || wasInHand
}

// Fire is [Gun.Fire] for the gun of a slot, if that was drawn.
func (a *Arms) Fire(slot uint8, tick sim.Tick, fired sim.Time) (recoil geom.Aim, result Result) {
	if !a.Drawn(slot, tick) {
		return recoil, Switching
	}
	return a.guns[slot].Fire(tick, fired)
}

// Step switches to the slot that the input asks for, which abandons a reload,
// and steps the gun in hand once it is drawn.
func (a *Arms) Step(tick sim.Tick, in sim.Input) {
	if a.SlotAfter(in) != a.slot {
		a.switchTo(in.Slot, tick)
	}
	if tick >= a.drawEnd {
		a.guns[a.slot].Step(tick, in.Buttons.Has(sim.Reload))
	}
}

func (a *Arms) switchTo(slot uint8, tick sim.Tick) {
	old := &a.guns[a.slot]
	if old.ReloadEnd >= tick {
		old.ReloadEnd = 0
	}
	a.previous = a.slot
	a.switched = 0
	if tick > a.drawEnd {
		a.switched = tick
	}
	a.slot = slot
	a.drawEnd = tick + a.rate.Ticks(a.guns[slot].Spec.Draw)
}

// EarliestSwitch returns the first tick, from one on, after whose shots a switch to a slot can have happened:
// no other gun has fired since.
func (a *Arms) EarliestSwitch(slot uint8, from sim.Tick) sim.Tick {
	for i := range a.guns {
		if g := &a.guns[i]; i != int(slot) && g.fireRate.count > 0 {
			from = max(from, g.fireRate.last.Tick()+1)
		}
	}
	return from
}

// SwitchAsOf makes the switch to a slot, which must have a gun, count from a tick that has passed.
// It is for an input that came late, whether or not Step has switched since.
func (a *Arms) SwitchAsOf(slot uint8, tick sim.Tick) {
	if slot != a.slot {
		a.switchTo(slot, tick)
		return
	}
	a.switched = min(a.switched, tick)
	a.drawEnd = min(a.drawEnd, tick+a.rate.Ticks(a.guns[slot].Spec.Draw))
}

// Refill loads every gun and fills its reserve.
func (a *Arms) Refill() {
	for i := range a.guns {
		if g := &a.guns[i]; g.Spec != nil {
			g.Ammo = Ammo{Rounds: g.Spec.Magazine, Reserve: max(g.Reserve, g.Spec.Reserve)}
			g.ReloadEnd = 0
		}
	}
}

// State returns the state after the Step of tick.
func (a *Arms) State(tick sim.Tick) ArmsState {
	s := ArmsState{
		Loadout:    a.loadout,
		Slot:       a.slot,
		Weapons:    a.weapons,
		ReloadLeft: max(a.guns[a.slot].ReloadEnd-tick, 0),
		DrawLeft:   max(a.drawEnd-tick, 0),
	}
	for i := range a.guns {
		s.Ammo[i] = a.guns[i].Ammo
	}
	return s
}

// Shift moves the guns' past shots by some time, when the clock has jumped by that.
func (a *Arms) Shift(by sim.Time) {
	for i := range a.guns {
		a.guns[i].fireRate.shift(by)
	}
}

// Restore goes back to a confirmed state of the same life, to replay from it.
// It leaves the rates of fire of the guns that are still there as they are.
func (a *Arms) Restore(tick sim.Tick, s *ArmsState) {
	for slot, weapon := range s.Weapons {
		if weapon != a.weapons[slot] {
			a.put(slot, weapon)
		}
	}
	a.slot = s.Slot
	a.drawEnd = tick + s.DrawLeft
	a.switched = 0
	for i := range a.guns {
		a.guns[i].Ammo = s.Ammo[i]
		a.guns[i].ReloadEnd = 0
	}
	if s.ReloadLeft > 0 {
		a.guns[a.slot].ReloadEnd = tick + s.ReloadLeft
	}
}
