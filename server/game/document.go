package game

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// document is a TOML file being read into Go values. It remembers the line of
// every key and the key of every value, so that a mistake which is found much
// later can still be pointed at.
type document struct {
	name   string
	lines  map[string]int // by path, such as .weapon[1].splash.radius
	paths  map[any]string // by pointer to the value
	tables []*table
	err    error // the first mistake
}

func open(name string, text []byte) (*document, *table, error) {
	var values map[string]any
	if err := toml.Unmarshal(text, &values); err != nil {
		return nil, nil, syntaxError(name, text, err)
	}
	d := &document{name: name, lines: map[string]int{"": 1}, paths: map[any]string{}}
	d.index(text)
	return d, d.table("", values), nil
}

func syntaxError(name string, text []byte, err error) error {
	problem := strconv.Quote(strings.TrimPrefix(err.Error(), "toml: "))
	problem = strings.ReplaceAll(problem[1:len(problem)-1], `\"`, `"`)
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %s", name, problem)
	}
	line, _ := syntax.Position()
	lines := strings.Split(string(text), "\n")
	return fmt.Errorf("%s:%d: %.60q: %s", name, line, strings.TrimSpace(lines[min(line, len(lines))-1]), problem)
}

// index finds the line of every key of a text that is known to parse.
func (d *document) index(text []byte) {
	var p unstable.Parser
	lengths := map[string]int{} // of the arrays of tables so far
	descend := func(path string, keys unstable.Iterator, appends bool) string {
		for keys.Next() {
			line := p.Shape(keys.Node().Raw).Start.Line
			if path += "." + string(keys.Node().Data); d.lines[path] == 0 {
				d.lines[path] = line
			}
			if appends && keys.IsLast() {
				lengths[path]++
				d.lines[fmt.Sprintf("%s[%d]", path, lengths[path]-1)] = line
			}
			if n := lengths[path]; n > 0 {
				path = fmt.Sprintf("%s[%d]", path, n-1)
			}
		}
		return path
	}
	var walk func(path string, node *unstable.Node)
	walk = func(path string, node *unstable.Node) {
		if node.Kind == unstable.KeyValue {
			walk(descend(path, node.Key(), false), node.Value())
			return
		}
		for i, children := 0, node.Children(); children.Next(); i++ {
			if node.Kind == unstable.Array {
				walk(fmt.Sprintf("%s[%d]", path, i), children.Node())
			} else {
				walk(path, children.Node())
			}
		}
	}

	p.Reset(text)
	for path := ""; p.NextExpression(); {
		if node := p.Expression(); node.Kind == unstable.KeyValue {
			walk(path, node)
		} else {
			path = descend("", node.Key(), node.Kind == unstable.ArrayTable)
		}
	}
}

// mistake returns an error at a key, or at the table that lacks it.
func (d *document) mistake(path, problem string) error {
	known := path
	for d.lines[known] == 0 {
		known = known[:strings.LastIndexAny(known, ".[")]
	}
	key := regexp.MustCompile(`^\.|\[\d+\]`).ReplaceAllString(path, "")
	if quoted := strconv.Quote(key); quoted != `"`+key+`"` {
		key = quoted
	}
	return fmt.Errorf("%s:%d: %s: %s", d.name, d.lines[known], key, problem)
}

// blame is mistake for the key that a value was, or would have been, read from.
func (d *document) blame(field any, problem string) error {
	path, ok := d.paths[field]
	if !ok {
		return fmt.Errorf("%s: %s", d.name, problem)
	}
	return d.mistake(path, problem)
}

// finish returns the first key that nothing has read, or else the first mistake.
// A misspelt key comes first because it is often the cause of the other.
func (d *document) finish() error {
	var path string
	var known []string
	for _, t := range d.tables {
		for _, key := range slices.Sorted(maps.Keys(t.values)) {
			if at := t.path + "." + key; !t.lenient && !slices.Contains(t.known, key) && (path == "" || d.lines[at] < d.lines[path]) {
				path, known = at, t.known
			}
		}
	}
	if path == "" {
		return d.err
	}
	return d.mistake(path, "unknown key; the keys here are "+strings.Join(known, ", "))
}
