package verdict

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Record is a verdict that a room is still writing. Each is begun once and finished once.
type Record struct {
	Verdict
	Finder TargetFinder
	// Known is a projectile's second finder, for what its shooter is told. It passes over the bodies that are
	// withheld from the shooter, and is in use from the first step in which there is one.
	Known  TargetFinder
	Flying int // of its bullets
	// ExplainTo is the serial number of its shooter's seat, if that has asked for evidence, or else 0.
	ExplainTo int64

	poses []history.Body // empty, and the memory of Bodies unless those are a whole scene
	claim Claim          // the memory of Verdict.Claim
}

// Pool has a room's records, so that a steady tick allocates none.
type Pool struct {
	bullets  int // the most that a shot has
	balls    int // and the most of those that bounce, which always have segments
	spare    []*Record
	made     int
	finished int64
}

// NewPool returns a pool for the shots of some weapons.
func NewPool(specs []weapons.Spec) *Pool {
	pool := &Pool{}
	for i := range specs {
		pool.bullets = max(pool.bullets, specs[i].Bullets())
		if specs[i].Projectile.Bounces {
			pool.balls = max(pool.balls, specs[i].Bullets())
		}
	}
	return pool
}

// Begin returns a record that is empty but for its shooter. shooters is how many the room has.
func (p *Pool) Begin(shooter Player, tracer *ballistics.Tracer, shooters int) *Record {
	if len(p.spare) == 0 {
		p.grow(shooters)
	}
	rec := p.spare[len(p.spare)-1]
	p.spare = p.spare[:len(p.spare)-1]
	entityWounds := rec.EntityWounds[:0]
	entities := rec.Entities[:0]
	contacts := rec.Contacts[:0]
	*rec = Record{
		Verdict: Verdict{Shooter: shooter, Weapon: UnknownWeapon, Bullets: rec.Bullets[:0], Wounds: rec.Wounds[:0], Bodies: rec.poses},
		Finder:  TargetFinder{Tracer: tracer, Shooter: shooter},
		poses:   rec.poses,
	}
	rec.EntityWounds = entityWounds
	rec.Entities = entities
	rec.Contacts = contacts
	return rec
}

// Finish numbers a record's verdict.
func (p *Pool) Finish(rec *Record) {
	p.finished++
	rec.Number = p.finished
}

// Succeed has the pool number its verdicts on from those of another.
func (p *Pool) Succeed(last *Pool) { p.finished = last.finished }

// Release takes back a record that nobody reads any more.
func (p *Pool) Release(rec *Record) { p.spare = append(p.spare, rec) }

// grow adds two records for each shooter, or doubles the records if that is more.
func (p *Pool) grow(shooters int) {
	bodies := 2 // a shot seldom concerns more
	if p.balls > 0 {
		bodies = 8 // but a grenade is thrown into a crowd
	}
	more := max(p.made, 2*shooters, 1)
	p.made += more
	p.spare = slices.Grow(p.spare, p.made)

	records := make([]Record, more)
	poses := make([]history.Body, more*bodies)
	bullets := make([]Bullet, more*p.bullets)
	segments := make([]weapons.Segment, more*p.balls*weapons.MaxSegments)
	wounds := make([]Wound, more*bodies)
	contacts := make([]Contact, more*bodies)
	for i := range records {
		rec := &records[i]
		rec.Contacts = partOf(contacts, i, bodies)
		rec.poses = partOf(poses, i, bodies)
		rec.Bullets = partOf(bullets, i, p.bullets)
		for j := range p.balls {
			bullets[i*p.bullets+j].Segments = partOf(segments, i*p.balls+j, weapons.MaxSegments)
		}
		rec.Wounds = partOf(wounds, i, bodies)
		p.spare = append(p.spare, rec)
	}
}

// partOf returns an empty slice whose memory is the i-th part of a size.
func partOf[T any](all []T, i, size int) []T { return all[i*size : i*size : (i+1)*size] }

// KeepPose adds a pose to those that were tested, unless its body has one there.
func (rec *Record) KeepPose(body *history.Body) {
	if !slices.ContainsFunc(rec.Bodies, func(b history.Body) bool { return b.ID == body.ID }) {
		rec.Bodies = append(rec.Bodies, *body)
	}
}

// keepEntity keeps the state that a scene has of an entity, unless that is NoEntity or is kept already.
func (rec *Record) keepEntity(id sim.EntityID, scene *ballistics.Scene) {
	if id != sim.NoEntity && rec.Entity(id) == nil {
		// A projectile may have bounced off one that has been removed or turned off in this tick.
		if met, _ := scene.Entities.At(id.Slot()); met != nil && met.ID == id && met.Tangible() {
			rec.Entities = append(rec.Entities, *met)
		}
	}
}

// Withhold notes which bodies are withheld from a projectile's shooter, before a step.
func (rec *Record) Withhold(bodies sim.BodySet) {
	if !rec.HasKnown() && (bodies == sim.BodySet{} || rec.ExplainTo == 0) {
		return
	}
	if !rec.HasKnown() {
		rec.Known = rec.Finder
	}
	rec.Known.Withheld = bodies
}

// HasKnown reports whether Known is in use.
func (rec *Record) HasKnown() bool { return rec.Known.Tracer != nil }

// Finders yields Finder, and Known if that is in use.
func (rec *Record) Finders(yield func(*TargetFinder) bool) {
	if yield(&rec.Finder) && rec.HasKnown() {
		yield(&rec.Known)
	}
}

// SetAim notes where a shot was aimed from and along what. Its shooter was turning
// from the aim before to the aim after.
func (rec *Record) SetAim(camera geom.Vec3, aim, before, after geom.Aim) {
	rec.Camera = camera
	rec.Aim = aim
	if aim == before || aim == after {
		return
	}
	turn := geom.Segment{A: before.Dir(), B: after.Dir()}
	dir := aim.Dir()
	gap := min(dir.Angle(turn.A), dir.Angle(turn.B))
	if nearest := turn.Nearest(dir); nearest != (geom.Vec3{}) {
		gap = min(gap, dir.Angle(nearest))
	}
	rec.AimGap = gap.Round(16)
}

// SetClamp notes why the shot's view was moved. Just after a stall, that is the server's fault.
func (rec *Record) SetClamp(why history.Clamp) {
	rec.Clamp = why
	if rec.Stalled && why != history.Unclamped {
		rec.Clamp = history.ClampedStall
	}
}

// SetRefusal notes why the shot was not fired. Just after a stall, every reason that
// depends on the timing of a client's messages is the server's fault.
func (rec *Record) SetRefusal(why weapons.Result) {
	rec.Refusal = why
	switch why {
	case weapons.Dead, weapons.Stale, weapons.Crowded, weapons.NoWeapon, weapons.Disabled:
		return
	}
	if rec.Stalled && why.Refused() {
		rec.Refusal = weapons.Stalled
	}
}

// AddWound notes a wound. Those to one victim with one result add up.
func (rec *Record) AddWound(wound Wound) {
	for i := range rec.Wounds {
		if same := &rec.Wounds[i]; same.Victim.Body == wound.Victim.Body && same.Result == wound.Result && same.Mending == wound.Mending {
			same.add(&wound)
			return
		}
	}
	wound.Own = wound.Victim.Body == rec.Finder.Shooter.Body
	rec.Wounds = append(rec.Wounds, wound)
}

func (w *Wound) add(other *Wound) {
	w.Damage = AddDamage(w.Damage, other.Damage)
	w.Absorbed += other.Absorbed
	w.Healed += other.Healed
	w.Fatal = w.Fatal || other.Fatal
	w.Unseen = w.Unseen && other.Unseen
	w.Worth = AddDamage(w.Worth, other.Worth)
	w.Adjusted = w.Adjusted || other.Adjusted
}

// AddDamage returns the sum of two amounts, which is at most [weapons.Fatal].
func AddDamage(a, b int) int { return min(a, weapons.Fatal-b) + b }

// AddEntityWound notes damage to an entity. That to one entity adds up.
func (rec *Record) AddEntityWound(wound EntityWound) {
	for i := range rec.EntityWounds {
		if same := &rec.EntityWounds[i]; same.Entity == wound.Entity {
			same.Damage += wound.Damage
			same.Broken = same.Broken || wound.Broken
			same.Worth = AddDamage(same.Worth, wound.Worth)
			same.Adjusted = same.Adjusted || wound.Adjusted
			return
		}
	}
	rec.EntityWounds = append(rec.EntityWounds, wound)
}

// FindHitscanTarget searches the scene of a moment, in which a hitscan shot's bullets have
// ended, and keeps the poses that it takes to trace them again.
func (rec *Record) FindHitscanTarget(reach float64, scene *ballistics.Scene, at sim.Time) {
	rec.Finder.Scan(&rec.Verdict, reach, scene, at)
	if rec.Blended {
		rec.Bodies = scene.Bodies
	}
	for i := range rec.Bullets {
		b := &rec.Bullets[i]
		if b.Met == weapons.Hit {
			rec.KeepPose(scene.Body(b.Body))
		} else {
			rec.keepEntity(b.Entity, scene)
		}
		rec.keepMet(b.Segments, scene)
	}
}

// keepMet keeps the bodies and the entities that some segments end on, as a scene has them.
func (rec *Record) keepMet(segments []weapons.Segment, scene *ballistics.Scene) {
	for i := range segments {
		if s := &segments[i]; s.Result == weapons.Hit {
			rec.KeepPose(scene.Body(s.Target))
		} else {
			rec.keepEntity(s.Entity, scene)
		}
	}
}

// PassProjectile notes a step in which a projectile has gone through something or bounced, and after which it flies on.
func (rec *Record) PassProjectile(index int, outcome *ballistics.Outcome, scene *ballistics.Scene) {
	at := outcome.Next.Time
	b := &rec.Bullets[index]
	listed := len(b.Segments)
	b.AddStep(outcome, scene, at)
	rec.KeepContacts(index, outcome, scene, at)
	rec.keepMet(b.Segments[listed:], scene)
	for f := range rec.Finders {
		f.meetIn(index, outcome.Impact, scene, at)
	}
}

// EndProjectile notes a projectile's last step, which ends at a moment. scene is nil
// if its flight was cut short.
func (rec *Record) EndProjectile(index int, outcome *ballistics.Outcome, scene *ballistics.Scene, at sim.Time) {
	// A projectile is said to have had a body in its line up to so many metres behind
	// a wall. Further on, its way would have bent and the body moved.
	const shieldDepth = 3

	rec.Flying--
	b := &rec.Bullets[index]
	if scene == nil {
		b.CutShort(ballistics.Bullet{Pos: outcome.Ray.Origin, Flown: outcome.Flown, Time: at})
		return
	}
	listed := len(b.Segments)
	b.AddStep(outcome, scene, at)
	rec.KeepContacts(index, outcome, scene, at)
	rec.keepMet(b.Segments[listed:], scene)
	switch {
	case outcome.Result == weapons.Hit:
		for f := range rec.Finders {
			f.meetIn(index, outcome.Impact, scene, at)
		}
		rec.KeepPose(scene.Body(outcome.Target))
	case rec.Finder.Weapon != nil && b.WentOff(rec.Finder.Weapon):
		for f := range rec.Finders {
			f.nearBlast(index, b.LastPoint(), scene, at)
		}
	case b.Met == weapons.Wall:
		rec.keepEntity(b.Entity, scene)
		for f := range rec.Finders {
			f.PassEnclosed(index, b, outcome.Ray.Dir, scene, at)
			f.LookBehind(index, geom.Ray{Origin: b.End, Dir: outcome.Ray.Dir}, shieldDepth, scene, at)
		}
	}
}

// SetClaim makes rec the record of a claim. shot is the verdict of the shot that
// it names, as that stood before its bullets left, or nil.
func (rec *Record) SetClaim(shot *Verdict, outcome message.Outcome) {
	if shot != nil {
		own := rec.Verdict
		rec.Verdict = *shot
		rec.Tick = own.Tick
		rec.RTT = own.RTT
		rec.Bullets = own.Bullets
		rec.Wounds = own.Wounds
		rec.EntityWounds = own.EntityWounds
		rec.Bodies = own.Bodies
		rec.Entities = own.Entities
		rec.Contacts = own.Contacts
		rec.Stalled = rec.Stalled || own.Stalled
	}
	rec.Claim = &rec.claim
	rec.Claim.Outcome = outcome
}
