package ballistics

import (
	"cmp"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// Shot is what [Tracer.Resolve] tests: a whole hitscan bullet or swing, or one step of a projectile.
type Shot struct {
	Weapon  *weapons.Spec
	Splash  *weapons.Splash // nil for the weapon's own
	Shooter sim.BodyID      // whom the bullet passes through, although its blast does not
	Team    sim.Team        // the shooter's, which decides whom it heals

	Ray      geom.Ray // of a hitscan weapon; of a swing, its middle
	From, To *Bullet  // of any other: the projectile before the step, and after it by [Step]
}

// Outcome is what a Shot met, and what that is worth. It has changed nothing yet.
type Outcome struct {
	// Impact is the first body that the bullet met, or else where along Ray it ended. Its result is Miss, Wall or Hit.
	weapons.Impact
	Ray    geom.Ray // of a swing or a projectile that bounces: the one that it ended on
	Flown  float64  // metres, before the origin of Ray
	Length float64  // along Ray, to where the bullet or its step ended
	// Ended says that the bullet goes no further. It is always set for a hitscan one.
	Ended bool
	// WentOff says that it ended on something, or on its timed fuse. It then has its blast, if its weapon has one.
	WentOff bool
	// Next is the projectile after this step, which a bounce or a wall may have changed. Its next step starts from that.
	Next Bullet

	// These are valid until the next Resolve, or until the scene changes.

	// Segments has what the bullet went through or bounced off, in order, and last where it Ended, if it has.
	Segments   []weapons.Segment
	Hits       []Hit
	EntityHits []EntityHit

	setBack float64 // of its blast, from its end
}

// End returns the point at which the bullet, or its step, ended.
func (o *Outcome) End() geom.Vec3 { return o.Ray.At(o.Length) }

// BlastCentre returns the point from which the bullet's blast spread.
func (o *Outcome) BlastCentre() geom.Vec3 { return o.Ray.At(max(o.Length-o.setBack, 0)) }

// Last returns what the bullet ended on, which is a Miss if it has not ended. Its distance is all that it has flown.
func (o *Outcome) Last() weapons.Impact {
	if !o.Ended {
		return weapons.Impact{Target: sim.Nobody, Distance: o.Flown + o.Length}
	}
	return o.Segments[len(o.Segments)-1].Impact
}

// Resolve finds what a shot meets in a scene, and whom it hurts or heals by how much. The server
// judges with it, a client predicts and claims with it, and recordings are checked with it.
func (t *Tracer) Resolve(shot Shot, scene *Scene) (o Outcome) {
	spec := shot.Weapon
	shot.Splash = cmp.Or(shot.Splash, &spec.Splash)
	o.Target = sim.Nobody
	o.Segments = t.segments[:0]
	t.hits = t.hits[:0]
	if spec.Hitscan() {
		t.resolveRay(&shot, &o, scene)
	} else {
		t.resolveStep(&shot, &o, scene)
	}

	switch {
	case o.Ended:
		o.WentOff = true
		o.setBack = blastOffset
	case spec.Hitscan() || o.Next.Spent():
		o.WentOff = spec.Projectile.GoesOff()
		o.stop(o.segmentAt(weapons.Impact{Distance: o.Length, Target: sim.Nobody}), o.Length)
	}
	t.segments = o.Segments
	if len(o.Segments) > 0 {
		t.collectHits(&shot, &o, scene)
	}
	return o
}

func (t *Tracer) resolveRay(shot *Shot, o *Outcome, scene *Scene) {
	o.Ray = shot.Ray
	if shot.Weapon.IsMelee() {
		o.Ray = t.swing(shot, scene)
	}
	o.Length = shot.Weapon.Range
	var met face
	t.arrive(shot, o, t.trace(o.Ray, o.Length, scene, shot.Shooter, &met), &met, scene)
}

func (t *Tracer) resolveStep(shot *Shot, o *Outcome, scene *Scene) {
	o.Flown = shot.From.Flown
	if shot.Weapon.Projectile.Bounces {
		held := t.hold(shot, o)
		t.bounce(&held.shot, &held.outcome, scene)
		*o = held.outcome
		return
	}
	o.Next = *shot.To
	o.Ray, o.Length = rayBetween(shot.From.Pos, shot.To.Pos)
	var met face
	t.arrive(shot, o, t.sweep(&shot.Weapon.Projectile, shot.From, shot.To, scene, shot.Shooter, &met), &met, scene)
}

// arrive ends a bullet on the first thing that it has met along the outcome's ray, unless it goes through that.
func (t *Tracer) arrive(shot *Shot, o *Outcome, impact weapons.Impact, met *face, scene *Scene) {
	o.Distance = o.Length
	switch {
	case impact.Result == weapons.Miss:
	case pierces(shot.Weapon, impact, met):
		held := t.hold(shot, o)
		t.pierce(&held.shot, &held.outcome, o.Length, scene)
		*o = held.outcome
	case impact.Result == weapons.Hit:
		t.stopInBody(shot, o, impact, scene)
	default:
		o.stop(o.faceSegment(met), impact.Distance)
	}
}

func (t *Tracer) stopInBody(shot *Shot, o *Outcome, impact weapons.Impact, scene *Scene) {
	s := t.bodySegment(shot, o, impact, scene)
	t.addDirectHit(shot, scene.Body(impact.Target), &s, o.Next.Wear.left())
	o.stop(s, impact.Distance)
}

// heldShot is a tracer's own copy of a shot and its outcome. Piercing and bouncing keep
// pointers to those, which would otherwise move every caller's variables to the heap.
type heldShot struct {
	shot     Shot
	weapon   weapons.Spec
	from, to Bullet
	outcome  Outcome
}

func (t *Tracer) hold(shot *Shot, o *Outcome) *heldShot {
	h := &t.held
	h.weapon = *shot.Weapon
	h.outcome = *o
	h.shot = Shot{Weapon: &h.weapon, Shooter: shot.Shooter, Team: shot.Team, From: &h.from, To: &h.to}
	if shot.From != nil {
		h.from = *shot.From
		h.to = *shot.To
	}
	return h
}
