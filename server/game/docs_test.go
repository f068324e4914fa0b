package game

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	reference   = "../../docs/game-files.md"
	walkThrough = "../../docs/making-a-game.md"
)

// documented returns the keys in the first column of the reference's tables, each
// with the table that its heading names.
func documented(t *testing.T) map[string]bool {
	keys := map[string]bool{}
	quoted := regexp.MustCompile("`([a-z_]+)`")
	_, page, _ := strings.Cut(contents(t, reference), "## Top level")
	table := ""
	for line := range strings.Lines(page) {
		if heading, ok := strings.CutPrefix(line, "## "); ok {
			table = "." + strings.Trim(heading, "`[]\r\n")
			keys[dotted(table)] = true
		} else if strings.HasPrefix(line, "|") {
			for _, key := range quoted.FindAllStringSubmatch(strings.Split(line, "|")[1], -1) {
				keys[dotted(table+"."+key[1])] = true
			}
		}
	}
	return keys
}

func TestTheReferenceListsExactlyTheKeysThatAreRead(t *testing.T) {
	longField := regexp.MustCompile(`^.*\.fields\..*`) // whose keys are the same for every field
	keys := map[string]bool{}
	for _, name := range []string{every, everyLegacy, "testdata/markup.toml", "testdata/entities.toml", "testdata/maps.toml", "teams", "coop", "ctf"} {
		text, err := Source(name)
		if err != nil {
			t.Fatal(err)
		}
		f, err := parse(name, text)
		if err != nil {
			t.Fatal(err)
		}
		for _, table := range f.doc.tables {
			path := longField.ReplaceAllString(table.path, ".entity.fields")
			for _, key := range table.known {
				if !table.ownKeys {
					keys[dotted(path+"."+key)] = true
				}
			}
		}
	}
	same(t, slices.Sorted(maps.Keys(keys)), slices.Sorted(maps.Keys(documented(t))))
}

func TestTheExamplesInTheDocsLoad(t *testing.T) {
	for _, page := range []string{reference, walkThrough, "../../docs/entities.md", "../../docs/weapons.md"} {
		examples := regexp.MustCompile("(?s)```toml\r?\n(.*?)```").FindAllStringSubmatch(contents(t, page), -1)
		if len(examples) == 0 {
			t.Errorf("%s has no examples", page)
		}
		for _, example := range examples {
			text := strings.ReplaceAll(example[1], "depot.glb", "yard.obj")
			if strings.HasPrefix(text, "[") { // a table to add to a game
				text = least + text
			}
			if _, err := Load(Options{Game: save(t, text)}); err != nil {
				t.Errorf("%s: %v in\n%s", page, err, text)
			}
		}
	}
}
