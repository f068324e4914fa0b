package replay

import (
	"testing"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

func TestVerifyFindsAFarBodyOffItsPublishedWay(t *testing.T) {
	slowAndCompensated := func(w *weapons.Spec) {
		rocket(w)
		w.Projectile.Speed = 15
		w.Projectile.Compensated = true
	}
	withRange(t, rangeSetup{weapon: slowAndCompensated, targets: []geom.Vec3{{X: 10}}, pitch: chestAtTen}, func(r *shootingRange) {
		f, _ := r.fireOnce()
		wantMismatch(t, f, "the far body", func(c *Chunk) {
			inVerdict(func(v *verdict.Verdict) { v.Displaced = sim.SetOf(firstTarget) })(c)
			movedInFrames(f, firstTarget, geom.Vec3{X: 10, Y: 0.3})(c)
		})
	})
}
