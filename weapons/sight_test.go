package weapons

import (
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
)

func TestAnHonestCameraIsAlwaysBelieved(t *testing.T) {
	arena, r, rifle := level.Arena(), rand.New(rand.NewPCG(1, 1)), Rifle()
	tracer, graph := NewTracer(arena, nil), nav.Build(arena, nav.Agent{})
	camera, shortened := Camera{MaxBack: 4, MaxSide: 1}, 0
	for range 20_000 {
		eye := graph.Place(r.Uint64()).Up(1.66)
		scene := &Scene{Covers: []geom.Box{geom.BoxAt(eye.Add(geom.Vec3{X: 1.5})).Grow(1)}}
		aim := sim.LegalAim(geom.Aim{Yaw: geom.Angle(r.Uint32()), Pitch: geom.Angle(r.Uint32()) / 2})
		boom := geom.Vec3{X: -2 - 4*r.Float64(), Y: r.NormFloat64(), Z: r.NormFloat64()}
		sight := tracer.Look(&rifle, tracer.Place(&camera, boom, eye, aim, scene), aim, scene, shooter)
		if !tracer.Believes(&camera, sight, eye, scene) {
			t.Fatalf("from %v, %+v is not believed", eye, sight)
		}
		if sight.Camera.Dist(eye) < 1.9 {
			shortened++
		}
	}
	if shortened < 1000 {
		t.Errorf("only %d booms met a wall", shortened)
	}
}
