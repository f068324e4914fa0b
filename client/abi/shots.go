package abi

import (
	"slices"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// This file has the records of the events that tell of shots and damage.

var (
	result = via(choice("Result", `What came of a shot. Those from "too_fast" on are refusals, and "unknown" is a later server's.`,
		namesOf[weapons.Result]), weapons.Result.String)
	clamp = via(choice("Clamp", "Why the server used another view than the one that a shot asked for.",
		namesOf[history.Clamp]), history.Clamp.String)
	rejectionReason = via(choice("RejectionReason", "The check that a claim failed.", rejectionReasons), message.Outcome.String)

	weaponOrNone = via(optional(integer, -1), func(w message.WeaponIndex) int { return max(int(w), -1) })
)

func rejectionReasons() []string { return namesOf[message.Outcome]()[message.TargetDead:] }

// bullet is an impact, and the line that led to it.
type bullet struct {
	*weapons.Impact
	origin geom.Vec3
	aim    geom.Aim
}

func (b bullet) end() geom.Vec3 { return b.origin.AddScaled(b.aim.Dir(), b.Distance) }

func predictedBullet(s *core.Shot) bullet { return bullet{&s.Predicted, s.Origin, s.Aim} }

var impact = record("Impact", "Where a bullet went.",
	field("result", result, func(b bullet) weapons.Result { return b.Result }, "What came of it."),
	field("target", bodyOrNobody, func(b bullet) sim.BodyID { return b.Target }, "The body that it met."),
	field("hitbox", hitboxOrNone, func(b bullet) uint8 { return hitboxOf(b.Impact) }, "An index into the hitboxes of the target's kind."),
	field("entity", entityOrNone, func(b bullet) sim.EntityID { return b.Entity }, `The entity that it met. The result is then "wall".`),
	field("origin", vec3, func(b bullet) geom.Vec3 { return b.origin }, "Where it started."),
	field("aim", aim, func(b bullet) geom.Aim { return b.aim }, "Its direction."),
	field("end", vec3, bullet.end, "Where it ended."),
)

// shot is a pull of anyone's trigger.
type shot struct {
	message.ShotRef
	weapon    uint8
	origin    geom.Vec3
	ends      []geom.Vec3
	spread    geom.Angle // -1 for another's shot
	predicted bullet     // zero for that
	contacts  []core.Impact
	unseen    bool
}

func ownShot(g *message.Game, you sim.BodyID, s *core.Shot) *shot {
	own := &shot{ShotRef: message.ShotRef{Shooter: you, Shot: s.ID}, weapon: s.Weapon, origin: s.Origin, predicted: predictedBullet(s)}
	own.spread = s.Cone.Angle
	own.contacts = s.Impacts
	if s.Predicted.Result != weapons.Launched {
		own.ends = []geom.Vec3{predictedEnd(&g.Weapons[s.Weapon], s)}
	}
	return own
}

// predictedEnd returns where a hitscan shot seems to end, which may be beyond the first body that it met.
func predictedEnd(w *weapons.Spec, s *core.Shot) geom.Vec3 {
	if !slices.ContainsFunc(s.Impacts, func(i core.Impact) bool { return i.Effect == weapons.Pierced }) {
		return predictedBullet(s).end()
	}
	if last := &s.Impacts[len(s.Impacts)-1]; last.Effect == weapons.Stopped {
		return last.Point
	}
	return s.Origin.AddScaled(s.Aim.Dir(), w.Range)
}

func othersShot(g *message.Game, e *message.Fired) *shot {
	other := &shot{ShotRef: e.ShotRef, weapon: e.Weapon, origin: e.Origin, spread: -1, unseen: e.Unseen}
	if g.Weapons[e.Weapon].Hitscan() {
		other.ends = pointsFrom(e.Origin, e.Bullets)
	}
	return other
}

func pointsFrom(origin geom.Vec3, offsets []geom.Vec3) []geom.Vec3 {
	points := make([]geom.Vec3, len(offsets))
	for i, offset := range offsets {
		points[i] = origin.Add(offset)
	}
	return points
}

var shotType = record("Shot", "A pull of anyone's trigger.",
	embed(shotRef, func(s *shot) message.ShotRef { return s.ShotRef }),
	field("weapon", index, func(s *shot) uint8 { return s.weapon }, "An index into `Game.weapons`."),
	field("origin", vec3, func(s *shot) geom.Vec3 { return s.origin }, "Where its bullets started."),
	field("ends", list(vec3), func(s *shot) []geom.Vec3 { return s.ends },
		"Where its hitscan bullets ended. Spread is secret, so the client's own shot has one end, along its aim."),
	field("spread", optional(radians, -1), func(s *shot) geom.Angle { return s.spread }, "For the client's own shot, its predicted size."),
	field("predicted", optional(impact, bullet{}), func(s *shot) bullet { return s.predicted },
		"For the client's own shot, what it did to the frame on screen."),
	field("contacts", contacts, func(s *shot) []core.Impact { return s.contacts },
		"For the client's own hitscan shot, all that it went through and stopped on in that frame."),
	field("unseen", flag, func(s *shot) bool { return s.unseen },
		"Its shooter is withheld, and `origin` is where one bullet came into sight: draw a tracer, and no flash."),
)

var verdict = record("Verdict", "The server's word on one of the client's own shots. A refused one has no line.",
	embed(impact, func(s *core.Shot) bullet { return bullet{&s.Ack.Impact, s.Ack.Origin, s.Ack.Aim} }),
	field("id", shotID, func(s *core.Shot) weapons.ShotID { return s.ID }, "Of the shot."),
	field("refused", flag, func(s *core.Shot) bool { return s.Ack.Result.Refused() }, "It was not fired, and `result` says why."),
	field("damage", integer, func(s *core.Shot) int { return s.Ack.Damage }, "By all its bullets."),
	field("fatal", flag, func(s *core.Shot) bool { return s.Ack.Fatal }, "It killed."),
	field("unseen", flag, func(s *core.Shot) bool { return s.Ack.Unseen },
		"Its target was withheld from the shooter. `aim` and `end` are then as if no body had been in the way."),
	field("rewind", gameTime, func(s *core.Shot) sim.Time { return s.Ack.Rewind }, "Seconds by which the server went back."),
	field("clamp", clamp, func(s *core.Shot) history.Clamp { return s.Ack.Clamp }, "Why it did not go back as far as asked."),
	field("pellets", list(vec3), pelletEnds, "Where each pellet truly ended, for a shot of several."),
	field("contacts", contacts, func(s *core.Shot) []core.Impact { return s.Impacts },
		"Of a hitscan shot, found again along its bullets' true directions: the place for decals."),
	field("predicted", impact, predictedBullet, "As the `shot` event had it."),
	field("surprise", flag, (*core.Shot).Surprise,
		"It met another body than predicted, or none. Only then does it call for an effect of its own."),
)

func pelletEnds(s *core.Shot) []geom.Vec3 {
	if s.Ack.Result == weapons.Launched {
		return nil
	}
	return pointsFrom(s.Ack.Origin, s.Bullets)
}

var evidence = record("Evidence",
	"The body that a shot's explanation is about: the one that it met, or the enemy that it passed nearest or ended short of.",
	field("id", shotID, func(e *message.Evidence) weapons.ShotID { return e.Shot }, "Of the shot."),
	field("body", bodyID, func(e *message.Evidence) sim.BodyID { return e.Body }, "Its id."),
	field("kind", index, func(e *message.Evidence) uint8 { return e.Kind }, "An index into `Game.kinds`."),
	field("gap", number, func(e *message.Evidence) float64 { return e.Gap },
		"Metres by which the bullet passed its hitboxes, or ended short of them."),
	addedBySDK[*message.Evidence]("drawn", optional(bodyType, nil).Type, "As the client drew it when it fired, if it did."),
	field("rewound", pose, func(e *message.Evidence) *sim.Pose { return &e.Rewound }, "As the server tested it."),
	field("present", pose, func(e *message.Evidence) *sim.Pose { return &e.Present }, "As it stood on the server when the shot ended."),
)

var explanation = record("Explanation", "The server's verdict on one of the client's shots or claims, in the words that its operator sees.",
	field("id", shotID, func(e *message.Explanation) weapons.ShotID { return e.Shot }, "Of the shot."),
	field("claim", flag, func(e *message.Explanation) bool { return e.Claim },
		"It is about one of the hits that the client claimed for the shot."),
	field("finding", text, func(e *message.Explanation) string { return e.Finding },
		`In one word, such as "hit", "miss", "blocked" or "disputed".`),
	field("sentence", text, func(e *message.Explanation) string { return e.Sentence },
		"For people. It has players' names in it, so show it as text."),
	field("way", optional(segment, geom.Segment{}), func(e *message.Explanation) geom.Segment { return e.Way },
		"The bullet's line; none for a claim or a refusal. For a projectile with evidence, the step that was tested, "+
			"relative to that body's motion."),
	field("hitbox", hitboxOrNone, func(e *message.Explanation) uint8 { return e.Hitbox }, "The one that this bullet met."),
	field("segments", list(explainedSegment), func(e *message.Explanation) []message.ExplainedSegment { return e.Segments },
		"That bullet's whole way, with what it went through and bounced off."),
)

var explainedSegment = record("ExplainedSegment", "A stretch of a bullet's way, and what it ends on. That of a projectile is an arc.",
	field("way", segment, func(s message.ExplainedSegment) geom.Segment { return s.Way }, "Its two ends."),
	field("exit", vec3, func(s message.ExplainedSegment) geom.Vec3 { return s.Exit }, "Where the next one starts."),
	field("effect", text, func(s message.ExplainedSegment) string { return s.Effect }, `"stopped", "pierced" or "bounced".`),
	field("name", text, func(s message.ExplainedSegment) string { return s.Name },
		`What it ends on, such as "plywood" or "Bob's torso", or else empty. Show it as text.`),
	field("thickness", number, func(s message.ExplainedSegment) float64 { return s.Thickness },
		"Metres that the bullet went through, or got in before it stopped."),
	field("left", number, func(s message.ExplainedSegment) float64 { return s.Left }, "The share of its damage that it goes on with."),
)

var landing = record("Landing", "The end of a projectile.",
	embed(shotRef, func(e *message.Landed) message.ShotRef { return e.ShotRef }),
	field("weapon", index, func(e *message.Landed) uint8 { return e.Weapon }, "An index into `Game.weapons`."),
	field("bullet", index, func(e *message.Landed) uint8 { return e.Bullet }, "Its index in the shot."),
	field("result", result, func(e *message.Landed) weapons.Result { return e.Result },
		`"miss" if its lifetime ran out, as when a grenade goes off; "launched" if the round ended before it could.`),
	field("target", bodyOrNobody, func(e *message.Landed) sim.BodyID { return e.Target }, "The body that it met."),
	field("entity", entityOrNone, func(e *message.Landed) sim.EntityID { return e.Entity }, "The entity that it met."),
	field("point", vec3, func(e *message.Landed) geom.Vec3 { return e.Point }, "Where it ended."),
	field("unseen", flag, func(e *message.Landed) bool { return e.Unseen },
		"It ended on a withheld body, and `point` is only where it was last drawn."),
)

const weaponDoc = "An index into `Game.weapons`; none for a fall or the rules' own damage."

var hit = record("Hit", "Damage to a body.",
	field("attacker", bodyOrNobody, func(e *message.Hit) sim.BodyID { return e.Attacker }, "None for the level or the rules."),
	field("victim", bodyID, func(e *message.Hit) sim.BodyID { return e.Victim }, "The body that was hurt."),
	field("hitbox", hitboxOrNone, func(e *message.Hit) uint8 { return e.Hitbox }, "None if the damage was not to one part."),
	field("damage", integer, func(e *message.Hit) int { return e.Damage }, "With what armour absorbed."),
	field("absorbed", integer, func(e *message.Hit) int { return e.Absorbed }, "The part of that which armour took."),
	field("health", integer, func(e *message.Hit) int { return e.Health }, "What is left."),
	field("weapon", weaponOrNone, func(e *message.Hit) message.WeaponIndex { return e.Weapon }, weaponDoc),
	field("from", sideOrNone, sideOfHit, "Only for the victim: the yaw toward the shooter or the blast, to the nearest 45°."),
)

var kill = record("Kill", "A death.",
	field("killer", bodyOrNobody, func(e *message.Kill) sim.BodyID { return e.Killer }, "None for the level or the rules."),
	field("victim", bodyID, func(e *message.Kill) sim.BodyID { return e.Victim }, "The body that died."),
	field("friendly", flag, func(e *message.Kill) bool { return e.Friendly }, "The killer is an ally."),
	field("weapon", weaponOrNone, func(e *message.Kill) message.WeaponIndex { return e.Weapon }, weaponDoc),
)

var rejection = record("Rejection", "A hit that the client claimed and the server turned down.",
	field("id", shotID, func(e *message.Rejected) weapons.ShotID { return e.Shot }, "Of the shot."),
	field("bullet", index, func(e *message.Rejected) uint8 { return e.Bullet }, "Its index in the shot."),
	field("target", bodyOrNobody, func(e *message.Rejected) sim.BodyID { return e.Target }, "The body that the claim named."),
	field("reason", rejectionReason, func(e *message.Rejected) message.Outcome { return e.Outcome }, "The check that it failed."),
)
