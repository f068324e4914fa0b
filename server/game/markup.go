package game

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer"
)

// readMarkup reads the tables that say what the level's objects stand for. It must come
// before any call of matchMarkers.
func (f *file) readMarkup(root *table) {
	tables(root, "surface", &f.markup.Surfaces, f.readSurface)
	tables(root, "volume", &f.markup.Volumes, f.readVolume)
	tables(root, "marker", &f.markup.Markers, readMarker)
	tables(root, "spawn", &f.markup.Spawns, readSpawnRule)
}

// matchParts reads a key of patterns, and has the objects that they match taken out of the level
// as parts. Once the level is loaded, the result returns their indexes in its Parts. A pattern
// that matches nothing is warned of.
func (f *file) matchParts(t *table, key string) func() []int {
	rule := len(f.markup.Parts)
	f.markup.Parts = append(f.markup.Parts, readMatch(t, key))
	return func() []int {
		if f.level.imported == nil {
			return nil
		}
		return f.level.imported.PartsOf[rule]
	}
}

// matchMarkers is matchParts for the level's Markers. A mesh that matches becomes one, and is not solid.
func (f *file) matchMarkers(t *table, key string) func() []int {
	rule := len(f.markup.Markers)
	f.markup.Markers = append(f.markup.Markers, importer.MarkerRule{Match: readMatch(t, key)})
	return func() []int {
		if f.level.imported == nil {
			return nil
		}
		return f.level.imported.MarkersOf[rule]
	}
}

// matchVolumes is matchParts for the level's Volumes. Its rule goes first, so that a [[volume]] still gives its effects.
func (f *file) matchVolumes(t *table, key string) func() []int {
	match := readMatch(t, key)
	if len(match) == 0 {
		return func() []int { return nil }
	}
	later := len(f.markup.Volumes)
	f.markup.Volumes = slices.Insert(f.markup.Volumes, 0, importer.VolumeRule{Match: match})
	return func() []int {
		if f.level.imported == nil {
			return nil
		}
		return f.level.imported.VolumesOf[len(f.markup.Volumes)-1-later]
	}
}

// maxPatterns is the most patterns in one key.
const maxPatterns = 32

// readMatch reads a pattern or a list of them. It returns none if the key is absent.
func readMatch(t *table, key string) importer.Match {
	var texts []string
	read(t, key, &texts, `a pattern in quotes, such as "glass*", or a list of them`, oneOrList)
	if t.has(key) && (len(texts) == 0 || len(texts) > maxPatterns) {
		t.fail(key, "must have 1 to %d patterns", maxPatterns)
		return nil
	}
	match := make(importer.Match, len(texts))
	for i, text := range texts {
		pattern, err := level.ParsePattern(text)
		if err != nil {
			t.fail(key, "%v", err)
		}
		match[i] = pattern
		t.doc.paths[&match[i]] = t.path + "." + key
	}
	return match
}

func oneOrList(value any) ([]string, bool) {
	if text, ok := value.(string); ok {
		return []string{text}, true
	}
	return listOf(0, as[string])(value)
}

func (f *file) readSurface(t *table, rule *importer.SurfaceRule) {
	t.require("match")
	rule.Match = readMatch(t, "match")
	if len(rule.Match) > 0 {
		rule.Name = patternStem(rule.Match[0].String())
	}
	t.name("name", &rule.Name)
	var words []string
	read(t, "blocks", &words, `a list of some of "bodies", "shots" and "sight"`, oneOrList)
	if t.has("blocks") {
		rule.Blocks = new(level.Blocks)
	}
	for _, word := range words {
		one, ok := level.BlocksNamed(word)
		if !ok {
			t.fail("blocks", `has %.40q, and must list some of "bodies", "shots" and "sight", or be [] for decoration`, word)
		}
		*rule.Blocks |= one
	}

	f.onlyBinary(t, "penetration")
	t.requireEffect(rule.Blocks == nil || *rule.Blocks&level.Shots != 0, "on a surface that blocks shots", "penetration")
	var metres float64
	read(t, "penetration", &metres, "the metres of it that stop a bullet, such as 0.5", toNumber)
	if metres != 0 {
		within(t, "penetration", metres, 0.001, level.MaxPenetration)
	}
	if t.has("penetration") {
		rule.Penetration = &metres
	}
}

func (f *file) readVolume(t *table, rule *importer.VolumeRule) {
	t.require("match")
	f.onlyBinary(t, "launch", "climb", "swim")
	rule.Match = readMatch(t, "match")
	readLaunch(t, &rule.Launch)
	readVolumeSpeed(t, "climb", &rule.Climb, importer.DefaultClimb)
	readVolumeSpeed(t, "swim", &rule.Swim, importer.DefaultSwim)
	if t.values["damage"] == "fatal" {
		t.text("damage", new(string))
		rule.Damage = level.Fatal
	} else {
		read(t, "damage", &rule.Damage, `a whole number, or "fatal"`, func(value any) (int, bool) {
			n, ok := toNumber(value)
			within(t, "damage", n, 0, importer.MaxDamage)
			return int(n), ok && n == float64(int(n))
		})
	}
	readProperties(t, &rule.Properties)
}

func readLaunch(t *table, dst *importer.Launch) {
	read(t, "launch", dst, "a velocity as [x, y, z], or a speed", func(value any) (importer.Launch, bool) {
		if speed, ok := toNumber(value); ok {
			within(t, "launch", speed, 0, level.MaxVolumeSpeed)
			return importer.Launch{Up: speed}, true
		}
		velocity, ok := toVector(value)
		if velocity.Len() > level.MaxVolumeSpeed {
			t.fail("launch", "is %.6g m/s, and must be at most %d", velocity.Len(), level.MaxVolumeSpeed)
		}
		return importer.Launch{World: velocity}, ok
	})
}

func readVolumeSpeed(t *table, key string, dst *float64, standard float64) {
	read(t, key, dst, "true, false or a speed", func(value any) (float64, bool) {
		switch value {
		case true:
			return standard, true
		case false:
			return 0, true
		}
		return toNumber(value)
	})
	within(t, key, *dst, 0, level.MaxVolumeSpeed)
}

func readMarker(t *table, rule *importer.MarkerRule) {
	t.require("match")
	rule.Match = readMatch(t, "match")
	readProperties(t, &rule.Properties)
}

func readProperties(t *table, dst *level.Properties) {
	var values map[string]any
	read(t, "properties", &values, `a table, such as { team = 1 }`, as[map[string]any])
	if len(values) > level.MaxProperties {
		t.fail("properties", "there are %d, and the most is %d", len(values), level.MaxProperties)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		text, ok := importer.PropertyText(values[name])
		switch {
		case !ok:
			t.fail("properties."+name, "must be text, a number, true, false or a list of those")
		case len(name) > level.MaxNameBytes || len(text) > level.MaxValueBytes:
			t.fail("properties."+name, "must have a name of at most %d bytes, and a value of at most %d", level.MaxNameBytes, level.MaxValueBytes)
		}
		*dst = append(*dst, level.Property{Name: name, Value: text})
	}
}

func readSpawnRule(t *table, rule *importer.SpawnRule) {
	t.require("match")
	rule.Match = readMatch(t, "match")
	readTeam(t, &rule.Team)
}

const teamWords = `a number from 0 to 255, "red", "blue", "green" or "yellow"`

func readTeam(t *table, dst **uint8) {
	read(t, "team", dst, teamWords, func(value any) (*uint8, bool) {
		text, _ := importer.PropertyText(value)
		team, ok := importer.ParseTeam(text)
		return &team, ok && text != ""
	})
}

// warnAboutMarkup warns of what the importer found, and of each pattern that matches
// nothing in any of the levels that can be played.
func (f *file) warnAboutMarkup(played []*levelFile) {
	unmatched := 0
	for _, pattern := range f.markup.Patterns() {
		matches := func(l *levelFile) bool { return l.imported != nil && !slices.Contains(l.imported.Unmatched, pattern) }
		if slices.ContainsFunc(played, matches) {
			continue
		}
		advice := ""
		if unmatched < maxWarnings { // which takes a search
			advice = played[0].adviceOn(*pattern)
		}
		unmatched++
		f.warnAtField(pattern, "%q matches nothing in the level%s", pattern, advice)
	}
	for _, l := range played {
		if l.imported == nil {
			continue
		}
		for _, warning := range l.imported.Warnings {
			f.warn(l.label + warning)
		}
	}
}

// adviceOn returns the end of a sentence that says that a pattern matches nothing.
func (l *levelFile) adviceOn(pattern level.Pattern) string {
	if l.imported == nil {
		return ", which is the built-in one: name a file under [level]"
	}
	if strings.Contains(pattern.String(), "=") && !l.imported.Names.HasProperties() && !l.imported.Built {
		return ", which has no custom properties: export it as glTF, with Include > Custom Properties ticked"
	}
	nearest := l.imported.Names.Nearest(pattern, 3)
	if len(nearest) == 0 && l.imported.Built {
		return ", which was built without markers, parts or volumes"
	}
	if len(nearest) == 0 {
		return ", which has no names: export it with its objects and materials"
	}
	if pattern.Matches(nearest[0], nil) {
		return fmt.Sprintf(" that it can use: %q has no shape for it, is left out of the level, or is already something else", nearest[0])
	}
	return "; the nearest names are " + strings.Join(names(nearest, strconv.Quote), ", ")
}
