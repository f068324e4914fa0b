package abi

import (
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

var (
	entityID     = via(integer, func(id sim.EntityID) int { return int(id) })
	entityOrNone = optional(entityID, sim.NoEntity)
)

var rounds = record("Rounds", "Ammo for one weapon.",
	field("weapon", index, func(r *sim.Rounds) uint8 { return r.Weapon }, "An index into `Game.weapons`."),
	field("count", integer, func(r *sim.Rounds) int { return r.Count }, "Of rounds."),
)

var contents = record("Contents", "What a pickup gives, as far as a body has room for it.",
	field("health", integer, func(c *sim.Contents) int { return c.Health }, "Up to `Kind.health`."),
	field("overheal", integer, func(c *sim.Contents) int { return c.Overheal }, "Health up to `Kind.maxOverheal`."),
	field("armour", integer, func(c *sim.Contents) int { return c.Armour }, "Up to `Kind.maxArmour`."),
	field("weapons", list(index), func(c *sim.Contents) []uint8 { return c.Weapons }, "Indexes into `Game.weapons`."),
	field("ammo", listOfRecords(rounds), func(c *sim.Contents) []sim.Rounds { return c.Ammo }, "For weapons that the body has."),
	field("state", optional(text, ""), func(c *sim.Contents) string { return c.State }, "That it puts the body in."),
	field("speed", number, func(c *sim.Contents) float64 { return c.Speed }, "By which it scales the body's for a while; 1 if it does not."),
	field("stuns", flag, func(c *sim.Contents) bool { return c.Stuns }, "The body cannot act for a while."),
)

var entityKind = record("EntityKind", "A kind of entity.",
	field("name", text, func(k *sim.EntityKind) string { return k.Name }, "As in the game file."),
	field("box", box, func(k *sim.EntityKind) geom.Box { return k.Box }, "Its shape, around its position, unless it has a part of the level."),
	field("blocks", blocks, func(k *sim.EntityKind) level.Blocks { return k.Blocks }, "What it stops."),
	field("reach", number, func(k *sim.EntityKind) float64 { return k.Reach },
		"Within how many metres of its shape a body touches it; 0 if none does."),
	field("health", integer, func(k *sim.EntityKind) int { return k.Health }, "The damage that breaks it; 0 if none does."),
	field("fields", fieldSpecs, func(k *sim.EntityKind) []sim.Field { return k.Fields }, "What the rules keep on it."),
	field("gives", optional(contents, nil), func(k *sim.EntityKind) *sim.Contents { return k.Gives }, "None unless it is a pickup."),
)

var entity = record("Entity", "Anything in a match that is not a body: a flag, a pickup, a door, a crate.",
	field("id", entityID, func(e *core.Entity) sim.EntityID { return e.ID }, "Its own for as long as it exists. Bodies are numbered apart."),
	field("kind", converted(index, "KindName", "toKindName"), func(e *core.Entity) uint8 { return e.Kind },
		"Which of `Game.entityKinds` it is."),
	field("position", vec3, func(e *core.Entity) geom.Vec3 { return e.Pos }, "Where to draw it, also while it moves or is carried."),
	field("yaw", radians, func(e *core.Entity) geom.Angle { return e.Heading }, "By which it is turned around Z."),
	field("facing", quat, func(e *core.Entity) geom.Quat { return geom.Euler{Yaw: e.Heading}.Quat() }, "The same turn."),
	field("box", box, func(e *core.Entity) geom.Box { return e.Box }, "The least box around its shape, before that is turned and placed."),
	field("part", optional(integer, -1), func(e *core.Entity) int { return int(e.Part) - 1 },
		"Its shape, as an index into `Level.parts`. With none, its shape is `box`."),
	field("team", team, func(e *core.Entity) sim.Team { return e.Team }, "0 for none."),
	field("owner", bodyOrNobody, func(e *core.Entity) sim.BodyID { return e.Owner }, "The player whom it belongs to."),
	field("carrier", bodyOrNobody, func(e *core.Entity) sim.BodyID { return e.Carrier }, "The body that it is attached to."),
	field("active", flag, func(e *core.Entity) bool { return !e.Inactive },
		"False while it blocks nothing and cannot be touched, as a pickup that waits to respawn."),
	field("hidden", flag, func(e *core.Entity) bool { return e.Hidden }, "Its carrier is not in the frame, so it has no place to be drawn."),
	field("health", integer, func(e *core.Entity) int { return e.Health }, "What is left, if its kind has any."),
	field("fields", fields, func(e *core.Entity) *core.Entity { return e }, "Those that this client may see."),
)

// entityChanges is made by the SDK, which alone knows the frame that the page last got.
var entityChanges = record("EntityChanges", "How the entities differ from those of the last frame that the page got.",
	addedBySDK[struct{}]("added", listOfRecords(entity).Type, "Also those that were there before the client joined."),
	addedBySDK[struct{}]("changed", listOfRecords(entity).Type, "Those that have moved, or differ in any other way."),
	addedBySDK[struct{}]("removed", listOfRecords(entity).Type, "As the last frame had them."),
)

// playerFields is the fields of one player.
type playerFields struct {
	id     sim.BodyID
	fields core.Entity
}

var playerFieldsType = internal(record("PlayerFields", "The fields of one player.",
	field("id", bodyID, func(p *playerFields) sim.BodyID { return p.id }, "Of the player."),
	field("fields", fields, func(p *playerFields) *core.Entity { return &p.fields }, "Those that this client may see."),
))

const entityKindDoc = "The name of the entity's kind."

var pickup = record("Pickup", "A body has taken what an entity gives.",
	field("body", bodyID, func(e *message.Pickup) sim.BodyID { return e.Body }, "The one that took it."),
	field("entity", entityID, func(e *message.Pickup) sim.EntityID { return e.Entity }, "Its id."),
	gameField("kind", text, func(g *message.Game, e *message.Pickup) string { return kindName(g, e.Kind) }, entityKindDoc),
)

var entityHit = record("EntityHit", "Damage to an entity.",
	field("attacker", bodyOrNobody, func(e *message.EntityHit) sim.BodyID { return e.Attacker }, "None for the rules."),
	field("entity", entityID, func(e *message.EntityHit) sim.EntityID { return e.Entity }, "Its id."),
	gameField("kind", text, func(g *message.Game, e *message.EntityHit) string { return kindName(g, e.Kind) }, entityKindDoc),
	field("damage", integer, func(e *message.EntityHit) int { return e.Damage }, "The health that it took."),
	field("health", integer, func(e *message.EntityHit) int { return e.Health }, "What is left. At 0 it is broken."),
	field("weapon", weaponOrNone, func(e *message.EntityHit) message.WeaponIndex { return e.Weapon }, weaponDoc),
	field("position", vec3, func(e *message.EntityHit) geom.Vec3 { return e.Point }, "Of the entity."),
)

func kindName(g *message.Game, kind uint8) string {
	if int(kind) >= len(g.Entities) {
		return ""
	}
	return g.Entities[kind].Name
}
