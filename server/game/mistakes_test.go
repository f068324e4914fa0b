package game

import (
	"slices"
	"strings"
	"testing"
)

const (
	body     = least + "[[body]]\nname = 'b'\n" // 7 lines
	movement = body + "[body.movement]\n"
	teams    = least + "[rules]\nmode = 'elimination'\n[[rules.team]]\n[[rules.team]]\n" // 9 lines
)

// mistakes are files, and how the error for each goes on after "g.toml:".
var mistakes = []struct{ text, want string }{
	// Not TOML.
	{"name = depot", "1: `name = depot`: text goes in quotes"},
	{"name = “depot”", "1: `name = “depot”`: use straight quotes"},
	{"name\u00a0= 'g'", "1: `name\\u00a0= 'g'`: use plain spaces"},
	{"name: depot", "1: `name: depot`: write key = value"},
	{"\n// mine", "2: `// mine`: a comment starts with #"},
	{"\n# caf\xe9", "2: this is not UTF-8 text"},
	{"n\x00a\x00", "1: this is not UTF-8 text"},
	{least + "reload = 1.5s", "6: `reload = 1.5s`: a number has no unit, and a duration goes in quotes"},
	{least + "spread = 0,5", "6: `spread = 0,5`: write a number as 0.5"},
	{least + "spread = .5", "6: `spread = .5`: a decimal point needs"},
	{least + "from_muzzle = True", "6: `from_muzzle = True`: write true or false"},
	{least + "damage = 3", "6: `damage = 3`: key damage is already defined"},
	{least + "muzzle = [1, 2,", "6: `muzzle = [1, 2,`: array is incomplete"},
	{least + "[level]\n" + `file = "maps\depot.obj"`, "7: `file = \"maps\\depot.obj\"`: a backslash"},

	// Keys that are unknown, missing or without effect.
	{"", "1: name: is missing"},
	{"name = 'g'", "1: weapon: is missing"},
	{"format = 2\nnew = 1", "1: format: is 2, and this version of Hindsight reads format 1"},
	{"name = 'g'\n[[weapons]]", "2: weapons: unknown key; the keys here are format, name, "},
	{least + "\n[[weapon]]\nname = 'b'\ndamage = 1", "7: weapon.interval: is missing"},
	{least + "\n[[weapon]]\nname = 'b'\nintervall = '1s'", "9: weapon.intervall: unknown key; the keys here are name, mode, beam, "},
	{least + "zeal = 1\naim = 1", "6: weapon.zeal: unknown key"},
	{least + "tick_rate = 30", "6: weapon.tick_rate: unknown key (it belongs under [net])"},
	{least + "view = 'third'", "6: weapon.view: unknown key (it belongs above the first table)"},
	{body + "[[hitbox]]", "8: hitbox: unknown key (it belongs under [[body]])"},
	{least + `"\u001b[2J" = 1`, `6: weapon.\x1b[2J: unknown key`},
	{least + "[rules]\nteam_size = 2", `7: rules.team_size: unknown key; the keys here, with mode = "deathmatch", are mode, `},
	{least + "[rules]\nteam_size = 2\nmode = 'teams'", `8: rules.mode: must be one of ["deathmatch" "elimination" "coop" "ctf" "custom"], not the text "teams"`},
	{least + "burst = 3", `6: weapon.burst: has an effect only with mode = "burst"`},
	{least + "mode = 'burst'", "2: weapon.burst: is missing"},
	{least + "splash = { damage = 3 }", "6: weapon.splash.radius: is missing"},
	{least + "[camera]", `6: camera: has an effect only with view = "third"`},
	{least + "[level]\nscale = 2", "7: level.scale: has an effect only with a level file"},
	{least + "[net.send]\nmin_interval = '30ms'", "7: net.send.min_interval: has an effect only with a max_silence"},
	{body + "numbers = [1]", "8: body.numbers: has an effect only for a game's own mover"},

	// Values of the wrong kind.
	{"name = 'g'\n[weapon]", "2: weapon: must be an array of tables, each headed [[weapon]]"},
	{body + "[body.hitbox]", "8: body.hitbox: must be an array of tables, each headed [[body.hitbox]]"},
	{"level = 'a.glb'\n" + least, "1: level: must be a table, such as [level]"},
	{"dialect = 'json'\n" + least, "1: dialect: must be one of"},
	{least + "reload = 2", "6: weapon.reload: must be a duration with its unit"},
	{least + "reload = '2 seconds'", "6: weapon.reload: must be a duration with its unit"},
	{least + "range = '5'", `6: weapon.range: must be a number, not the text "5"`},
	{least + "range = nan", "6: weapon.range: must be a number"},
	{least + "magazine = 2.5", "6: weapon.magazine: must be a whole number"},
	{least + "muzzle = [1, 2]", "6: weapon.muzzle: must be [x, y, z]"},
	{least + "recoil = [0, 1]", "6: weapon.recoil: must be a list of [yaw, pitch]"},

	// Names.
	{"name = ''\n" + gun, "1: name: must have 1 to 64 characters"},
	{`name = "a\u001b[2J"` + "\n" + gun, "1: name: must have 1 to 64 characters, and no control"},
	{least + gun, `7: weapon.name: another weapon is named "gun"`},
	{least + "[[loadout]]\nname = 'l'\nweapons = ['gun', 'gnu']", `8: loadout.weapons: no weapon is named "gnu": there are ["gun"]`},
	{least + "[weapon.multipliers]\narms = 1\nHead = 2", `8: weapon.multipliers.Head: no body has the part "Head": there are ["arms" "head" "legs" "torso"]`},
	{least + "[rules]\nbody = 'tank'", `7: rules.body: must be one of ["soldier"]`},
	{least + "[level]\n" + `file = "maps\new.obj"`, "7: level.file: a backslash"},
	{least + "[level]\nfile = ''", "7: level.file: is empty"},

	// Values out of bounds, in the units of the file.
	{least + "reload = '-2s'", "6: weapon.reload: must not be negative"},
	{least + "magazine = -1", "6: weapon.magazine: magazine is -1, and must be from 1 to 1000000"},
	{least + "magazine = 1e30", "6: weapon.magazine: is too large"},
	{least + "spread = 50", "6: weapon.spread: spread is 50°, and must be from 0° to 45°"},
	{least + "falloff = { to = 0, factor = 0 }", "6: weapon.falloff.to: must be beyond from"},
	{least + "splash = { radius = 0, damage = 3 }", "6: weapon.splash.radius: must be above 0"},
	{least + "projectile = { speed = 0, lifetime = '1s' }", "6: weapon.projectile.speed: must be above 0"},
	{"name = 'g'\nweapon = [\n{ name = 'a', interval = '1s', damage = 1 },\n{ name = 'b', interval = '1ms', damage = 1 },\n]", "4: weapon.interval: interval is 1ms"},
	{"name = 'g'\nweapon = [\n{ name = 'a', interval = '1s', damage = 1 },\n{ name = 'b', damage = 1 },\n]", "4: weapon.interval: is missing"},
	{least + "[level]\nfile = 'a.obj'\nscale = 0", "8: level.scale: must be above 0"},
	{least + "[net]\ntick_rate = 5\npublish_rate = 20", "7: net.tick_rate: is 5, and must be from 20 to 128"},
	{least + "[net]\nsnapshot_budget = 32", "7: net.snapshot_budget: is 32, and must be from 4000 to 10000000"},
	{least + "[net]\npublish_rate = 20", "7: net.publish_rate: is 20, and must be at least 10 and divide the tick rate of 64: one of [16 32 64]"},
	{least + "[net]\nmax_rewind = '3s'", "7: net.max_rewind: rewind cap is 3s"},
	{least + "[net]\nhistory = '100ms'", "7: net.history: history is 100ms"},
	{least + "[net.send]\nmax_silence = '200ms'", "7: net.send.max_silence: longest silence, which is at most half the input timeout, is 200ms"},
	{least + "[net.thresholds]\nmax_interval = '1s'\ndistance = -1", "8: net.thresholds.distance: is -1"},
	{least + "[net.thresholds]\nmax_interval = '1s'\nangle = -1", "8: net.thresholds.angle: must not be negative"},
	{"view = 'third'\n" + least + "[camera]\nmax_back = 2", "7: camera.boom: the boom is [-3, -0.7, 0.3], and must be within"},
	{least + "[[cover]]\nmin = [1, 1, 1]\nmax = [2, 0, 2]\ntravel = [0, 0, 1]\nmove = '1s'", "8: cover.max: the box's far corner"},
	{least + "[rules]\nturn_rate = -90", "7: rules.turn_rate: is -90, and must be from 0 to 50000"},
	{least + "[rules]\nkill_limit = -1", "7: rules.kill_limit: is -1"},
	{least + "[rules]\nmode = 'elimination'\nteam_size = 2\nmin_players = 5", "9: rules.min_players: is 5, and must be from 2 to 4"},
	{movement + "max_slope = 61", "9: body.movement.max_slope: is 61, and must be from 0 to 60"},
	{movement + "speed = -1", "9: body.movement.speed: is -1"},
	{movement + "height = 1\ncrouch_height = 1.2", "10: body.movement.crouch_height: is 1.2, and must be from twice the radius (0.3889) to the height (1)"},
	{movement + "radius = 1", "9: body.movement.radius: is 1, and must be at most half the height (1.8)"},
	{body + "hitbox = []", "8: body.hitbox: the number of hitboxes is 0"},
	{body + "[[body]]\nname = 'c'\n[[body.hitbox]]\npart = 'p'\nat = [0, 0, 1]\nradius = 0", "13: body.hitbox.radius: hitbox radius is 0"},
	{body + "hitbox = [{ part = 'p', at = [0, 0, 1], radius = 1, multiplier = 0 }]", "8: body.hitbox.multiplier: must be above 0"},
	{body + "hitbox = [{ part = 'p', at = [0, 0, 1], radius = 1, multiplier = 1001 }]", "8: body.hitbox.multiplier: multiplier is 1001"},
	{least + "reserve = 0\nreload = '1s'", "7: weapon.reload: has an effect only with rounds to reload from"},

	// Judges and claims.
	{"judge = 'jury'\n" + least, `1: judge: must be one of ["server" "client" "shadow"]`},
	{least + "[claims]\ntolerance = -1", "7: claims.tolerance: the tolerance must not be negative"},
	{least + "[claims]\nmemory = 0", "7: claims.memory: must be above 0"},
	{least + "[claims]\nmemory = '2m'", "7: claims.memory: claims are remembered for 2m0s"},

	// Teams.
	{least + "[[rules.team]]", `6: rules.team: unknown key; the keys here, with mode = "deathmatch", `},
	{teams + "[[rules.team]]", "8: rules.team: must have 2 entries, one for each team, and has 3"},
	{teams + "body = 'tank'", `10: rules.team.body: must be one of ["soldier"]`},
	{teams + "loadout = 'heavy'", `10: rules.team.loadout: must be one of ["default"]`},
	{teams + "spawn = [0, 0, 0]", "10: rules.team.spawn: must be a table"},
	{teams + "spawn = { yaw = 90 }", "10: rules.team.spawn.centre: is missing"},
	{teams + "spawn = { center = [0, 0, 0] }", "10: rules.team.spawn.center: unknown key; the keys here are centre, step, yaw"},
	{teams + "spawn = { centre = [0, 0, 0] }", "10: rules.team.spawn.step: is missing"},
	{teams + "spawn = { centre = [0, 0, 0], step = [0, 1, 0], yaw = 400 }", "10: rules.team.spawn.yaw: is 400, and must be from -360 to 360"},
	{teams + "spawn = { centre = [0, 0, 0], step = [0, 1e308, 0] }", "10: rules.team.spawn: puts slot 0 more than 100000 m from the origin"},
}

func TestAMistakeNamesItsFileLineAndKey(t *testing.T) {
	for _, c := range slices.Concat(mistakes, legacyMistakes) {
		if _, err := parse("g.toml", []byte(c.text)); err == nil || !strings.HasPrefix(err.Error(), "g.toml:"+c.want) {
			t.Errorf("%q:\n got %v\nwant g.toml:%s", c.text, err, c.want)
		}
	}
}
