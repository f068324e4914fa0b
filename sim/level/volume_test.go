package level

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
)

// bakedHull returns the hull of some points as a client would have it.
func bakedHull(t *testing.T, points []geom.Vec3) *Hull {
	t.Helper()
	hull, err := NewHull(points)
	if err != nil {
		t.Fatal(err)
	}
	l := mustNewWith(t, Content{Triangles: pane("", 0, 0).Triangles, Volumes: []Volume{{Hull: hull}}})
	return &l.Volumes()[0].Hull
}

// The distance to a box is simple on the box's own axes.
func TestATurnedBoxTouchesWhatIsWithinARadiusOfIt(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for range 30 {
		centre := scatter(r, 2000)
		half := at(0.05+2*r.Float64(), 0.05+2*r.Float64(), 0.05+2*r.Float64())
		x := scatter(r, 1).Unit()
		y := x.Cross(scatter(r, 1)).Unit()
		z := x.Cross(y)
		var points []geom.Vec3 // corners, the middles of edges and faces, and the centre
		for i := range 27 {
			p := centre.AddScaled(x, half.X*float64(i%3-1))
			points = append(points, p.AddScaled(y, half.Y*float64(i/3%3-1)).AddScaled(z, half.Z*float64(i/9-1)))
		}
		hull := bakedHull(t, points)
		distance := func(p geom.Vec3) float64 {
			beyond := func(axis geom.Vec3, half float64) float64 { return max(math.Abs(p.Sub(centre).Dot(axis))-half, 0) }
			return at(beyond(x, half.X), beyond(y, half.Y), beyond(z, half.Z)).Len()
		}
		for range 200 {
			body := geom.Upright(centre.Add(scatter(r, 6)), 0.35, 1.8)
			nearest := math.Inf(1)
			for i := range 201 {
				nearest = min(nearest, distance(body.A.Lerp(body.B, float64(i)/200)))
			}
			if got := hull.Touches(body); math.Abs(nearest-body.Radius) > 0.005 && got != (nearest < body.Radius) {
				t.Fatalf("a body whose axis is %v m away touches: %t", nearest, got)
			}
			if d := distance(body.A); (d == 0 || d > 0.005) && hull.Contains(body.A) != (d == 0) {
				t.Fatalf("wrong about containing a point %v m away", d)
			}
		}
	}
}

func TestAHullOfManyCornersIsCloseToThem(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	points := make([]geom.Vec3, 5000)
	for i := range points {
		points[i] = scatter(r, 1).Unit()
	}
	hull := bakedHull(t, points)
	for _, p := range points {
		if !hull.Contains(p.Scale(0.97)) || hull.Contains(p.Scale(1.001)) {
			t.Fatalf("the hull is not near %v", p)
		}
	}
}

func TestFlatPointsGetAThicknessAndALineHasNoHull(t *testing.T) {
	pad := bakedHull(t, []geom.Vec3{at(0, 0, 0), at(2, 0, 0), at(2, 2, 0), at(0, 2, 0)})
	if !pad.Touches(geom.Upright(at(1, 1, 0.04), 0.35, 1.8)) || pad.Touches(geom.Upright(at(1, 1, 0.06), 0.35, 1.8)) {
		t.Errorf("the pad's bounds are %v", pad.Bounds())
	}
	for _, points := range [][]geom.Vec3{nil, {{}}, {{}, at(1, 1, 1), at(2, 2, 2)}, {at(math.NaN(), 0, 0)}} {
		if _, err := NewHull(points); err == nil {
			t.Errorf("%v have a hull", points)
		}
	}
}

func TestAppendTouched(t *testing.T) {
	l := mustNewWith(t, markedUp(t))
	touched := make([]int, 0, 2)
	for x, want := range map[float64][]int{-2: nil, 0: {0}, 1.2: {0, 1}, 3.3: {1}} {
		allocations := testing.AllocsPerRun(10, func() { touched = l.AppendTouched(touched[:0], geom.Upright(at(x, 0, 0), 0.35, 1.8)) })
		if !slices.Equal(touched, want) || allocations > 0 {
			t.Errorf("at %v it touches %v with %v allocations, want %v", x, touched, allocations, want)
		}
	}
}
