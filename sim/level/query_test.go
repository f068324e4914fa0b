package level

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
)

func scatter(r *rand.Rand, size float64) geom.Vec3 {
	return at(r.Float64()-0.5, r.Float64()-0.5, r.Float64()-0.5).Scale(size)
}

// soup returns triangles of very different sizes around a centre, already at
// the baked precision.
func soup(r *rand.Rand, n int, centre geom.Vec3) []geom.Triangle {
	triangles := make([]geom.Triangle, n)
	for i := range triangles {
		p := centre.Add(scatter(r, 40))
		size := 20*math.Pow(r.Float64(), 4) + 0.1
		f := face{pointAt(p), pointAt(p.Add(scatter(r, size))), pointAt(p.Add(scatter(r, size)))}
		triangles[i] = f.triangle()
	}
	return triangles
}

func mustNew(t testing.TB, triangles []geom.Triangle, spawns ...Spawn) *Level {
	t.Helper()
	l, err := New(triangles, spawns)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestQueriesMatchBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, centre := range []geom.Vec3{{}, at(99_900, -99_900, 99_900)} {
		for _, n := range []int{1, 2, 3, 9, 700} {
			triangles := soup(r, n, centre)
			l := mustNew(t, triangles)
			for i := range 400 {
				ray := geom.Ray{Origin: centre.Add(scatter(r, 50)), Dir: scatter(r, 1).Unit()}
				if i%4 == 0 {
					ray.Dir = at(0, math.Copysign(0, -1), -1)
				}
				box := geom.BoxAt(ray.Origin).Grow(8 * r.Float64())
				nearest := math.Inf(1)
				near := l.Near(nil, box)
				for _, triangle := range triangles {
					if d, ok := ray.Triangle(triangle); ok && triangle.Normal() != (geom.Vec3{}) {
						nearest = min(nearest, d)
					}
					if want := triangle.Bounds().Overlaps(box); slices.Contains(near, triangle) != want {
						t.Fatalf("Near(%v) holds %v: %t, want %t", box, triangle, !want, want)
					}
				}
				if hit, ok := l.Cast(ray, math.Inf(1)); ok != (nearest < math.Inf(1)) || ok && hit.Distance != nearest {
					t.Fatalf("Cast(%v) = %v, %t, want %v", ray, hit, ok, nearest)
				}
			}
		}
	}
}

func TestCastEdges(t *testing.T) {
	var m mesh
	m.polygon(at(0, 0, 0), at(1, 0, 0), at(1, 1, 0), at(0, 1, 0))
	l := mustNew(t, m)
	up, down := at(0, 0, 1), at(0, 0, -1)
	for name, c := range map[string]struct {
		origin, dir     geom.Vec3
		reach, distance float64
		hit             bool
	}{
		"seam":           {at(0.5, 0.5, 2), down, 9, 2, true},
		"corner":         {at(1, 1, 2), down, 9, 2, true},
		"back":           {at(0.2, 0.5, -3), up, 9, 3, true},
		"from the face":  {at(0.2, 0.5, 0), up, 0, 0, true},
		"from afar":      {at(0.2, 0.5, 1e9), down, math.Inf(1), 1e9, true},
		"at full reach":  {at(0.2, 0.5, 2), down, 2, 2, true},
		"out of reach":   {at(0.2, 0.5, 2), down, 1.999, 0, false},
		"negative reach": {at(0.2, 0.5, 2), down, -9, 0, false},
		"no direction":   {at(0.2, 0.5, 0), geom.Vec3{}, math.Inf(1), 0, false},
		"overflowing":    {at(1e308, -1e308, 1e308), down, math.Inf(1), 0, false},
		"not a number":   {at(math.NaN(), 0, 2), down, 9, 0, false},
	} {
		hit, ok := l.Cast(geom.Ray{Origin: c.origin, Dir: c.dir}, c.reach)
		if ok != c.hit || ok && hit != (Hit{Distance: c.distance, Normal: up}) {
			t.Errorf("%s: got %v, %t", name, hit, ok)
		}
	}
}

func TestNearEverything(t *testing.T) {
	l := Arena()
	if got := len(l.Near(nil, geom.Box{}.Grow(math.Inf(1)))); got != l.Len() {
		t.Errorf("got %d triangles of %d", got, l.Len())
	}
}

func TestQueriesDoNotAllocate(t *testing.T) {
	l := Arena()
	near := make([]geom.Triangle, 0, 256)
	allocs := testing.AllocsPerRun(10, func() {
		l.Cast(geom.Ray{Origin: at(27, 7, 1), Dir: at(-1, 0, 0)}, 100)
		l.Near(near, geom.BoxAt(at(27, 18, 1)).Grow(1))
	})
	if allocs != 0 {
		t.Errorf("got %v allocations", allocs)
	}
}

func TestDepthIsBounded(t *testing.T) {
	// Nested triangles invite the heuristic to peel off one at a time, and
	// copies give it nothing to cut.
	var triangles []geom.Triangle
	for size := 9e4; size > 1e-3; size *= 0.99 {
		triangles = append(triangles, geom.Triangle{A: at(size, 0, 0), B: at(0, size, 0), C: at(0, 0, size)})
	}
	l := mustNew(t, append(triangles, slices.Repeat(triangles[:1], 5000)...))
	var depth func(index uint32) int
	depth = func(index uint32) (deepest int) {
		for _, c := range l.nodes[index].children {
			if c != 0 && c.faces() == 0 {
				deepest = max(deepest, depth(c.index()))
			}
		}
		return deepest + 1
	}
	if got := depth(0); got > heuristicDepth+13 {
		t.Errorf("the tree is %d deep", got)
	}
}
