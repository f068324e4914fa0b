package geom

import (
	"math"
	"math/rand/v2"
	"testing"
)

// point is sometimes on a coarse grid, which makes parallel, touching and
// degenerate shapes common.
func point(r *rand.Rand, coarse bool) Vec3 {
	if coarse {
		return Vec3{float64(r.IntN(3) - 1), float64(r.IntN(3) - 1), float64(r.IntN(3) - 1)}
	}
	return Vec3{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}
}

func TestClosestBeatsEverySampledPair(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 2000 {
		p := func() Vec3 { return point(r, i%2 == 0) }
		tri := Triangle{p(), p(), p()}
		seg := Segment{p(), p()}
		onT, onS := tri.Closest(seg)
		sampled := math.Inf(1)
		const n = 24
		for u := 0.0; u <= n; u++ {
			for v := 0.0; u+v <= n; v++ {
				q := tri.A.AddScaled(tri.B.Sub(tri.A), u/n).AddScaled(tri.C.Sub(tri.A), v/n)
				sampled = min(sampled, q.Dist(seg.Nearest(q)))
			}
		}
		if got := onT.Dist(onS); got > sampled+1e-9 || got < sampled-0.25 || seg.Nearest(onS).Dist(onS) > 1e-9 {
			t.Fatalf("%v to %v: distance %v, sampling found %v", tri, seg, got, sampled)
		}
	}
}

func TestRayCapsuleMatchesMarching(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	hits := 0
	for i := range 10000 {
		p := func() Vec3 { return point(r, i%2 == 0) }
		c := Capsule{Segment{p(), p()}, 0.6}
		ray := Ray{p().Scale(2), p().Unit()}
		if ray.Dir == (Vec3{}) {
			continue
		}
		want := 0.0
		for want < 30 {
			gap := c.Nearest(ray.At(want)).Dist(ray.At(want)) - c.Radius
			if gap < 1e-9 {
				break
			}
			want += gap
		}
		got, ok := ray.Capsule(c)
		if ok != (want < 30) || ok && math.Abs(got-want) > 1e-5 {
			t.Fatalf("%v at %v = %v, %v; marching found %v", ray, c, got, ok, want)
		}
		if ok {
			hits++
		}
	}
	if hits < 100 {
		t.Fatalf("only %d rays hit", hits)
	}
}

func TestRayMeetsBothSidesAndTheSeam(t *testing.T) {
	a := Vec3{0.1, 0.1, 0.3}
	b := Vec3{3.3, 0.2, 0.7}
	c := Vec3{3.1, 2.9, 0.1}
	d := Vec3{0.3, 3.7, 0.2}
	for i := 1.0; i < 1000; i++ {
		for _, origin := range []Vec3{{1, 2, 9}, {2, 1, -9}} {
			target := a.Lerp(c, i/1000)
			ray := Ray{origin, target.Sub(origin).Unit()}
			distance, ok := ray.Triangle(Triangle{a, b, c})
			if !ok {
				distance, ok = ray.Triangle(Triangle{a, c, d})
			}
			if !ok || ray.At(distance).Dist(target) > 1e-9 {
				t.Fatalf("the ray from %v to %v got %v, %v", origin, target, distance, ok)
			}
		}
	}
}

func TestSweepStopsAtTheFirstTouch(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	contacts := 0
	for i := range 3000 {
		p := func() Vec3 { return point(r, i%2 == 0) }
		tri := Triangle{p(), p(), p()}
		feet := p()
		move := p().Scale(2)
		at := func(f float64) Capsule { return Upright(feet.AddScaled(move, f), 0.35, 1.8) }
		if at(0).Gap(tri) < 0 {
			continue
		}
		free := 1.0
		if contact, ok := at(0).Sweep(move, tri); ok {
			contacts++
			free = contact.Fraction
			if gap := at(free).Gap(tri); gap > 0.02 {
				t.Fatalf("stopped %v short of %v", gap, tri)
			}
		}
		for f := 0.0; f <= 100; f++ {
			if gap := at(free * f / 100).Gap(tri); gap < -Slop*1.01 {
				t.Fatalf("sank %v into %v", -gap, tri)
			}
		}
	}
	if contacts < 100 {
		t.Fatalf("only %d contacts", contacts)
	}
}

func TestRayBoxMatchesItsFaces(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	box := Box{Vec3{-0.5, -0.7, -0.2}, Vec3{0.6, 0.3, 0.9}}
	hits := 0
	for i := range 4000 {
		ray := Ray{point(r, i%2 == 0), point(r, i%2 == 0).Unit()}
		if ray.Dir == (Vec3{}) {
			continue
		}
		want := math.Inf(1)
		for _, face := range box.Triangles() {
			if d, ok := ray.Triangle(face); ok && face.Normal().Dot(ray.Dir) < 0 {
				want = min(want, d)
			}
		}
		if box.Overlaps(BoxAt(ray.Origin)) {
			want = 0
		}
		got, ok := ray.Box(box)
		if ok == math.IsInf(want, 1) || ok && math.Abs(got-want) > 1e-9 {
			t.Fatalf("%v meets the box at %v, %v, and its faces at %v", ray, got, ok, want)
		}
		if got > 0 && ok {
			hits++
		}
	}
	if hits < 100 {
		t.Fatalf("only %d rays hit", hits)
	}
}
