// Package entity describes what a room's entities do on the server: which stand in the
// level from the start, which are pickups, and which are doors. A game file fills these in.
// What clients know of a kind of entity is in [sim.EntityKind].
package entity

import (
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Setup is a room's entities.
type Setup struct {
	Behaviours []Behaviour
	Placed     []Placement // these are there when the room opens
}

// Behaviour is what every entity of one kind does with no help from the rules.
type Behaviour struct {
	Kind string
	// Gives makes it a pickup. A body that touches it takes it, if the gift changes anything.
	// An entity that has a team is only for that team.
	Gives *Gift
	// Respawn is how long after it is taken or broken it is back. With 0 it is removed instead.
	Respawn time.Duration
	// Door says that the kind is meant for doors, even if the level has none. Only [Placement.Door] makes one move.
	Door bool
}

// Placement is an entity that stands in the level from the start.
type Placement struct {
	Kind string
	Name string // that of its marker or object, by which rules can tell it from others
	Pos  geom.Vec3
	Yaw  geom.Angle
	Team sim.Team
	// Part is the index of its shape among the level's parts plus one, or 0 for its kind's box.
	Part   int
	Fields []FieldValue
	Door   *Door // or nil
}

// FieldValue is the value that a field starts with, as [sim.Field.Store] takes it.
type FieldValue struct {
	Name  string
	Value any
}

// Door makes an entity a door, a lift or a platform: it moves to a second place when a
// trigger or the rules open it. A living body sets off any of its triggers.
type Door struct {
	Travel geom.Vec3     // from its closed place to its open one
	Move   time.Duration // that one way takes
	// Wait is how long it stays open after the last trigger. With 0 it stays until the rules close it.
	Wait time.Duration

	Near    bool  // a body within its kind's Reach of it, or of its closed place
	Ridden  bool  // a body that stands on it
	Volumes []int // a body in one of these, which are indexes into the level's
	// TeamOnly leaves its triggers to the bodies on its team.
	TeamOnly bool
}

// Gift is a change to a living body. Its zero parts change nothing.
type Gift struct {
	// Weapons go in empty slots. A body that has one already gets its rounds instead.
	Weapons []string
	Ammo    []Ammo

	Health   int // up to the health of the body's kind
	Overheal int // health that may go beyond that
	Armour   int

	State    string        // of the body's kind; a body of a kind without it gets none
	StateFor time.Duration // 0 for as long as the state lasts by itself

	Speed    float64 // scales the body's, for SpeedFor
	SpeedFor time.Duration
	Stun     time.Duration
	Push     geom.Vec3 // m/s
}

// Ammo is rounds for one weapon, which a body gets only if it has that weapon.
type Ammo struct {
	Weapon string
	Rounds int
}
