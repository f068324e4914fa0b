package sim

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
)

var trials = flag.Int("trials", 40, "generated courses of each kind at each tick rate")

// trial is one walker on one generated course. Its tests build the course along +X
// from the origin, and the trial turns and shifts it, so that nothing lies on an axis.
type trial struct {
	*testing.T
	*rand.Rand
	runner
	yaw    float64 // degrees
	origin geom.Vec3
	about  string
}

// forTrials runs a test on seeded trials at every rate. Half have the default walker.
func forTrials(t *testing.T, test func(*trial)) {
	atEveryRate(t, func(t *testing.T, rate Rate) {
		for seed := range uint64(*trials) {
			t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
				tr := &trial{T: t, Rand: rand.New(rand.NewPCG(seed, uint64(rate)))}
				tr.rate = rate
				tr.walker = DefaultWalker()
				if seed%2 == 1 {
					tr.varyWalker()
				}
				if seed%4 > 0 {
					tr.yaw = tr.between(0, 360)
					tr.origin = scatter(tr.Rand, 200)
				}
				test(tr)
			})
		}
	})
}

func (t *trial) between(least, most float64) float64 { return least + (most-least)*t.Float64() }

func (t *trial) varyWalker() {
	w := &t.walker
	w.Radius = t.between(0.2, 0.6)
	w.Height = t.between(2.5, 6) * w.Radius
	w.CrouchHeight = max(2*w.Radius, 0.7*w.Height)
	w.StepHeight = t.between(0.15, 0.6)
	w.Speed = t.between(1.5, 15)
	w.Accel = t.between(10, 150)
	w.AirAccel = t.between(0, 100)
	w.MaxSlope = t.between(30, 60) * math.Pi / 180
}

func (t *trial) maxSlope() float64 { return t.walker.MaxSlope * 180 / math.Pi }

func turn(p geom.Vec3, degrees float64) geom.Vec3 {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return v(p.X*cos-p.Y*sin, p.X*sin+p.Y*cos, p.Z)
}

// begin builds the course and puts the body on it. The rest describes it, for a failure.
func (t *trial) begin(c course, pos geom.Vec3, format string, args ...any) {
	place := func(p geom.Vec3) geom.Vec3 { return turn(p, t.yaw).Add(t.origin) }
	var placed course
	for _, face := range c {
		placed = append(placed, geom.Triangle{A: place(face.A), B: place(face.B), C: place(face.C)})
	}
	t.about = fmt.Sprintf(format, args...)
	t.env = NewEnv(placed.build(t), t.rate)
	t.Body = Body{Pos: place(pos)}
}

// at returns the body's position in the course's own frame.
func (t *trial) at() geom.Vec3 { return turn(t.Pos.Sub(t.origin), -t.yaw) }

// heading returns the input that runs at an angle to the course's +X.
func (t *trial) heading(degrees float64, buttons Buttons) Input {
	in := toward(t.yaw + degrees)
	in.Buttons = buttons
	return in
}

// play holds an input for up to some seconds, and reports whether done came true
// sooner. On every tick, the body must be outside the level.
func (t *trial) play(in Input, seconds float64, done func() bool) bool {
	t.Helper()
	for range int(seconds * float64(t.rate)) {
		t.step(in)
		depth := t.overlap()
		t.expect(depth < 0.005, "it is %.4f m into the level", depth)
		if done != nil && done() {
			return true
		}
	}
	return false
}

func (t *trial) expect(ok bool, format string, args ...any) {
	if !ok {
		t.Helper()
		t.Fatalf("%s: %s, at %.4f with a velocity of %.3f\n%+v", t.about, fmt.Sprintf(format, args...), t.at(), turn(t.Vel, -t.yaw), t.walker)
	}
}

// profile is ground that is the same all along Y: its corners, in order of X.
type profile []geom.Vec3

func (p profile) then(x, z float64) profile { return append(p, p[len(p)-1].Add(v(x, 0, z))) }

func (p profile) end() geom.Vec3 { return p[len(p)-1] }

func (p profile) course(halfWidth float64) (c course) {
	side := v(0, halfWidth, 0)
	for i := range len(p) - 1 {
		c = c.quad(p[i].Sub(side), p[i+1].Sub(side), p[i+1].Add(side), p[i].Add(side))
	}
	return c
}

// restHeight returns the height of the feet of a round foot that rests on p at x.
func (p profile) restHeight(x, radius float64) float64 {
	low, high := -20.0, 20.0
	for range 30 {
		middle := (low + high) / 2
		above := geom.Segment{A: v(x, 0, middle+radius), B: v(x, 0, 50)}
		free := true
		for i := range len(p) - 1 {
			onGround, onAxis := geom.Segment{A: p[i], B: p[i+1]}.Closest(above)
			free = free && onGround.Dist(onAxis) >= radius
		}
		if free {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}

// headroom returns how high a lintel from one X to another must be for a walker to pass under it on p.
func (p profile) headroom(from, to float64, w *Walker) float64 {
	need := math.Inf(-1)
	for x := from - w.Radius; x <= to+w.Radius; x += 0.004 {
		beside := max(from-x, x-to, 0)
		crown := math.Sqrt(max(w.Radius*w.Radius-beside*beside, 0))
		need = max(need, p.restHeight(x, w.Radius)+w.Height-w.Radius+crown)
	}
	return need
}
