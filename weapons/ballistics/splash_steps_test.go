package ballistics

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

var rocket = weapons.Splash{Radius: 4, Damage: 80}

// testLevel is a level under construction, turned about the Z axis by yaw.
type testLevel struct {
	*testing.T
	yaw       geom.Angle
	triangles []geom.Triangle
	scene     Scene
}

func newTestLevel(t *testing.T, yaw float64) *testLevel {
	s := &testLevel{T: t, yaw: geom.Degrees(yaw)}
	s.slab(-50, 50, -1, 0)
	return s
}

func (s *testLevel) at(x, y, z float64) geom.Vec3 {
	return geom.Aim{Yaw: s.yaw}.Rotate(geom.Vec3{X: x, Y: y, Z: z})
}

func (s *testLevel) quad(a, b, c, d geom.Vec3) {
	s.triangles = append(s.triangles, geom.Triangle{A: a, B: b, C: c}, geom.Triangle{A: a, B: c, C: d})
}

// strip adds a surface that runs across the site, between two points of its profile.
func (s *testLevel) strip(x0, z0, x1, z1 float64) {
	s.quad(s.at(x0, -50, z0), s.at(x1, -50, z1), s.at(x1, 50, z1), s.at(x0, 50, z0))
}

// slab adds a box that runs across the site.
func (s *testLevel) slab(x0, x1, z0, z1 float64) {
	s.strip(x0, z1, x1, z1)
	s.strip(x0, z0, x1, z0)
	s.strip(x0, z0, x0, z1)
	s.strip(x1, z0, x1, z1)
}

// stairs adds a flight that climbs from X = 0 to a landing, and returns its height at any X.
func (s *testLevel) stairs(steps int, rise, run float64) func(x float64) float64 {
	for i := range steps {
		s.slab(float64(i)*run, 50, float64(i)*rise, float64(i+1)*rise)
	}
	return func(x float64) float64 { return rise * min(max(math.Floor(x/run)+1, 0), float64(steps)) }
}

func (s *testLevel) tracer() *Tracer {
	l, err := level.New(s.triangles, nil)
	if err != nil {
		s.Fatal(err)
	}
	return NewTracer(l, []sim.Kind{{Shape: sim.Humanoid()}})
}

func victimAt(feet geom.Vec3, crouch float64) *history.Body {
	body := standing(1, 0)
	body.Pose = sim.Body{Pos: feet, Crouch: crouch}.Pose()
	return &body
}

// damage returns what a blast does to a victim on the site, and what it would do in the open.
func (s *testLevel) damage(blast geom.Vec3, victim *history.Body) (got, inTheOpen int) {
	open := &testLevel{T: s.T}
	open.slab(-1, 1, -101, -100)
	got, _ = s.tracer().Blast(&rocket, blast, victim, &s.scene)
	inTheOpen, _ = open.tracer().Blast(&rocket, blast, victim, &Scene{})
	return got, inTheOpen
}

func TestABlastPassesWhatIsLow(t *testing.T) {
	for name, c := range map[string]struct {
		build       func(*testLevel)
		blast, feet geom.Vec3
		least, most int
	}{
		"flat ground":        {func(*testLevel) {}, geom.Vec3{X: -0.05, Z: 0.04}, geom.Vec3{X: 1}, 60, 63},
		"a step":             {func(s *testLevel) { s.slab(0, 9, 0, 0.18) }, geom.Vec3{X: -0.05, Z: 0.04}, geom.Vec3{X: 1, Z: 0.18}, 53, 58},
		"a step down":        {func(s *testLevel) { s.slab(-9, 0, 0, 0.45) }, geom.Vec3{X: -0.7, Z: 0.451}, geom.Vec3{X: 0.4}, 50, 65},
		"a thin sill":        {func(s *testLevel) { s.strip(0, 0, 0, 0.45) }, geom.Vec3{X: -0.05, Z: 0.04}, geom.Vec3{X: 1}, 50, 63},
		"a jump":             {func(s *testLevel) { s.slab(0, 9, 0, 0.3) }, geom.Vec3{X: -0.05, Z: 0.01}, geom.Vec3{X: 1, Z: 1.2}, 40, 55},
		"a ramp's crest":     {func(s *testLevel) { s.strip(-1, 0, 0, 0.9); s.slab(0, 9, 0, 0.9) }, geom.Vec3{X: -0.8, Z: 0.2}, geom.Vec3{X: 1.5, Z: 0.9}, 10, 35},
		"a kerb and a crate": {func(s *testLevel) { s.slab(0, 9, 0, 0.2); s.slab(1.5, 3, 0, 1) }, geom.Vec3{X: -0.05, Z: 0.01}, geom.Vec3{X: 1.8, Z: 1}, 20, 40},
		"a lift as a step": {
			func(s *testLevel) {
				s.scene.Covers = []geom.Box{{Min: geom.Vec3{Y: -2}, Max: geom.Vec3{X: 4, Y: 2, Z: 0.3}}}
			},
			geom.Vec3{X: -0.05, Z: 0.04}, geom.Vec3{X: 1, Z: 0.3}, 45, 58,
		},
		"a shut door on a step": {
			func(s *testLevel) {
				s.slab(0, 9, 0, 0.18)
				s.scene.Covers = []geom.Box{{Min: geom.Vec3{X: 0.4, Y: -2, Z: 0.19}, Max: geom.Vec3{X: 0.42, Y: 2, Z: 2.3}}}
			},
			geom.Vec3{X: -0.05, Z: 0.04}, geom.Vec3{X: 1, Z: 0.18}, 0, 0,
		},
		"a waist-high wall": {func(s *testLevel) { s.slab(0, 0.2, 0, 1) }, geom.Vec3{X: -0.05, Z: 0.04}, geom.Vec3{X: 1}, 0, 0},
		"an embankment":     {func(s *testLevel) { s.strip(0, 0, 1.3, 1.3); s.strip(1.3, 1.3, 2.6, 0) }, geom.Vec3{X: -0.05, Z: 0.04}, geom.Vec3{X: 3}, 0, 0},
	} {
		for _, crouch := range []float64{0, 1} {
			s := newTestLevel(t, 0)
			c.build(s)
			if got, _ := s.damage(c.blast, victimAt(c.feet, crouch)); got < c.least || got > c.most {
				t.Errorf("%s, at a crouch of %v: %d damage, want %d to %d", name, crouch, got, c.least, c.most)
			}
		}
	}
}

// generator draws the figures of one generated level.
type generator struct{ *rand.Rand }

func (d generator) between(lo, hi float64) float64 { return lo + d.Float64()*(hi-lo) }

func TestNoStairCancelsABlast(t *testing.T) {
	hidden := 0
	for seed := range uint64(1500) {
		d := generator{rand.New(rand.NewPCG(seed, 0))}
		s := newTestLevel(t, d.between(0, 360))
		steps := 1 + d.IntN(12)
		rise := d.between(0.05, 0.45)
		run := d.between(0.25, 0.6)
		ground := s.stairs(steps, rise, run)

		// The blast is on a tread or before a riser, and the victim is up or down the flight.
		x := d.between(-1, float64(steps)*run+1)
		height := d.between(0.001, 0.05)
		if d.IntN(2) == 0 {
			x = float64(d.IntN(steps))*run - d.between(0.001, 0.05)
			height = d.between(0.001, rise)
		}
		feetX := x + d.between(-2, 2)
		blast := s.at(x, 0, ground(x)+height)
		victim := victimAt(s.at(feetX, d.between(-1, 1), ground(feetX)), float64(d.IntN(2)))

		// The ground is above the line to the feet by at most a step, or by a landing's share of the climb.
		detour := 2 * max(rise, math.Abs(ground(feetX)-ground(x)))
		got, inTheOpen := s.damage(blast, victim)
		least := inTheOpen - int(detour/rocket.Radius*float64(rocket.Damage)) - 1
		if got < least || got > inTheOpen || got == 0 && inTheOpen > 40 {
			t.Errorf("seed %d: %d damage, and %d in the open", seed, got, inTheOpen)
		}
		if !s.tracer().Clear(blast, victim.Pose.Pos.Up(1), &s.scene) {
			hidden++
		}
	}
	if hidden < 300 {
		t.Errorf("the stairs hid only %d victims", hidden)
	}
}

func TestNoBlastPassesWhatHidesABody(t *testing.T) {
	// Each builds a site, and returns a blast and the feet of a victim of some height.
	type builder func(s *testLevel, d generator, height float64) (blast, feet geom.Vec3)
	thickness := func(d generator) float64 { return []float64{0, 0.01, 0.3}[d.IntN(3)] }
	for name, build := range map[string]builder{
		"a wall": func(s *testLevel, d generator, height float64) (blast, feet geom.Vec3) {
			top := height + d.between(0, 0.5)
			thick := thickness(d)
			s.slab(0, thick, 0, top)
			return s.at(-d.between(0.001, 2), 0, d.between(0.001, top)), s.at(thick+d.between(0.4, 2), 0, 0)
		},
		"a wall across stairs": func(s *testLevel, d generator, height float64) (blast, feet geom.Vec3) {
			ground := s.stairs(8, d.between(0.1, 0.45), 0.3)
			wall := d.between(0, 2.4)
			side := float64(2*d.IntN(2) - 1)
			x := wall - side*d.between(0.001, 1.5)
			feetX := wall + side*d.between(0.4, 1.5)
			s.strip(wall, 0, wall, max(ground(x)+0.05, ground(wall)+height, ground(feetX)+height))
			return s.at(x, 0, ground(x)+0.04), s.at(feetX, 0, ground(feetX))
		},
		"the back of a flight": func(s *testLevel, d generator, height float64) (blast, feet geom.Vec3) {
			for i := range 8 {
				s.slab(0.3*float64(i-8), 0, 0, height*float64(i+1)/8)
			}
			step := d.IntN(8)
			return s.at(0.3*float64(step-8)-0.02, 0, height*float64(step)/8+0.02), s.at(d.between(0.4, 2), 0, 0)
		},
		"the end of a wall": func(s *testLevel, d generator, _ float64) (blast, feet geom.Vec3) {
			s.slab(-0.2, 9, 0, 0.2)
			s.quad(s.at(0, -9, 0), s.at(0, 0, 0), s.at(0, 0, 3), s.at(0, -9, 3))
			return s.at(-d.between(0.21, 1), -d.between(0.01, 1), 0.03), s.at(d.between(0.4, 1), -d.between(0.4, 1), 0.2)
		},
		"a floor above": func(s *testLevel, d generator, _ float64) (blast, feet geom.Vec3) {
			under := d.between(0.1, 2.5)
			thick := thickness(d)
			s.slab(-9, 9, under, under+thick)
			return s.at(0, 0, d.between(0.001, under-0.001)), s.at(d.between(0, 2), 0, under+thick)
		},
		"a ceiling": func(s *testLevel, d generator, height float64) (blast, feet geom.Vec3) {
			under := height + d.between(0, 0.5)
			thick := thickness(d)
			s.slab(-9, 9, under, under+thick)
			return s.at(0, 0, under+thick+d.between(0.001, 0.5)), s.at(d.between(0, 2), 0, 0)
		},
		"the edge of a terrace": func(s *testLevel, d generator, height float64) (blast, feet geom.Vec3) {
			top := height + d.between(0.1, 1)
			s.slab(-9, 0, 0, top)
			return s.at(-d.between(0.3, 1), 0, top+0.005), s.at(d.between(0.4, 2), 0, 0)
		},
	} {
		inReach := 0
		for seed := range uint64(300) {
			d := generator{rand.New(rand.NewPCG(seed, 1))}
			s := newTestLevel(t, d.between(0, 360))
			crouch := float64(d.IntN(2))
			blast, feet := build(s, d, sim.Humanoid().Height.At(crouch))
			got, inTheOpen := s.damage(blast, victimAt(feet, crouch))
			if got != 0 {
				t.Errorf("%s, seed %d: %d damage", name, seed, got)
			}
			inReach += min(inTheOpen, 1)
		}
		if inReach < 250 {
			t.Errorf("%s: only %d victims were within the radius", name, inReach)
		}
	}
}

func TestAFuseSensesOverAStepAndNotThroughAWall(t *testing.T) {
	for top, want := range map[float64]weapons.Result{0.4: weapons.Hit, 2: weapons.Miss} {
		s := newTestLevel(t, 0)
		s.slab(0, 0.1, 0, top)
		s.scene.Bodies = []history.Body{*victimAt(geom.Vec3{X: 1}, 1)}
		from := Bullet{Pos: geom.Vec3{X: -0.05, Y: -5, Z: 0.05}}
		to := Bullet{Pos: geom.Vec3{X: -0.05, Y: 5, Z: 0.05}, Time: sim.OneTick}
		if got := s.tracer().Sweep(&weapons.Projectile{Fuse: 1.5}, from, to, &s.scene, shooter); got.Result != want {
			t.Errorf("along an obstacle %v m high: got %+v", top, got)
		}
	}
}
