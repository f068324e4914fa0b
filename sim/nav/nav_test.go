package nav_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
)

func at(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// quad returns a parallelogram that faces along u × v.
func quad(p, u, v geom.Vec3) []geom.Triangle {
	return []geom.Triangle{{A: p, B: p.Add(u), C: p.Add(u).Add(v)}, {A: p, B: p.Add(u).Add(v), C: p.Add(v)}}
}

func ground(half float64) []geom.Triangle {
	return quad(at(-half, -half, 0), at(2*half, 0, 0), at(0, 2*half, 0))
}

// block returns a box that faces outward.
func block(lo, hi geom.Vec3) []geom.Triangle {
	x := at(hi.X-lo.X, 0, 0)
	y := at(0, hi.Y-lo.Y, 0)
	z := at(0, 0, hi.Z-lo.Z)
	return slices.Concat(quad(lo, y, x), quad(lo, z, y), quad(lo, x, z),
		quad(lo.Add(z), x, y), quad(lo.Add(x), y, z), quad(lo.Add(y), z, x))
}

// room returns a box that faces inward.
func room(lo, hi geom.Vec3) []geom.Triangle { return block(hi, lo) }

func build(t *testing.T, spawns []level.Spawn, parts ...[]geom.Triangle) (*level.Level, *nav.Graph) {
	t.Helper()
	l, err := level.New(slices.Concat(parts...), spawns)
	if err != nil {
		t.Fatal(err)
	}
	return l, nav.Build(l, nav.Agent{})
}

func fault(l *level.Level, s level.Spawn) error {
	return nav.Check(l, nav.Agent{}, []level.Spawn{s})[0].Fault
}

func TestNoFloor(t *testing.T) {
	for name, triangles := range map[string][]geom.Triangle{
		"a ceiling": quad(at(0, 0, 0), at(0, 9, 0), at(9, 0, 0)),
		"a cliff":   quad(at(0, 0, 0), at(9, 0, 12), at(0, 9, 0)),
		"a crawl":   room(at(0, 0, 0), at(9, 9, 1.7)),
	} {
		_, graph := build(t, nil, triangles)
		if _, ok := graph.Path(nil, at(4, 4, 0), at(math.NaN(), 5, 0)); ok || len(graph.Spawns()) > 0 || graph.Place(1) != (geom.Vec3{}) {
			t.Errorf("%s is a floor", name)
		}
	}
}

func TestObstacles(t *testing.T) {
	ledge := func(height float64) []geom.Triangle { return block(at(0, -5, 0), at(5, 5, height)) }
	door := func(width, height float64) []geom.Triangle {
		return slices.Concat(block(at(0, -5, 0), at(0.05, 2.1, 3)), block(at(0, 2.1+width, 0), at(0.05, 5, 3)),
			block(at(0, 2.1, height), at(0.05, 2.1+width, 3)))
	}
	slope := func(height float64) []geom.Triangle {
		return slices.Concat(ledge(height), quad(at(-2, -5, 0), at(2, 0, height), at(0, 10, 0)))
	}
	for _, c := range []struct {
		name              string
		obstacle          []geom.Triangle
		z                 float64
		there, jump, back bool
	}{
		{"step", ledge(0.44), 0.44, true, false, true},
		{"low ledge", ledge(0.55), 0.55, true, true, true},
		{"high ledge", ledge(1), 1, true, true, true},
		{"drop", ledge(3), 3, false, false, true},
		{"precipice", ledge(9), 9, false, false, false},
		{"45° slope", slope(2), 2, true, false, true},
		{"60° slope", slope(3.5), 3.5, false, false, false},
		{"door", door(0.8, 1.9), 0, true, false, true},
		{"door on a step", slices.Concat(ledge(0.2), block(at(0, -5, 2.3), at(0.2, 5, 5))), 0.2, true, false, true},
		{"low door on a high step", slices.Concat(ledge(0.4), block(at(0, -5, 2.25), at(0.2, 5, 5))), 0.4, true, false, true},
		{"door on stairs", slices.Concat(ledge(0.18), block(at(0.3, -5, 0), at(5, 5, 0.36)), block(at(0.6, -5, 0), at(5, 5, 0.54)),
			block(at(0.3, -5, 2.4), at(0.5, 5, 5))), 0.54, true, false, true},
		{"hatch on a step", slices.Concat(ledge(0.2), block(at(0, -5, 1.9), at(0.2, 5, 5))), 0.2, false, false, false},
		{"slit", door(0.65, 1.9), 0, false, false, false},
		{"hatch", door(2, 1.7), 0, false, false, false},
	} {
		a, b := at(-4, 0, 0), at(4, 0, c.z)
		l, graph := build(t, []level.Spawn{{Pos: a}, {Pos: b}}, ground(5), c.obstacle)
		there, ok := graph.Path(nil, a, b)
		back, okBack := graph.Path(nil, b, a)
		jump := slices.ContainsFunc(there, func(w nav.Waypoint) bool { return w.Jump })
		if ok != c.there || jump != c.jump || okBack != c.back {
			t.Errorf("%s: there %t, by a jump %t, back %t", c.name, ok, jump, okBack)
		}
		for from, path := range map[geom.Vec3][]nav.Waypoint{a: there, b: back} {
			if end, left := follow(l, from, path); len(left) > 0 {
				t.Errorf("%s: stuck at %.2f before %v", c.name, end, left)
			}
		}
	}
}

func TestNarrowDoorsWhereverTheyFallOnTheGrid(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 40 {
		x := r.Float64()
		y := r.Float64()
		thickness := 0.02 + 0.6*r.Float64()
		a, b := at(-1.5, -1, 0), at(2.3, -1, 0)
		l, graph := build(t, []level.Spawn{{Pos: a}}, ground(3),
			block(at(x, -3, 0), at(x+thickness, y, 3)), block(at(x, y+0.8, 0), at(x+thickness, 3, 3)))
		path, ok := graph.Path(nil, a, b)
		if end, _ := follow(l, a, path); !ok || end.Dist(b) > 0.5 {
			t.Errorf("door at %.2f, %.2f, %.2f thick: path %t, ended at %.2f", x, y, thickness, ok, end)
		}
	}
}

func TestArenaPathsAreTheSameFromEveryGoroutine(t *testing.T) {
	shared := nav.Build(level.Arena(), nav.Agent{})
	own := nav.Build(level.Arena(), nav.Agent{})
	var wg sync.WaitGroup
	for i, s := range shared.Spawns() {
		to := own.Place(uint64(i) * 7919)
		want, _ := own.Path(nil, s.Pos, to)
		wg.Go(func() {
			got, ok := shared.Path(nil, s.Pos, to)
			if err := fault(level.Arena(), s); err != nil || !ok || !slices.Equal(got, want) {
				t.Errorf("from %v: %v, got %v, want %v", s.Pos, err, got, want)
			}
		})
	}
	wg.Wait()
}

func TestAGraphIsBuiltOnceForEachAgent(t *testing.T) {
	_, graph := build(t, nil, ground(5))
	person := nav.AgentOf(&sim.Kind{Mover: sim.DefaultWalker().Spec()})
	dwarf := graph.For(nav.Agent{Height: 1})
	if graph.For(person) != graph || dwarf == graph || dwarf.Height != 1 || graph.For(nav.Agent{Height: 1}) != dwarf {
		t.Error("a graph was built twice, or for the wrong agent")
	}
}
