package game

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/legacy"
	"github.com/hindsight/hindsight/transport/message"
)

const (
	leastLegacy = "dialect = 'legacy'\n" + body + "top_speed = 9\n" // the smallest legacy game, in 9 lines
	everyLegacy = "testdata/legacy.toml"
	infantry    = "../../docs/examples/infantry.toml"

	settings    = leastLegacy + "[legacy]\n"
	shotgun     = "[[weapon]]\nname = 'shotgun'\ninterval = '1s'\ndamage = 9\n"
	legacyTeams = "[[rules.team]]\n[[rules.team]]\n"
)

var legacyMistakes = []struct{ text, want string }{
	{"dialect = 'Legacy'\n" + least + "[rules]\nteam_size = 3", `1: dialect: must be one of ["binary" "legacy"], not the text "Legacy"`},
	{"dialect = 'legacy'\n" + least, "1: body.top_speed: is missing"},
	{leastLegacy + "[rules]\nmode = 'deathmatch'\nteam_size = 3", `11: rules.mode: must be "elimination" with dialect = "legacy"`},
	{leastLegacy + "[net]\nsnapshot_budget = 8000", `11: net.snapshot_budget: has an effect only with dialect = "binary"`},
	{leastLegacy + "[net]\ntick_rate = 64", "10: net.publish_rate: is 20, and must be at least 10 and divide the tick rate of 64"},
	{leastLegacy + "[rules]\nteam_size = 1e9\n" + legacyTeams + "spawn = { centre = [0, 0, 0], step = [0, 1, 0] }", "11: rules.team_size: is 1000000000"},
	{leastLegacy + "[rules]\nmin_players = 3", "11: rules.min_players: is 3, and must be from 2 to 2"},

	{settings + "max_name = 0", "11: legacy.max_name: a name is cut to 1 to 32"},
	{settings + "pings = 17", "11: legacy.pings: the gate sends 1 to 16"},
	{settings + "ping_interval = 0", "11: legacy.ping_interval: pings are more than 0"},
	{settings + "ping_timeout = '11s'", "11: legacy.ping_timeout: the gate waits"},
	{settings + "max_ping = '80ms'", "11: legacy.max_ping: unknown key (it belongs under [net])"},
	{settings + "stats_interval = '1ms'", "11: legacy.stats_interval: totals are sent at most"},
	{settings + "splash_damage = 300", "11: legacy.splash_damage: must be two whole numbers, [least, most]"},
	{settings + "splash_damage = [0.5, 3]", "11: legacy.splash_damage: must be two whole numbers"},
	{settings + "splash_damage = [1, 1e30]", "11: legacy.splash_damage: the limits are two numbers from 1 to 1000000"},
	{settings + "environment_damage = [20, 1]", "11: legacy.environment_damage: the limits are"},
	{settings + "crashes = false\ncrash_interval = '1s'", "12: legacy.crash_interval: has an effect only with crashes = true"},
	{settings + "easing = -1", "11: legacy.easing: easing is from 0 to 1000"},
	{settings + "frame = '1s'", "11: legacy.frame: a frame is at most 100ms"},

	{settings + "map = []", "11: legacy.map: there must be a map"},
	{settings + "map = ['island']", "11: legacy.map: must be an array of tables, each headed [[legacy.map]]"},
	{settings + "map = [{ file = 'a.obj' }]", "11: legacy.map.name: is missing"},
	{settings + "map = [{ name = 'a' }, { name = 'a' }]", `11: legacy.map.name: another map is named "a"`},
	{settings + "map = [{ name = 'a', scale = 2 }]", "11: legacy.map.scale: has an effect only with a level file"},

	{leastLegacy + "[[body]]\nname = 'c'", "10: body.top_speed: is missing"},
	{leastLegacy + "[[body]]\nname = 'c'\ntop_speed = 0", "12: body.top_speed: a top speed is more than 0"},
	{leastLegacy + "claim_damage = -1\n[[body]]\nname = 'c'\ntop_speed = 1", "10: body.claim_damage: damage is from 0"},
	{leastLegacy + "range = -1", "10: body.range: a range must not be negative"},
	{leastLegacy + "floor = 'sea'", "10: body.floor: must be a number"},
	{leastLegacy + "floor = 1\n" + legacyTeams + "spawn.centre = [0, 280, -900]", "13: rules.team.spawn: puts slot 0 at a height of -900, and its body dies at 1 or below"},
	{leastLegacy + "range = 40\n" + legacyTeams + "spawn.centre = [30, 40, 0]", "13: rules.team.spawn: puts slot 0 50 m from the centre, and its body dies beyond 40"},

	{leastLegacy + shotgun + "form = 'laser'", `14: weapon.form: must be one of ["bullet" "rocket" "bomb"]`},
	{leastLegacy + shotgun + "form = 'bomb'", "14: weapon.form: a rocket or a bomb needs a projectile"},
	{leastLegacy + shotgun + "splash_part = 'blast'", "14: weapon.splash_part: has an effect only with splash"},
}

func TestAKeyOfTheOtherDialectIsAMistake(t *testing.T) {
	const hitbox = "[[body.hitbox]]\npart = 'p'\nradius = 1\nat = [0, 0, 0]\n"
	for _, c := range []struct{ needs, table, header, keys string }{
		{"binary", "", "", "view camera cover buttons players volume entity pickup door"},
		{"binary", "net.", "[net]\n", "input_timeout thresholds send"},
		{"binary", "body.", "", "crouched_eye crouched_pivot movement mover numbers state armour overheal"},
		{"binary", "body.hitbox.", hitbox, "crouched"},
		{"binary", "weapon.", shotgun, "draw muzzle from_muzzle spread pellets recoil recoil_reset max_reserve"},
		{"binary", "weapon.splash.", shotgun + "[weapon.splash]\nradius = 1\ndamage = 1\n", "push self"},
		{"binary", "rules.", "[rules]\n", "solid_bodies turn_rate"},
		{"legacy", "", "", "legacy"},
		{"legacy", "claims.", "[claims]\n", "strict"},
		{"legacy", "body.", "", "ground top_speed claim_damage floor range"},
		{"legacy", "weapon.", shotgun, "form splash_part"},
	} {
		before := map[string]string{"binary": leastLegacy, "legacy": body}[c.needs] + c.header
		after := ""
		if c.table == "" {
			before, after = "", before
		}
		for key := range strings.FieldsSeq(c.keys) {
			want := fmt.Sprintf("g.toml:%d: %s%s: has an effect only with dialect = %q", 1+strings.Count(before, "\n"), c.table, key, c.needs)
			if _, err := parse("g.toml", []byte(before+key+" = 1\n"+after)); err == nil || err.Error() != want {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
}

func TestEveryLegacyKeySetsItsValue(t *testing.T) {
	const s = time.Second
	cfg := mustLoad(t, Options{Game: everyLegacy})
	same(t, &legacy.Game{
		TeamSize: 2, Maps: []legacy.Map{{Name: "bay"}, {Name: "yard"}}, MaxName: 20,
		Units:   []legacy.Unit{{TopSpeed: 30, Floor: new(0.0)}, {Ground: true, TopSpeed: 12.5, Damage: 9, Range: 250}},
		Weapons: []legacy.Weapon{{Form: legacy.Rocket, SplashPart: "shell"}, {Form: legacy.Bomb, SplashPart: "splash"}},
		Pings:   5, PingInterval: 90 * ms, PingTimeout: 2 * s, StatsEvery: 4 * s,
		Splash: legacy.Limits{Min: 3, Max: 200}, Environment: legacy.Limits{Min: 4, Max: 50},
		Crashes: true, CrashInterval: 6 * s, Easing: 8.5, Frame: 34 * ms,
	}, cfg.Legacy)
	same(t, message.ServerJudge, cfg.Judge)
	same(t, room.ClaimChecks{Strict: true}, cfg.Claims)
	same(t, &modes.Elimination{
		TeamSize: 2, MinPlayers: 3, RoundsToWin: 3, Countdown: 2500 * ms, DrawGrace: 800 * ms, RoundDelay: 3200 * ms, Intermission: 5 * s, Unattended: true,
		Sides: [2]modes.Side{
			{Spawns: []level.Spawn{{Pos: vec(9, 18, 27), Yaw: -geom.QuarterTurn}, {Pos: vec(11, 22, 33), Yaw: -geom.QuarterTurn}}},
			{Kind: 1, Loadout: 1},
		},
	}, cfg.Rules())
}

func TestLegacyDefaults(t *testing.T) {
	cfg := loadText(t, leastLegacy)
	want := loadText(t, body)
	want.Mode = "elimination"
	want.Game.TickRate = 60
	want.Game.PublishEvery = 3
	want.Game.Precision = sim.Precision{PosSteps: 1000, AimBits: 16, FacingBits: 20}
	want.Judge, want.Legacy = message.ClientJudge, &legacy.Game{
		TeamSize: 1, Maps: []legacy.Map{{Name: "island"}}, Units: []legacy.Unit{{TopSpeed: 9}}, Weapons: []legacy.Weapon{{}}, MaxName: 12,
		Pings: 3, PingInterval: 180 * ms, PingTimeout: time.Second, StatsEvery: 3 * time.Second,
		Splash: legacy.Limits{Min: 2, Max: 300}, Environment: legacy.Limits{Min: 1, Max: 20},
		Crashes: true, CrashInterval: 1500 * ms, Easing: 12, Frame: 17 * ms,
	}
	same(t, want, cfg)
	same(t, &modes.Elimination{
		TeamSize: 1, MinPlayers: 2, RoundsToWin: 3, Countdown: 2500 * ms, DrawGrace: 800 * ms, RoundDelay: 3200 * ms, Intermission: 5 * time.Second, Unattended: true,
	}, cfg.Rules())

	same(t, []level.Spawn{{Pos: vec(-15, 0, 0)}, {Pos: vec(15, 0, 0), Yaw: geom.Degrees(180)}}, cfg.Spawns)
	for _, above := range []geom.Vec3{vec(0, 0, 280), vec(-40_000, 900, 280), vec(900, -40_000, 280)} {
		if hit, ok := cfg.Level.Cast(geom.Ray{Origin: above, Dir: vec(0, 0, -1)}, 1000); !ok || hit.Distance != 280 {
			t.Errorf("the sea below %v: %v, %t", above, hit, ok)
		}
	}
}

func TestAMapMayHaveALevelOfItsOwn(t *testing.T) {
	maps := mustLoad(t, Options{Game: everyLegacy}).Legacy.Maps
	same(t, vec(10, 10, 0), maps[1].Level.Bounds().Max)
	same(t, vec(15, 15, 0), mustLoad(t, Options{Game: everyLegacy, Scale: 3}).Legacy.Maps[1].Level.Bounds().Max)
	if maps[0].Level != nil || mustLoad(t, Options{Game: everyLegacy, Level: "testdata/yard.obj"}).Legacy.Maps[1].Level != nil {
		t.Error("a map without a file, and any map with --level, should have the room's level")
	}
	refuses(t, Options{Game: save(t, settings+"map = [{ name = 'a' },\n{ name = 'b', file = 'b.obj' }]")}, "g.toml:12: legacy.map.file: level ")
	refuses(t, Options{Game: "air", Scale: 2}, "needs a level file")
}

func TestSpawnsAreFoundOnlyWithoutTwoLines(t *testing.T) {
	const yard, lines = "[level]\nfile = 'yard.obj'\n", "[[rules.team]]\nspawn.centre = [1, 2, 3]\n[[rules.team]]\nspawn.centre = [4, 5, 6]\n"
	found := loadText(t, least+yard).Spawns
	same(t, found, loadText(t, leastLegacy+yard).Spawns)
	same(t, found, loadText(t, leastLegacy+yard+legacyTeams+"spawn.centre = [1, 2, 3]").Spawns)
	same(t, found, loadText(t, settings+"map = [{ name = 'a', file = 'yard.obj' }]").Spawns)

	const tiny = yard + "scale = 0.01\n" // with nowhere to stand
	for _, game := range []string{leastLegacy, least + "[rules]\nmode = 'elimination'\nteam_size = 1\n"} {
		same(t, []level.Spawn{{Pos: vec(1, 2, 3)}, {Pos: vec(4, 5, 6)}}, loadText(t, game+lines+tiny).Spawns)
	}
}

func TestTheInfantryExampleIsAPersonWithTheUsualRifle(t *testing.T) {
	cfg := mustLoad(t, Options{Game: infantry})
	usual := mustLoad(t, Options{}).Game.Weapons[0]
	boxes := cfg.Game.Kinds[0].Shape.Hitboxes
	rifle := cfg.Game.Weapons[0]
	for i, want := range sim.Humanoid().Hitboxes {
		same(t, usual.DamageTo(&want, 0), rifle.DamageTo(&boxes[i], 0))
		want.Crouched = want.Standing
		want.Multiplier = boxes[i].Multiplier
		same(t, want, boxes[i])
	}
	if !rifle.Hitscan() || cfg.Legacy.Crashes || !cfg.Legacy.Units[0].Ground || cfg.Claims.Tolerance != 0 || cfg.MaxPing != 150*ms {
		t.Errorf("got %+v with %+v", cfg, cfg.Legacy)
	}
	same(t, 30.0, cfg.Spawns[0].Pos.Dist(cfg.Spawns[1].Pos))
}
