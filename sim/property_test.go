package sim

import (
	"math"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
)

// These tests play generated courses. For a longer search: go test ./sim -trials 2000

func tan(degrees float64) float64 { return math.Tan(degrees * math.Pi / 180) }

// approach is level ground up to x = 0.
func approach() profile { return profile{v(-200, 0, 0), v(0, 0, 0)} }

// walkableGround returns a step, stairs or a ramp, up or down, and the X at which it levels out.
func (t *trial) walkableGround() (ground profile, length float64) {
	ground = approach()
	sign := float64(t.IntN(2)*2 - 1)
	rise := t.between(0.02, t.walker.StepHeight)
	switch t.IntN(3) {
	case 0:
		ground = ground.then(0, sign*rise)
	case 1:
		tread := max(t.between(0.2, 0.5), 0.8*rise)
		for range 5 {
			ground = ground.then(0, sign*rise).then(tread, 0)
		}
	case 2:
		ground = ground.then(2, sign*2*tan(t.between(1, t.maxSlope()-0.5)))
	}
	return ground.then(20, 0), ground.end().X
}

// doorway builds a wall with a door across walkable ground, and returns the X of its far side.
// The lintel is spare metres above what the body needs.
func (t *trial) doorway(spare float64) (beyond float64) {
	ground, length := t.walkableGround()
	from := t.between(-0.6, length+0.4)
	to := from + t.between(0.02, 1)
	lintel := ground.headroom(from, to, &t.walker) + spare
	jamb := t.walker.Radius + t.between(0.01, 0.5)
	c := ground.course(10).block(v(from, -jamb, lintel), v(to, jamb, 20))
	c = c.block(v(from, -10, -9), v(to, -jamb, 20)).block(v(from, jamb, -9), v(to, 10, 20))
	t.begin(c, v(-t.between(1.5, 3), 0, 0), "a door from %.3f to %.3f with %.3f m to spare, on %.3f", from, to, spare, ground)
	return to
}

func TestABodyPassesAnyDoorwayThatItFits(t *testing.T) {
	forTrials(t, func(t *trial) {
		beyond := t.doorway(0.01+0.3*math.Pow(t.Float64(), 3)) + t.walker.Radius
		w := &t.walker
		unhindered := (beyond-t.at().X)/w.Speed + w.Speed/w.Accel
		passed := t.play(t.heading(0, 0), unhindered+0.3, func() bool { return t.at().X > beyond })
		t.expect(passed, "it did not pass")
	})
}

func TestALowDoorwayStopsABodyAndLetsItBack(t *testing.T) {
	forTrials(t, func(t *trial) {
		beyond := t.doorway(-t.between(0.02, 0.3))
		passed := t.play(t.heading(0, 0), 5, func() bool { return t.at().X > beyond+t.walker.Radius })
		t.expect(!passed, "it passed")
		left := t.play(t.heading(180, 0), 5, func() bool { return t.at().X < -1.5 })
		t.expect(left, "it is stuck")
	})
}

// kerb builds a kerb with a square, bevelled or sloping face, and puts the body
// beside it. It returns the kerb's top corner.
func (t *trial) kerb(height float64) geom.Vec3 {
	ground := approach()
	switch t.IntN(4) {
	case 0, 1:
		ground = ground.then(0, height)
	case 2:
		bevel := t.between(0.05, 0.5) * height
		ground = ground.then(0, height-bevel).then(bevel/tan(t.between(t.maxSlope()+2, 80)), bevel)
	case 3:
		ground = ground.then(height/tan(t.between(t.maxSlope()+5, 89)), height)
	}
	t.begin(ground.then(90, 0).course(200), v(-t.walker.Radius-t.between(0, 0.05), 0, 0), "a kerb %.3f", ground)
	return ground.end()
}

func TestABodyMountsAKerbAtAnyAngle(t *testing.T) {
	forTrials(t, func(t *trial) {
		top := t.kerb(t.between(0.02, t.walker.StepHeight))
		angle := 1 + 89*math.Pow(t.Float64(), 3)
		w := &t.walker
		unhindered := (top.X-t.at().X)/(w.Speed*math.Sin(angle*math.Pi/180)) + w.Speed/w.Accel
		mounted := t.play(t.heading(90-angle, 0), 1.3*unhindered+0.3, func() bool { return t.at().X > top.X })
		t.expect(mounted && math.Abs(t.at().Z-top.Z) < 0.002, "at %.1f° it did not mount", angle)
	})
}

func TestAKerbAboveStepHeightIsAWall(t *testing.T) {
	forTrials(t, func(t *trial) {
		w := &t.walker
		rolledOver := w.Radius * (1 - math.Cos(w.MaxSlope)) // the round foot meets this as a walkable slope
		top := t.kerb(max(w.StepHeight, rolledOver) + t.between(0.04, 0.5))
		angle := t.between(-80, 80)
		mounted := t.play(t.heading(angle, 0), 3, func() bool { return t.at().Z > 0.005 })
		t.expect(!mounted, "at %.1f° it rose toward %.3f", angle, top)
	})
}

// neverClimbs runs and jumps in changing directions, mostly ahead. The body must stay
// within one jump of the floor, and come down when it is left alone.
func (t *trial) neverClimbs() {
	for range 12 {
		in := t.heading(t.between(-60, 60), Buttons(t.IntN(4))&(Jump|Crouch)|Buttons(t.IntN(2)))
		if t.IntN(6) == 0 {
			in.Forward = -in.Forward
		}
		climbed := t.play(in, t.between(0.1, 1), func() bool { return t.at().Z > t.walker.JumpHeight+0.02 })
		t.expect(!climbed, "it climbed")
	}
	landed := t.play(Input{}, 1.5, func() bool { return t.Grounded })
	t.expect(landed && t.at().Z < 0.005, "it hangs")
}

func TestSeamsInAWallGiveNoFooting(t *testing.T) {
	forTrials(t, func(t *trial) {
		course, depth := t.between(0.1, 1.2), t.between(0.0005, 0.02)
		c := approach().course(200)
		for z, x := 0.0, 0.0; z < 6; z += course {
			c = c.block(v(x, -200, z), v(9, 200, z+course))
			x += depth * t.between(0.2, 1)
		}
		t.begin(c, v(-1, 0, 0), "blocks %.3f m high, each up to %.4f m behind the last", course, depth)
		t.neverClimbs()
	})
}

func TestASteepSlopeIsNeverClimbed(t *testing.T) {
	forTrials(t, func(t *trial) {
		slope := t.between(t.maxSlope()+0.5, 89.9)
		t.begin(approach().then(10/tan(slope), 10).course(200), v(-1, 0, 0), "a slope of %.1f°", slope)
		t.neverClimbs()
	})
}

func TestASteepGrooveIsNeverClimbed(t *testing.T) {
	forTrials(t, func(t *trial) {
		slope := t.between(t.maxSlope()+1, 85)
		foot, top := v(0, 0, 0), v(10/tan(slope), 0, 10)
		c := approach().course(200)
		for _, side := range []float64{-1, 1} {
			wing := turn(v(-90, 0, 0), side*t.between(20, 80))
			c = c.quad(foot, top, top.Add(wing), foot.Add(wing))
		}
		t.begin(c, v(-3, 0, 0), "a groove that rises at %.1f°", slope)
		t.neverClimbs()
	})
}

func TestAWalkableSlopeCostsNoSpeedOrFooting(t *testing.T) {
	forTrials(t, func(t *trial) {
		slope := t.between(0, t.maxSlope()-0.1)
		ground := profile{v(-80, 0, -80*tan(slope)), v(80, 0, 80*tan(slope))}
		t.begin(ground.course(80), v(0, 0, ground.restHeight(0, t.walker.Radius)), "a slope of %.1f°", slope)
		in := t.heading(t.between(0, 360), 0)
		t.play(in, 2, nil)
		from := t.at()
		fell := t.play(in, 1, func() bool { return !t.Grounded })
		speed := t.at().Sub(from).Flat().Len()
		t.expect(!fell && math.Abs(speed-t.walker.Speed) < 0.03, "it ran at %.3f m/s", speed)
	})
}

// corner builds two walls that meet at x = 0, each of which leans and is warped by some millimetres.
func (t *trial) corner(height, drop float64) {
	opening := t.between(15, 170)
	most := [...]float64{0.002, 0.02, 0.2}[t.IntN(3)]
	c := approach().then(200, 0).course(200)
	for _, side := range []float64{-1, 1} {
		end := turn(v(-30, 0, 0), side*opening/2)
		lean := turn(v(0, t.between(-most, most), height), side*opening/2)
		warp := turn(v(0, t.between(-most, most)*float64(t.IntN(2)), 0), side*opening/2)
		tip := end.Scale(-0.1) // they cross, so that leaning opens no gap
		c = c.quad(tip, end, end.Add(lean).Add(warp), tip.Add(lean))
	}
	setback := (t.walker.Radius + 2*most + 0.01) / math.Sin(opening/2*math.Pi/180)
	t.begin(c, v(-setback, 0, drop), "a corner of %.1f° whose walls lean by up to %v m in %.0f", opening, most, height)
}

func TestAJumpIntoACornerLands(t *testing.T) {
	forTrials(t, func(t *trial) {
		t.corner(4, 0)
		t.neverClimbs()
	})
}

func TestAFallDownACornerTakesAsLongAsAFreeOne(t *testing.T) {
	forTrials(t, func(t *trial) {
		const drop = 30
		t.corner(40, drop)
		free := math.Sqrt(2 * drop / t.walker.Gravity)
		landed := t.play(t.heading(t.between(-10, 10), 0), 1.1*free, func() bool { return t.Grounded })
		t.expect(landed && t.at().Z < 0.005, "it hangs")
	})
}

func TestNothingTunnelsOutOfARoomOfRubble(t *testing.T) {
	forTrials(t, func(t *trial) {
		c := course{}.block(v(-4, -4, 0), v(4, 4, 6))
		for range 30 {
			at := v(t.between(-4, 4), t.between(-4, 4), t.between(0, 1.5))
			c = append(c, geom.Triangle{A: at.Add(scatter(t.Rand, 1.5)), B: at.Add(scatter(t.Rand, 1.5)), C: at.Add(scatter(t.Rand, 1.5))})
		}
		t.begin(c, v(0, 0, 2.3), "rubble")
		next := roam(t.Uint64())
		for range 10 * t.rate {
			if t.IntN(int(t.rate)) == 0 {
				t.Vel = scatter(t.Rand, 200)
				t.Grounded = false
			}
			t.play(next(), 1.001/float64(t.rate), nil)
			at := t.at()
			t.expect(max(math.Abs(at.X), math.Abs(at.Y)) < 4 && at.Z > -0.005 && at.Z < 6, "it has left the room")
		}
		t.expect(t.play(Input{}, 6, func() bool { return t.Grounded }), "it hangs")
	})
}
