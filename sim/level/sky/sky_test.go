package sky_test

import (
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/sky"
)

func box(half, bottom, top float64) []geom.Triangle {
	faces := geom.Box{Min: geom.Vec3{X: -half, Y: -half, Z: bottom}, Max: geom.Vec3{X: half, Y: half, Z: top}}.Triangles()
	return faces[:]
}

// slabs returns a hollow box of six slabs that share no corners.
func slabs(half, bottom, top float64) []geom.Triangle {
	triangles := slices.Concat(box(half+2, bottom-1, bottom), box(half+2, top, top+1))
	for _, side := range []float64{-half - 1, half} {
		alongY := geom.Box{Min: geom.Vec3{X: side, Y: -half - 0.5, Z: bottom}, Max: geom.Vec3{X: side + 1, Y: half + 0.5, Z: top}}.Triangles()
		alongX := geom.Box{Min: geom.Vec3{X: -half - 0.5, Y: side, Z: bottom}, Max: geom.Vec3{X: half + 0.5, Y: side + 1, Z: top}}.Triangles()
		triangles = slices.Concat(triangles, alongY[:], alongX[:])
	}
	return triangles
}

// sphere is made as most programs make one, so the corners at a pole differ by rounding.
func sphere(radius float64) (triangles []geom.Triangle) {
	point := func(segment, ring int) geom.Vec3 {
		yaw := float64(segment) * math.Pi / 8
		pitch := float64(ring) * math.Pi / 12
		return geom.Vec3{X: math.Cos(yaw) * math.Cos(pitch), Y: math.Sin(yaw) * math.Cos(pitch), Z: math.Sin(pitch)}.Scale(radius)
	}
	for segment := range 16 {
		for ring := -6; ring < 6; ring++ {
			a := point(segment, ring)
			b := point(segment, ring+1)
			c := point(segment+1, ring+1)
			d := point(segment+1, ring)
			triangles = append(triangles, geom.Triangle{A: a, B: b, C: c}, geom.Triangle{A: a, B: c, C: d})
		}
	}
	return triangles
}

func TestSkiesThatAreNotOneCleanMesh(t *testing.T) {
	deck := slices.Concat(box(10, -1, 0), box(1, 0, 2))
	for name, c := range map[string]struct {
		more  []geom.Triangle
		isSky bool
	}{
		"a sphere with slivers at its poles": {sphere(200), true},
		"a box of slabs":                     {slabs(100, -50, 100), true},
		"a box of slabs around a sphere":     {slices.Concat(slabs(300, -300, 300), sphere(200)), true},
		"a tall room that the deck is in":    {slabs(30, -1, 40), false},
		"a tall room with a crate":           {slices.Concat(slabs(30, -10, 40), box(1, -10, -9)), false},
		"a low room":                         {slabs(30, -5, 8), false},
	} {
		l, err := level.New(slices.Concat(deck, c.more), nil)
		if err != nil {
			t.Fatal(err)
		}
		want := l.Bounds()
		if c.isSky {
			want = geom.Box{Min: geom.Vec3{X: -10, Y: -10, Z: -1}, Max: geom.Vec3{X: 10, Y: 10, Z: 2}}
		}
		if got := sky.Find(l).Contents; got != want {
			t.Errorf("%s: the contents are %v, want %v", name, got, want)
		}
	}
}

func TestOnlyAShellAroundTheRestIsSky(t *testing.T) {
	deck := slices.Concat(box(10, -1, 0), box(1, 0, 2))
	for name, c := range map[string]struct {
		more   []geom.Triangle
		shells int
		isRoom bool
	}{
		"nothing more":        {},
		"a roof":              {more: box(12, 5, 6)},
		"a hut":               {more: box(4, 0, 4)},
		"a skybox":            {more: box(100, -50, 100), shells: 1},
		"a skybox in another": {more: slices.Concat(box(100, -50, 100), box(300, -300, 300)), shells: 2},
		"a hall":              {more: box(20, -1, 8), shells: 1, isRoom: true},
	} {
		l, err := level.New(slices.Concat(deck, c.more), nil)
		if err != nil {
			t.Fatal(err)
		}
		s := sky.Find(l)
		triangles := slices.DeleteFunc(slices.Collect(l.Triangles()), func(t geom.Triangle) bool { return !s.Has(t) })
		if len(triangles) != 12*c.shells || s.IsRoom != c.isRoom || c.shells > 0 && s.Contents.Max != (geom.Vec3{X: 10, Y: 10, Z: 2}) {
			t.Errorf("%s: %d triangles of sky around %v, a room: %t", name, len(triangles), s.Contents, s.IsRoom)
		}
		for z, want := range map[float64]bool{1: c.shells > 0, -1: false} {
			ray := geom.Ray{Origin: geom.Vec3{X: 2, Y: 3, Z: 1}, Dir: geom.Vec3{Z: z}}
			if hit, ok := l.Cast(ray, math.Inf(1)); ok && s.IsHit(ray, hit) != want {
				t.Errorf("%s: a ray along %v: on the sky %t", name, ray.Dir, !want)
			}
		}
	}
}
