package ballistics

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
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
	// Impact is where along Ray the bullet ended. Its result is Miss, Wall or Hit.
	weapons.Impact
	Ray   geom.Ray
	Flown float64 // metres, before the origin of Ray
	Hits  []Hit   // valid until the next Resolve, or until the scene changes
}

// Hit is a body that a bullet has met, or that its blast has reached.
type Hit struct {
	Body   *history.Body
	Direct bool  // the bullet ended in it
	Hitbox uint8 // weapons.NoHitbox unless it is direct and met one

	DirectDamage int
	BlastDamage  int
}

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
	if outcome.Result != weapons.Miss {
		outcome.Hits = t.collectHits(&shot, &outcome, scene)
	}
	return outcome
}

func (t *Tracer) collectHits(shot *Shot, outcome *Outcome, scene *Scene) []Hit {
	splash := shot.Splash
	if splash == nil {
		splash = &shot.Weapon.Splash
	}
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
			hit.BlastDamage = t.Blast(splash, outcome.BlastCentre(), body, scene)
		}
		if hit.Direct || hit.BlastDamage > 0 {
			t.hits = append(t.hits, hit)
		}
	}
	return t.hits
}
