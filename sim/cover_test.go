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
	t.Parallel()
	r := start(rubble(t), 64, v(0, 0, 0))
	next := roam(4)
	r.env.Covers = testCovers()
	rode := 0
	for range 64 * 600 {
		r.step(next())
		if r.Riding != 0 {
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

// testCovers sweeps the rubble from wall to wall and from floor to ceiling.
func testCovers() []Cover {
	return []Cover{
		{Box: geom.Box{Min: v(-9, -8, 0), Max: v(-8, 0, 2)}, Travel: v(18, 0, 0), Move: 5 * time.Second, Wait: 3 * time.Second},
		{Box: geom.Box{Min: v(-4, -2, -0.3), Max: v(3, 4, 0)}, Travel: v(1, 1, 9), Move: 4 * time.Second, Wait: 7 * time.Second},
	}
}

// onPlatform returns a body that has ridden a wide platform for 2 s.
func onPlatform(t *testing.T, rate Rate, velocity geom.Vec3) *runner {
	r := start(course{}.block(v(-1, -1, -501), v(1, 1, -500)).build(t), rate, v(0, 0, 0))
	r.env.Covers = []Cover{{Box: geom.Box{Min: v(-20, -20, -1), Max: v(20, 20, 0)}, Travel: velocity.Scale(20), Move: 20 * time.Second, Wait: time.Second}}
	r.Body = Body{}
	r.hold(Input{}, 3)
	return r
}

// onCover returns where a body is relative to the first cover.
func (r *runner) onCover() geom.Vec3 { return r.Pos.Sub(r.env.Covers[0].offset(r.rate, r.env.Tick)) }

func TestAJumpOnMovingCoverIsTheSameAsOnCoverAtRest(t *testing.T) {
	atEveryRate(t, func(t *testing.T, rate Rate) {
		for _, velocity := range []geom.Vec3{v(3, 0, 0), v(-9, 12, 0), v(0, 0, 2), v(0, 0, -3), v(2, -1, 4), v(0, 0, 12), v(0, 0, 20)} {
			for _, in := range []Input{{}, toward(0), toward(180), toward(70)} {
				still := onPlatform(t, rate, geom.Vec3{})
				moving := onPlatform(t, rate, velocity)
				for tick := range 2 * rate {
					in.Buttons = 0
					if tick == rate/2 {
						in.Buttons = Jump
					}
					still.step(in)
					moving.step(in)
					tolerance := 0.02
					if still.Vel.Z < 0 { // cover moves first, so a lift can meet the body one tick early
						tolerance += max(velocity.Z, 0) / float64(rate)
					}
					if apart := moving.onCover().Dist(still.onCover()); apart > tolerance {
						t.Fatalf("on cover at %v with %+v: %.3f m off after %d ticks", velocity, in, apart, tick)
					}
				}
				near(t, "difference in velocity after landing", moving.Vel.Dist(still.Vel), 0, 0.01)
				near(t, "difference in place after landing", moving.onCover().Dist(still.onCover()), 0, 0.02)
			}
		}
	})
}

func TestABodyThatWalksOffCoverKeepsItsVelocity(t *testing.T) {
	atEveryRate(t, func(t *testing.T, rate Rate) {
		r := onPlatform(t, rate, v(0, 4, 1))
		for r.Grounded {
			r.step(toward(0))
		}
		near(t, "error in velocity", r.Vel.Dist(v(5.5, 4, 1)), 0, 0.01)
		r.env.Covers[0].Travel = geom.Vec3{} // what the cover does next is no matter
		r.hold(Input{}, 1)
		near(t, "error in level velocity later", r.Vel.Flat().Dist(v(5.5, 4, 0)), 0, 0.01)
	})
}
