package ballistics

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

func randomVec(rng *rand.Rand, size float64) geom.Vec3 {
	return geom.Vec3{X: 2*rng.Float64() - 1, Y: 2*rng.Float64() - 1, Z: 2*rng.Float64() - 1}.Scale(size)
}

// randomScene has up to 128 bodies, packed or spread, slow or fast, some dead and some on one spot.
func randomScene(rng *rand.Rand) *Scene {
	s := &Scene{}
	size := math.Pow(10, 3*rng.Float64())
	speed := math.Pow(10, 3*rng.Float64()-2.5)
	swept := rng.IntN(3) == 0
	for id := range 1 + rng.IntN(sim.MaxBodies) {
		body := standing(sim.BodyID(id), 0)
		yaw := geom.Degrees(360 * rng.Float64())
		body.Pose = sim.Body{Pos: randomVec(rng, size), Facing: geom.Euler{Yaw: yaw}, Aim: geom.Aim{Yaw: yaw}}.Pose()
		moved := randomVec(rng, speed)
		switch kind := rng.IntN(10); {
		case kind == 0:
			body.Health = 0
		case kind == 1 && id > 0:
			body.Pose = s.Bodies[id-1].Pose
			moved = s.Moved[id-1]
		}
		s.Bodies = append(s.Bodies, body)
		s.Moved = append(s.Moved, moved)
		if swept {
			s.SweptBy = append(s.SweptBy, randomVec(rng, speed))
		}
	}
	return s
}

// randomStep is a step of a bullet in or around a scene.
func randomStep(rng *rand.Rand, s *Scene) (from, to Bullet) {
	around := s.Bodies[rng.IntN(len(s.Bodies))].Pose.Pos.Up(1)
	from.Pos = around.Add(randomVec(rng, math.Pow(10, 4*rng.Float64()-1)))
	to.Pos = from.Pos.Add(randomVec(rng, math.Pow(10, 3*rng.Float64()-1.5)))
	to.Time = sim.OneTick - sim.Time(rng.IntN(2)*rng.IntN(int(sim.OneTick)))
	return from, to
}

func TestTheBroadPhaseChangesNoResult(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	tracer := newRange(t)
	var hits, blasts, passes, receding int
	for range 150 {
		plain := randomScene(rng)
		indexed := *plain
		tracer.Index(&indexed)
		tracer.FromCentre = rng.IntN(2) == 0
		for range 60 {
			from, to := randomStep(rng, plain)
			projectile := &weapons.Projectile{Fuse: float64(rng.IntN(2)) * 5 * rng.Float64()}
			reference := NewTracer(tracer.level, tracer.kinds) // which has no hitboxes placed yet
			reference.FromCentre = tracer.FromCentre
			want := reference.Sweep(projectile, from, to, plain, shooter)
			if got := tracer.Sweep(projectile, from, to, &indexed, shooter); got != want {
				t.Fatalf("a step from %v to %v meets %+v, and %+v when every body is tested", from.Pos, to.Pos, got, want)
			}
			if want.Result == weapons.Hit {
				hits++
			}

			step := geom.Segment{A: from.Pos, B: to.Pos}
			distance := math.Pow(10, 4*rng.Float64()-1)
			splash := &weapons.Splash{Radius: min(distance, 10), Damage: 100}
			ray, _ := rayBetween(from.Pos, to.Pos)
			centre := ray.At(max(want.Distance-blastOffset, 0))
			inBlast := slices.Collect(indexed.Near(geom.Segment{A: centre, B: centre}, splash.Radius).All)
			approached := slices.Collect(indexed.Approached(step, distance).All)
			if len(approached) == 0 && indexed.Near(step, distance) != (Candidates{}) {
				receding++
			}
			for i := range plain.Bodies {
				body := &plain.Bodies[i]
				damage, _ := reference.Blast(splash, centre, body, plain)
				if damage > 0 {
					blasts++
					if !slices.Contains(inBlast, i) {
						t.Fatalf("a blast at %v leaves out the body at %v", to.Pos, body.Pose.Pos)
					}
				}
				way := geom.Segment{A: plain.Start(i, from, to), B: to.Pos}
				if p := reference.ClosestApproach(way, body, distance); body.Alive() && p.Gap < distance && p.Point != way.A {
					passes++
					if !slices.Contains(approached, i) {
						t.Fatalf("the step %v leaves out the body at %v, which it passes by %v m", step, body.Pose.Pos, p.Gap)
					}
				}
			}
		}
	}
	if min(hits, blasts, passes) < 500 || receding < 50 {
		t.Errorf("the cases had only %d hits, %d blasts, %d passes and %d steps away from all", hits, blasts, passes, receding)
	}
}

func TestAStepTestsAboutAsManyBodiesInAnyCrowd(t *testing.T) {
	const spacing, steps = 6, 2000
	rng := rand.New(rand.NewPCG(3, 4))
	tracer := newRange(t)
	for _, side := range []int{3, 8, 11} {
		scene := &Scene{}
		for i := range side * side {
			body := standing(sim.BodyID(i), float64(spacing*(i%side)))
			body.Pose.Pos.Y = float64(spacing * (i / side))
			scene.Bodies = append(scene.Bodies, body)
		}
		tracer.Index(scene)
		tested := 0
		for range steps {
			from := geom.Vec3{X: rng.Float64(), Y: rng.Float64()}.Scale(float64(spacing * side)).Up(1.5)
			tested += len(slices.Collect(scene.Near(geom.Segment{A: from, B: from.Add(randomVec(rng, 0.6))}, 0).All))
		}
		if tested > 3*steps/2 {
			t.Errorf("among %d bodies, %d steps test %d", side*side, steps, tested)
		}
		if allocs := testing.AllocsPerRun(10, func() { tracer.Index(scene) }); allocs != 0 {
			t.Errorf("indexing %d bodies again allocates %v times", side*side, allocs)
		}
	}
}
