package game

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

func standingBox(x, y, z float64) geom.Box {
	return geom.Box{Min: vec(-x/2, -y/2, 0), Max: vec(x/2, y/2, z)}
}

func trianglesOf(box geom.Box) []geom.Triangle { return new(box.Triangles())[:] }

var floor = trianglesOf(standingBox(20, 20, 1).Shift(vec(0, 0, -1)))

func TestEveryKeyOfEntitiesSetsItsValue(t *testing.T) {
	const s = time.Second
	cfg := mustLoad(t, Options{Game: "testdata/entities.toml"})
	same(t, []sim.Field{
		{Name: "captures", Max: 99},
		{Name: "credits", SeenBy: sim.SeenByOwner, Min: -math.MaxInt32, Max: math.MaxInt32},
	}, cfg.Game.PlayerFields)
	same(t, []sim.EntityKind{
		{Name: "crate", Box: standingBox(1, 2, 3), Blocks: level.Bodies | level.Shots, Reach: 1.5, Health: 50, Fields: []sim.Field{
			{Name: "state", Type: sim.ChoiceField, Choices: []string{"shut", "open"}},
			{Name: "lit", Type: sim.FlagField},
			{Name: "heat", Type: sim.NumberField, Max: 1},
			{Name: "holder", Type: sim.BodyField},
			{Name: "link", Type: sim.EntityField},
			{Name: "code", SeenBy: sim.SeenByTeam, Min: 1000, Max: 9999},
		}},
		{Name: "everything", Box: standingBox(0.6, 0.6, 0.6), Reach: 0.5},
		{Name: "lift", Box: standingBox(2, 2, 0.2), Blocks: level.Everything, Reach: 2.5},
	}, cfg.Game.Entities)
	same(t, []entity.Behaviour{{Kind: "crate", Respawn: 30 * s}, {Kind: "everything", Gives: &entity.Gift{
		Weapons: []string{"launcher"}, Ammo: []entity.Ammo{{Weapon: "launcher", Rounds: 3}}, Health: 25, Overheal: 50, Armour: 40,
		State: "sights", StateFor: 10 * s, Speed: 1.5, SpeedFor: 10 * s, Stun: s, Push: vec(0, 0, 9),
	}}, {Kind: "lift", Door: true}}, cfg.Entities.Behaviours)

	fields := func(heat float64) []entity.FieldValue {
		return []entity.FieldValue{{Name: "state", Value: "open"}, {Name: "lit", Value: true}, {Name: "heat", Value: heat}}
	}
	same(t, []entity.Placement{
		{Kind: "crate", Name: "first", Pos: vec(1, 2, 0), Yaw: geom.Degrees(90), Team: 2, Fields: fields(0.25)},
		{Kind: "crate", Pos: vec(3, 4, 0), Team: 1, Fields: fields(0.75)},
		{Kind: "everything", Pos: vec(5, 6, 0)},
		{Kind: "lift", Pos: vec(7, 8, 0), Team: 1, Door: &entity.Door{
			Travel: vec(0, 1, 3), Move: 3 * s, Wait: 4 * s, Near: true, Ridden: true, TeamOnly: true,
		}},
	}, cfg.Entities.Placed)
	mustOpen(t, cfg)
}

func mustOpen(t *testing.T, cfg room.Config) *room.Room {
	t.Helper()
	r, err := room.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEveryKeyOfStatesAndVitalsSetsItsValue(t *testing.T) {
	g := mustLoad(t, Options{Game: "testdata/entities.toml"}).Game
	same(t, []string{"aim", "dash"}, g.Buttons)
	same(t, []sim.State{{
		Name: "dash", Button: sim.GameButton << 1, When: sim.InAir, AirUses: 2, Lasts: 200 * ms, Cooldown: 2 * time.Second,
		Impulse: vec(18, 0, 1), Along: sim.AlongAim, Crouch: true, Disables: sim.Firing | sim.StartingStates,
		Scales: []sim.Scale{
			{Of: sim.Speed, By: 0.6}, {Of: sim.Acceleration, By: 2}, {Of: sim.Friction}, {Of: sim.Gravity, By: 0.5}, {Of: sim.JumpHeight, By: 3},
		},
	}, {Name: "sights", Sights: sim.AnyWeapon, Button: sim.GameButton, Held: true}}, g.Kinds[0].States)
	same(t, sim.Vitals{MaxArmour: 150, SpawnArmour: 25, Absorbs: 0.5, MaxOverheal: 180, OverhealDecay: 2}, g.Kinds[0].Vitals)
	same(t, 20, g.Weapons[0].MaxReserve)
	same(t, weapons.Splash{Radius: 3.5, Damage: 40, Push: 12, SelfRelief: 0.75}, g.Weapons[0].Splash)
}

func TestStatesNameButtonsInTheirOrderAndShareThem(t *testing.T) {
	g := loadText(t, body+`state = [{ name = "a", on = "dash" }, { name = "b", on = "jump" }, { name = "c", while = "aim" }]
		[[body]]
		name = "other"
		state = [{ name = "a", while = "dash" }]`).Game
	same(t, []string{"dash", "aim"}, g.Buttons)
	var buttons []sim.Buttons
	for _, s := range slices.Concat(g.Kinds[0].States, g.Kinds[1].States) {
		buttons = append(buttons, s.Button)
	}
	same(t, []sim.Buttons{sim.GameButton, sim.Jump, sim.GameButton << 1, sim.GameButton}, buttons)
}

func TestAStateWithNoBodyAboveItIsTheDefaultBodys(t *testing.T) {
	want := loadText(t, least).Game.Kinds
	want[0].States = []sim.State{{Name: "hop", Button: sim.Jump}}
	same(t, want, loadText(t, least+"[[body.state]]\nname = 'hop'\non = 'jump'").Game.Kinds)
}

func TestAMoverOfOnesOwnKeepsTheWalkerOnlyWithAMovementTable(t *testing.T) {
	kinds := loadText(t, body+"mover = 'own'\nnumbers = [7]\nmovement = { speed = 9, radius = 0.4 }\n"+
		"[[body]]\nname = 'empty'\nmover = 'own'\n[body.movement]\n[[body]]\nname = 'ship'\nmover = 'own'").Game.Kinds
	same(t, sim.MoverSpec{Name: "own", Numbers: []float64{7}}, kinds[0].Mover)
	for i, want := range []struct{ speed, radius float64 }{{9, 0.4}, {5.5, 0.35}, {0, 0}} {
		if w, _ := kinds[i].Walking(); w.Speed != want.speed || kinds[i].Shape.Radius != want.radius {
			t.Errorf("%s: speed %v and radius %v, want %+v", kinds[i].Name, w.Speed, kinds[i].Shape.Radius, want)
		}
	}
}

func TestKindsAreNamedForTheirPatternOrTheirGift(t *testing.T) {
	cfg := loadText(t, least+`
		[[entity]]
		at = "flag_*"
		[[entity]]
		at = "kind=barrel"
		[[entity]]
		at = ["*lamp*", "torch"]
		[[pickup]]
		at = [1, 1, 0]
		gives.health = 5
		[[pickup]]
		at = "*"
		gives.health = 50
		[[door]]
		name = "flag"
		shape = "gate*"
		travel = 1
		[[door]]
		at = [0, 0, 0]
		size = [1, 1, 1]
		travel = 1`)
	want := []string{"flag_2", "barrel", "lamp", "health", "health_2", "flag", "door"}
	same(t, want, names(cfg.Game.Entities, func(k sim.EntityKind) string { return k.Name }))
}

// placed describes each placement in a line.
func placed(cfg room.Config) []string {
	return names(cfg.Entities.Placed, func(p entity.Placement) string {
		text := fmt.Sprintf("%s %s team %d %v", p.Kind, p.Name, p.Team, p.Fields)
		if d := p.Door; d != nil {
			volumes := names(d.Volumes, func(i int) string { return cfg.Level.Volumes()[i].Name })
			text += fmt.Sprintf(" %s %v %v near=%v %v", position(d.Travel), d.Move, d.Wait, d.Near, volumes)
		}
		if p.Part > 0 {
			text += " part " + cfg.Level.Parts()[p.Part-1].Name
		}
		return text
	})
}

const depotEntities = `
[[volume]]
match = "gate_switch*"
damage = 5
[[entity]]
name = "flag"
at = "flag_*"
fields = { team = "0..2" }
[[entity]]
shape = "crate*"
[[pickup]]
at = "armour*"
gives = { armour = 50 }
[[door]]
shape = "gate*"
trigger = "gate_switch*"
travel = [0, 0, 3]
[[door]]
shape = "hatch"
trigger = "plate"
travel = -1
`

var (
	depotObjects = []string{"Flag_Red", "flag_blue.001", "Armour_Red", "Crate", "Gate", "Gate_Switch", "Hatch", "Plate"}
	depotPlaced  = []string{
		"flag Flag_Red team 1 [{team 1}]",
		"flag flag_blue.001 team 2 [{team 2}]",
		"crate Crate team 0 [] part Crate",
		"armour Armour_Red team 0 []",
		"gate Gate team 0 [] [0.00 0.00 3.00] 1s 2s near=false [Gate_Switch] part Gate",
		"hatch Hatch team 0 [] [0.00 0.00 -1.00] 1s 2s near=false [Plate] part Hatch",
	}
)

func TestPatternsPlaceEntitiesInALevelFile(t *testing.T) {
	cfg := mustLoad(t, Options{Game: saveDepot(t, depotEntities, depotObjects...)})
	same(t, depotPlaced, placed(cfg))
	same(t, 5, cfg.Level.Volumes()[0].Damage)
	same(t, 2, cfg.Level.Len()) // only the floor is left
	same(t, level.Everything, cfg.Game.Entities[1].Blocks)
	same(t, 20*time.Second, cfg.Entities.Behaviours[2].Respawn)
	same(t, []string(nil), cfg.Warnings)
	same(t, len(depotPlaced), len(slices.Collect(mustOpen(t, cfg).Entities(""))))
}

func TestAFieldNamedTeamStaysTheEntitysTeam(t *testing.T) {
	r := mustOpen(t, loadText(t, least+"[[entity]]\nname = 'flag'\nat = [0, 0, 0]\nteam = 1\nfields.team = '0..2'"))
	id := slices.Collect(r.Entities("flag"))[0].ID
	check := func(err error, refused bool, want int) {
		t.Helper()
		e, _ := r.Entity(id)
		if field := r.Field(id, "team").Int(); (err != nil) != refused || int(e.Team) != want || field != want {
			t.Errorf("team %d and field %d after %v, want %d", e.Team, field, err, want)
		}
	}
	check(nil, false, 1)
	check(r.SetField(id, "team", 2), false, 2)
	check(r.SetEntityTeam(id, 0), false, 0)
	check(r.SetEntityTeam(id, 3), true, 0)
}

func TestABakedLevelGivesTheSameEntities(t *testing.T) {
	game := saveDepot(t, depotEntities, depotObjects...)
	imported := mustLoad(t, Options{Game: game})
	baked := write(t, filepath.Join(t.TempDir(), "depot.level"), string(imported.Level.Bake()))

	cfg := mustLoad(t, Options{Game: game, Level: baked})
	same(t, imported.Level.Hash(), cfg.Level.Hash())
	same(t, imported.Entities, cfg.Entities)
	if len(cfg.Warnings) != 1 || !strings.Contains(cfg.Warnings[0], "already built") {
		t.Errorf("the volume's damage cannot apply, and the warnings are %q", cfg.Warnings)
	}
	refuses(t, Options{Game: game, Level: baked, Scale: 2}, "takes no scale")
}

// builtLevel has a floor, the volumes "switch" and "switch.001", and a marker and a part with some properties, given as "name=value".
func builtLevel(t *testing.T, properties ...string) *level.Level {
	t.Helper()
	var own level.Properties
	for _, p := range properties {
		name, value, _ := strings.Cut(p, "=")
		own = append(own, level.Property{Name: name, Value: value})
	}
	mesh, err := level.New(trianglesOf(standingBox(1, 1, 1)), nil)
	if err != nil {
		t.Fatal(err)
	}
	l, err := level.NewWith(level.Content{
		Triangles: floor,
		Spawns:    []level.Spawn{{}},
		Markers:   []level.Marker{{Name: "flag", Spawn: level.Spawn{Pos: vec(2, 0, 0)}, Properties: own}},
		Parts:     []level.Part{{Name: "gate", Origin: vec(4, 0, 0), Mesh: mesh, Properties: own}},
		Volumes: []level.Volume{
			{Name: "switch", Hull: level.BoxHull(standingBox(1, 1, 1))},
			{Name: "switch.001", Hull: level.BoxHull(standingBox(2, 2, 2))},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestCustomPropertiesSetUpAnEntity(t *testing.T) {
	const (
		flag = "[[entity]]\nat = 'flag'\n"
		gate = "[[door]]\nshape = 'gate'\n"
	)
	for _, c := range []struct{ tables, properties, want string }{
		{flag, "Team=Blue colour=green", "flag flag team 2 []"},
		{flag + "team = 1", "team=2.0", "flag flag team 2 []"},
		{flag + "fields.team = '0..2'", "team=red", "flag flag team 1 [{team 1}]"},
		{flag + "fields.team = '1..2'", "", "flag flag team 0 []"},
		{flag + "fields.team = ['none', 'red', 'blue']", "team=2", "flag flag team 2 [{team blue}]"},
		{flag + "fields.team = ['attack', 'defend']", "team=Defend", "flag flag team 0 [{team defend}]"},
		{flag + "fields = { lit = 'flag', n = '0..9', by = 'body' }", "LIT=1 n=3.0 by=me", "flag flag team 0 [{lit true} {n 3}]"},
		{flag + "fields.heat = '0.0..0.1'", "heat=0.10000000149011612", "flag flag team 0 [{heat 0.1}]"},
		{gate, "travel=0,2,0", "gate gate team 0 [] [0.00 2.00 0.00] 1s 2s near=true [] part gate"},
		{gate + "travel = 1", "travel=-4 move=0.30000001192 wait=never", "gate gate team 0 [] [0.00 0.00 -4.00] 300ms 0s near=true [] part gate"},
		{gate + "trigger = 'switch*'", "travel=1 wait=5s", "gate gate team 0 [] [0.00 0.00 1.00] 1s 5s near=false [switch switch.001] part gate"},
		{gate + "trigger = 'switch*'", "travel=1 trigger=switch", "gate gate team 0 [] [0.00 0.00 1.00] 1s 2s near=false [switch] part gate"},

		{flag, "team=purple", `g.toml:7: entity.at: "flag": its property "team" is "purple", and must be a number`},
		{flag + "fields.team = '0..2'", "team=green", `g.toml:7: entity.at: "flag": it is on team 3, but the field "team" holds a whole number from 0 to 2`},
		{flag + "fields.n = '0..9'", "n=10", `g.toml:7: entity.at: "flag": its property "n" is wrong: the field "n" holds a whole number from 0 to 9, and not 10`},
		{flag + "fields.s = ['a']", "s=b", `g.toml:7: entity.at: "flag": its property "s" is wrong: the field "s" holds one of ["a"], and not "b"`},
		{gate, "", `g.toml:7: door.shape: "gate": it has no travel`},
		{gate, "travel=up", `g.toml:7: door.shape: "gate": its property "travel" is "up"`},
		{gate + "travel = 1", "travel=0", `g.toml:7: door.shape: "gate": a door travels over 0`},
		{gate + "travel = 1", "move=0", `g.toml:7: door.shape: "gate": a door takes 50ms to 1h`},
		{gate + "travel = 1", "trigger=lever", `g.toml:7: door.shape: "gate": its property "trigger" is "lever"`},
		{gate + "travel = 1\nteam_only = true", "", `g.toml:9: door.team_only: "gate": it opens only for its team, and has none`},
		{gate + "travel = 1\n[[entity]]\nname = 'e'\nshape = 'g*'", "", `g.toml:7: door.shape: "gate" is already the shape of "e"`},
	} {
		cfg, err := Load(Options{Game: save(t, least+c.tables), Built: builtLevel(t, strings.Fields(c.properties)...)})
		if strings.HasPrefix(c.want, "g.toml") {
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%q with %s:\n got %v\nwant %s", c.tables, c.properties, err, c.want)
			}
		} else if got := placed(cfg); !slices.Equal(got, []string{c.want}) {
			t.Errorf("%q with %s:\n got %q, %v\nwant %s", c.tables, c.properties, got, err, c.want)
		}
	}
}

func TestWhatPlacesNothingOrGivesNothingIsWarnedOf(t *testing.T) {
	for tables, want := range map[string]string{
		"[[entity]]\nat = 'flga'":                                   `:7: entity.at: "flga" matches nothing in the level; the nearest names are "flag"`,
		"[[entity]]\nshape = 'flag'":                                `:7: entity.shape: "flag" matches nothing in the level that it can use`,
		"[[door]]\nshape = 'gate'\ntravel = 1\ntrigger = 'swich'":   `:9: door.trigger: "swich" matches nothing in the level; the nearest names are "switch"`,
		"[[pickup]]\nat = 'flag'\ngives.weapon = 'w'":               `:8: pickup.gives.weapon: every player starts with "w"`,
		"[[pickup]]\nat = [0, 0, 0]\ngives = { ammo = { w = 20 } }": `:8: pickup.gives.ammo.w: the weapon "w" never runs out`,
	} {
		const game = "name = 'g'\n[[weapon]]\nname = 'w'\ninterval = '1s'\ndamage = 1\n"
		cfg := mustLoad(t, Options{Game: save(t, game+tables), Built: builtLevel(t)})
		if len(cfg.Warnings) != 1 || !strings.Contains(cfg.Warnings[0], want) {
			t.Errorf("%q:\n got %q\nwant %s", tables, cfg.Warnings, want)
		}
		mustOpen(t, cfg)
	}
}

func TestASpawnMayStandOnALift(t *testing.T) {
	spawns := []level.Spawn{{Pos: vec(15, 0, 0)}}
	l, err := level.New(floor, spawns)
	if err != nil {
		t.Fatal(err)
	}
	cfg := mustLoad(t, Options{Game: save(t, least+"[[door]]\nat = [15, 0, -0.5]\nsize = [3, 3, 0.5]\ntravel = 5"), Built: l})
	same(t, spawns, cfg.Spawns)
	same(t, []string(nil), cfg.Warnings)
}

func TestARoomsWorthOfEntitiesLoadsAndOneMoreIsRefused(t *testing.T) {
	full := least + "[[entity]]\nat = [" + strings.Repeat("[1, 2, 0],", sim.MaxEntities) + "]\n"
	same(t, sim.MaxEntities, len(loadText(t, full).Entities.Placed))
	refuses(t, Options{Game: save(t, full+"[[entity]]\nat = [0, 0, 0]")}, "g.toml:9: entity.at: with these 1 the level has 4097 entities")
}

func TestAGameTooLargeForAWelcomeIsRefusedWithItsGifts(t *testing.T) {
	recoil := 0 // steps, which fill the welcome until the gifts no longer fit
	withGifts := func(count int) Options {
		text := "name = 'g'\nloadout = [{ name = 'l', weapons = ['0'] }]\n"
		var all []string
		for i := range 250 {
			text += fmt.Sprintf("[[weapon]]\nname = '%d'\ninterval = '1s'\ndamage = 1\n", i)
			text += "recoil = [" + strings.Repeat("[0,1],", recoil) + "]\n"
			all = append(all, fmt.Sprintf("'%d'", i))
		}
		pickup := "[[pickup]]\nat = [0, 0, 0]\ngives.weapon = [" + strings.Join(all[:count], ",") + "]\n"
		return Options{Game: save(t, text+strings.Repeat(pickup, 90))}
	}
	for err := error(nil); err == nil; _, err = Load(withGifts(250)) {
		recoil += 10
	}
	mustLoad(t, withGifts(1))
	refuses(t, withGifts(250), "bytes to describe, and the most is 175000")
}

const (
	state  = body + "[[body.state]]\nname = 's'\n"                  // 9 lines
	thing  = least + "[[entity]]\nname = 'e'\n"                     // 7 lines
	pickup = least + "[[pickup]]\nat = [0, 0, 0]\n"                 // 7 lines
	door   = least + "[[door]]\nat = [0, 0, 0]\nsize = [1, 1, 1]\n" // 8 lines
)

func TestAMistakeInAnEntityOrAStateNamesItsLine(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"buttons = ['jump']\n" + least, `1: buttons: every game already has the button "jump"`},
		{"buttons = ['a', 'a']\n" + least, `1: buttons: two buttons are named "a"`},
		{"buttons = ['dash']\n" + state + "on = 'dahs'", `11: body.state.on: no button is named "dahs"`},
		{state + "on = 'dash'\n[[body.state]]\nname = 't'\non = 'Dash'", `13: body.state.on: "Dash" differs from the button "dash" only`},
		{least + "[[body.state]]\nname = 's'\nlasts = '6m'", "8: body.state.lasts: the time that it lasts is 6m0s"},
		{state + "on = 'fire'", `10: body.state.on: "fire" is kept for weapons`},
		{state + "while = 'Crouch'", `10: body.state.while: every game already has the button "crouch"`},
		{state + "on = 'a'\nwhile = 'a'", "11: body.state.while: a state starts on a press or"},
		{state + "cooldown = '1s'", "10: body.state.cooldown: has an effect only with a button"},
		{state + "on = 'a'\nscale.speed = 2", "11: body.state.scale: has an effect only with lasts"},
		{state + "on = 'a'\nair_uses = 0", "11: body.state.air_uses: is 0"},
		{state + "lasts = '6m'", "10: body.state.lasts: the time that it lasts is 6m0s"},
		{state + "impulse = [2000, 0, 0]", "10: body.state.impulse: its impulse is 2000"},
		{state + "scale.sped = 2", "10: body.state.scale.sped: unknown key; the keys here are speed,"},
		{state + "scale.speed = 17", "10: body.state.scale.speed: is 17"},
		{state + "disables = ['shooting']", `10: body.state.disables: has "shooting"`},
		{body + "armour = { max = 50, start = 60 }", "8: body.armour.start: the armour that it spawns with is 60"},
		{body + "armour.absorbs = 0", "8: body.armour.absorbs: must be above 0"},
		{body + "armour.absorbs = 66", "8: body.armour.absorbs: the share that armour absorbs is 66"},
		{body + "overheal.max = 50", "8: body.overheal.max: the most health with overheal is 50"},
		{least + "max_reserve = 5", "6: weapon.max_reserve: has an effect only with a reserve"},
		{least + "reserve = 9\nmax_reserve = 5", "7: weapon.max_reserve: is 5, and must be at least"},
		{least + "splash = { radius = 1, push = 1, self = 2 }", "6: weapon.splash.self: is 2"},

		{least + "[[entity]]", "6: entity.name: is missing"},
		{thing + "at = [1, 2]", "8: entity.at: must be a pattern"},
		{thing + "at = 'a['", `8: entity.at: "a[" is malformed`},
		{thing + "at = [1e9, 0, 0]", "8: entity.at: the one at"},
		{thing + "at = [\n{ position = [0, 0, 0] },\n{ yaw = 9 }]", "10: entity.at.position: is missing"},
		{thing + "at = 'a'\nshape = 'b'", "8: entity.at: an entity with a shape"},
		{thing + "size = [1, 0, 1]", "8: entity.size: is [1, 0, 1]"},
		{thing + "blocks = ['bullets']", `8: entity.blocks: has "bullets"`},
		{thing + "blocks = []\nhealth = 5", "9: entity.health: it has health, so it must block shots"},
		{thing + "reach = -1", "8: entity.reach: reach is -1"},
		{thing + "respawn = '5s'", "8: entity.respawn: has an effect only"},
		{thing + "team = 1", "8: entity.team: has an effect only with at or shape"},
		{thing + "at = 'a'\nproperties.n = 10\nfields.n = '0..9'", `9: entity.properties.n: the field "n" holds`},
		{thing + "[[door]]\nname = 'e'\nshape = 'a'", `9: door.name: another entity, pickup or door is named "e"`},
		{thing + "fields.n = 'int'", `8: entity.fields.n: must be a range`},
		{thing + "fields.n = '0...9'", `8: entity.fields.n: must be a range`},
		{thing + "fields.n = '9..0'", "8: entity.fields.n: goes from 9 down to 0"},
		{thing + "fields.n = '0..3000000000'", "8: entity.fields.n: its greatest value"},
		{thing + "fields.n = []", "8: entity.fields.n: the number of choices is 0"},
		{thing + "fields.n = ['a', 'a']", `8: entity.fields.n: two choices are named "a"`},
		{thing + "fields.n = { seen_by = 'team' }", "8: entity.fields.n.type: is missing"},
		{least + "[players.fields]\nn = { type = 'flag', seen_by = 'all' }", "7: players.fields.n.seen_by: must be one of"},

		{pickup, "6: pickup.gives: is missing"},
		{pickup + "gives = {}", "8: pickup.gives: gives nothing"},
		{pickup + "gives.armor = 5", "8: pickup.gives.armor: unknown key; the keys here are weapon,"},
		{pickup + "gives.weapon = 'bfg'", `8: pickup.gives.weapon: there is no weapon "bfg": there are`},
		{pickup + "gives.ammo.bfg = 5", `8: pickup.gives.ammo.bfg: there is no weapon "bfg"`},
		{pickup + "gives.ammo = 5", "8: pickup.gives.ammo: must give the rounds for each weapon"},
		{pickup + "gives.health = -5", "8: pickup.gives.health: it gives -5"},
		{pickup + "gives.state = 'haste'", `8: pickup.gives.state: there is no state "haste"`},
		{pickup + "gives.speed = 2", "8: pickup.gives.speed: has an effect only with lasts"},
		{pickup + "gives = { speed = 2, lasts = '1h' }", "8: pickup.gives.lasts: the change of speed lasts 1h"},
		{pickup + "gives.health = 5\nreach = 0", "9: pickup.reach: a pickup needs a reach"},
		{pickup + "gives.health = 5\nrespawn = 20", "9: pickup.respawn: must be a duration"},

		{least + "[[door]]\ntravel = 1", "6: door.shape: is missing"},
		{least + "[[door]]\nat = 'a'\ntravel = 1", "6: door.size: is missing"},
		{door, "6: door.travel: is missing"},
		{door + "travel = [0, 0, 0]", "9: door.travel: is 0 m"},
		{door + "travel = 1\nmove = '1ms'", "10: door.move: is 1ms"},
		{door + "travel = 1\nopens = 'use'", `10: door.opens: has "use"`},
		{door + "travel = 1\nreach = 0", "10: door.reach: the one at"},
		{door + "travel = 1\nopens = 'ridden'\nblocks = []", "11: door.blocks: the one at"},
	} {
		path := write(t, filepath.Join(t.TempDir(), "g.toml"), c.text)
		if _, err := Load(Options{Game: path}); err == nil || !strings.HasPrefix(err.Error(), path+":"+c.want) {
			t.Errorf("%q:\n got %v\nwant %s", c.text, err, c.want)
		}
	}
}
