package game

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/hindsight/hindsight/server/internal/terminal"
)

// document is a TOML file being read into Go values. It remembers the place of
// every key and the key of every value, so that a mistake which is found much
// later can still be pointed at.
type document struct {
	name    string
	text    []byte
	offsets map[string]int // by path, such as .weapon[1].splash.radius
	paths   map[any]string // by pointer to the value
	tables  []*table
	err     error // the first mistake
}

func open(name string, text []byte) (*document, *table, error) {
	d := &document{name: terminal.Escape(name), text: text, paths: map[any]string{}}
	if err := d.index(); err != nil {
		return nil, nil, err
	}
	var values map[string]any
	if err := toml.Unmarshal(text, &values); err != nil {
		return nil, nil, d.syntaxError(err)
	}
	return d, d.table("", values), nil
}

func (d *document) line(offset int) int { return 1 + bytes.Count(d.text[:offset], []byte("\n")) }

func (d *document) has(path string) bool {
	_, ok := d.offsets[path]
	return ok
}

// errorAt returns an error at a key, or at the table that lacks it.
func (d *document) errorAt(path, problem string) error {
	known := path
	for !d.has(known) {
		known = known[:strings.LastIndexAny(known, ".[")]
	}
	return fmt.Errorf("%s:%d: %s: %s", d.name, d.line(d.offsets[known]), dotted(path), problem)
}

// errorAtField is errorAt for the key that a value was, or would have been, read from.
func (d *document) errorAtField(field any, problem string) error {
	path, ok := d.paths[field]
	if !ok {
		return fmt.Errorf("%s: %s", d.name, problem)
	}
	return d.errorAt(path, problem)
}

// finish returns the first key that nothing has read, or else the first mistake.
// A misspelt key comes first because it is often the cause of the other.
func (d *document) finish() error {
	t, key := d.firstUnknownKey()
	if t == nil {
		return d.err
	}
	problem := fmt.Sprintf("unknown key%s; the keys here%s are %s", d.otherTablesOf(key), t.depends, strings.Join(t.known, ", "))
	return d.errorAt(t.path+"."+key, problem)
}

// firstUnknownKey returns the earliest key that nothing has read and its table, which is nil if there is none.
func (d *document) firstUnknownKey() (first *table, firstKey string) {
	for _, t := range d.tables {
		for key, value := range t.values {
			if t.lenient || slices.Contains(t.known, key) || t.ownTables && isTable(value) {
				continue
			}
			if first == nil || d.offsets[t.path+"."+key] < d.offsets[first.path+"."+firstKey] {
				first = t
				firstKey = key
			}
		}
	}
	return first, firstKey
}

// otherTablesOf says where else a key is known. In TOML a key that is added at the end of
// a file lands in whichever table is last.
func (d *document) otherTablesOf(key string) string {
	var places []string
	for _, t := range d.tables {
		place := "under [" + dotted(t.path) + "]"
		if t.path == "" {
			place = "above the first table"
		} else if strings.HasSuffix(t.path, "]") {
			place = "under [[" + dotted(t.path) + "]]"
		}
		if !t.ownKeys && slices.Contains(t.known, key) && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	if len(places) == 0 {
		return ""
	}
	return " (it belongs " + strings.Join(places, " or ") + ")"
}

var indices = regexp.MustCompile(`^\.|\[\d+\]`)

// dotted returns a path as its author would write it.
func dotted(path string) string { return terminal.Escape(indices.ReplaceAllString(path, "")) }
