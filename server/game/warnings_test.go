package game

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/level/importer"
)

func warns(t *testing.T, cfg room.Config, want ...string) {
	t.Helper()
	if !slices.EqualFunc(cfg.Warnings, want, strings.Contains) {
		t.Errorf("got the warnings %q, want %q", cfg.Warnings, want)
	}
}

func TestSoundGamesGetNoWarning(t *testing.T) {
	for _, name := range []string{
		"deathmatch", "teams", "coop", "ctf", "air", "aavs", "heli",
		"../../docs/examples/infantry.toml", "../../docs/examples/hill/hill.toml", "../../docs/examples/aircraft/dogfight/dogfight.toml",
	} {
		warns(t, mustLoad(t, Options{Game: name}))
	}
	for _, height := range []float64{0.1, 0.3, 1, 2.4, 4, 12} {
		warns(t, loadText(t, withMovement(fmt.Sprint("height = ", height))))
	}
}

func TestBodiesThatCannotBeRight(t *testing.T) {
	const (
		body = least + "[[body]]\nname = 'b'\n"
		head = "[[body.hitbox]]\npart = 'head'\n"
	)
	for keys, want := range map[string]string{
		head + "radius = 12\nat = [0, 0, 165]":                             `g.toml:11: body.hitbox.at: the hitbox "head", 12 m in radius and 165 m up, is outside a body that is 1.8 m tall: it looks to be in centimetres`,
		head + "radius = 5\nat = [0, 0, 65]":                               "in inches",
		head + "radius = 120\nat = [0, 0, 1650]":                           "in millimetres",
		head + "radius = 12\nat = [0, 0, 1.65]":                            "give it in metres",
		head + "radius = 0.12\nat = [0, 1.65, 0]":                          "it looks Y-up",
		head + "radius = 0.12\nat = [0, 0, 1.65]\ncrouched = [0, 0, 105]":  "body.hitbox.crouched",
		"movement.height = 1\n" + head + "radius = 0.1\nat = [0, 0, 1.65]": "or set movement.height",
		"movement.height = 20\n" + head + "radius = 0.1\nat = [0, 0, 1.6]": "they end 1.7 m up a body that is 20 m tall",
		"mover = 'own'\n" + head + "radius = 12\nat = [0, 0, 165]":         "in centimetres",
		"eye = 166":                               "g.toml:8: body.eye: is 166 m above the feet, outside a body that is 1.8 m tall: it looks to be in centimetres",
		"eye = 1.66\nmovement.height = 1":         "leave it out",
		"crouched_eye = 1.66":                     "set movement.crouch_height",
		"movement.height = 180":                   `"b" has a height of 180 m, in a level 62 m across: it looks to be in centimetres`,
		head + "radius = 0.12\nat = [0, 0, 1.65]": "",
		head + "radius = 1.2\nat = [0, 0, 1]":     "",
		"mover = 'own'\n" + head + "radius = 30\nat = [[-150, 0, 0], [150, 0, 40]]":                      "",
		head + "radius = 0.1\nat = [1.5, 0, 1]\n" + head + "radius = 0.1\nat = [[0, 0, 1], [1.3, 0, 1]]": "",
	} {
		warns(t, loadText(t, body+keys), slices.DeleteFunc([]string{want}, func(s string) bool { return s == "" })...)
	}
	warns(t, loadText(t, "view = 'third'\n"+least+"muzzle = [45, -15, -25]"), "weapon.muzzle: is 53.62 m from the eye")
	warns(t, loadText(t, "view = 'top-down'\n"+least+"muzzle = [0.1, 0, -0.5]\n[[body]]\nname = 'b'\nmovement.height = 0.4"), "in the floor")
}

// onLevel loads a game whose yard.obj has more lines.
func onLevel(t *testing.T, text, obj string) room.Config {
	t.Helper()
	path := save(t, text)
	write(t, filepath.Join(filepath.Dir(path), "yard.obj"), contents(t, "testdata/yard.obj")+obj)
	return mustLoad(t, Options{Game: path})
}

func TestFaultyMarkersAreWarnedOfAndMoved(t *testing.T) {
	const (
		game    = "level.file = 'yard.obj'\n" + least
		markers = "o spawn1\nv 1 -0.5 1\no spawn2\nv 0 0 -20\n"
	)
	cfg := onLevel(t, game, markers)
	warns(t, cfg, "sunk 0.50 m into the floor", "[20.00 0.00 0.00] is over nothing")
	if cfg.Spawns[0].Pos != vec(-1, -1, 0) || cfg.Spawns[1].Pos.Dist(vec(4, 0, 0)) > 0.6 {
		t.Errorf("got %v", cfg.Spawns)
	}

	for name, more := range map[string]string{
		"a lift":      "[[cover]]\nmin = [6, -1, -1]\nmax = [8, 1, 0]\ntravel = [13, 0, 0]\nmove = '1s'",
		"an aircraft": "[[body]]\nname = 'b'\nmover = 'own'",
		"no gravity":  "[[body]]\nname = 'b'\nmovement.gravity = 0",
	} {
		cfg := onLevel(t, game+more, markers)
		warns(t, cfg, "sunk")
		if cfg.Spawns[1].Pos != vec(20, 0, 0) {
			t.Errorf("%s: got %v", name, cfg.Spawns)
		}
	}

	warns(t, onLevel(t, game, "o spawn_red\nv -4 0 -4\nv 4 0 -4\nv 4 0 4\nv 0 1 0\nf -4 -3 -1\nf -3 -2 -1\n"), `"spawn_red" is named as a spawn`)

	many := ""
	for i := range 20 {
		many += fmt.Sprintf("o spawn%d\nv %d 0 -20\n", i, i)
	}
	if got := onLevel(t, game, many).Warnings; len(got) != 17 || !strings.HasPrefix(got[16], "4 more spawns") {
		t.Errorf("got %q", got)
	}
}

func TestOnlySomeOfManyDoubtfulObjectsAreListed(t *testing.T) {
	const wide = "o spawn_red\nv -4 0 -4\nv 4 0 -4\nv 4 0 4\nv 0 1 0\nf -4 -3 -1\nf -3 -2 -1\n"
	got := onLevel(t, "level.file = 'yard.obj'\n"+least, strings.Repeat(wide, 20)).Warnings
	if len(got) != 17 || !strings.HasPrefix(got[16], "4 more objects") {
		t.Errorf("got %q", got)
	}
}

const spawnLines = `[rules]
mode = "elimination"
team_size = 2
[[rules.team]]
spawn = { centre = [-3, 0, -0.4], step = [0, 2, 0] }
[[rules.team]]
spawn = { centre = [5, 0, 0], step = [4, 0, 0] }
`

func TestFaultySpawnLinesAreWarnedOfAndMoved(t *testing.T) {
	cfg := loadText(t, "level.file = 'yard.obj'\n"+least+spawnLines)
	warns(t, cfg, "team 1, slot 0, at [-3.00 -1.00 -0.40] is inside", "team 1, slot 1,", "team 2, slot 1, at [7.00 0.00 0.00] is over nothing")
	sides := cfg.Rules().(*modes.Elimination).Sides
	same(t, slices.Concat(sides[0].Spawns, sides[1].Spawns), cfg.Spawns)
	for _, s := range cfg.Spawns {
		if s.Pos.X > 5 || s.Pos.Z < -0.001 {
			t.Errorf("a spawn is at %v", s.Pos)
		}
	}
}

func TestEachLegacyMapIsChecked(t *testing.T) {
	const maps = "[[legacy.map]]\nname = 'wide'\nfile = 'yard.obj'\nscale = 2\n[[legacy.map]]\nname = 'narrow'\nfile = 'yard.obj'\n" +
		"[[legacy.map]]\nname = 'tipped'\nfile = 'yard.obj'\nup = 'z'\n"
	lines := strings.Replace(spawnLines, "-0.4", "0", 1)
	game := "dialect = 'legacy'\n" + least + lines + maps + "[[body]]\nname = 'b'\ntop_speed = 9\n"
	const tipped = `map "tipped": the level lies on its side, so its file looks Y-up`
	warns(t, loadText(t, game), tipped)

	cfg := loadText(t, game+"ground = true")
	warns(t, cfg, tipped, `map "narrow": the spawn of team 2, slot 1,`)
	same(t, vec(7, 0, 0), cfg.Spawns[3].Pos) // where its client puts itself
}

func TestTheUpAxis(t *testing.T) {
	path := save(t, "level = {file = 'yard.obj', up = 'Z'}\n"+least)
	refuses(t, Options{Game: path}, "nowhere to spawn: no upward-facing floor has room for a player; the level lies on its side")
	warns(t, mustLoad(t, Options{Game: path, Up: new(importer.YUp)}))
	refuses(t, Options{Up: new(importer.ZUp)}, "an up axis needs a level file")
	refuses(t, Options{Game: save(t, "level.up = 'z'\n"+least)}, "level.up: has an effect only with a level file")
	refuses(t, Options{Game: save(t, "level = {file = 'yard.obj', up = 'x'}\n"+least)}, `level.up: must be "y" or "z", not the text "x"`)
}

func TestALoadoutThatCanOverfillTheAirGetsAWarning(t *testing.T) {
	weapon := func(name, interval, lifetime string) string {
		return fmt.Sprintf("[[weapon]]\nname = %q\ninterval = %q\nmagazine = 10000\ndamage = 1\nprojectile = { speed = 40, lifetime = %q }\n", name, interval, lifetime)
	}
	warns(t, loadText(t, least+weapon("minigun", "10ms", "15s")))
	warns(t, loadText(t, least+weapon("hose", "10ms", "30s")), `weapon.projectile.lifetime: the loadout "default" can have 3101 projectiles in the air, 3101 of them from "hose"`)
	warns(t, loadText(t, least+weapon("left", "10ms", "10s")+weapon("right", "10ms", "12s")), `2402 projectiles in the air, 1301 of them from "right"`)
}
