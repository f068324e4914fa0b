package sim

import (
	"fmt"
	"math"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
)

func atEveryRate(t *testing.T, test func(*testing.T, Rate)) {
	for _, rate := range []Rate{20, 64, 128} {
		t.Run(fmt.Sprint(rate, "Hz"), func(t *testing.T) {
			t.Parallel()
			test(t, rate)
		})
	}
}

func TestWalkerSpeeds(t *testing.T) {
	atEveryRate(t, func(t *testing.T, rate Rate) {
		for name, c := range map[string]struct {
			in   Input
			want geom.Vec3
		}{
			"run":             {Input{Forward: FullAxis}, v(5.5, 0, 0)},
			"half stick":      {Input{Right: 64}, v(0, -5.5*64/127, 0)},
			"diagonal":        {Input{Forward: -128, Right: -128}, v(-5.5/math.Sqrt2, 5.5/math.Sqrt2, 0)},
			"sprint":          {Input{Forward: FullAxis, Buttons: Sprint}, v(8, 0, 0)},
			"sprint backward": {Input{Forward: -FullAxis, Buttons: Sprint}, v(-5.5, 0, 0)},
			"crouch":          {Input{Forward: FullAxis, Buttons: Crouch | Sprint}, v(2.5, 0, 0)},
		} {
			r := start(floor().build(t), rate, v(0, 0, 0))
			r.hold(c.in, 1)
			near(t, name+": error in velocity", r.Vel.Dist(c.want), 0, 0.01)
			r.hold(Input{}, 0.4)
			near(t, name+": speed after letting go", r.Vel.Len(), 0, 0)
		}
	})
}

func TestAWalkerReachesItsSpeedWhateverItsAccelerationAndFriction(t *testing.T) {
	plain := course{}.quad(v(-900, -900, 0), v(900, -900, 0), v(900, 900, 0), v(-900, 900, 0)).build(t)
	atEveryRate(t, func(t *testing.T, rate Rate) {
		for _, c := range []struct{ speed, accel, friction float64 }{{14, 80, 8}, {5.5, 15, 8}, {5.5, 2, 8}, {60, 80, 8}, {0.5, 80, 8}, {9, 20, 500}, {9, 20, 0}} {
			r := start(plain, rate, v(0, 0, 0))
			r.walker.Speed = c.speed
			r.walker.Accel = c.accel
			r.walker.Friction = c.friction
			r.hold(toward(33), c.speed/c.accel*1.05+0.1)
			from := r.Pos
			r.hold(toward(33), 1)
			near(t, fmt.Sprintf("speed with %+v", c), r.Pos.Dist(from), c.speed, 0.02+c.speed/1000)
		}
	})
}

func TestAGentleAccelerationSlidesAlongAWall(t *testing.T) {
	atEveryRate(t, func(t *testing.T, rate Rate) {
		r := start(floor().wall(v(0.36, -50, 0), v(0.36, 50, 0), 3).build(t), rate, v(0, 0, 0))
		r.walker.Accel = 10
		r.hold(toward(45), 3)
		if r.Vel.Y < 1.5 {
			t.Errorf("it slides at %v m/s", r.Vel.Y)
		}
	})
}

func TestALowRailWithNoThicknessIsAStep(t *testing.T) {
	atEveryRate(t, func(t *testing.T, rate Rate) {
		for height, crosses := range map[float64]bool{0.05: true, 0.2: true, 0.45: true, 0.5: false} {
			r := start(floor().wall(v(0.5, -50, 0), v(0.5, 50, 0), height).build(t), rate, v(0, 0, 0))
			r.hold(toward(70), 2)
			if r.Pos.X > 1 != crosses {
				t.Errorf("at a rail of %v m it got to %v", height, r.Pos)
			}
		}
	})
}

func TestJumpReachesItsHeight(t *testing.T) {
	atEveryRate(t, func(t *testing.T, rate Rate) {
		r := start(floor().build(t), rate, v(0, 0, 0))
		apex := 0.0
		r.step(Input{Buttons: Jump})
		r.hold(Input{Buttons: Jump}, 0.5, func() { apex = max(apex, r.Pos.Z) }) // no second jump in the air
		r.hold(Input{}, 0.5)
		near(t, "apex", apex, 1.1, 0.01)
		near(t, "height after landing", r.Pos.Z, 0, 0)
	})
}

func TestStrafeJumpingGainsNoSpeed(t *testing.T) {
	r := start(floor().build(t), 64, v(0, 0, 0))
	for i := range 640 {
		heading := geom.Atan2(r.Vel.Y, r.Vel.X) + geom.Degrees(float64(30+i/10))
		r.step(Input{Forward: FullAxis, Aim: geom.Aim{Yaw: heading}, Buttons: Jump | Sprint})
		if speed := r.Vel.Flat().Len(); speed > 8.02 {
			t.Fatalf("%v m/s after %d ticks", speed, i)
		}
	}
}

func TestStairsAreWalkedUpAndDown(t *testing.T) {
	atEveryRate(t, func(t *testing.T, rate Rate) {
		for _, s := range []struct{ rise, tread float64 }{{0.1, 0.3}, {0.18, 0.28}, {0.3, 0.25}, {0.45, 0.5}} {
			for _, in := range []Input{toward(0), toward(8), {Forward: FullAxis, Buttons: Crouch}, {Forward: 40}} {
				name := fmt.Sprintf("%v with %+v", s, in)
				r := start(floor().stairs(1, s.rise, s.tread).build(t), rate, v(0, 0, 0))
				airborne := 0
				count := func() {
					if !r.Grounded {
						airborne++
					}
				}
				r.hold(in, 4, count)
				near(t, name+": height at the top", r.Pos.Z, 8*s.rise, 0.001)
				in.Forward = -in.Forward
				r.hold(in, 5, count)
				near(t, name+": height at the bottom", r.Pos.Z, 0, 0.001)
				near(t, name+": ticks in the air", float64(airborne), 0, 0)
			}
		}
	})
}

func TestALedgeAboveStepHeightTakesAJump(t *testing.T) {
	atEveryRate(t, func(t *testing.T, rate Rate) {
		for _, c := range []struct{ height, walked, jumped float64 }{{0.45, 0.45, 0.45}, {0.47, 0, 0.47}, {1.1, 0, 1.1}, {1.5, 0, 0}} {
			r := start(floor().block(v(1, -5, 0), v(30, 5, c.height)).build(t), rate, v(0, 0, 0))
			r.hold(toward(0), 1)
			near(t, fmt.Sprint("walking at ", c.height), r.Pos.Z, c.walked, 0.001)
			r.step(Input{Forward: FullAxis, Buttons: Jump})
			r.hold(toward(0), 1.5)
			near(t, fmt.Sprint("jumping at ", c.height), r.Pos.Z, c.jumped, 0.001)
		}
	})
}

func TestSlopes(t *testing.T) {
	atEveryRate(t, func(t *testing.T, rate Rate) {
		r := start(floor().ramp(1, 45).build(t), rate, v(0, 0, 0))
		r.hold(toward(0), 1)
		near(t, "speed up 45°", r.Vel.X, 5.5, 0.01)
		r.hold(Input{}, 0.5)
		rest := r.Pos
		r.hold(Input{}, 2)
		near(t, "creep while standing on 45°", r.Pos.Dist(rest), 0, 0)
		r.hold(toward(180), 0.5, func() {
			if !r.Grounded {
				t.Fatal("left the ground running downhill")
			}
		})

		r = start(floor().ramp(1, 50).build(t), rate, v(0, 0, 0))
		r.hold(toward(0), 2)
		near(t, "height after running at 50°", r.Pos.Z, 0, 0.001)
		r.hold(Input{Forward: FullAxis, Buttons: Jump}, 10)
		r.hold(Input{}, 2)
		near(t, "height after jumping at 50°", r.Pos.Z, 0, 0.001)
	})
}

func TestSlidingAlongAWallOfManyTriangles(t *testing.T) {
	c := floor()
	along := v(0.8, 0.6, 0)
	for d := -2.0; d < 40; d += 0.25 {
		c = c.wall(along.Scale(d), along.Scale(d+0.25), 3)
	}
	r := start(c.build(t), 64, v(1, 0, 0))
	r.hold(toward(60), 1)
	speed := r.Vel.Dot(along)
	r.hold(toward(60), 4, func() {
		near(t, "speed along the wall", r.Vel.Dot(along), speed, 0.02)
		near(t, "distance from the wall", r.Pos.Dot(v(0.6, -0.8, 0)), 0.35, 0.0015)
	})
	if speed < 4.5 {
		t.Errorf("slid at only %v m/s", speed)
	}
}

func TestCornersHoldABodyStill(t *testing.T) {
	for _, opening := range []float64{15, 45, 90, 135, 170} {
		sin, cos := geom.Degrees(opening / 2).SinCos()
		tip := v(8, 0, 0)
		r := start(floor().wall(tip, tip.AddScaled(v(-cos, sin, 0), 9), 3).wall(tip, tip.AddScaled(v(-cos, -sin, 0), 9), 3).build(t), 64, v(0, 0.1, 0))
		r.hold(toward(1), 4)
		rest := r.Pos
		r.hold(toward(1), 2, func() { near(t, fmt.Sprint("movement in a corner of ", opening), r.Pos.Dist(rest), 0, 0.001) })
		r.hold(toward(180), 1)
		if r.Pos.Dist(rest) < 4 {
			t.Errorf("stuck in a corner of %v°", opening)
		}
	}
}

func TestACreviceCanBeJumpedOutOf(t *testing.T) {
	c := course{}.quad(v(0, -5, 0), v(1, -5, 3), v(1, 5, 3), v(0, 5, 0)).quad(v(0, -5, 0), v(-1, -5, 3), v(-1, 5, 3), v(0, 5, 0))
	r := start(c.build(t), 64, v(0.2, 0, 4))
	r.hold(Input{}, 2)
	rest := r.Pos
	r.step(Input{Buttons: Jump})
	r.hold(Input{}, 0.3)
	near(t, "height gained", r.Pos.Z-rest.Z, 1.1, 0.05)
}

func TestNothingTunnels(t *testing.T) {
	r := start(floor().wall(v(3, -50, 0), v(3, 50, 0), 900).build(t), 20, v(0, 0, 500))
	r.Vel.X = 300
	r.hold(toward(0), 12)
	near(t, "distance from the corner", r.Pos.Dist(v(2.65, 0, 0)), 0, 0.002)
}

func TestStandingUpNeedsHeadroom(t *testing.T) {
	r := start(floor().block(v(1, -5, 1.3), v(4, 5, 2)).build(t), 64, v(0, 0, 0))
	r.hold(toward(0), 1)
	near(t, "standing, stopped at", r.Pos.X, 0.65, 0.002)
	r.hold(Input{Forward: FullAxis, Buttons: Crouch}, 0.8)
	r.hold(Input{Buttons: Jump}, 1, func() { near(t, "overlap with the ceiling", r.overlap(), 0, 0.002) })
	if r.Crouch < 0.8 {
		t.Errorf("rose to a crouch of %v", r.Crouch)
	}
	r.hold(toward(0), 2)
	near(t, "crouch in the open", r.Crouch, 0, 0)
}

func TestABodySpawnedUpToItsMiddleInTheFloorRisesOut(t *testing.T) {
	atEveryRate(t, func(t *testing.T, rate Rate) {
		for _, thickness := range []float64{0.01, 0.2, 1} {
			for _, depth := range []float64{0.2, 0.35, 0.5, 0.9} {
				r := start(course{}.block(v(-5, -5, -thickness), v(5, 5, 0)).build(t), rate, v(0.5, 0.5, -depth))
				r.hold(Input{}, 0.5)
				near(t, fmt.Sprintf("height from %v m into a floor of %v m", depth, thickness), r.Pos.Z, 0, geom.Slop)
			}
		}
	})
}

func TestABodySpawnedUnderALowCeilingStaysBelowIt(t *testing.T) {
	r := start(floor().block(v(-5, -5, 1.3), v(5, 5, 1.4)).build(t), 64, v(0, 0, 0))
	r.hold(Input{}, 1)
	near(t, "height", r.Pos.Z, 0, geom.Slop)
}

func TestTheLowerBodyFacesItsRun(t *testing.T) {
	for name, c := range map[string]struct {
		in   Input
		want float64
	}{
		"diagonal":           {Input{Forward: FullAxis, Right: -FullAxis}, 45},
		"strafe":             {Input{Right: FullAxis}, -70},
		"backward":           {Input{Forward: -FullAxis}, 0},
		"backward, diagonal": {Input{Forward: -FullAxis, Right: FullAxis}, 45},
		"looking round":      {Input{Aim: geom.Aim{Yaw: geom.Degrees(60)}}, 0},
		"dragged by the aim": {Input{Aim: geom.Aim{Yaw: geom.Degrees(170)}}, 100},
	} {
		r := start(floor().build(t), 64, v(0, 0, 0))
		r.hold(c.in, 0.5)
		r.hold(Input{Aim: c.in.Aim}, 1)
		near(t, name, r.Facing.Yaw.Degrees(), c.want, 0.01)
	}
}

func TestMoversRefuseWhatCannotWalk(t *testing.T) {
	with := func(change func(*Walker)) MoverSpec {
		w := DefaultWalker()
		change(&w)
		return w.Spec()
	}
	if m, err := Movers(nil).New(DefaultWalker().Spec()); err != nil || *m.(*Walker) != DefaultWalker() {
		t.Errorf("the default came back as %v, %v", m, err)
	}
	for name, spec := range map[string]MoverSpec{
		"unknown name": {Name: "hover"},
		"no numbers":   {Name: walkerName},
		"NaN":          with(func(w *Walker) { w.Gravity = math.NaN() }),
		"too short":    with(func(w *Walker) { w.CrouchHeight = 0.5 }),
		"too steep":    with(func(w *Walker) { w.MaxSlope = 1.5 }),
	} {
		if _, err := Movers(nil).New(spec); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
