package abi

import (
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

var pose = record("Pose", "All that places a body's hitboxes.",
	field("position", vec3, func(p *sim.Pose) geom.Vec3 { return p.Pos }, "Of the feet."),
	field("facing", quat, func(p *sim.Pose) geom.Quat { return p.Facing }, "Of the lower body or the hull."),
	field("aim", aim, func(p *sim.Pose) geom.Aim { return p.Aim }, "Where it looks."),
	field("crouch", number, func(p *sim.Pose) float64 { return p.Crouch }, "From 0, standing, to 1."),
	field("prone", number, func(p *sim.Pose) float64 { return p.Prone }, "From 0 to 1, lying down. `crouch` is then 1."),
	field("lean", number, func(p *sim.Pose) float64 { return p.Lean }, "From -1, to its left, to 1."),
	field("animation", optional(animation, nil), animationOf,
		"None if every number of it is 0, as for a kind that has no character."),
)

var bodyType = record("Body", "A player's body, or one that the server moves.",
	field("id", bodyID, func(b *history.Body) sim.BodyID { return b.ID }, "A player's id, or from 128 up a body of the server's."),
	field("kind", index, func(b *history.Body) uint8 { return b.Kind }, "An index into `Game.kinds`."),
	field("life", integer, func(b *history.Body) int { return int(b.Life) }, "Changes with each spawn."),
	field("health", integer, func(b *history.Body) int { return b.Health }, "0 is dead."),
	field("team", team, func(b *history.Body) sim.Team { return b.Team }, "0 is everyone's enemy."),
	field("weapon", index, func(b *history.Body) uint8 { return b.Weapon }, "The one in hand: an index into `Game.weapons`."),
	field("grounded", flag, func(b *history.Body) bool { return b.Grounded }, "It stands on something."),
	field("reloading", flag, func(b *history.Body) bool { return b.Reloading }, "It is reloading."),
	embed(pose, func(b *history.Body) *sim.Pose { return &b.Pose }),
	field("states", activeStates, func(b *history.Body) *history.Body { return b }, "Those of its kind's states that it is in."),
	gameField("aiming", flag, isAiming, "It has its sights up, or is raising them."),
	field("slowed", flag, func(b *history.Body) bool { return b.States&sim.Slowed != 0 }, "The rules have scaled its speed."),
	field("stunned", flag, func(b *history.Body) bool { return b.States&sim.Stunned != 0 }, "It cannot move or fire."),
)

func isAiming(g *message.Game, b *history.Body) bool {
	return b.Alive() && g.Kinds[b.Kind].Aims(b.States)
}

var ammo = record("Ammo", "What a gun has left.",
	field("rounds", integer, func(a *weapons.Ammo) int { return a.Rounds }, "In the magazine."),
	field("reserve", integer, func(a *weapons.Ammo) int { return a.Reserve }, "Besides those; 0 for an `endless` weapon."),
)

var arms = record("Arms", "What the client's own body carries.",
	field("loadout", index, func(a *weapons.ArmsState) uint8 { return a.Loadout },
		"The one that it spawned with: an index into `Game.loadouts`."),
	field("slot", index, func(a *weapons.ArmsState) uint8 { return a.Slot }, "The one in hand."),
	field("reloadLeft", gameTime, func(a *weapons.ArmsState) sim.Time { return a.ReloadLeft.Time() },
		"Seconds until the gun in hand has reloaded."),
	field("drawLeft", gameTime, func(a *weapons.ArmsState) sim.Time { return a.DrawLeft.Time() },
		"Seconds until it has been drawn."),
	field("ammo", listOfRecords(ammo), func(a *weapons.ArmsState) []weapons.Ammo { return a.Ammo[:slotsInUse(a)] }, "By slot."),
	field("weapons", list(optional(index, weapons.EmptySlot)), func(a *weapons.ArmsState) []uint8 { return a.Weapons[:slotsInUse(a)] },
		"By slot, an index into `Game.weapons`. Pickups and the rules can fill a slot, or empty one."),
)

// slotsInUse counts up to the last slot that has a weapon.
func slotsInUse(a *weapons.ArmsState) int {
	slots := len(a.Weapons)
	for slots > 0 && a.Weapons[slots-1] == weapons.EmptySlot {
		slots--
	}
	return slots
}

var shotRef = record("ShotRef", "Names a shot in a room for as long as its bullets fly.",
	field("shooter", bodyID, func(r message.ShotRef) sim.BodyID { return r.Shooter }, "The body that fired it."),
	field("id", shotID, func(r message.ShotRef) weapons.ShotID { return r.Shot }, "Of the shot, among that shooter's."),
	field("held", flag, func(r message.ShotRef) bool { return r.Held },
		"The server timed this shot, and numbers those apart. The core fires none."),
)

var projectile = record("Projectile", "A bullet in flight.",
	embed(shotRef, func(p *core.Projectile) message.ShotRef { return p.ShotRef }),
	field("bullet", index, func(p *core.Projectile) uint8 { return p.Index }, "Its index in the shot."),
	field("weapon", index, func(p *core.Projectile) uint8 { return p.Weapon }, "An index into `Game.weapons`."),
	field("position", vec3, func(p *core.Projectile) geom.Vec3 { return p.Pos }, "Where to draw it."),
	field("velocity", vec3, func(p *core.Projectile) geom.Vec3 { return p.Vel }, "In metres a second."),
)

var cone = record("Cone", "What makes a shot's spread, which is the sum of these four angles times `scale`, and at most 45°.",
	field("base", radians, func(c *weapons.Cone) geom.Angle { return c.Base }, "The weapon's, or that of its sights as far as they are up."),
	field("firing", radians, func(c *weapons.Cone) geom.Angle { return c.Firing }, "What earlier shots add."),
	field("moving", radians, func(c *weapons.Cone) geom.Angle { return c.Moving }, "What speed along the ground adds."),
	field("inAir", radians, func(c *weapons.Cone) geom.Angle { return c.InAir }, "What being off the ground adds."),
	field("scale", number, func(c *weapons.Cone) float64 { return c.Scale }, "By the body's states and stance."),
)

var moverNumber = via(integer, func(n int32) int { return int(n) })

var frameType = record("Frame", "What to draw. Each frame is a new object, which the caller may keep.",
	field("viewTime", gameTime, func(f *core.Frame) sim.Time { return f.View.Time() },
		"The past moment of the room's clock at which the others are drawn."),
	field("self", bodyType, func(f *core.Frame) *history.Body { return &f.Self },
		"Predicted, with the latest known health. A spectator's is dead, and in a killcam it is the killer."),
	field("velocity", vec3, func(f *core.Frame) geom.Vec3 { return f.Body.Vel }, "Of the client's own body, in metres a second."),
	field("eye", vec3, func(f *core.Frame) geom.Vec3 { return f.Eye }, "Of the client's own body, or of the one in `following`."),
	field("camera", vec3, func(f *core.Frame) geom.Vec3 { return f.Camera }, "The eye, but in third person the end of the boom."),
	field("look", aim, func(f *core.Frame) geom.Aim { return f.Look },
		"Along which the camera looks: as the input has it, or as the body in `following` does."),
	field("following", bodyOrNobody, func(f *core.Frame) sim.BodyID { return f.Following },
		"Whose `eye`, `camera`, `look`, `sights` and `zoom` these are, if not the client's own: a followed player, or a killcam's killer."),
	field("killcam", optional(killcam, nil), killcamOf, "None in a live frame."),
	field("delay", duration, func(f *core.Frame) time.Duration { return f.Delay },
		"Seconds by which a spectator is shown the match late; otherwise 0."),
	field("recoil", aim, func(f *core.Frame) geom.Aim { return f.Recoil }, "By which the next shot would be turned."),
	field("spread", radians, func(f *core.Frame) geom.Angle { return f.Spread },
		"The most radians by which a bullet of the next shot would stray: the radius of the crosshair."),
	field("cone", cone, func(f *core.Frame) *weapons.Cone { return &f.Cone }, "What makes that spread."),
	field("sights", number, func(f *core.Frame) float64 { return f.Sights }, "How far they are up, from 0 to 1."),
	field("zoom", number, func(f *core.Frame) float64 { return f.Zoom }, "By which they magnify now; 1 while they are down."),
	field("arms", arms, func(f *core.Frame) *weapons.ArmsState { return &f.Arms }, "Predicted."),
	field("moverState", list(moverNumber), func(f *core.Frame) []int32 { return f.Body.Own[:] }, "The eight numbers of the body's mover."),
	field("armour", integer, func(f *core.Frame) int { return f.Armour }, "Of the client's own body, as last known."),
	field("states", ownStates, func(f *core.Frame) *core.Frame { return f }, "Predicted: each state of the body's kind, with its timers."),
	field("speedScale", number, func(f *core.Frame) float64 { return f.Body.Effects.SpeedScale() },
		"The share of its speed that a slowing leaves the body; otherwise 1."),
	field("slowLeft", timer, func(f *core.Frame) uint16 { return f.Body.Effects.SlowLeft }, "Seconds until that slowing ends."),
	field("stunLeft", timer, func(f *core.Frame) uint16 { return f.Body.Effects.StunLeft }, "Seconds until the body can act again."),
	field("others", listOfRecords(bodyType), func(f *core.Frame) []history.Body { return f.Others },
		"As they were at `viewTime`, less those that the server withholds."),
	field("covers", list(box), func(f *core.Frame) []geom.Box { return f.Covers }, "In the order of `Game.covers`."),
	field("projectiles", listOfRecords(projectile), func(f *core.Frame) []core.Projectile { return f.Projectiles },
		"Every bullet in flight, the client's own among them."),
	field("beams", listOfRecords(beam), func(f *core.Frame) []core.Beam { return f.Beams },
		"Every one that is on, the client's own among them."),
	addedBySDK[*core.Frame]("entities", readOnly(listOfRecords(entity).Type),
		"In no order. One that has not changed is the same object as in the frame before."),
	addedBySDK[*core.Frame]("entityChanges", entityChanges.Type, "What to add to a scene, update and remove."),
)

var previewType = record("Preview", "What a shot would do if it flew straight, without recoil or spread.",
	field("origin", vec3, func(p *core.Preview) geom.Vec3 { return p.Origin }, "Where it would start."),
	field("end", vec3, func(p *core.Preview) geom.Vec3 { return p.Origin.AddScaled(p.Aim.Dir(), p.Distance) }, "Where it would end."),
	field("target", bodyOrNobody, func(p *core.Preview) sim.BodyID { return p.Target }, "The body that it would meet."),
	field("hitbox", hitboxOrNone, func(p *core.Preview) uint8 { return hitboxOf(&p.Impact) },
		"An index into the hitboxes of the target's kind."),
	field("entity", entityOrNone, func(p *core.Preview) sim.EntityID { return p.Entity }, "The entity that it would meet."),
	field("blocked", flag, func(p *core.Preview) bool { return p.Blocked },
		"The level or cover keeps the muzzle from what the crosshair is on."),
)

var capsuleType = record("Capsule", "All that is within a radius of a line.",
	field("a", vec3, func(c *geom.Capsule) geom.Vec3 { return c.A }, "One end of the line."),
	field("b", vec3, func(c *geom.Capsule) geom.Vec3 { return c.B }, "The other."),
	field("radius", number, func(c *geom.Capsule) float64 { return c.Radius }, "In metres."),
)

var capsules = listOfRecords(capsuleType)
