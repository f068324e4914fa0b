package abi

import (
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// This file has the records of what bullets go through and bounce off, of beams and of healing.

var effect = via(choice("Effect", "What a bullet did where it met something.", effectNames), weapons.Effect.String)

func effectNames() []string {
	return []string{weapons.Stopped.String(), weapons.Pierced.String(), weapons.Bounced.String()}
}

var contact = record("Contact", "Where a bullet has gone through, bounced off or stopped on something, as the client works it out.",
	embed(shotRef, func(i *core.Impact) message.ShotRef { return i.ShotRef }),
	field("bullet", index, func(i *core.Impact) uint8 { return i.Index }, "Its index in the shot."),
	field("weapon", index, func(i *core.Impact) uint8 { return i.Weapon }, "An index into `Game.weapons`."),
	field("effect", effect, func(i *core.Impact) weapons.Effect { return i.Effect }, "What the bullet did."),
	field("target", bodyOrNobody, func(i *core.Impact) sim.BodyID { return i.Target }, "The body that it met."),
	field("hitbox", hitboxOrNone, func(i *core.Impact) uint8 { return hitboxOf(&i.Impact) },
		"An index into the hitboxes of the target's kind."),
	field("entity", entityOrNone, func(i *core.Impact) sim.EntityID { return i.Entity }, "The entity that it met."),
	field("surface", text, func(i *core.Impact) string { return i.Surface }, "The name of the surface that it met, if that has one."),
	field("point", vec3, func(i *core.Impact) geom.Vec3 { return i.Point }, "Where it met that."),
	field("normal", vec3, func(i *core.Impact) geom.Vec3 { return i.Normal }, "There, on the side that it came from."),
	field("exit", vec3, func(i *core.Impact) geom.Vec3 { return i.Exit }, "Where it came out, if it pierced; otherwise `point`."),
	field("exitNormal", vec3, func(i *core.Impact) geom.Vec3 { return i.ExitNormal }, "Out of the far side; zero unless it pierced."),
	field("thickness", number, func(i *core.Impact) float64 { return i.Thickness },
		"Metres that it went through, or got in before it stopped."),
	field("left", number, func(i *core.Impact) float64 { return i.Left }, "The share of its damage that it goes on with."),
	field("velocity", vec3, func(i *core.Impact) geom.Vec3 { return i.Velocity }, "With which it bounced off."),
)

var contacts = listOfRecords(contact)

var beam = record("Beam", "A beam that is on. It follows its shooter's aim in every frame.",
	field("shooter", bodyID, func(b *core.Beam) sim.BodyID { return b.Shooter }, "The body that holds it."),
	field("weapon", index, func(b *core.Beam) uint8 { return b.Weapon }, "An index into `Game.weapons`."),
	field("from", vec3, func(b *core.Beam) geom.Vec3 { return b.From }, "Its start."),
	field("to", vec3, func(b *core.Beam) geom.Vec3 { return b.To }, "Its end."),
	field("result", result, func(b *core.Beam) weapons.Result { return b.Result }, `What it ends on: "miss", "wall" or "hit".`),
	field("target", bodyOrNobody, func(b *core.Beam) sim.BodyID { return b.Target }, "The body that it ends on."),
	field("normal", vec3, func(b *core.Beam) geom.Vec3 { return b.Normal }, "At its end; zero for a miss."),
	field("unseen", flag, func(b *core.Beam) bool { return b.Unseen }, "Its shooter is withheld, and `from` is where it comes into sight."),
)

var heal = record("Heal", "Health that a shot or a blast has given to a body.",
	field("healer", bodyOrNobody, func(e *message.Heal) sim.BodyID { return e.Healer }, "None for the rules, or if it has left."),
	field("target", bodyID, func(e *message.Heal) sim.BodyID { return e.Target }, "The body that was healed."),
	field("amount", integer, func(e *message.Heal) int { return e.Amount }, "That it gained."),
	field("health", integer, func(e *message.Heal) int { return e.Health }, "That it now has."),
	field("weapon", weaponOrNone, func(e *message.Heal) message.WeaponIndex { return e.Weapon },
		"An index into `Game.weapons`; none for the rules."),
)
