package importer

import (
	"strings"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// loadWarned loads one file, and returns its warnings too.
func loadWarned(t *testing.T, name, content string) (l *level.Level, warnings []string) {
	t.Helper()
	l, err := LoadWith(writeFiles(t, name, content), Options{Scale: 1, Warn: func(line string) { warnings = append(warnings, line) }})
	if err != nil {
		t.Fatal(err)
	}
	return l, warnings
}

type outcome int

const (
	isSpawn outcome = iota
	isSolid
	isSolidWithWarning
)

// wantOutcome puts a named box on the ground, in each way that a file can.
func wantOutcome(t *testing.T, name string, box geom.Box, want outcome) {
	var b builder
	b.mesh(ground())
	b.mesh(box)
	const place = `"translation": [3, 0, 4], "rotation": [0, 0.38268343, 0, 0.92387953]`
	shifted := box.Shift(vec(3, 0, 4))
	for file, content := range map[string]string{
		"node.gltf":   b.document(`"nodes": [{"mesh": 0}, {"name": %q, %s, "mesh": 1}]`, name, place),
		"parent.gltf": b.document(`"nodes": [{"mesh": 0}, {"name": %q, %s, "children": [2]}, {"mesh": 1}]`, name, place),
		"object.obj":  boxesOBJ("o "+name, shifted) + boxesOBJ("o Floor", ground()),
		"group.obj":   "o Level\n" + boxesOBJ("g "+name, shifted) + boxesOBJ("g Floor", ground()),
	} {
		t.Run(name+"/"+file, func(t *testing.T) {
			l, warnings := loadWarned(t, file, content)
			if (len(warnings) == 1 && strings.Contains(warnings[0], name)) != (want == isSolidWithWarning) || len(warnings) > 1 {
				t.Errorf("warnings: %q", warnings)
			}
			switch {
			case want != isSpawn:
				wantBoxes(t, l, 2)
				wantSpawns(t, l)
			case strings.HasSuffix(file, ".obj"):
				wantBoxes(t, l, 1)
				wantSpawns(t, l, spawnAt(-4, -3, 0, 0))
			default:
				wantBoxes(t, l, 1)
				wantSpawns(t, l, spawnAt(-4, -3, 0, 45))
			}
		})
	}
}

func TestNamesOfMarkers(t *testing.T) {
	for _, name := range []string{
		"spawn", "SPAWN1", "sPaWn", "spawn_red", "SpawnPoint.001", "spawnpoint", "SpawnLocation", "Spawner", "Spawn_Cube.003",
		"spawn_hall", "spawn_roof", "Spawn Point 2", "Player_Spawn_1", "playerspawn", "Player Spawn 1", "P1Spawn",
		"PlayerStart", "BP_PlayerStart_C_1", "player_start", "StartPoint", "Arena_PlayerSpawn_Courtyard",
		"info_player_start", "info_player_deathmatch", "info_player_counterterrorist", "team_CTF_redspawn", "team_CTF_blueplayer",
		"Respawn", "RespawnPoint_3", "CTSpawn", "T_Spawn", "TeamA_Spawn_02", "blue-spawn",
	} {
		wantOutcome(t, name, figure(), isSpawn)
	}
}

func TestNamesOfOtherThings(t *testing.T) {
	for _, name := range []string{
		"SpawnRoom_Wall", "spawnwall", "SPAWNROOMWALL", "SpawnArea_Door", "Red_Spawn_Door", "Spawn_Vase", "Spawn_Pillar.001", "spawn_crates", "Spawn_Lamp",
		"Wall_Near_Spawn_Door", "Player", "Start", "StartLine", "Despawn", "EnemySpawn", "weapon_spawn", "Respawn_Trigger",
		"info_player_intermission", "PlayerSpawnManager",
	} {
		wantOutcome(t, name, figure(), isSolid)
	}
}

func TestShapeDecidesWithTheName(t *testing.T) {
	wall := standing(4, 3, 0.2)
	for _, c := range []struct {
		name string
		box  geom.Box
		want outcome
	}{
		{"Spawn", standing(2, 2, 2), isSpawn},
		{"SpawnPad", standing(3, 0.1, 3), isSpawn},
		{"Spawn_T", standing(1.9, 1.8, 0.3), isSpawn},
		{"spawn_a", standing(40, 180, 40), isSpawn},
		{"spawn_courtyard", standing(2, 2, 2), isSpawn},
		{"Spawn_Floor", standing(2, 0.1, 2), isSolid},
		{"Spawn_Stairs", standing(1, 1, 1), isSolid},
		{"SpawnRoom", standing(8, 3, 6), isSolid},
		{"spawn_hall", standing(8, 3, 6), isSolid},
		{"Spawn_Mauer", wall, isSolid},
		{"Spawn_Tower", standing(8, 30, 8), isSolid},
		{"Spawn.002", wall, isSolidWithWarning},
		{"SpawnArea", standing(10, 0.2, 10), isSolidWithWarning},
		{"Spawn_Fountain", standing(3, 1, 3), isSolidWithWarning},
	} {
		wantOutcome(t, c.name, c.box, c.want)
	}
}

func TestAMarkerThatMayBeAPropIsWarnedOf(t *testing.T) {
	urn := standing(0.4, 0.7, 0.4)
	object := func(name string, box geom.Box, x float64) string { return boxesOBJ("o "+name, box.Shift(vec(x, 0, 0))) }
	for name, c := range map[string]struct {
		objects  string
		warnings int
	}{
		"alone":                      {object("Spawn_Urn", urn, 0), 1},
		"beside a marker":            {object("Spawn_Urn", urn, 0) + object("spawn_1", figure(), 3), 1},
		"two, beside a marker":       {object("Spawn_Urn", urn, 0) + object("Spawn_Urn.001", urn, -3) + object("spawn_1", figure(), 3), 2},
		"a copy of a marker":         {object("spawn_hall", urn, 0) + object("spawn_1", urn, 3), 0},
		"copies of each other":       {object("spawn_hall", urn, 0) + object("spawn_yard", urn, 3), 0},
		"a figure, a pad and a cube": {object("spawn_hall", figure(), 0) + object("spawn_yard", standing(1, 0.1, 1), 3) + object("spawn_pit", standing(0.5, 0.5, 0.5), -3), 0},
	} {
		_, warnings := loadWarned(t, "a.obj", c.objects+boxesOBJ("o Floor", ground()))
		if len(warnings) != c.warnings || strings.Count(strings.Join(warnings, ""), `"Spawn_Urn`) != c.warnings {
			t.Errorf("%s: got %q", name, warnings)
		}
	}
}

func TestAnEmptyNeedsOnlyItsName(t *testing.T) {
	for name, spawns := range map[string]int{"spawn_wall": 1, "PlayerSpawn_Gate": 1, "Spawn_Floor2": 1, "PlayerStart": 1, "SpawnRoom_Light": 0, "ItemSpawn": 0} {
		var b builder
		l := mustLoad(t, "a.gltf", b.document(`"nodes": [{"mesh": %d}, {"name": %q}]`, b.mesh(ground()), name))
		if len(l.Spawns()) != spawns {
			t.Errorf("%s: %d spawns", name, len(l.Spawns()))
		}
	}
}

func TestFoldersOfSpawns(t *testing.T) {
	left := figure().Shift(vec(-1.5, 0, 0))
	right := figure().Shift(vec(1.5, 0, 0))
	wall := standing(9, 3, 0.2)
	var b builder
	b.mesh(ground())
	b.mesh(figure())
	b.mesh(left, right)
	b.mesh(wall)
	b.mesh(left)
	b.mesh(right)
	places := b.accessor("VEC3", []float32{-1.5, 0, 0, 1.5, 0, 0}, false)
	const atLeft, atRight = `"translation": [-1.5, 0, 0]`, `"translation": [1.5, 0, 0]`
	gltf := func(nodes string, args ...any) string {
		return b.document(`"nodes": [{"mesh": 0}, `+nodes+`]`, args...)
	}
	floor := boxesOBJ("o Floor", ground())

	for file, c := range map[string]struct {
		content string
		walls   int
	}{
		"empties.gltf": {gltf(`{"name": "Spawns", "children": [2, 3, 4]},
			{"name": "Empty", %s}, {"name": "B", %s}, {"name": "Enemy_Spawn"}`, atLeft, atRight), 0},
		"meshes.gltf": {gltf(`{"name": "SpawnPoints", "children": [2, 3]},
			{"name": "Cube", "mesh": 1, %s}, {"name": "Cube.001", "mesh": 1, %s}`, atLeft, atRight), 0},
		"applied.gltf": {gltf(`{"name": "PlayerStarts", "children": [2, 3]}, {"name": "1", "mesh": 4}, {"name": "2", "mesh": 5}`), 0},
		"teams.gltf": {gltf(`{"name": "Spawns", "children": [2, 3]}, {"name": "Red", "children": [4]}, {"name": "Blue", "children": [5]},
			{"name": "1", %s}, {"name": "1", "mesh": 1, %s}`, atLeft, atRight), 0},
		"joined.gltf": {gltf(`{"name": "Spawns", "mesh": 2}`), 0},
		"instanced.gltf": {gltf(`{"name": "Spawn", "mesh": 1,
			"extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": %d}}}}`, places), 0},
		"room.gltf": {gltf(`{"name": "SpawnArea", "children": [2, 3, 4]},
			{"name": "Cube", "mesh": 3}, {"name": "spawn1", "mesh": 1, %s}, {"name": "spawn2", %s}`, atLeft, atRight), 1},
		"pillar.gltf": {gltf(`{"name": "Spawns", "children": [2, 3, 4]},
			{"name": "Pillar", "mesh": 1}, {"name": "A", %s}, {"name": "B", %s}`, atLeft, atRight), 1},
		"joined.obj": {boxesOBJ("g Spawns", left, right) + floor, 0},
		"points.obj": {"o Spawns\nv -1.5 0 0\nv 1.5 0 0\n" + floor, 0},
		"groups.obj": {"o Spawns\n" + boxesOBJ("g A", left) + boxesOBJ("g B", right) + floor, 0},
		"room.obj":   {boxesOBJ("o SpawnRoom", wall) + boxesOBJ("g spawn1", left) + boxesOBJ("g spawn2", right) + floor, 1},
	} {
		t.Run(file, func(t *testing.T) {
			l, warnings := loadWarned(t, file, c.content)
			wantBoxes(t, l, 1+c.walls)
			wantSpawns(t, l, spawnAt(0, 1.5, 0, 0), spawnAt(0, -1.5, 0, 0))
			if len(warnings) > 0 {
				t.Errorf("warnings: %q", warnings)
			}
		})
	}
}

func TestAMarkerKeepsItsOriginWhereverItsMeshIs(t *testing.T) {
	var b builder
	l := mustLoad(t, "a.gltf", b.document(`"nodes": [{"mesh": %d}, {"name": "spawn", "translation": [0, 1, 0], "mesh": %d}]`,
		b.mesh(ground()), b.mesh(figure().Shift(vec(0, -1, 0)))))
	wantSpawns(t, l, spawnAt(0, 0, 1, 0))
}
