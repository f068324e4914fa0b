package ballistics

import (
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// maxSpokes is the most lines to each side of the aim along which a swing is tested.
const maxSpokes = 64

// swing returns the ray on which a swing hits a body, or else its own.
//
// A swing is a fan of spokes as long as the weapon's range, which are tried from the aim outward. One that passes
// within the radius of a hitbox only suggests a ray to that hitbox. It takes that ray's own trace to make it a
// hit, so no swing hits through a wall, or beyond its range. Of the bodies beside its aim, those that it is meant for come first.
func (t *Tracer) swing(shot *Shot, scene *Scene) geom.Ray {
	t.keepPlacements()
	spec := shot.Weapon
	aimed := shot.Ray
	if t.Trace(aimed, spec.Range, scene, shot.Shooter).Result == weapons.Hit {
		return aimed
	}
	var sought, others Candidates
	for i := range scene.Bodies {
		switch body := &scene.Bodies[i]; {
		case body.ID == shot.Shooter || !body.Alive() || body.Pose.Pos.Dist(aimed.Origin) >= spec.Range+t.reach[body.Kind]:
		case shot.isFor(body.Team):
			sought.add(i)
		default:
			others.add(i)
		}
	}
	for _, near := range [...]Candidates{sought, others} {
		if best := t.trySpokes(shot, near, scene); best.found {
			return best.ray
		}
	}
	return aimed
}

// isFor reports whether a shot is meant for a body of a team: one that it heals, or an enemy that it hurts.
func (s *Shot) isFor(team sim.Team) bool {
	spec := s.Weapon
	if spec.Heals() && spec.Mends(s.Team, team) {
		return true
	}
	return !s.Team.Allied(team) && (spec.Damage > 0 || !spec.Heals())
}

// trySpokes returns what the first spoke that can hit one of some bodies suggests.
func (t *Tracer) trySpokes(shot *Shot, near Candidates, scene *Scene) suggestion {
	if near == (Candidates{}) {
		return suggestion{}
	}
	spec := shot.Weapon
	aimed := shot.Ray
	left := geom.Vec3{Z: 1}.Cross(aimed.Dir).Unit()
	if left == (geom.Vec3{}) { // straight up or down
		left = geom.Vec3{Y: 1}
	}
	halfArc := float64(spec.Melee.Arc * (math.Pi / 360))
	spokes := int(min(math.Ceil(float64(halfArc*spec.Range)/spec.Melee.Radius), maxSpokes))
	for i := 0; i <= spokes; i++ {
		sin, cos := geom.Radians(float64(halfArc*float64(i)) / float64(max(spokes, 1))).SinCos()
		best := suggestion{gap: spec.Melee.Radius}
		for _, side := range [...]float64{sin, -sin} {
			t.trySpoke(shot, aimed.Dir.Scale(cos).AddScaled(left, side), near, scene, &best)
		}
		if best.found {
			return best
		}
	}
	return suggestion{}
}

// suggestion is the ray to the hitbox that a spoke passes nearest, of those that can be hit.
type suggestion struct {
	ray   geom.Ray
	gap   float64
	found bool
}

func (t *Tracer) trySpoke(shot *Shot, dir geom.Vec3, near Candidates, scene *Scene, best *suggestion) {
	origin := shot.Ray.Origin
	spoke := geom.Segment{A: origin, B: origin.AddScaled(dir, shot.Weapon.Range)}
	for i := range near.All {
		for _, hitbox := range t.placeHitboxes(&scene.Bodies[i]) {
			onSpoke, onAxis := spoke.Closest(hitbox.Segment)
			gap := onSpoke.Dist(onAxis) - hitbox.Radius
			if gap >= best.gap || onSpoke == origin { // which it leads away from
				continue
			}
			ray, _ := rayBetween(origin, onAxis)
			if t.Trace(ray, shot.Weapon.Range, scene, shot.Shooter).Target == scene.Bodies[i].ID {
				*best = suggestion{ray: ray, gap: gap, found: true}
			}
		}
	}
}
