package sim

import (
	"math"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

func v(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// course is a test level under construction.
type course []geom.Triangle

func floor() course { return course{}.quad(v(-50, -50, 0), v(50, -50, 0), v(50, 50, 0), v(-50, 50, 0)) }

func (c course) quad(p, q, r, s geom.Vec3) course {
	return append(c, geom.Triangle{A: p, B: q, C: r}, geom.Triangle{A: p, B: r, C: s})
}

// wall has no thickness.
func (c course) wall(from, to geom.Vec3, height float64) course {
	return c.quad(from, to, to.Up(height), from.Up(height))
}

func (c course) block(lo, hi geom.Vec3) course {
	base := []geom.Vec3{lo, v(hi.X, lo.Y, lo.Z), v(hi.X, hi.Y, lo.Z), v(lo.X, hi.Y, lo.Z)}
	height := hi.Z - lo.Z
	for i := range base {
		c = c.wall(base[i], base[(i+1)%4], height)
	}
	return c.quad(base[0], base[1], base[2], base[3]).quad(base[0].Up(height), base[1].Up(height), base[2].Up(height), base[3].Up(height))
}

// ramp rises along +X from x and is 10 m long on the ground.
func (c course) ramp(x, degrees float64) course {
	top := 10 * math.Tan(degrees*math.Pi/180)
	return c.quad(v(x, -5, 0), v(x+10, -5, top), v(x+10, 5, top), v(x, 5, 0))
}

// stairs rise along +X from x, in 8 steps, to a long landing.
func (c course) stairs(x, rise, tread float64) course {
	for i := 0.0; i < 8; i++ {
		c = c.block(v(x+float64(i*tread), -5, i*rise), v(x+30, 5, (i+1)*rise))
	}
	return c
}

func (c course) build(t testing.TB) *level.Level {
	t.Helper()
	l, err := level.New(c, nil)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// runner is a default walker on a level.
type runner struct {
	Body
	walker Walker
	env    *Env
	rate   Rate
}

func start(l *level.Level, rate Rate, pos geom.Vec3) *runner {
	r := &runner{Body: Body{Pos: pos}, walker: DefaultWalker(), env: NewEnv(l, rate), rate: rate}
	r.step(Input{})
	return r
}

func (r *runner) step(in Input) {
	r.env.Tick++
	r.Body = r.env.Step(&r.walker, r.Body, in)
}

// hold gives the same input for a number of seconds, and calls each after every step.
func (r *runner) hold(in Input, seconds float64, each ...func()) {
	for range int(seconds * float64(r.rate)) {
		r.step(in)
		for _, f := range each {
			f()
		}
	}
}

// overlap returns how deep the body is in the level.
func (r *runner) overlap() float64 {
	capsule := geom.Upright(r.Pos, r.walker.Radius, r.walker.height(r.Crouch))
	depth := 0.0
	for _, t := range r.env.Level.Near(nil, capsule.Bounds()) {
		depth = max(depth, -capsule.Gap(t))
	}
	return depth
}

func toward(degrees float64) Input {
	return Input{Forward: FullAxis, Aim: geom.Aim{Yaw: geom.Degrees(degrees)}}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.4f, want %.4f ± %v", what, got, want, tolerance)
	}
}
