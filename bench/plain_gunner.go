package bench

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// plainGunner fires one hitscan weapon, for a [scorer].
type plainGunner struct {
	*scorer
	shooter *edgeShooter
	weapon  uint8 // its slot
}

func (g *plainGunner) observe(_ time.Duration, f *core.Frame) {
	for i := range f.Settled {
		g.settled(f.Self.ID, &f.Settled[i])
	}
}

func (g *plainGunner) hold(time.Duration, *core.Frame) (slot uint8, reach float64) {
	return g.weapon, math.Inf(1)
}

func (g *plainGunner) shoot(now time.Duration, f *core.Frame, target *history.Body, point geom.Vec3) bool {
	e := g.shooter
	aim := e.aimAt(f, point)
	return g.fire(f, func() (pulledShot, bool) {
		shot, ok := e.client.Fire(aim)
		if !ok {
			return pulledShot{}, false
		}
		return pulledShot{Shot: shot, edge: g.grazes(&shot), inPlay: e.features.inPlay(now, f, &shot, target)}, true
	})
}

// grazes reports whether a shot reaches a point within edgeBand of the outline of
// one of the target's hitboxes.
func (g *plainGunner) grazes(shot *core.Shot) bool {
	const far = 1e4
	ray := geom.Ray{Origin: shot.Origin, Dir: shot.Aim.Dir()}
	walls := g.shooter.level.For(level.Shots)
	for _, box := range g.shooter.hitboxes {
		onRay, onAxis := geom.Segment{A: ray.Origin, B: ray.At(far)}.Closest(box.Segment)
		behindEntity := shot.Predicted.Entity != sim.NoEntity && shot.Predicted.Distance < ray.Origin.Dist(onRay)
		if math.Abs(onRay.Dist(onAxis)-box.Radius) <= edgeBand && !behindEntity && passes(walls, ray.Origin, onRay) {
			return true
		}
	}
	return false
}
