package ballistics

import (
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/weapontest"
)

func TestAnHonestCameraIsAlwaysBelieved(t *testing.T) {
	arena := level.Arena()
	r := rand.New(rand.NewPCG(1, 1))
	rifle := weapontest.Rifle()
	tracer := NewTracer(arena, nil)
	graph := nav.Build(arena, nav.Agent{})
	camera := weapons.Camera{MaxBack: 4, MaxSide: 1}
	shortened := 0
	for range 20_000 {
		eye := graph.Place(r.Uint64()).Up(1.66)
		scene := &Scene{Props: Props{Covers: []geom.Box{geom.BoxAt(eye.Add(geom.Vec3{X: 1.5})).Grow(1)}}}
		aim := sim.LegalAim(geom.Aim{Yaw: geom.Angle(r.Uint32()), Pitch: geom.Angle(r.Uint32()) / 2})
		boom := geom.Vec3{X: -2 - 4*r.Float64(), Y: r.NormFloat64(), Z: r.NormFloat64()}
		sight := tracer.Look(&rifle, tracer.PlaceCamera(&camera, boom, eye, aim, scene), aim, scene, shooter)
		if !tracer.CameraValid(&camera, sight, eye, scene, shooter) {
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

func TestAForgedSightIsNoBetterThanAnHonestOneFromItsCamera(t *testing.T) {
	arena := level.Arena()
	r := rand.New(rand.NewPCG(2, 2))
	rifle := weapontest.Rifle()
	tracer := NewTracer(arena, []sim.Kind{{Shape: sim.Humanoid()}})
	graph := nav.Build(arena, nav.Agent{})
	camera := weapons.Camera{MaxBack: 4, MaxSide: 1}
	sharp := 0
	rifle.Muzzle = geom.Vec3{X: 0.5, Y: -0.15, Z: -0.25}
	for range 20_000 {
		feet := graph.Place(r.Uint64())
		other := standing(1, 0)
		other.Pose.Pos = feet.Add(geom.Vec3{X: r.NormFloat64(), Y: r.NormFloat64()})
		eye := feet.Up(1.66)
		scene := &Scene{Bodies: []history.Body{other}}
		aim := sim.LegalAim(geom.Aim{Yaw: geom.Angle(r.Uint32()), Pitch: geom.Angle(r.Uint32()) / 4})
		place := tracer.PlaceCamera(&camera, geom.Vec3{X: -4 * r.Float64(), Y: r.NormFloat64(), Z: r.NormFloat64()}, eye, aim, scene)

		honest := tracer.Line(&rifle, sim.ThirdPerson, eye, tracer.Look(&rifle, place, aim, scene, shooter), scene, shooter)
		line := tracer.Line(&rifle, sim.ThirdPerson, eye, weapons.Sight{Aim: aim, Camera: place, Distance: 0.01 + 6*r.Float64()}, scene, shooter)
		if line != honest || !line.Jammed && line.Origin != eye.Add(aim.Rotate(rifle.Muzzle)) {
			t.Fatalf("from %v along %v, the forged line is %+v and the honest one %+v", eye, aim, line, honest)
		}
		if ray := (geom.Ray{Origin: line.Origin, Dir: line.Aim.Dir()}); !line.Jammed && ray.Dir.Dot(aim.Dir()) < 0.707 {
			sharp++
			if tracer.Trace(ray, 2, scene, shooter).Result != weapons.Hit {
				t.Fatalf("from %v along %v, the gun swings to %v and meets no body", eye, aim, line.Aim)
			}
		}
	}
	if sharp < 100 {
		t.Errorf("only %d shots turned sharply", sharp)
	}
}

func TestAHeadAtPointBlankIsHitFromTheMuzzle(t *testing.T) {
	tracer := newRange(t)
	rifle := weapontest.Rifle()
	eye := geom.Vec3{Z: 1.66}
	rifle.Muzzle = geom.Vec3{X: 0.5, Y: -0.2, Z: -0.1}
	rifle.FromMuzzle = true
	for _, x := range []float64{0.45, 0.6, 0.7, 1, 3} {
		scene := &Scene{Bodies: []history.Body{standing(1, x)}}
		line := tracer.Line(&rifle, sim.FirstPerson, eye, weapons.Sight{}, scene, shooter)
		got := tracer.Trace(geom.Ray{Origin: line.Origin, Dir: line.Aim.Dir()}, 100, scene, shooter)
		if got.Result != weapons.Hit || got.Hitbox != head || line.Origin.Dist(eye.Add(rifle.Muzzle)) > 1e-9 {
			t.Errorf("at %v m: %+v meets %+v", x, line, got)
		}
	}
}
