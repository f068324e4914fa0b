package world

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

func TestWorldNumbersLivesAcrossBodies(t *testing.T) {
	w, err := New(sim.NewEnv(level.Arena(), 64), []sim.Kind{{Health: 100, Mover: sim.DefaultWalker().Spec()}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	expect := func(step string, status sim.Status, present, alive []sim.BodyID) {
		t.Helper()
		gotPresent := slices.Collect(w.Present().All())
		gotAlive := slices.Collect(w.Alive().All())
		if w.Status(100) != status || !slices.Equal(gotPresent, present) || !slices.Equal(gotAlive, alive) {
			t.Errorf("%s: %+v, present %v, alive %v", step, w.Status(100), gotPresent, gotAlive)
		}
	}
	w.Spawn(3, 0, level.Spawn{}, geom.Vec3{})
	w.Spawn(100, 0, level.Spawn{Pos: geom.Vec3{X: 1, Y: 7}}, geom.Vec3{})
	expect("spawned", sim.Status{Stint: sim.Stint{Life: 1}, Health: 100}, []sim.BodyID{3, 100}, []sim.BodyID{3, 100})
	spot := geom.Vec3{X: 4, Y: 7}
	w.Teleport(100, spot)
	err = w.Step(100, sim.Input{})
	if body := w.Body(100); err != nil || body.Pos != spot || !body.Grounded {
		t.Errorf("after a teleport and a step: %+v", body)
	}
	w.Hurt(100, 150)
	expect("killed", sim.Status{Stint: sim.Stint{Life: 1, Teleports: 1}}, []sim.BodyID{3, 100}, []sim.BodyID{3})
	w.Remove(100)
	expect("removed", sim.Status{Stint: sim.Stint{Life: 1, Teleports: 1}}, []sim.BodyID{3}, []sim.BodyID{3})
	w.Spawn(100, 0, level.Spawn{}, geom.Vec3{})
	expect("id used again", sim.Status{Stint: sim.Stint{Life: 2, Teleports: 1}, Health: 100}, []sim.BodyID{3, 100}, []sim.BodyID{3, 100})
}
