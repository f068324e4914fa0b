package nav_test

import (
	"math/rand/v2"
	"os"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer"
	"github.com/hindsight/hindsight/sim/nav"
)

func zdm2(t testing.TB) *level.Level {
	t.Helper()
	const path = "../../../shared/levels/zdm2.glb"
	if _, err := os.Stat(path); err != nil || testing.Short() {
		t.Skip("the reference levels are absent, or too slow for a short run")
	}
	l, err := importer.Load(path, 1)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// follow runs the real mover along a path, never planning again, and returns
// where it ended and the waypoints that it did not reach.
func follow(l *level.Level, from geom.Vec3, path []nav.Waypoint) (geom.Vec3, []nav.Waypoint) {
	const rate, patience = 64, 5 * 64 // ticks for one waypoint
	walker := sim.DefaultWalker()
	env := sim.NewEnv(l, rate)
	body := sim.Body{Pos: from}
	for ticks := 0; len(path) > 0 && ticks < patience; ticks++ {
		way := path[0].Pos.Sub(body.Pos)
		if body.Grounded && way.Flat().Len() < 0.3 && way.Len() < 0.6 {
			path = path[1:]
			ticks = 0
			continue
		}
		in := sim.Input{Forward: sim.FullAxis, Aim: geom.Aim{Yaw: geom.AimAlong(way).Yaw}}
		if path[0].Jump && way.Z > 0.2 {
			in.Buttons = sim.Jump
		}
		body = env.Step(&walker, body, in)
	}
	return body.Pos, path
}

func TestTheMoverFollowsPaths(t *testing.T) {
	t.Parallel()
	for name, load := range map[string]func(testing.TB) *level.Level{
		"arena": func(testing.TB) *level.Level { return level.Arena() },
		"zdm2":  zdm2,
	} {
		t.Run(name, func(t *testing.T) {
			l := load(t)
			graph := nav.Build(l, nav.Agent{})
			r := rand.New(rand.NewPCG(1, 1))
			spawns := graph.Spawns()
			for i := range 64 {
				from := spawns[i%len(spawns)].Pos
				to := spawns[r.IntN(len(spawns))].Pos
				if i%2 == 1 {
					to = graph.Place(r.Uint64())
				}
				path, ok := graph.Path(nil, from, to)
				if !ok {
					t.Fatalf("no path from %.2f to %.2f", from, to)
				}
				if end, left := follow(l, from, path); len(left) > 0 {
					t.Errorf("stuck at %.2f between %.2f and %.2f (jump %t)", end, path[max(len(path)-len(left)-1, 0)].Pos, left[0].Pos, left[0].Jump)
				} else if end.Dist(to) > 1 {
					t.Errorf("ended at %.2f, not %.2f", end, to)
				}
			}
		})
	}
}

func TestSpawnsOfZdm2AreInItsArena(t *testing.T) {
	t.Parallel()
	l := zdm2(t)
	graph := nav.Build(l, nav.Agent{})
	if n := len(graph.Spawns()); n != 64 {
		t.Errorf("got %d spawns", n)
	}
	for _, s := range graph.Spawns() {
		if err := fault(l, s); err != nil || s.Pos.Z < -8.6 || s.Pos.Z > 3.2 {
			t.Errorf("spawn at %.2f: %v", s.Pos, err)
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	l := zdm2(b)
	for b.Loop() {
		nav.Build(l, nav.Agent{})
	}
}

func BenchmarkPath(b *testing.B) {
	graph := nav.Build(zdm2(b), nav.Agent{})
	r := rand.New(rand.NewPCG(1, 1))
	var path []nav.Waypoint
	b.ReportAllocs()
	for b.Loop() {
		path, _ = graph.Path(path[:0], graph.Place(r.Uint64()), graph.Place(r.Uint64()))
	}
}
