package game

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hindsight/hindsight/server/internal/terminal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/character"
	"github.com/hindsight/hindsight/sim/model"
)

// BuiltinFigure is the name of the character that needs no file.
const BuiltinFigure = "figure"

// LoadCharacter bakes a rigged file, or [BuiltinFigure].
func LoadCharacter(name string, options character.Options) (*character.Result, error) {
	return bakeCharacter(characterSource(name), options)
}

func characterSource(name string) model.Source {
	if name != BuiltinFigure {
		return model.Source{Path: name}
	}
	data, _ := builtin.ReadFile("builtin/figure.glb") // which is embedded
	return model.Source{Path: name, Data: data}
}

func bakeCharacter(source model.Source, options character.Options) (*character.Result, error) {
	if source.Reading != nil {
		options.Reading = source.Reading
	}
	if source.Data != nil {
		return character.Parse(source.Path, source.Data, options)
	}
	return character.Load(source.Path, options)
}

// characterTable is [body.character], once it has been read.
type characterTable struct {
	*table
	body     *table
	source   model.Source // with no path if the body has no character
	options  character.Options
	hitboxes []*table // of each of the options' hitboxes
	given    bool     // it comes from Options.Character
}

// bakedCharacter is one that bodies with the same file and options share.
type bakedCharacter struct {
	source  model.Source
	options character.Options
	result  *character.Result
}

// readCharacter gives a body its character, if it has one. Its hitboxes must have been read.
func (f *file) readCharacter(body *table, k *sim.Kind) {
	f.onlyBinary(body, "character")
	c := f.readCharacterTable(body)
	c.readOverrides()
	f.takeJointHitboxes(c)
	_, walks := k.Walking()
	if f.character != "" && walks && !f.isLegacy() {
		c.replaceFile(characterSource(f.character))
	}
	if c.source.Path == "" {
		if len(c.hitboxes) > 0 {
			c.hitboxes[0].fail("joint", "has an effect only on a body with a character")
		}
		return
	}
	c.source.Reading = f.reading
	c.options.Height = cmp.Or(c.options.Height, k.Shape.Height.Standing)
	c.options.CrouchHeight = k.Shape.Height.Crouched
	c.options.NoCrouch = k.Shape.Height.Crouched == k.Shape.Height.Standing
	c.options.NoProne = !walks || !body.has("prone") || body.values["prone"] == false
	if f.doc.err != nil {
		return
	}
	result, err := f.bake(c)
	if err != nil {
		c.report(err)
		return
	}
	f.wear(c, k, result)
}

// readCharacterTable reads which file it is. The key may be that file's name in place of a table.
func (f *file) readCharacterTable(body *table) *characterTable {
	var values map[string]any
	read(body, "character", &values, "the name of a file in quotes, or a table", func(value any) (map[string]any, bool) {
		switch name, isText := value.(string); {
		case name == BuiltinFigure:
			return map[string]any{"builtin": name}, true
		case isText:
			return map[string]any{"file": name}, true
		}
		return as[map[string]any](value)
	})
	c := &characterTable{table: f.doc.table(body.path+".character", values), body: body}
	var path string
	c.text("file", &path)
	choice(c.table, "builtin", new(uint8), BuiltinFigure)
	switch {
	case c.has("file") && c.has("builtin"):
		c.fail("builtin", "a body has one character: delete this key to use the file")
	case c.has("builtin"):
		c.source = characterSource(BuiltinFigure)
	case c.has("file"):
		c.source = model.Source{Path: f.pathOf(c.table, "file", path), Folder: f.folder}
	case values != nil:
		c.fail("file", `is missing: name a rigged .glb or .gltf, or write builtin = "figure"`)
	}
	var clipFiles []string
	read(c.table, "clip_files", &clipFiles, "a list of files", listOf(0, as[string]))
	for _, path := range clipFiles {
		c.options.ClipFiles = append(c.options.ClipFiles, f.pathOf(c.table, "clip_files", path))
	}
	return c
}

// pathOf returns where a file is that the game file names.
func (f *file) pathOf(t *table, key, path string) string {
	switch {
	case path == "":
		t.fail(key, "is empty: name a file")
	case strings.ContainsFunc(path, unicode.IsControl): // as in "art\new.glb"
		t.fail(key, backslashAdvice)
	}
	return (&levelFile{path: strings.ReplaceAll(path, `\`, "/"), doc: f.doc}).pathFrom(f.folder)
}

// replaceFile keeps only those overrides that mean the same for any character.
func (c *characterTable) replaceFile(source model.Source) {
	c.given = true
	if filepath.Clean(source.Path) == filepath.Clean(c.source.Path) {
		return
	}
	c.source = source
	own := c.options
	c.options = character.Options{Height: own.Height, States: own.States, Parts: map[string]character.PartChange{}}
	for key, change := range own.Parts {
		if isStockPart(key) {
			c.options.Parts[key] = character.PartChange{Multiplier: change.Multiplier, Drop: change.Drop}
		}
	}
	tables := c.hitboxes
	c.hitboxes = nil
	for i, box := range own.Hitboxes {
		if slices.Contains(character.JointKeys(), box.Joint) {
			c.options.Hitboxes = append(c.options.Hitboxes, box)
			c.hitboxes = append(c.hitboxes, tables[i])
		}
	}
}

func isStockPart(part string) bool {
	return slices.Contains([]string{"head", "torso", "arms", "legs"}, part)
}

// report notes an error of the importer at the key that caused it.
func (c *characterTable) report(err error) {
	option, isOption := errors.AsType[*character.OptionError](err)
	switch {
	case !isOption && c.given:
		c.doc.err = errors.New(terminal.Escape(err.Error()))
	case !isOption:
		c.body.fail("character", "%s", terminal.Escape(strings.TrimPrefix(err.Error(), "character ")))
	case option.Option == "hitbox":
		c.hitboxes[option.Index].fail(option.Key, "%s", option.Problem)
	case option.Key != "":
		c.fail(option.Option+"."+option.Key, "%s", option.Problem)
	default:
		c.fail(option.Option, "%s", terminal.Escape(option.Problem))
	}
}

// wear gives a body the character's hitboxes, and eyes in its head. Its own fixed hitboxes stay,
// but for those that a character given as an option stands in for.
func (f *file) wear(c *characterTable, k *sim.Kind, result *character.Result) {
	const highestEye = 0.97 // of the capsule, which alone keeps the eye out of a ceiling

	shape := &k.Shape
	own := shape.Hitboxes
	if !c.body.has("hitbox") {
		own = nil
	}
	shape.Character = result.Character
	shape.Hitboxes = slices.Grow(slices.Clone(result.Hitboxes), len(own)) // so that pointers to them stay good
	for i, box := range own {
		switch {
		case box.Follows == sim.FollowsJoint:
		case c.given && isStockPart(box.Part) && !c.body.has("character"):
			setMultiplier(shape.Hitboxes[:len(result.Hitboxes)], &box)
		default:
			shape.Hitboxes = append(shape.Hitboxes, box)
			f.relocateHitbox(&own[i], &shape.Hitboxes[len(shape.Hitboxes)-1])
		}
	}
	for i := range result.Hitboxes {
		box := &shape.Hitboxes[i]
		c.body.locate("character", &box.Part, &box.Radius, &box.Standing, &box.Crouched, &box.Multiplier)
	}
	c.body.locate("character", &shape.Character)

	if !c.body.has("eye") {
		shape.Eye.Standing = min(result.Eye[sim.Standing], highestEye*shape.Height.Standing)
	}
	if !c.body.has("crouched_eye") {
		shape.Eye.Crouched = min(result.Eye[sim.Crouching], highestEye*shape.Height.Crouched)
	}
	if !c.options.NoProne {
		shape.Eye.Prone = result.Eye[sim.LyingProne]
	}
	f.addCharacterModel(k.Name, c.source)
	f.checkCharacter(c, k, result)
}

// setMultiplier gives the hitboxes of a part the multiplier of one that they replace.
func setMultiplier(boxes []sim.Hitbox, replaced *sim.Hitbox) {
	for i := range boxes {
		if boxes[i].Part == replaced.Part {
			boxes[i].Multiplier = cmp.Or(replaced.Multiplier, 1)
		}
	}
}

// relocateHitbox has the mistakes of a hitbox that was copied still reported at its keys.
func (f *file) relocateHitbox(from, to *sim.Hitbox) {
	fields := func(h *sim.Hitbox) []any {
		return []any{&h.Part, &h.Radius, &h.Standing, &h.Crouched, &h.Prone, &h.Multiplier}
	}
	for i, field := range fields(to) {
		f.doc.paths[field] = f.doc.paths[fields(from)[i]]
	}
}

// addCharacterModel offers clients the file, once for all the bodies that have it.
func (f *file) addCharacterModel(kind string, source model.Source) {
	if f.characterModels == nil {
		f.characterModels = map[string]*room.Model{}
		f.cfg.Models.Kinds = map[string]*room.Model{}
	}
	if f.characterModels[source.Path] == nil {
		packed := packedModel(fmt.Sprintf("character %q", source.Path), func() (*model.Model, error) { return model.Character(source) })
		packed.Public = source.Data != nil
		f.characterModels[source.Path] = packed
	}
	f.cfg.Models.Kinds[kind] = f.characterModels[source.Path]
}
