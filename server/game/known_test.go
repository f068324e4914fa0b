package game

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/hindsight/hindsight/server/room"
)

func TestAKnownLevelIsKeptAndChangesNoResult(t *testing.T) {
	const text = `name = "yard"
		level = { file = "floor.obj" }
		weapon = [{ name = "rifle", interval = "100ms", magazine = 10, damage = 1 }]
		`
	const floor = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n"
	path := save(t, text)
	levelPath := write(t, filepath.Join(filepath.Dir(path), "floor.obj"), floor)
	first := mustLoad(t, Options{Game: path})
	again := Options{Game: path, Previous: &first}
	if same := mustLoad(t, again); same.Level != first.Level || !slices.Equal(same.Spawns, first.Spawns) {
		t.Errorf("the level is the known one: %v; the spawns are %v", same.Level == first.Level, same.Spawns)
	}

	write(t, path, text+`body = [{ name = "giant", movement = { radius = 1.5, height = 6 } }]`)
	giants := mustLoad(t, again)
	if fresh := mustLoad(t, Options{Game: path}); !slices.Equal(giants.Spawns, fresh.Spawns) || giants.Level == first.Level {
		t.Errorf("giants spawn at %v, and after a fresh load at %v", giants.Spawns, fresh.Spawns)
	}

	write(t, path, text)
	write(t, levelPath, floor+"v 0 3 9\nf 2 3 5\n")
	if mustLoad(t, again).Level == first.Level {
		t.Error("a changed level is the known one")
	}
}

func TestALoadDoesNotKeepThePreviousOneAlive(t *testing.T) {
	path := save(t, `name = "yard"
		rules = { script = "rules.ts" }
		weapon = [{ name = "rifle", interval = "100ms", magazine = 10, damage = 1 }]
		map = [{ name = "floor", file = "floor.obj" }]
		`)
	dir := filepath.Dir(path)
	write(t, filepath.Join(dir, "rules.ts"), `import { Deathmatch } from "hindsight"; export default class extends Deathmatch {}`)
	loadFloor := func(height int, previous *room.Config) *room.Config {
		write(t, filepath.Join(dir, "floor.obj"), fmt.Sprintf("v -9 %[1]d -9\nv -9 %[1]d 9\nv 9 %[1]d 9\nv 9 %[1]d -9\nf 1 2 3 4\n", height))
		return new(mustLoad(t, Options{Game: path, Previous: previous}))
	}
	first := loadFloor(0, nil)
	firstLevel := weak.Make(first.Level)
	second := loadFloor(1, first)
	runtime.GC()
	runtime.GC() // which empties the pools
	if firstLevel.Value() != nil {
		t.Error("the level of the first load is still held")
	}
	runtime.KeepAlive(second)
}
