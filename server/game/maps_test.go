package game

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
)

func TestEachMapHasItsOwnLevelSpawnsAndCover(t *testing.T) {
	var read []string
	cfg := mustLoad(t, Options{Game: "testdata/maps.toml", Reading: func(path string) { read = append(read, filepath.Base(path)) }})
	var covers [][]string
	for _, m := range cfg.Maps {
		covers = append(covers, names(m.Covers, func(c sim.Cover) string { return c.Name }))
		outside := func(s level.Spawn) bool { return s.Pos.Flat().Len() > m.Level.Bounds().Max.Dist(m.Level.Bounds().Min) }
		if len(m.Spawns) == 0 || slices.ContainsFunc(m.Spawns, outside) || (m.SpawnTeams != nil) != (m.Name == "forts") {
			t.Errorf("%s has the spawns %v, of the teams %v", m.Name, m.Spawns, m.SpawnTeams)
		}
	}
	same(t, `[["of the yard"] ["of the game"] []]`, fmt.Sprintf("%q", covers))
	same(t, "yard", cfg.Map)
	same(t, cfg.Maps[0].Spawns, cfg.Spawns)
	same(t, level.Arena().Hash(), cfg.Maps[1].Level.Hash())
	same(t, 3, len(cfg.Levels()))
	same(t, []string{"maps.toml", "yard.obj"}, read)

	one := mustLoad(t, Options{Game: "testdata/maps.toml", Level: "testdata/yard.obj"})
	same(t, 0, len(one.Maps))
	same(t, one.Level.Bounds().Max.Scale(2), cfg.Level.Bounds().Max)
}

// saveTwoDepots writes a game whose maps east and west have some objects each.
func saveTwoDepots(t *testing.T, tables string, east, west []string) string {
	t.Helper()
	path := save(t, least+tables+"\n[[map]]\nname = 'east'\nfile = 'east.obj'\n[[map]]\nname = 'west'\nfile = 'west.obj'\n")
	write(t, filepath.Join(filepath.Dir(path), "east.obj"), depotOBJ(east...))
	write(t, filepath.Join(filepath.Dir(path), "west.obj"), depotOBJ(west...))
	return path
}

func TestEachMapIsFurnishedAndCheckedByItself(t *testing.T) {
	const flags = "[rules]\nmode = 'ctf'\n[[entity]]\nname = 'flag'\nat = 'flag_*'\nfields = { team = '0..2' }\n[[entity]]\nname = 'crate'\nshape = 'crate*'\n"
	both := []string{"flag_red", "flag_blue"}
	cfg := mustLoad(t, Options{Game: saveTwoDepots(t, flags, both, append([]string{"crate"}, both...))})
	warns(t, cfg) // a pattern need match in only one
	same(t, []int{2, 3}, []int{len(cfg.Maps[0].Placed), len(cfg.Maps[1].Placed)})
	mustOpen(t, cfg)

	refuses(t, Options{Game: saveTwoDepots(t, flags, both, both[:1])}, `(on the map "west")`)
}

func TestCoopHasAGraphOfEachMap(t *testing.T) {
	cfg := mustLoad(t, Options{Game: saveTwoDepots(t, "[rules]\nmode = 'coop'", nil, []string{"wall"})})
	graphs := cfg.Rules().(*modes.Coop).Graphs
	for _, m := range cfg.Maps {
		if graph := graphs[m.Level]; graph == nil || graph.ForLevel(m.Level) != graph {
			t.Errorf("%s has no graph of its own", m.Name)
		}
	}
}

func TestMistakesInMaps(t *testing.T) {
	const line = "[[rules.team]]\nspawn = { centre = [0, 0, 0], step = [1, 0, 0] }\n"
	const badCover = "[[map.cover]]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\ntravel = [1, 0, 0]\nmove = '1ms'"
	const one = "[[map]]\nname = 'a'\n"
	for text, want := range map[string]string{
		"[[map]]\nfile = 'yard.obj'": "name",
		one + one:                    `g.toml:9: map.name: another map is named "a"`,
		one + "file = 'missing.obj'": "g.toml:8: map.file: ",
		one + "scale = 2":            "has an effect only with a level file",
		"[level]\nfile = 'yard.obj'\n" + one + "builtin = 'arena'": "has an effect only on a [[map]] that names no level of its own",
		one + badCover: "g.toml:12: map.cover.move: ",
		"[rules]\nmode = 'elimination'\n" + line + line + one + strings.ReplaceAll(one, "'a'", "'b'"): "a team's spawn line is for one level",
	} {
		refuses(t, Options{Game: save(t, least+text)}, want)
	}
	refuses(t, Options{Game: save(t, leastLegacy+"\n"+one)}, "[[legacy.map]]")
}
