package replay

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// rttStep is what a verdict's round-trip time is a multiple of.
const rttStep = 100 * time.Microsecond

// maxEntityWounds is more than a shot can cause, even if the rules replace entities while its bullets fly.
const maxEntityWounds = 4 * sim.MaxEntities

// verdictCodec codes the verdicts of one chunk. When it reads, it checks every index
// against the game, so that no use of a verdict can go out of range.
type verdictCodec struct {
	game *message.Game

	number  int64
	tick    sim.Tick
	players [sim.MaxBodies]verdict.Player // as last named
	shots   [sim.MaxBodies]int64          // the last of each shooter
	mixes   []history.Mix                 // likewise; nil until a shooter has had far bodies
}

// reset starts a chunk.
func (vc *verdictCodec) reset() {
	clear(vc.mixes)
	*vc = verdictCodec{game: vc.game, mixes: vc.mixes}
}

func (vc *verdictCodec) verdict(c *codec, v *verdict.Verdict) {
	isClaim := v.Claim != nil
	cameraIsOrigin := v.Camera == v.Origin
	enclosed := v.Enclosing != (sim.PropSet{})
	withEntities := len(v.Entities) > 0 || len(v.EntityWounds) > 0
	beam := v.BeamStart != 0
	withCone := v.Cone != weapons.Cone{}
	far := hasFar(v)
	withAllowance := v.Allowance != verdict.Allowance{}
	c.flags(
		&v.Blended, &cameraIsOrigin, &isClaim, &v.Held, &v.Jammed, &v.Lenient, &v.Slowed, &enclosed, &v.Stalled, &withEntities, &beam, &withCone,
		&far, &withAllowance,
	)
	vc.request(c, v)
	if enclosed {
		for i := range v.Enclosing {
			v.Enclosing[i] = sim.PropID(c.uvarint(uint64(v.Enclosing[i])))
		}
	}
	c.views(v)
	if far {
		vc.far(c, v)
	}
	if withAllowance {
		c.allowance(&v.Allowance)
	}
	if beam {
		delta(c, &v.BeamStart, v.Fired)
		c.require(v.Weapon != verdict.UnknownWeapon)
	}
	c.line(v, cameraIsOrigin)
	if withCone && !c.failed {
		vc.cone(c, v)
	}
	if withEntities {
		vc.entities(c, v)
	}
	vc.bullets(c, v)
	listLength(c, &v.Wounds, 4*sim.MaxBodies)
	for i := range v.Wounds {
		vc.wound(c, &v.Wounds[i])
	}
	vc.target(c, v)
	if !v.Blended {
		listLength(c, &v.Bodies, sim.MaxBodies)
		for i := range v.Bodies {
			vc.body(c, &v.Bodies[i])
		}
		listLength(c, &v.Contacts, verdict.MaxContacts)
		for i := range v.Contacts {
			vc.contact(c, v, &v.Contacts[i])
		}
	}
	if isClaim {
		if c.reading {
			v.Claim = new(verdict.Claim)
		}
		c.claim(v.Claim)
	}
}

// request codes who fired what, and whether that was refused.
func (vc *verdictCodec) request(c *codec, v *verdict.Verdict) {
	delta(c, &v.Number, vc.number+1)
	delta(c, &v.Tick, vc.tick)
	vc.player(c, &v.Shooter)
	delta(c, &v.Shot, vc.shots[v.Shooter.Body]+1)
	vc.number = v.Number
	vc.tick = v.Tick
	vc.shots[v.Shooter.Body] = v.Shot

	uint8Value(c, &v.Weapon)
	c.require(int(v.Weapon) < len(vc.game.Weapons) || v.Weapon == verdict.UnknownWeapon)
	upTo(c, &v.Judge, message.ShadowJudge)
	rttSteps := v.RTT / rttStep
	delta(c, &rttSteps, 0)
	if c.reading {
		v.RTT = rttSteps * rttStep
	}
	uint8Value(c, &v.Refusal)
	v.Riding = sim.PropID(c.uvarint(uint64(v.Riding)))
}

// views codes when a shot was fired, and how far it was rewound.
func (c *codec) views(v *verdict.Verdict) {
	delta(c, &v.Fired, v.Tick.Time())
	c.view(&v.Used, history.View{From: v.Tick, To: v.Tick})
	c.view(&v.Asked, v.Used)
	upTo(c, &v.Clamp, history.ClampedStall)
	delta(c, &v.Rewind, v.Tick.Time()-v.Used.Time())
}

func (c *codec) allowance(a *verdict.Allowance) {
	for _, d := range [...]*time.Duration{&a.Late, &a.Starved, &a.Slower, &a.Spent} {
		upTo(c, d, time.Minute)
	}
	c.floats(&a.Eye)
	c.flags(&a.OverBudget, &a.Covered)
}

// line codes where a shot was aimed and fired from, and along what.
func (c *codec) line(v *verdict.Verdict, cameraIsOrigin bool) {
	c.vec(&v.Origin)
	if !cameraIsOrigin {
		c.vec(&v.Camera)
	} else if c.reading {
		v.Camera = v.Origin
	}
	c.aim(&v.Aim, geom.Aim{})
	c.aim(&v.Line, v.Aim)
	delta(c, &v.AimGap, 0)
	delta(c, &v.Recoil, 0)
}

// cone takes one byte if it is only the weapon's spread.
func (vc *verdictCodec) cone(c *codec, v *verdict.Verdict) {
	plain := weapons.Cone{Scale: 1}
	if v.Weapon != verdict.UnknownWeapon {
		plain.Base = vc.game.Weapons[v.Weapon].Spread
		plain.Angle = plain.Base
	}
	cone := &v.Cone
	isPlain := *cone == plain
	c.flags(&isPlain)
	switch {
	case !isPlain:
		delta(c, &cone.Base, plain.Base)
		delta(c, &cone.Firing, 0)
		delta(c, &cone.Moving, 0)
		delta(c, &cone.InAir, 0)
		delta(c, &cone.Angle, cone.Base+cone.Firing+cone.Moving+cone.InAir)
		c.floats(&cone.Scale, &cone.Sights)
	case c.reading:
		*cone = plain
	}
}

func (vc *verdictCodec) wound(c *codec, w *verdict.Wound) {
	vc.player(c, &w.Victim)
	vc.part(c, &w.Kind, &w.Hitbox)
	upTo(c, &w.Result, weapons.Deferred)
	upTo(c, &w.Damage, math.MaxInt32)
	armoured := w.Absorbed > 0
	healed := w.Healed > 0
	c.flags(&w.Fatal, &w.Own, &armoured, &w.Adjusted, &healed, &w.Mending, &w.Unseen)
	if healed {
		upTo(c, &w.Healed, math.MaxInt32)
	}
	if armoured {
		upTo(c, &w.Absorbed, w.Damage)
	}
	delta(c, &w.Worth, w.Damage)
}

// contact comes after a verdict's bodies, since its own is most often one of them.
func (vc *verdictCodec) contact(c *codec, v *verdict.Verdict, contact *verdict.Contact) {
	listed := slices.Index(v.Bodies, contact.Body) + 1
	upTo(c, &listed, len(v.Bodies))
	switch {
	case listed == 0:
		vc.body(c, &contact.Body)
	case c.reading:
		contact.Body = v.Bodies[listed-1]
	}
	upTo(c, &contact.Bullets, math.MaxUint32)
	delta(c, &contact.Time, v.Target.Time)
	c.vec(&contact.Moved)
	c.vec(&contact.SweptBy)
}

// entities codes the entities that a shot met, and what it did to those and others.
func (vc *verdictCodec) entities(c *codec, v *verdict.Verdict) {
	listLength(c, &v.Entities, weapons.MaxPellets*weapons.MaxSegments)
	for i := range v.Entities {
		c.entity(&v.Entities[i], v.Tick, vc.game)
		c.require(v.Entities[i].Tangible())
	}
	listLength(c, &v.EntityWounds, maxEntityWounds)
	for i := range v.EntityWounds {
		w := &v.EntityWounds[i]
		c.entityID(&w.Entity)
		uint8Value(c, &w.Kind)
		c.require(int(w.Kind) < len(vc.game.Entities))
		upTo(c, &w.Damage, math.MaxInt32)
		c.flags(&w.Broken, &w.Adjusted)
		delta(c, &w.Worth, w.Damage)
	}
}

// obstacle codes what a bullet ended in, if that was no body: 0 for the level or nothing,
// then a number for each cover, and then one for each of the verdict's entities.
func (vc *verdictCodec) obstacle(c *codec, v *verdict.Verdict, b *verdict.Bullet) {
	covers := len(vc.game.Physics.Covers)
	n := int(b.Cover)
	if b.Entity != sim.NoEntity {
		n = covers + 1 + slices.IndexFunc(v.Entities, func(e sim.Entity) bool { return e.ID == b.Entity })
	}
	upTo(c, &n, covers+len(v.Entities))
	switch {
	case !c.reading || c.failed:
	case n <= covers:
		b.Cover = uint8(n)
	default:
		met := &v.Entities[n-covers-1]
		b.Entity = met.ID
		b.EntityKind = met.Kind
	}
}

func (c *codec) claim(claim *verdict.Claim) {
	uint8Value(c, &claim.Outcome)
	c.vec(&claim.Pos)
	upTo(c, &claim.Opinion, verdict.Baseless)
	c.floats(&claim.Miss)
}

func (vc *verdictCodec) bullets(c *codec, v *verdict.Verdict) {
	listLength(c, &v.Bullets, weapons.MaxPellets)
	c.require(len(v.Bullets) == 0 || v.Weapon != verdict.UnknownWeapon)
	if len(v.Bullets) == 0 || c.failed {
		return
	}
	hitscan := vc.game.Weapons[v.Weapon].Hitscan()
	if !hitscan {
		delta(c, &v.Launched, v.Tick.Time())
	}
	for i := range v.Bullets {
		b := &v.Bullets[i]
		c.aim(&b.Aim, v.Line)
		c.floats(&b.Distance)
		vc.met(c, b)
		if b.Met == weapons.Hit {
			upTo(c, &b.Body, sim.MaxBodies-1)
			uint8Value(c, &b.Hitbox)
		} else {
			vc.obstacle(c, v, b)
		}
		if b.Met != weapons.Hit && c.reading {
			b.Body = sim.Nobody
		}
		if !hitscan {
			c.vec(&b.Velocity)
			c.vec(&b.End)
			delta(c, &b.Landed, v.Launched)
		} else if c.reading {
			b.End = geom.Ray{Origin: v.Origin, Dir: b.Aim.Dir()}.At(b.Distance)
		}
		if hitscan && vc.game.Weapons[v.Weapon].IsMelee() { // which may end anywhere in its arc
			c.vec(&b.End)
		}
		for j := range b.Segments {
			vc.segment(c, v, &b.Segments[j])
		}
	}
}

// met codes what a bullet met, plus 8 for each of its segments.
func (vc *verdictCodec) met(c *codec, b *verdict.Bullet) {
	n := int(b.Met) + 8*len(b.Segments)
	upTo(c, &n, 8*weapons.MaxSegments+7)
	c.require(n%8 <= int(weapons.Launched))
	if c.reading && !c.failed {
		b.Met = weapons.Result(n % 8)
		b.Segments = slices.Grow(b.Segments, n/8)[:n/8]
	}
}

// segment is exact. What it ends on is checked against the game, except for the hitbox of a body, whose kind it lacks.
func (vc *verdictCodec) segment(c *codec, v *verdict.Verdict, s *weapons.Segment) {
	upTo(c, &s.Result, weapons.Hit)
	upTo(c, &s.Effect, weapons.Bounced)
	delta(c, &s.Target, sim.Nobody)
	c.require(s.Result != weapons.Hit || s.Target < sim.MaxBodies)
	uint8Value(c, &s.Life)
	uint8Value(c, &s.Hitbox)
	upTo(c, &s.Prop, math.MaxUint16)
	onEntity := s.Entity != sim.NoEntity
	exits := s.Exit != s.Point
	c.flags(&onEntity, &exits)
	if onEntity {
		c.entityID(&s.Entity)
	}
	c.require(onEntity || int(s.Prop) <= len(vc.game.Physics.Covers))
	c.text(&s.Surface)
	c.floats(&s.Distance, &s.Thickness, &s.Left)
	c.vec(&s.Point)
	if exits {
		c.vec(&s.Exit)
	} else if c.reading {
		s.Exit = s.Point
	}
	c.vec(&s.Normal)
	c.vec(&s.ExitNormal)
	c.vec(&s.Velocity)
	delta(c, &s.Time, v.Launched)
}

func (vc *verdictCodec) target(c *codec, v *verdict.Verdict) {
	target := &v.Target
	uint8Value(c, &target.Bullet)
	c.require(int(target.Bullet) < len(v.Bullets) || len(v.Bullets) == 0)
	upTo(c, &target.Relation, verdict.Unreached)
	if target.Relation == verdict.NoTarget {
		return
	}
	vc.player(c, &target.Player)
	vc.part(c, &target.Kind, &target.Hitbox)
	c.floats(&target.Gap)
	delta(c, &target.Time, v.Used.Time())
	upTo(c, &target.Ended.Cause, verdict.RoundEnded)
	if target.Ended.Cause != verdict.NotEnded {
		delta(c, &target.Ended.Time, target.Time)
		c.flags(&target.Extrapolated, &target.KilledByClaim)
	}
}

// player codes twice an id, plus 1 if the rest follows. It follows only if it has changed within the chunk.
func (vc *verdictCodec) player(c *codec, p *verdict.Player) {
	n := 2 * int(p.Body)
	if *p != vc.players[p.Body] {
		n++
	}
	upTo(c, &n, 2*sim.MaxBodies-1)
	known := &vc.players[n/2]
	if n%2 == 1 {
		*known = *p
		c.text(&known.ID)
		c.text(&known.Name)
		uint8Value(c, &known.Team)
	}
	known.Body = sim.BodyID(n / 2)
	if c.reading {
		*p = *known
	}
}

func (vc *verdictCodec) part(c *codec, kind, hitbox *uint8) {
	upTo(c, kind, uint8(len(vc.game.Kinds)-1))
	uint8Value(c, hitbox)
	c.require(*hitbox == weapons.NoHitbox || int(*hitbox) < len(vc.game.Kinds[*kind].Shape.Hitboxes))
}

func (vc *verdictCodec) body(c *codec, b *history.Body) {
	upTo(c, &b.ID, sim.MaxBodies-1)
	c.looks(&b.Looks)
	c.require(inGame(&b.Looks, vc.game))
	c.vec(&b.Pose.Pos)
	c.floats(&b.Pose.Facing.X, &b.Pose.Facing.Y, &b.Pose.Facing.Z, &b.Pose.Facing.W, &b.Pose.Crouch)
	c.aim(&b.Pose.Aim, geom.Aim{})
	c.floats(&b.Pose.Prone, &b.Pose.Lean)
	c.animationPose(&b.Pose.Animation)
}

// inGame reports whether a game has the kind and the weapon of some looks.
func inGame(l *history.Looks, game *message.Game) bool {
	return int(l.Kind) < len(game.Kinds) && int(l.Weapon) < len(game.Weapons)
}

func (c *codec) view(v *history.View, guess history.View) {
	delta(c, &v.From, guess.From)
	delta(c, &v.To, v.From+guess.To-guess.From)
	delta(c, &v.Fraction, guess.Fraction)
}
