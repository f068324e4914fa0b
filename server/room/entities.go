package room

import (
	"iter"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// The methods of this file return an error for an id or a value that does not apply, and then change
// nothing. [Hooks.Failed] gets that error too, and a server logs it.

// Entity is an entity as it is now.
type Entity struct {
	ID   sim.EntityID
	Kind string
	Name string // of the marker or object that it comes from; empty for one that the rules made
	Pos  geom.Vec3
	Yaw  geom.Angle

	Team    sim.Team
	Owner   sim.BodyID // or Nobody
	Carrier sim.BodyID // or Nobody
	Health  int
	Active  bool // it is not turned off, nor waiting to respawn
	Moving  bool // by [Room.MoveTo], or as a door
	Open    bool // it is a door that is open or opening
}

// Entity returns an entity, or false if the id names none.
func (r *Room) Entity(id sim.EntityID) (Entity, bool) {
	e := r.match.Entity(id)
	if e == nil {
		return Entity{Owner: sim.Nobody, Carrier: sim.Nobody}, false
	}
	pos, yaw := r.match.EntityPlace(e)
	return Entity{
		ID:      id,
		Kind:    r.cfg.Game.Entities[e.Kind].Name,
		Name:    r.match.EntityName(id),
		Pos:     pos,
		Yaw:     yaw,
		Team:    e.Team,
		Owner:   e.Owner,
		Carrier: e.Carrier,
		Health:  e.Health,
		Active:  !e.Inactive,
		Moving:  r.match.EntityMoving(e),
		Open:    r.match.DoorOpen(e),
	}, true
}

// Entities yields the entities of a kind, or with "" all. The loop may change and remove them.
func (r *Room) Entities(kind string) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		for slot := range r.match.SlotsOfKind(kind) {
			e, _ := r.Entity(r.match.Entities.Latest(slot).ID)
			if !yield(e) {
				return
			}
		}
	}
}

// Create makes an entity of a kind at a position. A room holds [sim.MaxEntities].
func (r *Room) Create(kind string, pos geom.Vec3) (sim.EntityID, error) {
	return r.match.Create(kind, pos)
}

// RemoveEntity takes an entity out of the match. What rides on it stays where it is.
func (r *Room) RemoveEntity(id sim.EntityID) error { return r.match.RemoveEntity(id) }

// RestoreEntities puts the level's own entities back as they were when the room opened, for a
// new round. Those that still exist keep their ids. It leaves those that the rules made.
func (r *Room) RestoreEntities() error { return r.match.RestoreEntities() }

// Place puts an entity at a position at once. It is then attached to nothing.
func (r *Room) Place(id sim.EntityID, pos geom.Vec3) error { return r.match.Place(id, pos) }

// MoveTo moves an entity from where it is to a position, in a straight line that takes some time.
// A solid one carries those who stand on it, and pushes those in its way. It is then attached to nothing.
func (r *Room) MoveTo(id sim.EntityID, pos geom.Vec3, takes time.Duration) error {
	return r.match.MoveTo(id, pos, takes)
}

// Turn sets which way an entity faces, at once.
func (r *Room) Turn(id sim.EntityID, yaw geom.Angle) error { return r.match.Turn(id, yaw) }

// Attach has a living body carry an entity, until that body's life ends: see [Rules.Drop].
// Meanwhile the entity blocks nothing, and nothing touches it.
func (r *Room) Attach(id sim.EntityID, carrier sim.BodyID) error {
	return r.match.Attach(id, carrier, geom.Vec3{})
}

// AttachAt is Attach at an offset from the body's feet, with +X where it aims.
func (r *Room) AttachAt(id sim.EntityID, carrier sim.BodyID, offset geom.Vec3) error {
	return r.match.Attach(id, carrier, offset)
}

// AttachToEntity has an entity ride on another, such as a lift, as far from it as it is now.
func (r *Room) AttachToEntity(id, parent sim.EntityID) error {
	return r.match.AttachToEntity(id, parent)
}

// Detach lets go of an entity. One that a body carried falls to the ground below, or rides on a lift there.
func (r *Room) Detach(id sim.EntityID) error { return r.match.Detach(id) }

// Carried returns the first entity that a body carries, or sim.NoEntity.
func (r *Room) Carried(carrier sim.BodyID) sim.EntityID { return r.match.Carried(carrier) }

// Touching reports whether a living body is within the reach of an entity, as of its last step.
func (r *Room) Touching(body sim.BodyID, id sim.EntityID) bool { return r.match.Touching(body, id) }

// Volumes yields the level's volumes that a living body is in, as of its last step. The caller must not change them.
func (r *Room) Volumes(body sim.BodyID) iter.Seq[*level.Volume] { return r.match.Volumes(body) }

// SetEntityTeam puts an entity on a team, which then sees its team's fields and is spared by friendly fire.
// A field named "team" that everyone sees, with a range within 0..255, is the same value: setting either sets both.
func (r *Room) SetEntityTeam(id sim.EntityID, team sim.Team) error {
	return r.match.SetEntityTeam(id, team)
}

// SetOwner gives an entity to a player or an NPC until that one is gone, or to sim.Nobody.
func (r *Room) SetOwner(id sim.EntityID, owner sim.BodyID) error { return r.match.SetOwner(id, owner) }

// SetActive turns an entity on or off. One that is off blocks nothing and cannot be touched,
// and clients are told so. Either way it no longer waits to respawn.
func (r *Room) SetActive(id sim.EntityID, active bool) error { return r.match.SetActive(id, active) }

// DamageEntity hurts an entity that has health, through [Rules.EntityDamage]. The attacker may be sim.Nobody.
func (r *Room) DamageEntity(attacker sim.BodyID, id sim.EntityID, amount int) error {
	return r.match.DamageEntity(attacker, id, amount)
}

// SetEntityHealth sets an entity's health, from 1 to that of its kind.
func (r *Room) SetEntityHealth(id sim.EntityID, health int) error {
	return r.match.SetEntityHealth(id, health)
}

// OpenDoor opens a door, or sends a lift on its way, even if it is locked. It returns by itself if it has a wait.
func (r *Room) OpenDoor(id sim.EntityID) error { return r.match.OpenDoor(id) }

// CloseDoor starts to close a door from where it is. A trigger opens it again, unless it is locked.
func (r *Room) CloseDoor(id sim.EntityID) error { return r.match.CloseDoor(id) }

// LockDoor makes a door ignore its triggers, or heed them again.
func (r *Room) LockDoor(id sim.EntityID, locked bool) error { return r.match.LockDoor(id, locked) }

// Field returns the value of an entity's field. If there is none, the value is not [sim.Value.Known].
func (r *Room) Field(id sim.EntityID, name string) sim.Value { return r.match.Field(id, name) }

// SetField sets an entity's field, to a value of its type: a number, a bool, the name of a choice,
// or the id of a body or an entity that exists. An unchanged value costs nothing. A body is forgotten once it is gone.
func (r *Room) SetField(id sim.EntityID, name string, value any) error {
	return r.match.SetField(id, name, value)
}

// PlayerField is Field for a player. A player keeps its fields from joining to leaving, with or without a body.
func (r *Room) PlayerField(player sim.BodyID, name string) sim.Value {
	return r.match.PlayerField(player, name)
}

// SetPlayerField is SetField for a player.
func (r *Room) SetPlayerField(player sim.BodyID, name string, value any) error {
	return r.match.SetPlayerField(player, name, value)
}
