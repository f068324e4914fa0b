package inspector

import (
	"cmp"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// addSegments adds what a bullet went through and bounced off to a shot.
func addSegments(s *shot, b *verdict.Bullet) {
	for i, segment := range b.Segments {
		switch {
		case segment.Effect == weapons.Pierced:
			s.Inside = append(s.Inside, path{point(segment.Point), point(segment.Exit)})
		case segment.Effect == weapons.Bounced:
			s.Bounces = append(s.Bounces, point(segment.Point))
		case segment.Thickness > 0:
			dir := b.Aim.Dir()
			if i > 0 {
				dir = cmp.Or(segment.Point.Sub(b.Segments[i-1].Exit).Unit(), dir)
			}
			s.Inside = append(s.Inside, path{point(segment.Point), point(segment.Point.AddScaled(dir, segment.Thickness))})
		}
	}
}

// sweepOf returns the outline of a swing.
func sweepOf(spec *weapons.Spec, v *verdict.Verdict, b *verdict.Bullet) path {
	outline := path{point(v.Origin)}
	for tip := range verdict.NewFan(spec, geom.Ray{Origin: v.Origin, Dir: b.Aim.Dir()}).Tips {
		outline = append(outline, point(tip))
	}
	return append(outline, point(v.Origin))
}

// coneRim returns the circle that a hitscan shot's bullets could fall in, as far out as its target, or else nothing.
func (m *match) coneRim(v *verdict.Verdict) []path {
	const corners = 48
	if v.Cone.Angle <= 0 || v.Jammed || len(v.Bullets) == 0 || !m.hitscan(v) || !m.aimedAtTarget(v) {
		return []path{}
	}
	distance := m.Game.Kinds[v.Target.Kind].Shape.Chest(v.TargetBody().Pose).Sub(v.Origin).Dot(v.Line.Dir())
	sin, cos := v.Cone.Angle.SinCos()
	var rim path
	for i := range corners + 1 {
		barrel := geom.Euler{Yaw: v.Line.Yaw, Pitch: v.Line.Pitch, Roll: geom.Degrees(360 * float64(i) / corners)}.Quat()
		rim = append(rim, point(v.Origin.AddScaled(barrel.Rotate(geom.Vec3{X: cos, Y: sin}), distance)))
	}
	return []path{rim}
}
