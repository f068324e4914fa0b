package inspector

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	gamefile "github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/replay/replaytest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

func TestACharacterIsDrawnAsItRanLayAndLeaned(t *testing.T) {
	const file = `
name = "stances"

[[body]]
name = "soldier"
character = { builtin = "figure" }
prone = true
lean = true

[[weapon]]
name = "rifle"
interval = "100ms"
damage = 20
`
	path := filepath.Join(t.TempDir(), "game.toml")
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	cfg, err := gamefile.Load(gamefile.Options{Game: path})
	if err != nil {
		t.Fatal(err)
	}
	shape := &cfg.Game.Kinds[0].Shape
	var bodies []sim.Body
	m, err := readMatch(openFile(t, replaytest.Record(t, onAFloor(t, cfg), func(r *room.Room, run func(time.Duration)) {
		gunner, _ := r.Add(sim.NoTeam, room.Placement{})
		for i, in := range []sim.Input{{Forward: sim.FullAxis}, {Buttons: sim.Prone}, {Buttons: sim.LeanLeft}} {
			id, _ := r.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: geom.Vec3{X: 10, Y: 3 * float64(i)}}})
			r.Drive(id, in)
		}
		run(2 * time.Second)
		r.Drive(gunner, sim.Input{Buttons: sim.Fire})
		r.Tick()
		for i := range sim.BodyID(3) {
			bodies = append(bodies, r.Body(gunner+1+i))
		}
		r.Drive(gunner, sim.Input{})
		run(time.Second)
	})))
	if err != nil || bodies[0].Animation.Stride == 0 || bodies[1].Prone != 1 || bodies[2].Lean != -1 {
		t.Fatalf("the bodies are %+v: %v", bodies, err)
	}

	drawn := openShot(t, m, 1).Scene.Bodies
	for i, truth := range bodies {
		b := drawn[slices.IndexFunc(drawn, func(b body) bool { return b.ID == room.MaxPlayers+1+sim.BodyID(i) })]
		off := geom.Vec3(b.Eye).Dist(shape.EyeOf(truth))
		for j, box := range shape.Place(nil, truth.Pose()) {
			off = max(off, box.A.Dist(geom.Vec3(b.Hitboxes[j].A)), box.B.Dist(geom.Vec3(b.Hitboxes[j].B)))
		}
		if off > 0.01 {
			t.Errorf("body %d is drawn %v m from where it was", b.ID, off)
		}
	}
}
