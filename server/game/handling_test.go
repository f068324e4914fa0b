package game

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

func TestEveryKeyOfSightsAndBloomSetsItsValue(t *testing.T) {
	g := loadText(t, least+`sights = { spread = 0.1, speed = 0.6, raise = "300ms", zoom = 1.5, bloom = 0.5 }
bloom = { per_shot = 0.3, per_speed = 0.2, in_air = 2, max = 5, recover = 4, crouch = 0.75, prone = 0.5 }`).Game
	deg := geom.Degrees
	same(t, sim.Sights{Own: true, Given: 31, Raise: 300 * ms, Speed: 0.6, Zoom: 1.5, Spread: deg(0.1), Bloom: 0.5}, g.Weapons[0].Sights)
	same(t, weapons.Bloom{
		PerShot: deg(0.3), PerSpeed: deg(0.2), InAir: deg(2), Max: deg(5), Recover: deg(4), CrouchRelief: 0.25, ProneRelief: 0.5,
	}, g.Weapons[0].Bloom)
	same(t, []string{"aim"}, g.Buttons)
	same(t, []sim.State{{Name: "sights", Button: sim.GameButton, Held: true, Raise: 200 * ms, Sights: sim.SightedWeapons}}, g.Kinds[0].States)
}

func TestWhichStateIsTheSights(t *testing.T) {
	for states, want := range map[string]int{
		`{ name = "ads", while = "aim" }`:                                               0,
		`{ name = "ads", while = "aim", sights = false }`:                               -1,
		`{ name = "sights", on = "aim" }`:                                               -1,
		`{ name = "brace", while = "aim" }, { name = "steady", while = "aim" }`:         0,
		`{ name = "brace", while = "aim" }, { name = "sights", while = "aim" }`:         1,
		`{ name = "brace", while = "aim" }, { name = "x", while = "x", sights = true }`: 1,
	} {
		kind := loadText(t, body+"state = ["+states+"]").Game.Kinds[0]
		if got := kind.SightsIndex(); got != want {
			t.Errorf("%s: got %d, want %d", states, got, want)
		}
	}
}

func TestEveryKeyOfTheStancesSetsItsValue(t *testing.T) {
	kind := loadText(t, body+`prone = { height = 0.5, eye = 0.3, length = 1.5, speed = 1, time = "1s", turn_speed = 180 }
lean = { reach = 0.3, time = "500ms", speed = 0.5 }
hitbox = [
  { part = "head", radius = 0.125, at = [0, 0, 1.66] },
  { part = "body", radius = 0.25, at = [[0, 0, 0.3], [0, 0, 1.2]], prone = [[-1, 0, 0.2], [-0.3, 0, 0.2]] },
]
state = [{ name = "down", on = "prone", when = "crouched", lasts = "1s", raise = "1s", prone = true, disables = "leaning" }]`).Game.Kinds[0]
	walker, _ := kind.Walking()
	same(t, sim.Lying{Height: 0.5, Length: 1.5, Speed: 1, Time: 1, TurnSpeed: math.Pi}, walker.Prone)
	same(t, sim.Leaning{Time: 0.5, Slowdown: 0.5}, kind.Leaning)
	same(t, 0.3, kind.Shape.LeanReach)
	same(t, geom.Segment{A: vec(0, 0, 0.3), B: vec(0, 0, 0.3)}, kind.Shape.Hitboxes[0].Prone)
	same(t, geom.Segment{A: vec(-1, 0, 0.2), B: vec(-0.3, 0, 0.2)}, kind.Shape.Hitboxes[1].Prone)
	same(t, []sim.State{{
		Name: "down", Button: sim.Prone, When: sim.WhenCrouched, Lasts: time.Second, Raise: time.Second, Prone: true, Disables: sim.LeaningAside,
	}}, kind.States)
}

func TestTheDefaultStancesSuitABodyOfAnySize(t *testing.T) {
	for _, keys := range []string{"height = 0.3", "height = 12", "radius = 0.6", "crouch_height = 0.7", "radius = 0.05"} {
		shape := loadText(t, body+"prone = true\nlean = true\nmovement."+keys).Game.Kinds[0].Shape
		for _, b := range []sim.Body{{Crouch: 1, Prone: 1}, {Crouch: 1, Lean: -1}, {Lean: 1}} {
			eye := shape.EyeOf(b)
			if head := shape.Place(nil, b.Pose())[0]; head.Nearest(eye).Dist(eye) > head.Radius {
				t.Errorf("%s: the eye is at %.2f, and the head at %.2f", keys, eye, head)
			}
		}
	}
}

func TestTheFigureHasItsHeadAtItsEyeInEveryStance(t *testing.T) {
	kind := loadText(t, body+"prone = true\nlean = true\ncharacter = { builtin = 'figure' }").Game.Kinds[0]
	head := slices.IndexFunc(kind.Shape.Hitboxes, func(h sim.Hitbox) bool { return h.Part == "head" })
	aside := geom.Aim{Yaw: geom.Degrees(60)}
	for _, b := range []sim.Body{
		{Lean: 1}, {Lean: -1, Crouch: 1}, {Lean: 1, Aim: aside},
		{Crouch: 1, Prone: 1}, {Crouch: 1, Prone: 1, Aim: aside}, {Crouch: 1, Prone: 1, Facing: geom.Euler{Pitch: geom.Degrees(30)}},
	} {
		eye := kind.Shape.EyeOf(b)
		if box := kind.Shape.Place(nil, b.Pose())[head]; box.Nearest(eye).Dist(eye) > box.Radius {
			t.Errorf("the eye is at %.2f, and the head at %.2f", eye, box)
		}
	}
}

func TestMistakesInSightsBloomAndStances(t *testing.T) {
	const state = body + "[[body.state]]\nname = 's'\n"
	for text, want := range map[string]string{
		least + "sights = 0.1":                        "6: weapon.sights: must be true, false or a table",
		least + "sights = { zoom = 0.5 }":             "6: weapon.sights.zoom: ",
		least + "sights = { raise = 200 }":            "6: weapon.sights.raise: must be a duration with its unit",
		least + "sights = { spread = -1 }":            "6: weapon.sights.spread: ",
		least + "sights = { fov = 40 }":               "6: weapon.sights.fov: unknown key",
		"buttons = ['x']\n" + least + "sights = true": `7: weapon.sights: no button is named "aim"`,
		least + "bloom = { per_shot = 50 }":           "6: weapon.bloom.per_shot: ",
		least + "bloom = { in_air = 1, recover = 1 }": "6: weapon.bloom.recover: has an effect only with per_shot",
		least + "bloom = { per_shot = 1, max = 0 }":   "6: weapon.bloom.max: must be above 0",
		body + "prone = 'yes'":                        "8: body.prone: must be true, false or a table",
		body + "prone = { height = 50 }":              "8: body.prone.height: is 50, and must be from 0.1 to the crouch height",
		body + "prone = { height = 0.5, eye = 0.5 }":  "8: body.prone.eye: is 0.5, and must be from 10% to 90% of the prone height (0.5)",
		body + "prone = { length = 170 }":             "8: body.prone.length: is 170",
		body + "lean = { reach = 40 }":                "8: body.lean.reach: is 40",
		body + "lean = true\nmover = 'plane'":         "8: body.lean: has an effect only for a body that walks",
		state + "prone = true":                        "10: body.state.prone: ",
		state + "on = 'x'\nwhen = 'prone'":            "11: body.state.when: ",
		state + "zoom = 2":                            "10: body.state.zoom: has an effect only for sights",
		state + "on = 'x'\nsights = true":             "11: body.state.sights: ",
		state + "while = 'aim'\nraise = '1m'":         "11: body.state.raise: ",
	} {
		refuses(t, Options{Game: save(t, text)}, "g.toml:"+want)
	}
}

func TestALegacyGameRefusesSightsBloomAndStances(t *testing.T) {
	refused := map[string][]string{"[[weapon]]": {"sights = true", "bloom.in_air = 1"}, "[[body]]": {"prone = true", "lean = true"}}
	for table, keys := range refused {
		for _, key := range keys {
			text := strings.Replace(contents(t, everyLegacy), table, table+"\n"+key, 1)
			if _, err := parse("g.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), `only with dialect = "binary"`) {
				t.Errorf("%s: got %v", key, err)
			}
		}
	}
}

func TestTheExamplesOfTheGuideToStancesLoad(t *testing.T) {
	examples := regexp.MustCompile("(?s)```toml\r?\n(.*?)```").FindAllStringSubmatch(contents(t, "../../docs/stances.md"), -1)
	same(t, 2, len(examples))
	for _, example := range examples {
		if kind := loadText(t, least+example[1]).Game.Kinds[0]; kind.SightsIndex() < 0 {
			t.Errorf("no sights in\n%s", example[1])
		}
	}
}
