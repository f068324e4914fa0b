package room_test

import (
	"math"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

var unstorable = []geom.Vec3{{X: math.NaN()}, {Y: math.Inf(1)}, {Z: math.Inf(-1)}, {X: 3e6}, {Y: -1e300}}

// placer spawns players as it is told.
type placer struct {
	room.BaseRules
	as room.Placement
}

func (p *placer) Spawn(*room.Room, sim.BodyID) room.Placement { return p.as }

func TestAPlaceThatCannotBeStoredIsRefused(t *testing.T) {
	cfg := gametest.Deathmatch()
	rules := &placer{}
	cfg.Rules = func() room.Rules { return rules }
	var heard []error
	cfg.Hooks.Failed = func(err error) { heard = append(heard, err) }
	r := newRoom(t, cfg)
	p := join(r, "a")
	rules.as.Pos = geom.Vec3{X: 500_000, Y: 2, Z: 3}
	if err := r.Spawn(0); err != nil || r.Body(0).Pos != rules.as.Pos {
		t.Fatalf("a spawn within range gave %v, at %v", err, r.Body(0).Pos)
	}
	body := r.Body(0)
	status := r.Status(0)
	events := len(p.events)

	for _, bad := range unstorable {
		for what, as := range map[string]room.Placement{"position": {Spawn: level.Spawn{Pos: bad}}, "velocity": {Vel: bad}} {
			heard = nil
			rules.as = as
			errs := []error{r.Spawn(0), r.SpawnAs(0, as)}
			if what == "position" {
				errs = append(errs, r.Teleport(0, bad))
			}
			if id, ok := r.Add(1, as); ok || id != sim.Nobody || len(heard) != len(errs)+1 {
				t.Errorf("with the %s %v, Add gave %d and the hook heard %v", what, bad, id, heard)
			}
			for _, err := range append(errs, heard...) {
				if err == nil || !strings.Contains(err.Error(), what) {
					t.Errorf("the %s %v gave the error %v", what, bad, err)
				}
			}
		}
	}
	if r.Body(0) != body || r.Status(0) != status || len(p.events) != events || r.Alive().Len() != 1 {
		t.Errorf("the refusals left %+v, %+v and %d bodies", r.Body(0), r.Status(0), r.Alive().Len())
	}
	if id, _ := r.Add(1, room.Placement{}); id != room.MaxPlayers {
		t.Errorf("the first body to be added got the id %d", id)
	}
}

func TestARoomRefusesASpawnThatCannotBeStored(t *testing.T) {
	for _, bad := range unstorable {
		cfg := gametest.Deathmatch()
		cfg.Spawns = []level.Spawn{{}, {Pos: bad}}
		if _, err := room.New(cfg); err == nil || !strings.Contains(err.Error(), "spawn 1 ") {
			t.Errorf("a spawn at %v gave %v", bad, err)
		}
	}
}

type moverFunc func(sim.Body) sim.Body

func (f moverFunc) Step(b sim.Body, _ sim.Input, _ *sim.Env) sim.Body { return f(b) }

func TestAMoversResultThatCannotBeStoredIsRefused(t *testing.T) {
	results := []sim.Body{{Crouch: math.NaN()}}
	for _, bad := range unstorable {
		results = append(results, sim.Body{Pos: bad}, sim.Body{Vel: bad})
	}
	for _, result := range results {
		cfg := gametest.Deathmatch()
		cfg.Game.Kinds[0].Mover = sim.MoverSpec{Name: "faulty"}
		cfg.Movers = sim.Movers{"faulty": func([]float64) (sim.Mover, error) { //nolint:unparam // sim.Movers sets the signature
			return moverFunc(func(sim.Body) sim.Body { return result }), nil
		}}
		var heard error
		cfg.Hooks.Failed = func(err error) { heard = err }
		r := newRoom(t, cfg)
		id, _ := r.Add(1, room.Placement{Spawn: level.Spawn{Pos: geom.Vec3{X: 5, Z: 1}}})
		before := r.Body(id)
		r.Tick()
		if r.Body(id) != before || heard == nil || !strings.Contains(heard.Error(), `"faulty"`) {
			t.Errorf("the result %+v left the body at %v, and the hook heard %v", result, r.Body(id).Pos, heard)
		}
	}
}
