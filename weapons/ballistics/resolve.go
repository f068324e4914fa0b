package ballistics

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

// Shot is what [Tracer.Resolve] tests: a whole hitscan bullet, or one step of a projectile.
type Shot struct {
	Weapon  *weapons.Spec
	Splash  *weapons.Splash // nil for the weapon's own
	Shooter sim.BodyID      // whom the bullet passes through, although its blast does not

	Ray      geom.Ray // of a hitscan weapon
	From, To *Bullet  // of any other: the projectile before and after the step
}

// Outcome is what a Shot met, and what that is worth. It has changed nothing yet.
type Outcome struct {
	// Impact is the first body that the bullet met, or else where along Ray it ended. Its result is Miss, Wall or Hit.
	weapons.Impact
	Ray   geom.Ray // of a swing: the one that it ended on
	Flown float64  // metres, before the origin of Ray
	// Ended says that the bullet goes no further. It is always set for a hitscan one.
	Ended bool
	// Next is the projectile after this step, which a bounce or a wall may have changed. Its next step starts from that.
	Next Bullet

	// These are valid until the next Resolve, or until the scene changes.

	// Segments has what the bullet went through or bounced off, in order, and last where it Ended, if it has.
	Segments   []weapons.Segment
	Hits       []Hit
	EntityHits []EntityHit
}

// Hit is a body that a bullet has met, or that its blast has reached.
type Hit struct {
	Body   *history.Body
	Direct bool  // the bullet ended in it
	Hitbox uint8 // weapons.NoHitbox unless it is direct and met one

	DirectDamage int
	BlastDamage  int
	Push         geom.Vec3 // m/s that the blast adds
	Heal         int       // the greater of what the bullet and its blast give. A hit that heals does no damage.
}

// EntityHit is damage to an entity that can be broken: the greater of a bullet's and its blast's.
type EntityHit struct {
	Entity sim.EntityID
	Damage int
}

// Hurts reports whether a hit is more than a push.
func (h *Hit) Hurts() bool { return h.Direct || h.BlastDamage > 0 }

// Damage returns what a hit is worth: the greater of its two damages, not both.
func (h *Hit) Damage() int { return max(h.DirectDamage, h.BlastDamage) }

// End returns the point at which the bullet, or its step, ended.
func (o *Outcome) End() geom.Vec3 { return o.Ray.At(o.Distance) }

// BlastCentre returns the point from which the bullet's blast spread.
func (o *Outcome) BlastCentre() geom.Vec3 { return BlastPoint(o.Ray, o.Distance) }

// Resolve finds what a shot meets in a scene, and whom it hurts by how much. The server
// judges with it, a client predicts and claims with it, and recordings are checked with it.
func (t *Tracer) Resolve(shot Shot, scene *Scene) Outcome {
	var outcome Outcome
	if shot.Weapon.Hitscan() {
		outcome.Ray = shot.Ray
		outcome.Impact = t.Trace(shot.Ray, shot.Weapon.Range, scene, shot.Shooter)
	} else {
		outcome.Ray, _ = rayBetween(shot.From.Pos, shot.To.Pos)
		outcome.Flown = shot.From.Flown
		outcome.Impact = t.Sweep(&shot.Weapon.Projectile, *shot.From, *shot.To, scene, shot.Shooter)
	}
	outcome.Ended = shot.Weapon.Hitscan() || outcome.Result != weapons.Miss || shot.To.Spent()
	if shot.To != nil {
		outcome.Next = *shot.To
	}
	if outcome.Ended {
		end := weapons.Segment{Impact: outcome.Impact, Point: outcome.End(), Exit: outcome.End(), Time: outcome.Next.Time}
		end.Distance += outcome.Flown
		t.segments = append(t.segments[:0], end)
		outcome.Segments = t.segments
	}
	if outcome.Result == weapons.Miss {
		return outcome
	}
	shot.Splash = cmp.Or(shot.Splash, &shot.Weapon.Splash)
	outcome.Hits = t.collectHits(&shot, &outcome, scene)
	if scene.Entities.Table != nil {
		outcome.EntityHits = t.collectEntityHits(&shot, &outcome, scene)
	}
	return outcome
}

func (t *Tracer) collectHits(shot *Shot, outcome *Outcome, scene *Scene) []Hit {
	splash := shot.Splash
	if outcome.Result == weapons.Wall && splash.Radius == 0 {
		return nil
	}
	t.hits = t.hits[:0]
	for i := range scene.NearImpact(outcome.Ray, outcome.Impact, shot.Weapon.Projectile.Fuse, splash).All {
		body := &scene.Bodies[i]
		hit := Hit{Body: body, Direct: body.ID == outcome.Target, Hitbox: weapons.NoHitbox}
		if hit.Direct {
			hit.Hitbox = outcome.Hitbox
			hit.DirectDamage = shot.Weapon.DamageTo(Hitbox(t.kinds, body.Kind, hit.Hitbox), outcome.Flown+outcome.Distance)
		}
		if splash.Radius > 0 {
			hit.BlastDamage, hit.Push = t.Blast(splash, outcome.BlastCentre(), body, scene)
		}
		if body.ID == shot.Shooter && splash.SelfRelief > 0 {
			hit.BlastDamage = Relieved(hit.BlastDamage, splash)
		}
		if hit.Hurts() || hit.Push != (geom.Vec3{}) {
			t.hits = append(t.hits, hit)
		}
	}
	return t.hits
}

// Relieved returns the damage that a blast does to its own shooter. A lethal one counts as its centre does.
func Relieved(damage int, splash *weapons.Splash) int {
	return int(math.Round(float64(min(damage, splash.Damage)) * (1 - splash.SelfRelief)))
}

// AppendBlasted appends the damage that a blast with no bullet does to the entities that can be broken.
func (t *Tracer) AppendBlasted(dst []EntityHit, splash *weapons.Splash, centre geom.Vec3, scene *Scene) []EntityHit {
	entities := &scene.Entities
	t.blasted = entities.AppendNear(t.blasted[:0], geom.BoxAt(centre).Grow(splash.Radius), level.Shots)
	for i := range t.blasted {
		p := &t.blasted[i]
		if !breakable(entities, p.Entity) {
			continue
		}
		if damage := t.blastOnEntity(splash, centre, p, scene); damage > 0 {
			dst = append(dst, EntityHit{p.Entity, damage})
		}
	}
	return dst
}

func breakable(entities *sim.EntityView, id sim.EntityID) bool {
	e, _ := entities.At(id.Slot())
	return entities.Table.Kinds()[e.Kind].Health > 0
}

func (t *Tracer) collectEntityHits(shot *Shot, outcome *Outcome, scene *Scene) []EntityHit {
	hits := t.entityHits[:0]
	direct := outcome.Entity != sim.NoEntity && breakable(&scene.Entities, outcome.Entity)
	if direct {
		hits = append(hits, EntityHit{outcome.Entity, shot.Weapon.DamageTo(nil, outcome.Flown+outcome.Distance)})
	}
	if shot.Splash.Radius > 0 {
		hits = t.AppendBlasted(hits, shot.Splash, outcome.BlastCentre(), scene)
	}
	for i := 1; direct && i < len(hits); i++ {
		if hits[i].Entity == outcome.Entity {
			hits[0].Damage = max(hits[0].Damage, hits[i].Damage)
			hits = append(hits[:i], hits[i+1:]...)
		}
	}
	t.entityHits = hits
	return hits
}
