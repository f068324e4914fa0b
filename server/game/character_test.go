package game

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/sim"
)

const heroBody = least + "[[body]]\nname = 'hero'\n" // in 7 lines

// saveWithHero saves a game beside hero.glb.
func saveWithHero(t *testing.T, text string) string {
	t.Helper()
	path := save(t, text)
	write(t, filepath.Join(filepath.Dir(path), "hero.glb"), string(characterSource(BuiltinFigure).Data))
	return path
}

func partsOf(shape *sim.Shape) []string {
	return slices.Compact(names(shape.Hitboxes, func(h sim.Hitbox) string { return h.Part }))
}

func TestACharacterIsScaledToItsBodyAndGivesItItsEyes(t *testing.T) {
	cfg := mustLoad(t, Options{Game: saveWithHero(t, heroBody+"character = 'hero.glb'\nprone = true\nmovement.height = 0.9\n")})
	shape := &cfg.Game.Kinds[0].Shape
	same(t, []string{"head", "torso", "arms", "legs"}, partsOf(shape))
	same(t, []string(nil), cfg.Warnings)
	if top := boundsOf(standing(shape)).Max.Z; math.Abs(top-0.9) > 0.03 {
		t.Errorf("it is %v m tall", top)
	}
	for _, body := range []sim.Body{{}, {Crouch: 1}, {Crouch: 1, Prone: 1}} {
		head, eye := shape.Place(nil, body.Pose())[0], shape.EyeOf(body)
		if math.Abs(head.Nearest(eye).Z-eye.Z) > head.Radius/2 {
			t.Errorf("the eye is at %v, and the head at %v", eye, head)
		}
	}
	if model := cfg.Models.Kinds["hero"]; model == nil || model.Public {
		t.Errorf("its model is %+v", model)
	} else if glb, warnings := model.Pack(); len(glb) == 0 || len(warnings) > 0 {
		t.Errorf("its model has %d bytes, and the warnings %q", len(glb), warnings)
	}
}

func TestACharacterIsOverridden(t *testing.T) {
	cfg := mustLoad(t, Options{Game: save(t, heroBody+`eye = 1.5
[body.character]
builtin = "figure"
clips = { run = "walk", dash = "swim", jump = false }
parts = { head = { radius = 0.3, multiplier = 4 }, arms = false }
[[body.state]]
name = "dash"
[[body.hitbox]]
joint = "left_hand"
added = true
part = "shield"
radius = 0.25
[[body.hitbox]]
part = "base"
radius = 0.2
at = [0, 0, 0.2]
`)})
	shape := &cfg.Game.Kinds[0].Shape
	c := shape.Character
	same(t, []string{"head", "torso", "legs", "shield", "base"}, partsOf(shape))
	same(t, []float64{0.3, 4, 1.5}, []float64{shape.Hitboxes[0].Radius, shape.Hitboxes[0].Multiplier, shape.Eye.Standing})
	source := func(motion sim.Motion) string { return c.Clips[c.Plays[sim.Standing][motion]].Source.Name }
	same(t, []string{"walk", "swim", "fall"}, names([]sim.Motion{sim.Jogging, sim.FirstStateMotion, sim.Rising}, source))
	same(t, c.Plays[sim.Crouching], c.Plays[sim.LyingProne])
}

func TestMistakesInACharacterAreAtTheirLines(t *testing.T) {
	const figure = "[body.character]\nbuiltin = 'figure'\n" // lines 8 and 9
	for text, want := range map[string]string{
		"character = 'gone.glb'":                          `g.toml:8: body.character: `,
		"character = 'yard.obj'":                          "export it as .glb",
		"character = 3":                                   "g.toml:8: body.character: must be the name of a file",
		"[body.character]\nheight = 2":                    "g.toml:8: body.character.file: is missing",
		figure + "file = 'hero.glb'":                      "a body has one character",
		figure + "facing = 'north'":                       "g.toml:10: body.character.facing: must be an axis",
		figure + "facing = 'y'":                           "g.toml:10: body.character.facing: it cannot face +y",
		figure + "clip_files = ['gone.glb']":              "g.toml:10: body.character.clip_files: ",
		figure + "[body.character.clips]\nrun = 'sprnt'":  `g.toml:11: body.character.clips.run: no clip is named "sprnt"; the nearest are ["sprint"`,
		figure + "clips.dash = 'run'":                     "g.toml:10: body.character.clips.dash: unknown key; the keys are idle, walk",
		figure + "joints = { head = 'Haed' }":             `g.toml:10: body.character.joints.head: no joint is named "Haed"`,
		figure + "parts.head = { size = 2 }":              "g.toml:10: body.character.parts.head.size: unknown key",
		figure + "parts.head.radius = 0":                  "must be above 0",
		figure + "parts.tail = false":                     "g.toml:10: body.character.parts.tail: no hitbox has this part or joint",
		figure + "[[body.hitbox]]\njoint = 'Tail'":        `g.toml:11: body.hitbox.joint: no joint is named "Tail"`,
		figure + "[[body.hitbox]]\njoint='head'\nprone=1": "g.toml:12: body.hitbox.prone: unknown key",
		"[[body.hitbox]]\njoint = 'head'":                 "g.toml:9: body.hitbox.joint: has an effect only on a body with a character",

		figure + "[[body.hitbox]]\npart = 'a'\nat = [0, 0, 1]\nradius = -1": "g.toml:13: body.hitbox.radius: ",
	} {
		refuses(t, Options{Game: save(t, heroBody+text)}, want)
	}
	refuses(t, Options{Game: "air", Character: BuiltinFigure}, "no body can take a character")
	refuses(t, Options{Character: "gone.glb"}, `character "gone.glb": `)
	legacy := "dialect = 'legacy'\n" + heroBody + "top_speed = 9\ncharacter = 'figure'"
	refuses(t, Options{Game: save(t, legacy)}, "g.toml:10: body.character: ")
}

func TestACharacterThatDisagreesWithItsCapsuleGetsAWarning(t *testing.T) {
	for text, want := range map[string]string{
		"character = { builtin = 'figure', height = 2.5 }":    "g.toml:8: body.character: it is 2.5 m tall, and the body moves as one of 1.8 m",
		"character = 'figure'\nmovement.crouch_height = 0.75": "raise movement.crouch_height",
	} {
		cfg := mustLoad(t, Options{Game: save(t, heroBody+text)})
		if len(cfg.Warnings) != 1 || !strings.Contains(cfg.Warnings[0], want) {
			t.Errorf("got %q, want %q", cfg.Warnings, want)
		}
		if shape := &cfg.Game.Kinds[0].Shape; shape.Eye.Standing > shape.Height.Standing || shape.Eye.Crouched > shape.Height.Crouched {
			t.Errorf("the eye %v is outside the capsule %v", shape.Eye, shape.Height)
		}
	}
}

func TestTheOptionGivesEveryWalkerOneCharacter(t *testing.T) {
	path := saveWithHero(t, heroBody+`character = { builtin = "figure", clips = { run = "walk" }, parts.legs.multiplier = 0.5 }
[[body]]
name = "boxes"
hitbox = [{ part = "head", radius = 0.2, at = [0, 0, 1.6], multiplier = 3 }, { part = "pack", radius = 0.2, at = [-0.2, 0, 1.2] }]
[[body]]
name = "drone"
mover = "own"
`)
	cfg := mustLoad(t, Options{Game: path, Character: filepath.Join(filepath.Dir(path), "hero.glb")})
	hero := &cfg.Game.Kinds[0].Shape
	boxes := &cfg.Game.Kinds[1].Shape
	drone := &cfg.Game.Kinds[2].Shape
	if hero.Character == nil || hero.Character != boxes.Character || drone.Character != nil || cfg.Models.Kinds["hero"] != cfg.Models.Kinds["boxes"] {
		t.Errorf("the characters are %p, %p and %p", hero.Character, boxes.Character, drone.Character)
	}
	same(t, []string{"head", "torso", "arms", "legs", "pack"}, partsOf(boxes))
	same(t, []float64{1, 0.5, 3}, []float64{hero.Hitboxes[0].Multiplier, hero.Hitboxes[len(hero.Hitboxes)-1].Multiplier, boxes.Hitboxes[0].Multiplier})
}

func TestTooManyCharactersForAWelcomeAreNamedAsTheCause(t *testing.T) {
	text := least
	for i := range 9 {
		text += fmt.Sprintf("[[body]]\nname = 'b%d'\ncharacter = 'figure'\nmovement.height = 1.%d\n", i, i+1)
	}
	refuses(t, Options{Game: save(t, text)}, "the most is 175000; its 9 different characters take")
}
