package game

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hindsight/hindsight/server/game/internal/diagnose"
	"github.com/hindsight/hindsight/server/internal/terminal"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer"
)

// levelFile is where a level comes from and, once that is loaded, the level.
type levelFile struct {
	path    string       // empty for the arena or the sea
	builtin bool         // the path is in the folder of the built-in games
	built   *level.Level // in place of a file
	options importer.Options
	doc     *document // that names it; nil if an option does
	label   string    // what its warnings start with

	level    *level.Level
	imported *importer.Result // nil for the arena or the sea
	// misread says why the options are likely to be wrong, and how to mend them. Every
	// spawn of such a level is wrong too, which is not worth saying.
	misread        []string
	importWarnings []string // the importer's, of objects that may have been meant as spawns
	oversize       float64  // how many times too large the level is, if it is; else 1
}

func readLevelFile(t *table) *levelFile {
	l := &levelFile{options: importer.Options{Scale: 1}, doc: t.doc}
	t.text("file", &l.path)
	switch {
	case t.has("file") && l.path == "":
		t.fail("file", "is empty: name a level file, or leave the key out")
	case strings.ContainsFunc(l.path, unicode.IsControl): // as in "maps\new.glb"
		t.fail("file", backslashAdvice)
	}
	l.path = strings.ReplaceAll(l.path, `\`, "/") // a game made on Windows is served from Linux
	t.number("scale", &l.options.Scale)
	if l.options.Scale <= 0 {
		t.fail("scale", "must be above 0")
	}
	read(t, "up", &l.options.Up, `"y" or "z"`, func(value any) (up importer.UpAxis, ok bool) {
		text, _ := value.(string)
		err := up.UnmarshalText([]byte(text))
		return up, err == nil
	})
	t.requireEffect(l.path != "", "with a level file", "scale", "up")
	return l
}

// readOwnLevel reads the table [level], which may name a built-in level in place of a file.
func readOwnLevel(t *table) *levelFile {
	l := readLevelFile(t)
	names := []string{"arena", "forts"}
	var index uint8
	choice(t, "builtin", &index, names...)
	switch {
	case t.has("builtin") && t.has("file"):
		t.fail("builtin", "a game has one level: delete this key to play the file")
	case index > 0:
		l.path = names[index] + ".gltf"
		l.builtin = true
	}
	return l
}

// load imports the file and examines it. dir is the game file's folder.
func (l *levelFile) load(f *file, dir string, opts Options) (err error) {
	l.options.Markup = f.markup
	l.options.Reading = opts.Reading
	l.options.Scale = cmp.Or(opts.Scale, l.options.Scale)
	if opts.Up != nil {
		l.options.Up = *opts.Up
	}
	l.options.Warn = func(line string) { l.importWarnings = append(l.importWarnings, line) }
	l.imported, err = l.importFrom(dir)
	if err != nil {
		return l.errorAtFile(err)
	}
	l.level = l.imported.Level
	f.takeKnown(l)
	if l.imported.Built { // so no scale or axis could mend it
		l.oversize = 1
		return nil
	}

	found := diagnose.Level(l.level, l.options, f.bodySizes())
	l.oversize = max(l.options.Scale/found.Scale, 1)
	l.misread = misreadWarnings(found, l.options)
	return nil
}

func (l *levelFile) importFrom(dir string) (*importer.Result, error) {
	if l.built != nil {
		return importer.ImportBuilt(l.built, l.options)
	}
	if !l.builtin {
		l.path = l.pathFrom(dir)
		return importer.Import(l.path, l.options)
	}
	data, err := builtin.ReadFile("builtin/" + l.path)
	if err != nil {
		return nil, err
	}
	return importer.ImportBytes(l.path, data, l.options)
}

// pathFrom returns where the file is, given the game file's folder.
func (l *levelFile) pathFrom(dir string) string {
	if l.doc == nil || filepath.IsAbs(l.path) {
		return l.path
	}
	return filepath.Join(dir, l.path)
}

// misreadWarnings says how the options that a level was read with differ from those that it seems to need.
func misreadWarnings(found diagnose.Finding, used importer.Options) (warnings []string) {
	const inGameFile = "beside the file's name in a game file"
	if found.Up != used.Up {
		warnings = append(warnings, fmt.Sprintf("the level lies on its side, so its file looks %s-up: give --up %v, or up = %q %s",
			strings.ToUpper(found.Up.String()), found.Up, found.Up, inGameFile))
	}
	if found.Scale != used.Scale {
		size := fmt.Sprintf("%.6g m across", roughly(found.Width))
		if found.Walls > 0 {
			size += fmt.Sprintf(" with walls %.6g m high", roughly(found.Walls))
		}
		warnings = append(warnings, fmt.Sprintf("the level is %s, so its file looks to be in %s: give --scale %.4g, or scale = %.4g %s",
			size, found.Unit, found.Scale, found.Scale, inGameFile))
	}
	return warnings
}

func (l *levelFile) errorAtFile(err error) error {
	if l.doc == nil {
		return err
	}
	return l.doc.errorAtField(&l.path, terminal.Escape(err.Error()))
}

// loadLevels gives the game its level and those of its maps. It returns the levels
// that can be played, starting with the one that is played first.
func (f *file) loadLevels(opts Options, dir string) (played []*levelFile, err error) {
	f.known = f.levelsToKeep(opts.Previous)
	defer func() { f.known = nil }()
	if opts.Level != "" && opts.Built != nil {
		return nil, errors.New("the options have both a Level and a Built one: give one of them")
	}
	if opts.Built != nil {
		opts.Level = "built in Go" // which messages call it
	}
	if opts.Level != "" {
		f.level = &levelFile{path: opts.Level, built: opts.Built, options: importer.Options{Scale: 1}}
		f.maps = nil
		f.rotation = nil
		f.cfg.Game.Physics.Covers = nil
	}
	switch {
	case f.level.path != "":
		err = f.level.load(f, dir, opts)
	case f.isLegacy():
		f.level.level, err = seaLevel()
	default:
		f.level.level = level.Arena()
	}
	if err != nil {
		return nil, err
	}
	f.cfg.Level = f.level.level

	played, hasFile, err := f.loadRotation(opts, dir)
	if err != nil {
		return nil, err
	}
	hasFile = hasFile || f.level.path != "" && !f.level.builtin
	for i, own := range f.maps {
		if own.path == "" {
			if !slices.Contains(played, f.level) {
				played = append(played, f.level)
			}
			continue
		}
		if err := own.load(f, dir, opts); err != nil {
			return nil, err
		}
		m := &f.legacy.Maps[i]
		m.Level = own.level
		own.label = fmt.Sprintf("map %q: ", m.Name)
		played = append(played, own)
		hasFile = true
	}
	switch {
	case !hasFile && cmp.Or(opts.Scale, 1) != 1:
		return nil, fmt.Errorf("a scale of %v needs a level file: the built-in level is in metres", opts.Scale)
	case !hasFile && opts.Up != nil && *opts.Up != importer.YUp:
		return nil, errors.New("an up axis needs a level file: the built-in level is the right way up")
	case len(played) == 0:
		played = append(played, f.level)
	}
	f.warnAboutMarkup(played)
	return played, nil
}

// seaLevel returns the level of a legacy game that names none: open sky over a plane at
// height 0. It has spawns of its own, so nothing ever searches it for some.
func seaLevel() (*level.Level, error) {
	const (
		half  = level.MaxCoordinate / 2
		apart = 30 // metres between the spawns
	)
	a := geom.Vec3{X: -half, Y: -half}
	b := geom.Vec3{X: half, Y: -half}
	c := geom.Vec3{X: half, Y: half}
	d := geom.Vec3{X: -half, Y: half}
	return level.New(
		[]geom.Triangle{{A: a, B: b, C: c}, {A: a, B: c, C: d}},
		[]level.Spawn{{Pos: geom.Vec3{X: -apart / 2}}, {Pos: geom.Vec3{X: apart / 2}, Yaw: geom.Degrees(180)}},
	)
}
