package inspector

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// orbitCamera is where the free camera starts, and what it orbits.
type orbitCamera struct {
	From  point `json:"from"`
	Pivot point `json:"pivot"`
}

// cameraOffsets are places to look from, best first, in reaches of the body looked at:
// +X along the shot, +Y to its left.
var cameraOffsets = []geom.Vec3{
	{X: -2.2, Y: -1.7, Z: 1}, {X: -2.2, Y: 1.7, Z: 1}, {X: -2.6, Y: -0.6, Z: 0.5}, {X: -2.6, Y: 0.6, Z: 0.5},
	{X: 1.5, Y: -2.2, Z: 1}, {X: 1.5, Y: 2.2, Z: 1}, {X: -1, Y: -0.5, Z: 3},
}

// orbitCameraOf looks at a shot's target or, if it came near none, past its shooter. It
// takes the first perch that the level leaves a clear view from, or else the clearest.
func (m *match) orbitCameraOf(v *verdict.Verdict, camera geom.Vec3, bodies []history.Body) orbitCamera {
	subject := withID(bodies, v.Shooter.Body)
	if m.aimedAtTarget(v) {
		subject = v.TargetBody()
	}
	pivot := camera
	reach := 2.0
	heading := geom.Aim{Yaw: v.Aim.Yaw}
	if subject != nil {
		shape := &m.Game.Kinds[subject.Kind].Shape
		pivot = shape.Chest(subject.Pose)
		reach = max(shape.Reach(), 1.5)
	}
	if m.Game.Physics.Perspective == sim.TopDown { // as its players see it; the page cuts the roof away
		middle := pivot.Lerp(camera, 0.5)
		return orbitCamera{point(middle.AddScaled(geom.Vec3{X: -0.4, Z: 1}, max(1.4*pivot.Dist(camera), 6*reach))), point(middle)}
	}
	if v.Target.Relation == verdict.Shielded && len(v.Bullets) > 0 { // with what stopped it
		pivot = pivot.Lerp(v.Bullets[v.Target.Bullet].End, 0.5)
		reach = reach + 0.4*v.Target.Gap
	}
	var best geom.Vec3
	for _, perch := range cameraOffsets {
		way := heading.Rotate(perch).Scale(reach)
		hit, blocked := m.level.Cast(geom.Ray{Origin: pivot, Dir: way.Unit()}, way.Len())
		if !blocked {
			best = way
			break
		}
		if room := 0.9 * hit.Distance; room > best.Len() {
			best = way.Unit().Scale(room)
		}
	}
	return orbitCamera{point(pivot.Add(best)), point(pivot)}
}
