package abi

import (
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

var (
	viewNames = []string{sim.FirstPerson: "first", sim.ThirdPerson: "third", sim.TopDown: "top-down"}
	modeNames = []string{weapons.Automatic: "automatic", weapons.Semi: "semi", weapons.Burst: "burst"}

	view     = choice("Perspective", "Where the camera is.", func() []string { return viewNames })
	fireMode = choice("FireMode", "What a pull of the trigger does.", func() []string { return modeNames })
)

var sendPolicy = record("SendPolicy",
	"Lets a client send fewer datagrams. A change of movement or buttons, or a shot, always goes at once.",
	field("aimThreshold", radians, func(p *message.SendPolicy) geom.Angle { return p.AimThreshold },
		"A turn of fewer radians from the aim last sent is not worth sending."),
	field("minInterval", duration, func(p *message.SendPolicy) time.Duration { return p.MinInterval }, "The least seconds between datagrams."),
	field("maxSilence", duration, func(p *message.SendPolicy) time.Duration { return p.MaxSilence }, "The most seconds between datagrams."),
)

var eyeHeights = record("EyeHeights", "Metres from the feet to the eye.",
	field("standing", number, func(k *sim.Kind) float64 { return k.Shape.Eye.Standing }, "At a crouch of 0."),
	field("crouched", number, func(k *sim.Kind) float64 { return k.Shape.Eye.Crouched }, "At a crouch of 1."),
	field("prone", optional(number, 0), func(k *sim.Kind) float64 { return k.Shape.Eye.Prone }, "None if it cannot lie down."),
)

var hitboxSpec = record("HitboxSpec", "One hitbox of a kind of body.",
	field("part", text, func(h *sim.Hitbox) string { return h.Part }, `Such as "head".`),
	field("radius", number, func(h *sim.Hitbox) float64 { return h.Radius }, "In metres."),
	field("joint", jointOrNone, jointOf, "The one that it moves with: an index into `Character.joints`."),
)

var kind = record("Kind", "A kind of body.",
	field("name", text, func(k *sim.Kind) string { return k.Name }, "As in the game file."),
	field("health", integer, func(k *sim.Kind) int { return k.Health }, "At a spawn."),
	field("eye", eyeHeights, func(k *sim.Kind) *sim.Kind { return k }, "Its height."),
	field("leanReach", number, func(k *sim.Kind) float64 { return k.Shape.LeanReach },
		"Metres by which a full lean moves the eye aside; 0 if it cannot lean."),
	field("sights", optional(integer, -1), (*sim.Kind).SightsIndex, "The one of `states` that is its sights."),
	field("hitboxes", listOfRecords(hitboxSpec), func(k *sim.Kind) []sim.Hitbox { return k.Shape.Hitboxes }, "What shots are tested against."),
	field("character", optional(character, nil), func(k *sim.Kind) *sim.Character { return k.Shape.Character },
		"None if its hitboxes are fixed capsules."),
	field("maxArmour", integer, (*sim.Kind).MaxArmour, "The most armour that it can have."),
	field("maxOverheal", integer, (*sim.Kind).MaxOverheal, "The most health that it can have."),
	field("states", listOfRecords(stateSpec), func(k *sim.Kind) []sim.State { return k.States }, "Its states and abilities."),
)

var melee = record("Melee", "The shape of a swing, which reaches as far as its weapon's `range`.",
	field("arc", number, func(m weapons.Melee) float64 { return m.Arc * degree }, "Radians from its left end to its right."),
	field("radius", number, func(m weapons.Melee) float64 { return m.Radius }, "By which it may pass a hitbox."),
)

var weapon = record("Weapon", "What a host needs of a weapon to draw it.",
	field("name", text, func(w *weapons.Spec) string { return w.Name }, "As in the game file."),
	field("mode", fireMode, func(w *weapons.Spec) string { return modeNames[w.Mode] }, "How it fires."),
	field("interval", duration, func(w *weapons.Spec) time.Duration { return w.Interval }, "Seconds between shots."),
	field("magazine", integer, func(w *weapons.Spec) int { return w.Magazine }, "Rounds in a full one."),
	field("endless", flag, func(w *weapons.Spec) bool { return w.Reserve == 0 && !w.NoReload }, "It never runs out of reloads."),
	field("reload", duration, func(w *weapons.Spec) time.Duration { return w.Reload }, "Seconds that a reload takes."),
	field("muzzle", vec3, func(w *weapons.Spec) geom.Vec3 { return w.Muzzle }, "From the eye: +X along the aim, +Y to its left."),
	field("range", number, func(w *weapons.Spec) float64 { return w.Range }, "In metres."),
	field("spread", radians, func(w *weapons.Spec) geom.Angle { return w.Spread },
		"The most radians by which a bullet strays, before sights and bloom."),
	field("pellets", integer, (*weapons.Spec).Bullets, "Bullets in a shot."),
	field("damage", integer, func(w *weapons.Spec) int { return w.Damage }, "Of one bullet."),
	field("speed", number, func(w *weapons.Spec) float64 { return w.Projectile.Speed }, "Of its projectiles; 0 for hitscan."),
	field("splashRadius", number, func(w *weapons.Spec) float64 { return w.Splash.Radius }, "Of its blast; 0 for none."),
	field("splashPush", number, func(w *weapons.Spec) float64 { return w.Splash.Push }, "The most metres a second that its blast gives."),
	field("splashHeal", integer, func(w *weapons.Spec) int { return w.Splash.Heal }, "The most health that its blast gives a teammate."),
	field("heal", integer, func(w *weapons.Spec) int { return w.Heal }, "The health that one bullet gives a teammate."),
	field("usesAmmo", flag, func(w *weapons.Spec) bool { return !w.NoAmmo }, "False if its shots spend no rounds, as a knife's."),
	field("beam", flag, func(w *weapons.Spec) bool { return w.Beam }, "Draw a run of its shots as one unbroken line."),
	field("melee", optional(melee, weapons.Melee{}), func(w *weapons.Spec) weapons.Melee { return w.Melee },
		"None unless its shots are swings."),
	field("lifetime", duration, func(w *weapons.Spec) time.Duration { return w.Projectile.Lifetime }, "Of its projectiles, in seconds."),
	field("timed", flag, func(w *weapons.Spec) bool { return w.Projectile.GoesOff() }, "A projectile goes off when its lifetime ends."),
	field("bounces", flag, func(w *weapons.Spec) bool { return w.Projectile.Bounces }, "Its projectiles bounce and roll, as grenades do."),
	field("radius", number, func(w *weapons.Spec) float64 { return w.Projectile.Radius }, "Of a projectile that bounces."),
	field("penetration", number, (*weapons.Spec).SurfacePenetration, "Multiplies that of a surface; 0 if it goes through none."),
	field("bodyPenetration", number, func(w *weapons.Spec) float64 { return w.Penetration.Bodies },
		"Metres of bodies that take all of a bullet's damage; 0 if the first stops it."),
)

var loadout = record("Loadout", "The weapons that a body starts with.",
	field("name", text, func(l *weapons.Loadout) string { return l.Name }, "As in the game file."),
	field("weapons", list(index), func(l *weapons.Loadout) []uint8 { return l.Weapons }, "An index into `Game.weapons` for each slot."),
)

var coverName = via(text, func(c *sim.Cover) string { return c.Name })

var game = record("Game", "What a host needs of the room's game to draw it.",
	field("name", text, func(g *message.Game) string { return g.Name }, "As in the game file."),
	field("view", view, func(g *message.Game) string { return viewNames[g.Physics.Perspective] }, "Where the camera is."),
	field("tickRate", integer, func(g *message.Game) int { return int(g.TickRate) }, "Ticks a second."),
	field("maxRewind", duration, func(g *message.Game) time.Duration { return g.MaxRewind }, "The most seconds that a shot is rewound."),
	field("maxRtt", duration, (*message.Game).MaxRTT, "The longest round trip whose shots are not clamped, in seconds."),
	field("boom", vec3, func(g *message.Game) geom.Vec3 { return g.Camera.Boom },
		"Of the third-person camera, from the eye: +X ahead, +Y to the left."),
	field("sendPolicy", sendPolicy, func(g *message.Game) *message.SendPolicy { return &g.Send }, "The one that a client starts with."),
	field("kinds", listOfRecords(kind), func(g *message.Game) []sim.Kind { return g.Kinds }, "Of bodies."),
	field("weapons", listOfRecords(weapon), func(g *message.Game) []weapons.Spec { return g.Weapons }, "All that the game has."),
	field("loadouts", listOfRecords(loadout), func(g *message.Game) []weapons.Loadout { return g.Loadouts }, "All that the game has."),
	field("covers", listOfRecords(coverName), func(g *message.Game) []sim.Cover { return g.Physics.Covers },
		"The names of the pieces of moving cover."),
	field("buttons", list(text), func(g *message.Game) []string { return g.Buttons }, "The names of the game's own buttons."),
	field("entityKinds", listOfRecords(entityKind), func(g *message.Game) []sim.EntityKind { return g.Entities }, "All that the game has."),
	field("playerFields", fieldSpecs, func(g *message.Game) []sim.Field { return g.PlayerFields }, "What the rules keep on each player."),
)
