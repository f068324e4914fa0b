package ballistics

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// blastOffset is how far a blast is set back from what the bullet met, so that the
// surface does not shield its own side.
const blastOffset = 0.05

// Blast returns the damage that a blast does to a body, and the velocity that it adds.
// Both are zero if the body is out of reach or shielded.
func (t *Tracer) Blast(s *weapons.Splash, centre geom.Vec3, body *history.Body, scene *Scene) (damage int, push geom.Vec3) {
	damage, _, push = t.BlastOrHeal(s, centre, body, scene)
	return damage, push
}

// BlastOrHeal is Blast, and also returns the health that the blast would give in place of that damage.
func (t *Tracer) BlastOrHeal(s *weapons.Splash, centre geom.Vec3, body *history.Body, scene *Scene) (damage, heal int, push geom.Vec3) {
	if !body.Alive() || centre.Dist(body.Pose.Pos) >= s.Radius+t.reach[body.Kind] {
		return 0, 0, push
	}
	distance, exposed := t.exposure(centre, body, scene)
	if t.FromCentre {
		distance = centre.Dist(body.Pose.Pos)
	}
	if !exposed || distance >= s.Radius {
		return 0, 0, push
	}
	if s.Push != 0 {
		away := cmp.Or(t.kinds[body.Kind].Shape.Chest(body.Pose).Sub(centre).Unit(), geom.Vec3{Z: 1})
		push = away.Scale(s.Push * (1 - distance/s.Radius))
	}
	return blastDamage(s, distance), fading(s.Heal, s, distance), push
}

// blastDamage returns the damage at a distance within a blast's radius.
func blastDamage(s *weapons.Splash, distance float64) int {
	if distance <= s.Lethal && s.Lethal > 0 {
		return weapons.Fatal
	}
	return fading(s.Damage, s, distance)
}

// fading returns what is left of an amount at a distance within a blast's radius.
func fading(amount int, s *weapons.Splash, distance float64) int {
	return max(int(math.Round(float64(amount)*(1-distance/s.Radius))), min(amount, 1))
}

// blastOnEntity returns the damage that a blast does to an entity: 0 if it is out of reach or shielded.
func (t *Tracer) blastOnEntity(s *weapons.Splash, centre geom.Vec3, entity *sim.Prop, scene *Scene) int {
	const skin = 0.01 // metres, so that the floor under an entity does not shield it

	ray, distance := rayBetween(centre, entity.Nearest(centre))
	if distance >= s.Radius {
		return 0
	}
	if distance > skin {
		if met := t.TraceScenery(ray, distance-skin, scene); met.Result == weapons.Wall && met.Entity != entity.Entity {
			return 0
		}
	}
	return blastDamage(s, distance)
}

// exposure returns the distance from a point to the nearest hitbox of a body that
// a blast there reaches: in a straight line, or else over steps.
func (t *Tracer) exposure(point geom.Vec3, body *history.Body, scene *Scene) (distance float64, exposed bool) {
	scene = t.without(t.enclosing(body, scene), scene)
	// A prop moves between a projectile's steps, so one that it runs into ends a little way inside.
	t.near = scene.appendNear(t.near[:0], geom.BoxAt(point))
	for i := range t.near {
		point = t.near[i].PushOut(point, blastOffset)
	}
	distance = math.Inf(1)
	nearest := math.Inf(1) // whether or not it is shielded
	for _, box := range t.placeHitboxes(body) {
		target, d := nearestOnAxis(box, point)
		nearest = min(nearest, d)
		if d < distance && t.Clear(point, target, scene) {
			distance = d
		}
	}
	if nearest < distance {
		distance = min(distance, t.overSteps(point, body, nearest, scene))
	}
	return distance, !math.IsInf(distance, 1)
}

// nearestOnAxis returns the point of a hitbox's axis that is nearest to a point, and the
// distance to its surface.
func nearestOnAxis(box geom.Capsule, point geom.Vec3) (target geom.Vec3, distance float64) {
	target = box.Nearest(point)
	return target, max(target.Dist(point)-box.Radius, 0)
}
