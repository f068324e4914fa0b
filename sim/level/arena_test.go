package level

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
)

func ExampleLevel_Cast() {
	arena := Arena()
	eye := geom.Ray{Origin: geom.Vec3{X: 27, Y: 7, Z: 1.6}, Dir: geom.Vec3{X: -1}}
	hit, ok := arena.Cast(eye, 100)
	fmt.Println(hit.Distance, hit.Normal.X, ok)
	// Output: 57 1 true
}

func TestArenaIsClosedAndFacesOutward(t *testing.T) {
	l := Arena()
	r := rand.New(rand.NewPCG(3, 3))
	if len(l.Spawns()) < 16 {
		t.Errorf("only %d spawns", len(l.Spawns()))
	}
	for _, s := range l.Spawns() {
		// Bounce about the level, so as to see it from everywhere.
		origin := s.Pos.Up(1.6)
		for range 500 {
			ray := geom.Ray{Origin: origin, Dir: scatter(r, 1).Unit()}
			hit, ok := l.Cast(ray, math.Inf(1))
			switch {
			case ok && hit.Normal.Dot(ray.Dir) >= 0:
				t.Fatalf("%v meets the back of a triangle", ray)
			case ok:
				origin = ray.At(max(hit.Distance-0.1, 0))
			case ray.Dir.Z <= 0:
				t.Fatalf("%v escapes", ray)
			}
		}
	}
}
