package verdict

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

func TestTheNearestMissIsTheOneThatTestingEveryBodyFinds(t *testing.T) {
	const rate = 64
	floor, err := level.New([]geom.Triangle{{A: geom.Vec3{X: -900, Y: -900}, B: geom.Vec3{X: 900, Y: -900}, C: geom.Vec3{Y: 900}}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	tracer := ballistics.NewTracer(floor, []sim.Kind{{Shape: sim.Humanoid()}})
	chance := rand.New(rand.NewPCG(5, 6))
	within := func(size float64) geom.Vec3 {
		return geom.Vec3{X: 2*chance.Float64() - 1, Y: 2*chance.Float64() - 1, Z: chance.Float64() / 20}.Scale(size)
	}
	relations := map[Relation]int{}
	for range 150 {
		scene := &ballistics.Scene{}
		for id := range 8 + chance.IntN(24) {
			looks := history.Looks{Status: sim.Status{Health: min(chance.IntN(8), 1)}, Team: sim.Team(chance.IntN(3))}
			scene.Bodies = append(scene.Bodies, history.Body{ID: sim.BodyID(id), Looks: looks, Pose: sim.Body{Pos: within(20)}.Pose()})
			scene.Moved = append(scene.Moved, within(0.15))
		}
		projectile := &weapons.Projectile{Gravity: 10 * float64(chance.IntN(2)), Lifetime: time.Second}
		search := TargetFinder{Tracer: tracer, Shooter: Player{Team: 1}}
		want := Target{Gap: math.Inf(1)}
		for from := ballistics.Launch(projectile, within(40).Up(1.5), within(60), 0, rate); !from.Spent(); {
			for i := range scene.Bodies {
				scene.Bodies[i].Pose.Pos = scene.Bodies[i].Pose.Pos.Add(scene.Moved[i])
			}
			tracer.Index(scene)
			to := ballistics.Step(projectile, from, rate)
			approached := scene.Approached(geom.Segment{A: from.Pos, B: to.Pos}, search.Within())
			search.PassStep(0, &from, &to, weapons.Impact{Distance: from.Pos.Dist(to.Pos)}, scene, approached)
			for i := range scene.Bodies {
				body := &scene.Bodies[i]
				start := scene.Start(i, from, to)
				p := tracer.ClosestApproach(geom.Segment{A: start, B: start.Lerp(to.Pos, 1)}, body, math.Inf(1))
				if body.ID != 0 && body.Alive() && body.Team != 1 && RoundLength(p.Gap) < want.Gap && p.Point != start {
					want = Target{Relation: Passed, Player: Player{Body: body.ID}, Gap: RoundLength(p.Gap), Time: to.Time}
				}
			}
			from = to
		}
		got := search.Target
		relations[got.Relation]++
		if got.Relation != want.Relation || got.Relation == Passed && (got.Body != want.Body || got.Gap != want.Gap || got.Time != want.Time) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
	if relations[Passed] < 50 || relations[NoTarget] < 10 {
		t.Errorf("the cases had only %v", relations)
	}
}
