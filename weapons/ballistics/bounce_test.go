package ballistics

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

func grenade() weapons.Spec {
	return weapons.Spec{
		Projectile: weapons.Projectile{Speed: 20, Gravity: 20, Lifetime: 8 * time.Second, Bounces: true, Bounce: 0.5, Friction: 0.3, Radius: 0.05},
		Splash:     weapons.Splash{Radius: 4, Damage: 100},
	}
}

func floor() mesh { return block(at(-50, -50, -1), at(50, 50, 0)) }

var tickRates = []sim.Rate{20, 30, 64, 128}

// throw is a ball's whole flight.
type throw struct {
	path     []Bullet
	segments []weapons.Segment
	last     Outcome
}

func (th throw) end() Bullet { return th.path[len(th.path)-1] }

// throwBall flies a ball among some cover and bodies. Its scene is never that of its own time.
func throwBall(tracer *Tracer, spec *weapons.Spec, rate sim.Rate, from, vel geom.Vec3, covers []sim.Cover, bodies ...history.Body) (th throw) {
	scene := &Scene{Bodies: bodies}
	scene.SetAt(PropSource{Physics: &sim.Physics{Covers: covers}, Rate: rate}, 12345)
	th.path = []Bullet{Launch(&spec.Projectile, from, vel, 77, rate)}
	for !th.last.Ended {
		now := th.end()
		next := Step(&spec.Projectile, now, rate)
		th.last = tracer.Resolve(Shot{Weapon: spec, Shooter: shooter, From: &now, To: &next}, scene)
		th.path = append(th.path, th.last.Next)
		th.segments = append(th.segments, th.last.Segments...)
	}
	return th
}

func TestABallBouncesRollsRestsAndGoesOff(t *testing.T) {
	spec := grenade()
	tracer := tracerOf(t, concrete(floor()))
	var reference geom.Vec3
	for _, rate := range slices.Backward(tickRates) {
		th := throwBall(tracer, &spec, rate, at(0, 0, 1.65), at(12, 0, 0), nil, standing(1, 2), standing(2, 13))
		first := th.segments[0]
		fall := math.Sqrt(2 * 20 * 1.6)
		if first.Effect != weapons.Bounced || first.Surface != "concrete" || first.Normal != at(0, 0, 1) || math.Abs(first.Velocity.Z-fall/2) > 0.1 {
			t.Errorf("at %d Hz the first bounce is %+v", rate, first)
		}
		end := th.end()
		if !end.Resting || math.Abs(end.Pos.Z-0.05) > 1e-4 || end.Time != 77+rate.Time(8*time.Second) {
			t.Errorf("at %d Hz it ends as %+v", rate, end)
		}
		if rate == 128 {
			reference = end.Pos
		}
		if end.Pos.Dist(reference) > 0.5 {
			t.Errorf("at %d Hz it ends at %v, and at 128 Hz at %v", rate, end.Pos, reference)
		}
		o := &th.last
		if !o.WentOff || o.Result != weapons.Miss || o.BlastCentre() != end.Pos || len(o.Hits) != 1 || o.Hits[0].Body.ID != 2 {
			t.Errorf("at %d Hz it goes off as %+v", rate, o)
		}
	}
}

func TestABallRestsOnASlopeAsSteepAsItsFriction(t *testing.T) {
	spec := grenade()
	for rise, rests := range map[float64]bool{0.25: true, 0.35: false} {
		ramp := mesh{{A: at(-900, -900, -900*rise), B: at(900, 0, 900*rise), C: at(-900, 900, -900*rise)}}
		for _, rate := range tickRates {
			end := throwBall(tracerOf(t, concrete(ramp)), &spec, rate, at(0, 0, 0.3), at(3, 0, 0), nil).end()
			height := (end.Pos.Z - rise*end.Pos.X) / math.Hypot(1, rise)
			if end.Resting != rests || math.Abs(height-0.05) > 1e-3 {
				t.Errorf("on a slope of %v at %d Hz it ends as %+v, %v m above", rise, rate, end, height)
			}
		}
	}
}

// pit returns a closed room of single faces, with stairs, a ramp, a sharp crease, a funnel and a pillar.
func pit() mesh {
	m := flipped(block(at(-6, -6, 0), at(6, 6, 6)))
	for i := range 8 {
		m = append(m, block(at(2+0.3*float64(i), -6, 0), at(6, -3, 0.2*float64(i+1)))...)
	}
	m = append(m, block(at(-0.2, -0.2, 0), at(0.2, 0.2, 6))...)
	m = append(m, geom.Triangle{A: at(-6, 6, 3), B: at(-6, 1, 0), C: at(-1, 6, 0)})
	for _, side := range []float64{-0.4, 0.4} {
		m = append(m, geom.Triangle{A: at(-5, -4, 0.2), B: at(-2, -4, 0.6), C: at(-3.5, -4+side, 2.5)})
	}
	rim := []geom.Vec3{at(2, 2, 2), at(5, 2, 2), at(5, 5, 2), at(2, 5, 2), at(2, 2, 2)}
	for i := range 4 {
		m = append(m, geom.Triangle{A: rim[i], B: rim[i+1], C: at(3.5, 3.5, 0.3)})
	}
	return m
}

func TestABallNeverTunnelsGainsEnergyOrJitters(t *testing.T) {
	walls := pit()
	l := levelOf(t, concrete(walls))
	tracer := NewTracer(l, nil)
	rng := rand.New(rand.NewPCG(17, 2))
	for i := range 300 {
		spec := grenade()
		p := &spec.Projectile
		p.Lifetime = 20 * time.Second
		p.Bounce = 0.7 * rng.Float64()
		p.Friction = 0.15 + 0.6*rng.Float64()
		p.Radius = []float64{0.01, 0.05, 0.25}[i%3]
		rate := tickRates[i%4]
		from := at(1+4*rng.Float64(), 10*rng.Float64()-5, 4)
		th := throwBall(tracer, &spec, rate, from, randomVec(rng, []float64{1, 8, 25, 60, 500}[i%5]).Float32(), nil)

		energy := func(b Bullet) float64 { return b.Vel.Dot(b.Vel)/2 + p.Gravity*b.Pos.Z }
		for j, b := range th.path[1:] {
			before := th.path[j]
			if before.Resting && (b.Pos != before.Pos || !b.Resting) {
				t.Fatalf("throw %d moves at rest, from %+v to %+v", i, before, b)
			}
			if before.Resting {
				continue
			}
			if energy(b) > energy(before)+p.Gravity*p.Gravity/float64(rate*rate) {
				t.Fatalf("throw %d gains energy, from %+v to %+v", i, before, b)
			}
			ball := geom.Capsule{Segment: geom.Segment{A: b.Pos, B: b.Pos}, Radius: p.Radius}
			sunk := slices.ContainsFunc(l.Near(nil, ball.Bounds()), func(face geom.Triangle) bool { return ball.Gap(face) < -2*geom.Slop })
			if sunk || !l.Bounds().Overlaps(geom.BoxAt(b.Pos)) {
				t.Fatalf("throw %d gets from %+v into a wall at %+v", i, before, b)
			}
		}
		if end := th.end(); !end.Resting {
			t.Errorf("throw %d of %+v at %d Hz does not come to rest: %+v", i, *p, rate, th.path[len(th.path)-3:])
		}
	}
}

func TestABallRidesALift(t *testing.T) {
	spec := grenade()
	tracer := tracerOf(t, concrete(floor()))
	for _, travel := range []geom.Vec3{at(0, 0, 4), at(6, 0, 0), at(3, 2, 3)} {
		lift := sim.Cover{Box: geom.Box{Min: at(-1, -1, 0), Max: at(1, 1, 0.5)}, Travel: travel, Move: time.Second, Wait: 2 * time.Second}
		for _, rate := range tickRates {
			th := throwBall(tracer, &spec, rate, at(0, 0, 1), geom.Vec3{}, []sim.Cover{lift})
			for _, b := range th.path[rate.Ticks(1500*time.Millisecond):] {
				if place := b.Pos.Sub(lift.At(rate, b.Time).Min); place.Dist(at(1, 1, 0.55)) > 1e-3 || b.Riding != sim.CoverID(0) {
					t.Fatalf("on a lift by %v at %d Hz it is at %v of that: %+v", travel, rate, place, b)
				}
			}
		}
	}
}

func TestAPropNeverPushesABallThroughTheLevel(t *testing.T) {
	spec := grenade()
	tracer := tracerOf(t, concrete(floor(), sheet(2)))
	for name, c := range map[string]struct {
		cover sim.Cover
		wantX float64
	}{
		"a press": {sim.Cover{Box: geom.Box{Min: at(-1, -1, 2), Max: at(1, 1, 3)}, Travel: at(0, 0, -2.5)}, 0},
		"a ram":   {sim.Cover{Box: geom.Box{Min: at(-2, -1, 0), Max: at(-1, 1, 3)}, Travel: at(3.5, 0, 0)}, 1.95},
	} {
		c.cover.Move = 2 * time.Second
		c.cover.Wait = 1500 * time.Millisecond
		for _, rate := range tickRates {
			th := throwBall(tracer, &spec, rate, at(0, 0, 0.1), geom.Vec3{}, []sim.Cover{c.cover})
			through := slices.ContainsFunc(th.path, func(b Bullet) bool { return b.Pos.Z < 0.049 || b.Pos.X > 1.951 })
			if end := th.end(); through || !end.Resting || math.Abs(end.Pos.X-c.wantX) > 0.3 {
				t.Errorf("%s at %d Hz leaves it as %+v; through: %v", name, rate, end, through)
			}
		}
	}
}

func TestABallWakesWhenWhatItLiesOnIsGone(t *testing.T) {
	spec := grenade()
	l := levelOf(t, concrete(floor()))
	table := sim.NewEntities([]sim.EntityKind{{Box: geom.Box{Min: at(-1, -1, 0), Max: at(1, 1, 1)}, Blocks: level.Everything}}, l, 1000)
	crate := sim.Entity{ID: sim.NextEntityID(sim.FirstEntitySlot, 0), Carrier: sim.Nobody}
	table.Put(&crate)
	crate.Since = 128
	crate.Removed = true
	table.Put(&crate)

	tracer := NewTracer(l, nil)
	now := Launch(&spec.Projectile, at(0, 0, 1.5), geom.Vec3{}, 0, 64)
	for !now.Spent() {
		next := Step(&spec.Projectile, now, 64)
		now = tracer.Resolve(Shot{Weapon: &spec, From: &now, To: &next}, &Scene{Props: Props{Entities: table.ViewAt(0)}}).Next
		if now.Time.Tick() == 128 && (now.Riding != crate.ID.Prop() || math.Abs(now.Pos.Z-1.05) > 1e-3) {
			t.Errorf("on the crate it is %+v", now)
		}
	}
	if !now.Resting || now.Riding != 0 || math.Abs(now.Pos.Z-0.05) > 1e-3 {
		t.Errorf("it ends as %+v", now)
	}
}

func TestABallWithDamageOfItsOwnGoesOffOnABody(t *testing.T) {
	spec := grenade()
	spec.Damage = 120
	tracer := tracerOf(t, concrete(floor(), slab(3, 4)))
	th := throwBall(tracer, &spec, 64, at(0, 0, 1.65), at(30, 0, 2), nil, standing(shooter, 0), standing(1, -1))
	o := &th.last
	if len(th.segments) != 2 || th.segments[0].Effect != weapons.Bounced || o.Target != 1 || math.Abs(o.End().X+0.8) > 0.1 {
		t.Fatalf("got %+v", th.segments)
	}
	if len(o.Hits) != 2 || o.Hits[0].Direct || o.Hits[1].Damage() != 120 {
		t.Errorf("got %+v", o.Hits)
	}
}

func TestATimedProjectileGoesOffInTheAir(t *testing.T) {
	tracer := tracerOf(t, concrete(floor()))
	for _, timed := range []bool{false, true} {
		spec := weapons.Spec{Projectile: weapons.Projectile{Speed: 10, Lifetime: time.Second, Timed: timed}, Splash: rocket}
		if _, hits := flyThrough(tracer, &spec, alongX(2.5), &Scene{Bodies: []history.Body{standing(1, 10)}}); (len(hits) == 1) != timed {
			t.Errorf("timed %v: got %+v", timed, hits)
		}
	}
}

func BenchmarkBallStep(b *testing.B) {
	spec := grenade()
	tracer := tracerOf(b, concrete(pit()))
	th := throwBall(tracer, &spec, 64, at(3, 0, 1), at(0, -4, 0), nil)
	rest := slices.IndexFunc(th.path, func(b Bullet) bool { return b.Resting })
	for name, from := range map[string]Bullet{"flying": th.path[2], "rolling": th.path[rest-4], "resting": th.path[rest]} {
		b.Run(name, func(b *testing.B) {
			scene := &Scene{}
			for b.Loop() {
				to := Step(&spec.Projectile, from, 64)
				tracer.Resolve(Shot{Weapon: &spec, From: &from, To: &to}, scene)
			}
		})
	}
}

func TestAMineAtRestSensesABodyThatStandsStill(t *testing.T) {
	spec := grenade()
	spec.Projectile.Fuse = 1.5
	tracer := tracerOf(t, concrete(floor(), block(at(-0.6, -2, 0), at(-0.5, 2, 3))))
	for x, want := range map[float64]bool{1: true, 2: false, -1.2: false} {
		mine := Launch(&spec.Projectile, at(0, 0, 0.05), geom.Vec3{}, 0, 64)
		mine.Resting = true
		next := Step(&spec.Projectile, mine, 64)
		o := tracer.Resolve(Shot{Weapon: &spec, Shooter: shooter, From: &mine, To: &next}, &Scene{Bodies: []history.Body{standing(1, x)}})
		if o.WentOff != want || want && (len(o.Hits) != 1 || o.BlastCentre() != mine.Pos) {
			t.Errorf("with a body at %v m it got %+v", x, o)
		}
	}
}
