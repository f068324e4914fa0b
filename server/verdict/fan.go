package verdict

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Fan is the flat shape that a melee weapon's swing sweeps.
type Fan struct {
	aimed   geom.Ray
	left    geom.Vec3
	halfArc float64 // radians
	reach   float64
}

// NewFan returns the fan of a swing whose middle is a ray.
func NewFan(spec *weapons.Spec, aimed geom.Ray) Fan {
	left := cmp.Or(geom.Vec3{Z: 1}.Cross(aimed.Dir).Unit(), geom.Vec3{Y: 1})
	return Fan{aimed: aimed, left: left, halfArc: float64(spec.Melee.Arc * (math.Pi / 360)), reach: spec.Range}
}

// Tips yields the far ends of its spokes, a few degrees apart from right to left.
func (f Fan) Tips(yield func(geom.Vec3) bool) {
	const step = 3 * math.Pi / 180
	spokes := int(math.Ceil(f.halfArc / step))
	for i := -spokes; i <= spokes; i++ {
		sin, cos := geom.Radians(float64(f.halfArc*float64(i)) / float64(max(spokes, 1))).SinCos()
		if !yield(f.aimed.Origin.AddScaled(f.aimed.Dir.Scale(cos).AddScaled(f.left, sin), f.reach)) {
			return
		}
	}
}

// Up returns its normal.
func (f Fan) Up() geom.Vec3 { return f.aimed.Dir.Cross(f.left) }

// Spans reports whether a point is within its arc, however far off, above or below.
func (f Fan) Spans(p geom.Vec3) bool {
	to := p.Sub(f.aimed.Origin)
	return math.Abs(geom.Atan2(to.Dot(f.left), to.Dot(f.aimed.Dir)).Radians()) <= f.halfArc
}

// scanSwing finds the body that a swing which met none came nearest to.
func (f *TargetFinder) scanSwing(v *Verdict, bullet int, scene *ballistics.Scene, at sim.Time) {
	b := &v.Bullets[bullet]
	fan := NewFan(f.Weapon, geom.Ray{Origin: v.Origin, Dir: b.Aim.Dir()})
	nearest := math.Inf(1)
	for i := range scene.Bodies {
		body := &scene.Bodies[i]
		leastGap := body.Pose.Pos.Dist(v.Origin) - f.Tracer.Reach(body) - fan.reach
		if !f.sought(body) || leastGap >= nearest {
			continue
		}
		straight := f.Tracer.ClosestApproach(geom.Segment{A: v.Origin, B: v.Origin}, body, math.Inf(1))
		passed := ballistics.Approach{Gap: math.Inf(1)}
		for tip := range fan.Tips {
			if p := f.Tracer.ClosestApproach(geom.Segment{A: v.Origin, B: tip}, body, passed.Gap); p.Gap < passed.Gap {
				passed = p
			}
		}
		// The radius widens a swing, and does not lengthen it.
		gap := max(passed.Gap-f.Weapon.Melee.Radius, straight.Gap-fan.reach, 0)
		if gap >= nearest {
			continue
		}
		nearest = gap
		if gap == 0 && !f.Tracer.Clear(v.Origin, passed.Point, scene) {
			f.choose(Shielded, bullet, body, passed.Hitbox, max(straight.Gap-b.Distance, 0), at)
		} else {
			f.choose(Passed, bullet, body, passed.Hitbox, gap, at)
		}
	}
}
