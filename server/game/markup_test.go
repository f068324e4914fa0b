package game

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// depotOBJ is a floor, and a row of boxes with some names.
func depotOBJ(objects ...string) string {
	var obj strings.Builder
	obj.WriteString("o Floor\nv -40 0 9\nv 40 0 9\nv 40 0 -9\nv -40 0 -9\nf 1 2 3 4\n")
	for i, name := range objects {
		fmt.Fprintln(&obj, "o", name)
		box := geom.Box{Max: vec(0.5, 1.8, 0.5)}.Shift(vec(float64(3*i-30), 0, 0))
		for _, t := range box.Triangles() {
			for _, p := range []geom.Vec3{t.A, t.B, t.C} {
				fmt.Fprintln(&obj, "v", p.X, p.Y, p.Z)
			}
			obj.WriteString("f -3 -2 -1\n")
		}
	}
	return obj.String()
}

// saveDepot writes a game whose tables start on line 4.
func saveDepot(t *testing.T, tables string, objects ...string) string {
	t.Helper()
	path := save(t, "name = 'd'\nlevel.file = 'depot.obj'\nweapon = [{ name = 'w', interval = '1s', damage = 1 }]\n"+tables)
	write(t, filepath.Join(filepath.Dir(path), "depot.obj"), depotOBJ(objects...))
	return path
}

func TestTheExamplesOfMarkupDoWhatTheirPageSays(t *testing.T) {
	var tables strings.Builder
	for _, example := range regexp.MustCompile("(?s)```toml\r?\n(.*?)```").FindAllStringSubmatch(contents(t, "../../docs/markup.md"), -1) {
		tables.WriteString(example[1])
	}
	cfg := mustLoad(t, Options{Game: saveDepot(t, tables.String(),
		"Glass.001", "Fence", "Clip", "Bush", "Decor", "Pad", "Ladder", "Water", "Lava", "Zone_A", "Flag_Red", "Attack", "Defend")})
	l := cfg.Level
	same(t, []string(nil), cfg.Warnings)
	same(t, "[{ bodies, shots, sight 0} {glass bodies, shots 0} {fence bodies 0} {bush sight 0} {decor nothing 0}]",
		fmt.Sprint(l.Surfaces()))
	same(t, [3]int{2 + 36, 2 + 12, 2 + 12}, [3]int{l.Len(), l.For(level.Shots).Len(), l.For(level.Sight).Len()})
	var volumes []string
	for _, v := range l.Volumes() {
		volumes = append(volumes, fmt.Sprintf("%s %v %v %v %v", v.Name, v.Launch.Z, v.Climb, v.Swim, v.Damage))
	}
	same(t, []string{"Pad 14 0 0 0", "Ladder 0 3 0 0", "Water 0 0 3.5 0", "Lava 0 0 0 40", "Zone_A 0 0 0 0"}, volumes)
	same(t, 1, len(l.FindMarkers("team=1")))
	same(t, map[level.Spawn]sim.Team{cfg.Spawns[0]: 1, cfg.Spawns[1]: 2}, cfg.SpawnTeams)
}

func TestMistakesInMarkupNameTheirLine(t *testing.T) {
	for tables, want := range map[string]string{
		"[[surface]]\nblocks = []":                             ":4: surface.match: is missing",
		"[[surface]]\nmatch = 'glass['":                        `:5: surface.match: "glass[" is malformed`,
		"[[surface]]\nmatch = ''":                              ":5: surface.match: is empty",
		"[[surface]]\nmatch = []":                              ":5: surface.match: must have 1 to 32 patterns",
		"[[surface]]\nmatch = 3":                               ":5: surface.match: must be a pattern",
		"[[surface]]\nmatch = 'a'\nblocks = ['bullets']":       `:6: surface.blocks: has "bullets"`,
		"[[surface]]\nmatch = 'a'\nblock = []":                 ":6: surface.block: unknown key",
		"[[volume]]\nmatch = 'a'\nlaunch = [0, 14]":            ":6: volume.launch: must be a velocity",
		"[[volume]]\nmatch = 'a'\nlaunch = [0, 0, 1400]":       ":6: volume.launch: is 1400 m/s, and must be at most 200",
		"[[volume]]\nmatch = 'a'\nclimb = -1":                  ":6: volume.climb: is -1, and must be from 0 to 200",
		"[[volume]]\nmatch = 'a'\nswim = 'yes'":                ":6: volume.swim: must be true, false or a speed",
		"[[volume]]\nmatch = 'a'\ndamage = 'lethal'":           `:6: volume.damage: must be a whole number, or "fatal"`,
		"[[volume]]\nmatch = 'a'\ndamage = -5":                 ":6: volume.damage: is -5",
		"[[marker]]\nmatch = 'a'\nproperties = { a = {b = 1}}": ":6: marker.properties.a: must be text",
		"[[spawn]]\nmatch = 'a'\nteam = 256":                   ":6: spawn.team: must be a number from 0 to 255",
	} {
		refuses(t, Options{Game: saveDepot(t, tables)}, want)
	}
}

func TestAPatternThatMatchesNothingIsWarnedOf(t *testing.T) {
	for tables, want := range map[string]string{
		"[[surface]]\nmatch = ['pad', 'glas_*']":               `:5: surface.match: "glas_*" matches nothing in the level; the nearest names are "Glass_Roof", "Floor", "Pad"`,
		"[[volume]]\n\nmatch = 'kind=pad'":                     `:6: volume.match: "kind=pad" matches nothing in the level, which has no custom properties`,
		"[[volume]]\nmatch = 'pad'\n[[marker]]\nmatch = 'pad'": `:7: marker.match: "pad" matches nothing in the level that it can use`,
	} {
		warnings := mustLoad(t, Options{Game: saveDepot(t, tables, "Glass_Roof.001", "Pad")}).Warnings
		if len(warnings) != 1 || !strings.Contains(warnings[0], want) {
			t.Errorf("got %q, want %q", warnings, want)
		}
	}
	if warnings := loadText(t, least+"[[surface]]\nmatch = 'a'").Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "built-in") {
		t.Errorf("in the arena, got %q", warnings)
	}
}

func TestOtherTablesCanAskForPartsAndMarkers(t *testing.T) {
	path := saveDepot(t, "[[marker]]\nmatch = 'ammo'", "Door.001", "Ammo", "Door.002", "Flag")
	f, err := parse(path, []byte(contents(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	other := f.doc.table(".other", map[string]any{"shape": "door", "at": "flag"})
	parts := f.matchParts(other, "shape")
	markers := f.matchMarkers(other, "at")
	if _, err := f.loadLevels(Options{}, filepath.Dir(path)); err != nil {
		t.Fatal(err)
	}
	same(t, []int{0, 1}, parts())
	same(t, "Flag", f.cfg.Level.Markers()[markers()[0]].Name)
	same(t, 2, f.cfg.Level.Len())
}
