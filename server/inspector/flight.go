package inspector

import (
	"iter"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// farAim is how many metres of an aim are drawn if nothing says how far it reaches.
const farAim = 500

func (m *match) hitscan(v *verdict.Verdict) bool {
	return v.Weapon == verdict.UnknownWeapon || m.Game.Weapons[v.Weapon].Hitscan()
}

// steps flies a projectile again, and yields the two ends of each step. It ended
// somewhere within the last.
func (m *match) steps(v *verdict.Verdict, b *verdict.Bullet) iter.Seq2[ballistics.Bullet, ballistics.Bullet] {
	projectile := &m.Game.Weapons[v.Weapon].Projectile
	if projectile.Bounces {
		return m.ballPath(v, b).Steps
	}
	rate := m.Game.TickRate
	start := ballistics.Launch(projectile, v.Origin, b.Velocity, v.Launched, rate)
	return ballistics.Flight(projectile, start, rate, b.Landed)
}

// trail returns the path that a projectile took between two moments, or the whole of
// a hitscan bullet's.
func (m *match) trail(v *verdict.Verdict, b *verdict.Bullet, since, until sim.Time) path {
	if m.hitscan(v) {
		return path{point(v.Origin), point(b.LastPoint())}
	}
	points := path{}
	for from, to := range m.steps(v, b) {
		if from.Time >= until {
			break
		}
		if to.Time <= since {
			continue
		}
		if to.Time >= b.Landed {
			to.Pos = b.LastPoint()
		}
		if len(points) == 0 {
			points = append(points, point(from.Pos))
		}
		for _, s := range b.Segments {
			if s.Effect == weapons.Bounced && s.Time == to.Time && to.Time <= until {
				points = append(points, point(s.Point))
			}
		}
		if to.Time > until {
			to.Pos = from.Pos.Lerp(to.Pos, float64(until-from.Time)/float64(to.Time-from.Time))
		}
		points = append(points, point(to.Pos))
	}
	return points
}

// testedSegment returns the part of its bullet's path that was tested against a verdict's
// target. A projectile is swept in the frame of motion of the target, which moved so
// far in that tick.
func (m *match) testedSegment(v *verdict.Verdict, moved geom.Vec3) geom.Segment {
	b := &v.Bullets[v.Target.Bullet]
	segment := geom.Segment{A: v.Origin, B: b.End}
	if m.hitscan(v) {
		return segment
	}
	met := v.Target.Relation == verdict.Met
	for from, to := range m.steps(v, b) {
		segment = geom.Segment{A: ballistics.RelativeStart(from, to, moved), B: to.Pos}
		if length := from.Pos.Dist(to.Pos); (to.Time >= b.Landed || to.Time >= v.Target.Time && met) && length > 0 {
			segment.B = segment.A.Lerp(to.Pos, from.Pos.Dist(b.End)/length)
		}
		if to.Time >= v.Target.Time {
			break
		}
	}
	return segment
}

// aimLine returns the line that a shot was aimed along from a camera: as far as its
// bullet went or its target stood, or else to the level.
func (m *match) aimLine(v *verdict.Verdict, camera geom.Vec3) path {
	ray := geom.Ray{Origin: camera, Dir: v.Aim.Dir()}
	reach := 0.0
	if len(v.Bullets) > 0 {
		reach = camera.Dist(v.Bullets[v.Target.Bullet].LastPoint())
	} else {
		probe := ballistics.Shot{Weapon: &weapons.Spec{Range: farAim}, Ray: ray}
		reach = ballistics.NewTracer(m.level, m.Game.Kinds).Resolve(probe, &ballistics.Scene{}).Distance
	}
	if target := v.TargetBody(); target != nil {
		reach = max(reach, target.Pose.Pos.Sub(camera).Dot(ray.Dir))
	}
	return path{point(camera), point(ray.At(reach))}
}
