package inspector

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// orbitCamera is where the free camera starts, and what it orbits.
type orbitCamera struct {
	From  point `json:"from"`
	Pivot point `json:"pivot"`
}

// cameraOffsets returns places to look from, best first, in reaches of the body looked at:
// +X along the shot, +Y to its left.
func cameraOffsets() []geom.Vec3 {
	return []geom.Vec3{
		{X: -2.2, Y: -1.7, Z: 1}, {X: -2.2, Y: 1.7, Z: 1}, {X: -2.6, Y: -0.6, Z: 0.5}, {X: -2.6, Y: 0.6, Z: 0.5},
		{X: 1.5, Y: -2.2, Z: 1}, {X: 1.5, Y: 2.2, Z: 1}, {X: -1, Y: -0.5, Z: 3},
	}
}

// orbitCameraOf looks at a shot's target or, if it came near none, at the entity that it struck or past its shooter.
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
	if !m.aimedAtTarget(v) && len(v.Bullets) > 0 && len(v.Entities)+len(v.EntityWounds) > 0 {
		struck := max(slices.IndexFunc(v.Bullets, func(b verdict.Bullet) bool { return b.Entity != sim.NoEntity }), 0)
		pivot = v.Bullets[struck].End
	}
	if len(v.Bullets) > 0 && m.Game.Weapons[v.Weapon].Projectile.GoesOff() { // with the whole of its blast
		pivot = v.Bullets[v.Target.Bullet].LastPoint().Up(0.5)
		reach = max(reach, 0.8*m.Game.Weapons[v.Weapon].Splash.Radius)
	}
	if m.Game.Physics.Perspective == sim.TopDown { // as its players see it; the page cuts the roof away
		middle := pivot.Lerp(camera, 0.5)
		height := max(1.4*pivot.Dist(camera), 6*reach)
		return orbitCamera{From: point(middle.AddScaled(geom.Vec3{X: -0.4, Z: 1}, height)), Pivot: point(middle)}
	}
	if v.Target.Relation == verdict.Shielded && len(v.Bullets) > 0 { // with what stopped it
		pivot = pivot.Lerp(v.Bullets[v.Target.Bullet].End, 0.5)
		reach += 0.4 * v.Target.Gap
	}
	if wall, ok := wallBefore(v, pivot); ok && m.aimedAtTarget(v) && v.Target.Relation != verdict.Shielded {
		reach += 0.4 * wall.Dist(pivot)
		pivot = pivot.Lerp(wall, 0.5)
	}
	return orbitCamera{From: point(pivot.Add(m.clearestOffset(pivot, heading, reach))), Pivot: point(pivot)}
}

// wallBefore returns where a shot came out of the last wall before a point, if that is near enough to show with it.
func wallBefore(v *verdict.Verdict, p geom.Vec3) (exit geom.Vec3, ok bool) {
	const near = 10 // metres
	if len(v.Bullets) == 0 {
		return exit, false
	}
	for _, s := range v.Bullets[v.Target.Bullet].Segments {
		if s.Effect == weapons.Pierced && s.Result == weapons.Wall && s.Distance < p.Dist(v.Origin) && s.Exit.Dist(p) < near {
			exit = s.Exit
			ok = true
		}
	}
	return exit, ok
}

// clearestOffset returns the first offset that the level leaves a clear view from, or else the clearest.
func (m *match) clearestOffset(pivot geom.Vec3, heading geom.Aim, reach float64) geom.Vec3 {
	var best geom.Vec3
	for _, offset := range cameraOffsets() {
		offset = heading.Rotate(offset).Scale(reach)
		hit, blocked := m.level.Cast(geom.Ray{Origin: pivot, Dir: offset.Unit()}, offset.Len())
		if !blocked {
			return offset
		}
		if free := 0.9 * hit.Distance; free > best.Len() {
			best = offset.Unit().Scale(free)
		}
	}
	return best
}
