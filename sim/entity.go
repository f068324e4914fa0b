package sim

import (
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// MaxEntities is how many entities a room holds.
const MaxEntities = 4096

// An entity is anything in a match that is not a body: a flag, a pickup, a door, a crate.
// It takes no steps. It changes only when the rules or a trigger change it, and between changes
// its place is a function of time. So one at rest costs no time and no bytes.

// EntityID names an entity. The id of one that has been removed names nothing, even
// after some thousand others have been made in its place.
type EntityID uint32

// NoEntity is the EntityID of no entity.
const NoEntity EntityID = 0

// An EntityID is a slot in a table, and a count of that slot's uses. The first slots
// hold the fields of players, by body id.
const (
	FirstEntitySlot = 256
	EntitySlots     = FirstEntitySlot + MaxEntities

	// EntityIDBits is how many bits an EntityID takes.
	EntityIDBits = 24
	slotBits     = 13
	generations  = 1<<(EntityIDBits-slotBits) - 1
)

// Slot returns where a table keeps the entity.
func (id EntityID) Slot() int { return int(id & (1<<slotBits - 1)) }

// NextEntityID returns the id of the next entity in a slot, whose last one is given, or NoEntity.
func NextEntityID(slot int, last EntityID) EntityID {
	return (last>>slotBits%generations+1)<<slotBits | EntityID(slot)
}

// EntityYawBits is the precision of an entity's yaw.
const EntityYawBits = 16

// PlayerKind is the Kind of the entity that holds a player's fields, and is nowhere.
const PlayerKind = 255

// EntityKind is a kind of entity. Lengths are metres.
type EntityKind struct {
	Name string
	// Box is its shape, around its position, unless it has a part of the level for that.
	Box    geom.Box
	Blocks level.Blocks
	// Reach, if above 0, is within how far of its shape a body touches it.
	Reach float64
	// Health, if above 0, is how much damage breaks it.
	Health int
	Fields []Field
	// Gives is nil unless it is a pickup. A room fills it in from the kind's behaviour.
	Gives *Contents
}

// Contents is what clients are told of a pickup, so that they can show it and bots can choose among several.
type Contents struct {
	Health, Overheal, Armour int

	Weapons []uint8 // indexes into the game's weapons
	Ammo    []Rounds
	State   string  // that it puts a body in, or ""
	Speed   float64 // by which it scales a body's for a while; 1 if it does not
	Stuns   bool
}

// Rounds is ammo for one weapon.
type Rounds struct {
	Weapon uint8 // index into the game's weapons
	Count  int
}

// Entity is the state of an entity from one change until the next.
type Entity struct {
	ID      EntityID
	Since   Tick // the first whose snapshot has this state, fields that not everyone sees apart
	Removed bool

	Kind  uint8 // index into the game's kinds of entity
	Team  Team
	Owner BodyID // or Nobody
	// Carrier is the body that it is attached to, or Nobody. Its Path is then an offset
	// from that body's feet, which turns with the body's aim. While carried it blocks nothing.
	Carrier BodyID
	// Inactive says that it blocks nothing and cannot be touched, as a pickup that waits to respawn.
	Inactive bool

	Path   Path
	Yaw    geom.Angle
	Part   uint16 // the index of its shape among the level's parts plus one, or 0 for its kind's box
	Health int
	Fields FieldValues
}

// Tangible reports whether the entity can block and be touched, as far as its kind does.
func (e *Entity) Tangible() bool {
	return !e.Removed && !e.Inactive && e.Carrier == Nobody && e.Kind != PlayerKind
}

// CarriedAt returns where the entity is while its carrier has a pose.
func (e *Entity) CarriedAt(pose *Pose) (pos geom.Vec3, yaw geom.Angle) {
	heading := geom.Aim{Yaw: pose.Aim.Yaw}
	return pose.Pos.Add(heading.Rotate(e.Path.From)), heading.Yaw + e.Yaw
}

// Path is a straight move at a steady speed, and perhaps the same move back.
type Path struct {
	From, To geom.Vec3
	Start    Tick // at which it is last at From
	Ticks    Tick // that one way takes; 0 for an entity that rests at From
	Return   Tick // at which it is last at To; 0 if it stays there
}

// RestingAt returns the path of an entity that does not move.
func RestingAt(pos geom.Vec3) Path { return Path{From: RoundPosition(pos), To: RoundPosition(pos)} }

// RoundPosition rounds a point as the position of a body or an entity is, so that it can be sent exactly.
func RoundPosition(pos geom.Vec3) geom.Vec3 { return UnpackPosition(PackPosition(pos)) }

// PackPosition returns a point in whole steps.
func PackPosition(pos geom.Vec3) [3]int32 { return packVec(pos, posSteps) }

// UnpackPosition is the reverse of PackPosition.
func UnpackPosition(packed [3]int32) geom.Vec3 { return unpackVec(packed, posSteps) }

// Progress returns how many ticks along its way the entity is at a tick, from 0 to Ticks.
func (p *Path) Progress(tick Tick) Tick {
	gone := min(max(tick-p.Start, 0), p.Ticks)
	if p.Return != 0 {
		gone -= min(max(tick-p.Return, 0), gone)
	}
	return gone
}

// At returns the position at a time. At a tick it is in whole steps, so that a rider never creeps.
func (p *Path) At(t Time) geom.Vec3 {
	if p.Ticks == 0 {
		return p.From
	}
	pos := p.atTick(t.Tick())
	if part := t - t.Tick().Time(); part != 0 {
		pos = pos.Lerp(p.atTick(t.Tick()+1), Fraction(part).Float())
	}
	return pos
}

func (p *Path) atTick(tick Tick) geom.Vec3 {
	return RoundPosition(p.From.Lerp(p.To, float64(p.Progress(tick))/float64(p.Ticks)))
}

// Moving reports whether the entity moves in the step after a tick.
func (p *Path) Moving(tick Tick) bool { return p.Progress(tick+1) != p.Progress(tick) }

// Shifted returns the same path, moved by an offset.
func (p Path) Shifted(offset geom.Vec3) Path {
	p.From = RoundPosition(p.From.Add(offset))
	p.To = RoundPosition(p.To.Add(offset))
	return p
}
