package sim

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim/geom"
)

func TestCoverKeepsItsSchedule(t *testing.T) {
	door := Cover{Travel: v(8, 0, 0), Move: 2 * time.Second, Wait: time.Second, Delay: time.Second / 2}
	for seconds, want := range map[float64]float64{0: 2, 0.5: 0, 1.5: 0, 2: 2, 2.0078125: 2.03125, 3.5: 8, 4.5: 8, 5: 6, 6.5: 0, 6002: 2} {
		near(t, "the door's place", door.At(64, Time(seconds*64*256)).Min.X, want, 0)
	}
}

func TestALiftThatRisesFlushWithTheFloorTakesABodyUpAndBack(t *testing.T) {
	atEveryRate(t, func(t *testing.T, rate Rate) {
		r := start(floor().block(v(1, -5, 0), v(9, 5, 3)).build(t), rate, v(0, 0, 0))
		r.env.Covers = []Cover{{Box: geom.Box{Min: v(-1, -1, -0.2), Max: v(1, 1, 0)}, Travel: v(0, 0, 3), Move: time.Second, Wait: time.Second}}
		grounded := func() {
			if !r.Grounded {
				t.Fatalf("in the air at tick %d", r.env.Tick)
			}
		}
		r.hold(Input{}, 2.5, grounded)
		near(t, "height at the top", r.Pos.Z, 3, 0.001)
		r.hold(Input{}, 2, grounded)
		near(t, "height at the bottom", r.Pos.Z, 0, 0.001)
		r.hold(Input{}, 1.6)
		r.hold(toward(0), 0.5, grounded)
		r.hold(Input{}, 2)
		near(t, "height after stepping off", r.Pos.Z, 3, 0.001)
	})
}

func TestRoamingAmongCoverNeverLeavesTheLevel(t *testing.T) {
	r, next := start(rubble(t), 64, v(0, 0, 0)), roam(4)
	r.env.Covers = machinery()
	rode := 0
	for range 64 * 600 {
		if r.step(next()); r.Riding != 0 {
			rode++
		}
		if r.overlap() > 0.005 || !r.env.Level.Bounds().Grow(0.01).Overlaps(geom.BoxAt(r.Pos)) {
			t.Fatalf("at tick %d the body is at %v, %v m into the level", r.env.Tick, r.Pos, r.overlap())
		}
	}
	if rode < 100 {
		t.Errorf("rode for only %d ticks", rode)
	}
}

// machinery sweeps the rubble from wall to wall and from floor to ceiling.
func machinery() []Cover {
	return []Cover{
		{Box: geom.Box{Min: v(-9, -8, 0), Max: v(-8, 0, 2)}, Travel: v(18, 0, 0), Move: 5 * time.Second, Wait: 3 * time.Second},
		{Box: geom.Box{Min: v(-4, -2, -0.3), Max: v(3, 4, 0)}, Travel: v(1, 1, 9), Move: 4 * time.Second, Wait: 7 * time.Second},
	}
}
