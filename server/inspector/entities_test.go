package inspector

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	setup "github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// recordRange records an NPC at the origin that shoots a crate until it breaks, and then an armoured
// NPC behind that, who carries a flag. A door rises beside them, and the level has a pane of glass.
func recordRange(t *testing.T) *replay.File {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	faces := func(low, high geom.Vec3) []geom.Triangle { return new(geom.Box{Min: low, Max: high}.Triangles())[:] }
	cfg := gametest.Deathmatch()
	gate, err := level.New(faces(geom.Vec3{Y: -1}, geom.Vec3{X: 0.2, Y: 1, Z: 3}), nil)
	must(err)
	cfg.Level, err = level.NewWith(level.Content{
		Triangles: faces(geom.Vec3{X: -20, Y: -20, Z: -1}, geom.Vec3{X: 20, Y: 20}),
		Groups: []level.Group{
			{Surface: level.Surface{Name: "glass", Blocks: level.Bodies | level.Shots}, Triangles: faces(geom.Vec3{X: 8, Y: 2}, geom.Vec3{X: 8.1, Y: 4, Z: 3})},
			{Surface: level.Surface{Name: "bush"}, Triangles: faces(geom.Vec3{X: 6, Y: 4}, geom.Vec3{X: 7, Y: 5, Z: 1})},
		},
		Parts: []level.Part{{Name: "gate_a", Mesh: gate}},
	})
	must(err)
	cfg.Spawns = []level.Spawn{{}}
	cfg.Rules = func() room.Rules { return room.BaseRules{} }
	cfg.Game.Kinds[0].Vitals = sim.Vitals{MaxArmour: 100, SpawnArmour: 100, Absorbs: 0.5}
	cfg.Game.Entities = []sim.EntityKind{
		{Name: "door", Blocks: level.Everything},
		{
			Name: "crate", Box: geom.Box{Min: geom.Vec3{X: -1, Y: -1}, Max: geom.Vec3{X: 1, Y: 1, Z: 2}}, Blocks: level.Everything, Health: 30,
			Fields: []sim.Field{{Name: "code", Max: 9999, SeenBy: sim.SeenByNobody}},
		},
		{Name: "flag"},
	}
	cfg.Entities.Placed = []setup.Placement{
		{Kind: "door", Pos: geom.Vec3{X: 8, Y: -3}, Part: 1, Door: &setup.Door{Travel: geom.Vec3{Z: 4}, Move: 4 * time.Second}},
		{Kind: "crate", Pos: geom.Vec3{X: 8}, Yaw: geom.Degrees(30), Fields: []setup.FieldValue{{Name: "code", Value: 4711}}},
	}
	r, err := room.New(cfg)
	must(err)
	dir := t.TempDir()
	folder, err := replay.OpenFolder(replay.FolderConfig{Dir: dir})
	must(err)
	recorder := folder.Record("main", r)
	r.Connect(silentPeer{}).Event(wire.AppendEvent(nil, &message.Hello{Version: wire.Version, Name: "Ada"}))

	shooter, _ := r.Add(sim.NoTeam, room.Placement{})
	carrier, _ := r.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: geom.Vec3{X: 12}}})
	flag, err := r.Create("flag", geom.Vec3{})
	must(err)
	must(r.AttachAt(flag, carrier, geom.Vec3{Z: 2}))
	must(r.OpenDoor(slices.Collect(r.Entities("door"))[0].ID))
	r.Drive(shooter, sim.Input{Aim: geom.Aim{Pitch: geom.Degrees(-2)}, Buttons: sim.Fire})
	for range 3 * r.Rate() {
		r.Tick()
	}
	recorder.Close()
	folder.Wait()
	paths, _ := filepath.Glob(filepath.Join(dir, "*.hsr"))
	return openFile(t, paths[0])
}

func TestShowsEntitiesAndSurfaces(t *testing.T) {
	const door, crate, flag = 0, 1, 2
	h := serve(t, recordRange(t))
	ofKind := func(s scene, kind uint8) *entity {
		if i := slices.IndexFunc(s.Entities, func(e entity) bool { return e.Kind == kind }); i >= 0 {
			return &s.Entities[i]
		}
		return nil
	}

	want := []mesh{
		{Blocks: blocksOf(level.Everything), Triangles: 12},
		{Surface: "glass", Blocks: blocks{Bodies: true, Shots: true}, Triangles: 12},
		{Surface: "bush", Triangles: 12},
		{Part: 1, Blocks: blocksOf(level.Everything), Triangles: 12},
	}
	if got := fetch[summary](t, h, "/api/match").Meshes; !slices.Equal(got, want) || get(h, "/api/level").Body.Len() != 4*12*9*4 {
		t.Errorf("the meshes are %+v", got)
	}

	later := fetch[scene](t, h, "/api/scene?at=2")
	if math.Abs(ofKind(later, door).Position.Z-2) > 0.05 || ofKind(later, crate) != nil || ofKind(later, flag).Position.X != 12 {
		t.Errorf("after 2 s the entities are %+v", later.Entities)
	}

	type answer struct {
		Verdict struct{ Sentence string }
		Scene   scene
		Struck  []struckEntity
	}
	breaking := fetch[answer](t, h, "/api/shots/2")
	if len(breaking.Struck) != 1 || ofKind(breaking.Scene, crate) == nil {
		t.Fatalf("the shot that broke the crate has %+v", breaking)
	}
	if s := breaking.Struck[0]; s.Name != "crate" || !s.Broken || !s.Met || s.Health != s.Damage || s.Fields[0].Value != 4711.0 {
		t.Errorf("it struck %+v", s)
	}
	if through := fetch[answer](t, h, "/api/shots/3"); ofKind(through.Scene, crate) != nil || !strings.Contains(through.Verdict.Sentence, "armour absorbed") {
		t.Errorf("the next shot has %+v", through)
	}
}
