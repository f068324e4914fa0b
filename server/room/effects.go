package room

import (
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// The methods of this file change a living body until its life ends. They return an error for an id or
// a value that does not apply, and then change nothing. [Hooks.Failed] gets that error too, and a server logs it.

// Push adds to a body's velocity, in m/s. An upward push lifts it off the ground.
func (r *Room) Push(id sim.BodyID, change geom.Vec3) error { return r.match.Push(id, change) }

// ScaleSpeed slows a body or speeds it up, by a scale of 0 to 16, for some time and in place of any scale before. A time of 0 ends that.
func (r *Room) ScaleSpeed(id sim.BodyID, scale float64, lasts time.Duration) error {
	return r.match.ScaleSpeed(id, scale, lasts)
}

// Stun keeps a body from moving, jumping, firing and using abilities for some time, in place
// of any stun before. It can still aim. A time of 0 ends that.
func (r *Room) Stun(id sim.BodyID, lasts time.Duration) error { return r.match.Stun(id, lasts) }

// StartState puts a body in one of its kind's states, whatever that one's condition and cooldown.
// With a time of 0 it lasts as the game says, which for a state with no button and no time is until [Room.EndState].
func (r *Room) StartState(id sim.BodyID, state string, lasts time.Duration) error {
	return r.match.StartState(id, state, lasts)
}

// EndState takes a body out of a state, if it is in that.
func (r *Room) EndState(id sim.BodyID, state string) error { return r.match.EndState(id, state) }

// InState reports whether a living body is in a state.
func (r *Room) InState(id sim.BodyID, state string) bool { return r.match.InState(id, state) }

// Give puts a loaded weapon in a body's first empty slot. A body that has it already gets its rounds instead.
func (r *Room) Give(id sim.BodyID, weapon string) error { return r.match.Give(id, weapon) }

// Take takes a weapon from a body, unless that is its last. The others keep their slots.
func (r *Room) Take(id sim.BodyID, weapon string) error { return r.match.Take(id, weapon) }

// Ammo returns what a living body has for a weapon, or false if it does not have that weapon.
func (r *Room) Ammo(id sim.BodyID, weapon string) (weapons.Ammo, bool) {
	return r.match.Ammo(id, weapon)
}

// SetAmmo sets the rounds in a weapon's magazine and in its reserve.
func (r *Room) SetAmmo(id sim.BodyID, weapon string, ammo weapons.Ammo) error {
	return r.match.SetAmmo(id, weapon, ammo)
}

// AddAmmo adds rounds to a weapon's reserve, or to a magazine that is never reloaded, as far as they fit.
func (r *Room) AddAmmo(id sim.BodyID, weapon string, rounds int) error {
	return r.match.AddAmmo(id, weapon, rounds)
}

// Armour returns a living body's armour, or else 0.
func (r *Room) Armour(id sim.BodyID) int { return r.match.Armour(id) }

// SetArmour sets a body's armour, which takes its kind's share of each damage until it is used up.
func (r *Room) SetArmour(id sim.BodyID, armour int) error { return r.match.SetArmour(id, armour) }

// Overheal is [Room.Heal] beyond the health of the body's kind, up to the most that it can have.
func (r *Room) Overheal(id sim.BodyID, amount int) error { return r.match.Overheal(id, amount) }

// Grant changes a body as a pickup would, and reports whether that changed anything.
func (r *Room) Grant(id sim.BodyID, gift entity.Gift) (changed bool, err error) {
	return r.match.Grant(id, &gift)
}

// Blast hurts and pushes the bodies around a point, and damages entities, as a weapon's splash would. Walls
// and solid entities shield from it, except an entity that the point is in. The attacker may be sim.Nobody.
func (r *Room) Blast(attacker sim.BodyID, centre geom.Vec3, splash weapons.Splash) error {
	return r.match.Blast(attacker, centre, &splash)
}
