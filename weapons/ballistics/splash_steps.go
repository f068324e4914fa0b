package ballistics

import (
	"math"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// A blast goes off a few centimetres from the ground, where the smallest kerb hides
// a whole body. So one that is near the ground also passes over steps.
const (
	// maxStep is the highest step that a blast passes, in metres. For a small body it
	// is half the body's height, since anything higher could hide it.
	maxStep = 0.5
	// maxHover is how far a body's feet may be above the ground, as in a jump.
	maxHover = 1.5
	// probeSpacing is the metres between probes of the ground, which is less than a stair's tread.
	// It widens where the path would take more than maxProbes.
	probeSpacing = 0.2
	maxProbes    = 100
	// skin is the gap that a probe keeps from every surface, so that none starts on one.
	skin = 0.005
)

// probe is a point that follows the ground, a step above it or else just under the ceiling.
type probe struct {
	pos    geom.Vec3
	ground float64 // the height of what is beneath pos
}

// overSteps returns how far a blast travels to a body if it may pass over steps, or
// infinity. straight is the distance to the body's nearest hitbox.
func (t *Tracer) overSteps(blast geom.Vec3, body *history.Body, straight float64, scene *Scene) float64 {
	step := min(maxStep, t.kinds[body.Kind].Shape.Height.At(body.Pose.Lowered())/2)
	start, grounded := t.probeAt(blast, step, step, scene)
	if !grounded {
		return math.Inf(1)
	}
	if rise, ok := t.followGround(start, body.Pose.Pos, step, scene); ok {
		return straight + float64(2*rise) // up and down again
	}
	return t.overOneStep(blast, start.pos, body, scene)
}

// followGround moves a probe in a straight line to a body's feet. It fails at a wall,
// at a drop, and if the ground between is over a step higher than at both ends. It
// returns by how much the ground rises above the line from its start to the feet.
func (t *Tracer) followGround(start probe, feet geom.Vec3, step float64, scene *Scene) (rise float64, ok bool) {
	path := feet.Sub(start.pos).Flat()
	probes := min(int(path.Len()/probeSpacing)+1, maxProbes)
	move := path.Scale(1 / float64(probes))
	p := start
	highest := start.ground
	for i := 1; i <= probes; i++ {
		if t.clearance(p.pos, move.Unit(), move.Len(), scene) < move.Len() {
			return 0, false
		}
		p, ok = t.probeAt(p.pos.Add(move), p.pos.Z-p.ground+step, step, scene)
		if !ok {
			return 0, false
		}
		line := start.ground + float64((feet.Z-start.ground)*float64(i))/float64(probes)
		rise = max(rise, p.ground-line)
		highest = max(highest, p.ground)
	}
	hover := feet.Z - p.ground
	if hover < -step || hover > maxHover || highest > max(start.ground, p.ground)+step {
		return 0, false
	}
	return rise, t.Clear(p.pos, feet.Up(step), scene)
}

// overOneStep returns the distance by way of a raised point to the nearest hitbox
// that only something below that point hides from a blast, or infinity. It serves
// a body that the ground does not lead to, as on a crate. It only looks upward, so
// it never sees over a wall that is as tall as the body.
func (t *Tracer) overOneStep(blast, raised geom.Vec3, body *history.Body, scene *Scene) float64 {
	distance := math.Inf(1)
	for _, box := range t.placeHitboxes(body) {
		target, d := nearestOnAxis(box, raised)
		d += raised.Z - blast.Z
		if d >= distance || target.Z < raised.Z {
			continue
		}
		ray, length := rayBetween(blast, target)
		obstacle := ray.At(t.TraceScenery(ray, length, scene).Distance)
		if obstacle.Z <= raised.Z && t.Clear(raised, target, scene) {
			distance = d
		}
	}
	return distance
}

// probeAt returns the probe above the ground that is at most depth beneath a point.
func (t *Tracer) probeAt(point geom.Vec3, depth, step float64, scene *Scene) (p probe, grounded bool) {
	below := t.TraceScenery(geom.Ray{Origin: point, Dir: geom.Vec3{Z: -1}}, depth+skin, scene)
	if below.Result != weapons.Wall {
		return probe{}, false
	}
	lift := step + skin - below.Distance
	if lift > 0 {
		lift = t.clearance(point, geom.Vec3{Z: 1}, lift, scene)
	}
	return probe{pos: point.Up(lift), ground: point.Z - below.Distance}, true
}

// clearance returns how far a probe can move in a direction, up to a length.
func (t *Tracer) clearance(from, dir geom.Vec3, length float64, scene *Scene) float64 {
	impact := t.TraceScenery(geom.Ray{Origin: from, Dir: dir}, length+skin, scene)
	if impact.Result != weapons.Wall {
		return length
	}
	return max(impact.Distance-skin, 0)
}
