package ballistics

import (
	"math"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// blastOffset is how far a blast is set back from what the bullet met, so that the
// surface does not shield its own side.
const blastOffset = 0.05

// BlastPoint returns the centre of the blast of a bullet that ended at a distance
// along a ray.
func BlastPoint(ray geom.Ray, distance float64) geom.Vec3 {
	return ray.At(max(distance-blastOffset, 0))
}

// Blast returns the damage that a blast does to a body: 0 if it is out of reach
// or shielded.
func (t *Tracer) Blast(s *weapons.Splash, centre geom.Vec3, body *history.Body, scene *Scene) int {
	if !body.Alive() || centre.Dist(body.Pose.Pos) >= s.Radius+t.reach[body.Kind] {
		return 0
	}
	distance, exposed := t.exposure(centre, body, scene)
	if t.FromCentre {
		distance = centre.Dist(body.Pose.Pos)
	}
	switch {
	case !exposed || distance >= s.Radius:
		return 0
	case distance <= s.Lethal && s.Lethal > 0:
		return weapons.Fatal
	default:
		return max(int(math.Round(float64(s.Damage)*(1-distance/s.Radius))), min(s.Damage, 1))
	}
}

// exposure returns the distance from a point to the nearest hitbox of a body that
// a blast there reaches: in a straight line, or else over steps.
func (t *Tracer) exposure(point geom.Vec3, body *history.Body, scene *Scene) (distance float64, exposed bool) {
	scene = t.withoutCovers(t.enclosing(body, scene), scene)
	for _, cover := range scene.Covers {
		point = pushOutOf(cover, point)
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

// pushOutOf moves a point that is in a cover out through its nearest face. Cover moves
// between a projectile's steps, so one that it runs into ends a little way inside.
func pushOutOf(cover geom.Box, point geom.Vec3) geom.Vec3 {
	if !cover.Overlaps(geom.BoxAt(point)) {
		return point
	}
	low, high := cover.Min.Sub(point), cover.Max.Sub(point)
	exit := geom.Vec3{Z: high.Z + blastOffset}
	otherExits := [...]geom.Vec3{
		{Z: low.Z - blastOffset},
		{X: low.X - blastOffset},
		{X: high.X + blastOffset},
		{Y: low.Y - blastOffset},
		{Y: high.Y + blastOffset},
	}
	for _, other := range otherExits {
		if other.Len() < exit.Len() {
			exit = other
		}
	}
	return point.Add(exit)
}

// nearestOnAxis returns the point of a hitbox's axis that is nearest to a point, and the
// distance to its surface.
func nearestOnAxis(box geom.Capsule, point geom.Vec3) (target geom.Vec3, distance float64) {
	target = box.Nearest(point)
	return target, max(target.Dist(point)-box.Radius, 0)
}
