package sight

import (
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// A wall is wrong if it stops a line that the level does not.
func TestWallsAreNoLargerThanTheLevel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	turn := geom.Aim{Yaw: geom.Degrees(31)}
	var triangles []geom.Triangle
	for y := range 20 {
		for z := range 20 {
			corner := func(dy, dz int) geom.Vec3 { return turn.Rotate(geom.Vec3{Y: float64(y + dy), Z: float64(z + dz)}) }
			for _, third := range []geom.Vec3{corner(1, 0), corner(0, 1)} {
				half := geom.Triangle{A: corner(0, 0), B: corner(1, 1), C: third}
				if random.IntN(30) > 0 {
					triangles = append(triangles, half, geom.Triangle{A: half.A, B: half.C, C: half.B}) // both sides are drawn
				}
			}
		}
	}
	l, err := level.New(triangles, nil)
	if err != nil {
		t.Fatal(err)
	}
	tree := newWallTree(findWalls(l))
	if largest := largestOf(tree.walls); largest < 30 {
		t.Errorf("the largest wall has %v m²", largest)
	}
	for range 20_000 {
		from := turn.Rotate(geom.Vec3{X: -3, Y: 24*random.Float64() - 2, Z: 24*random.Float64() - 2})
		to := turn.Rotate(geom.Vec3{X: 3, Y: 24*random.Float64() - 2, Z: 24*random.Float64() - 2})
		if _, blocked := l.Cast(rayBetween(from, to)); !blocked && tree.largestBetween(&from, &to) >= 0 {
			t.Fatalf("a wall stops the clear line from %v to %v", from, to)
		}
	}
}
