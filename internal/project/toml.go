package project

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A document is a valid game file that is edited in place, so that its comments and layout stay.
type document struct {
	text    string
	strings []stringValue
	edits   []edit
	// A new key of [rules] goes at rulesAt, between these two.
	rulesAt               int
	beforeRule, afterRule string
}

// A stringValue is one string of a document.
type stringValue struct {
	key        string // dotted, with no indexes, such as body.character.file
	value      string
	start, end int // with its quotes
}

type edit struct {
	start, end int
	text       string
}

func parseDocument(text string) *document {
	text = unixLines(text)
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	d := &document{text: text}
	d.placeRules(len(text), "\n[rules]\n", "\n")
	var p unstable.Parser
	p.Reset([]byte(text))
	for table := ""; p.NextExpression(); {
		node := p.Expression()
		key, start := keyOf(node)
		if node.Kind != unstable.KeyValue {
			table = key + "."
			if key == "rules" {
				d.placeRules(start+strings.Index(text[start:], "\n")+1, "", "\n")
			}
			continue
		}
		if table == "" && strings.HasPrefix(key, "rules.") {
			d.placeRules(start, "rules.", "\n")
		}
		d.walk(table+key, node.Value())
	}
	return d
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// keyOf returns the dotted key of a header or a pair, and its offset.
func keyOf(node *unstable.Node) (key string, start int) {
	var words []string
	for keys := node.Key(); keys.Next(); {
		if len(words) == 0 {
			start = int(keys.Node().Raw.Offset)
		}
		words = append(words, strings.ReplaceAll(string(keys.Node().Data), ".", " ")) // a dot in quotes separates nothing
	}
	return strings.Join(words, "."), start
}

func (d *document) walk(key string, node *unstable.Node) {
	start := int(node.Raw.Offset)
	children := node.Children()
	switch node.Kind {
	case unstable.String:
		d.strings = append(d.strings, stringValue{key, string(node.Data), start, start + int(node.Raw.Length)})
	case unstable.Array:
		for children.Next() {
			d.walk(key, children.Node())
		}
	case unstable.InlineTable:
		separator := " "
		for children.Next() {
			separator = ","
			inner, _ := keyOf(children.Node())
			d.walk(key+"."+inner, children.Node().Value())
		}
		if key == "rules" {
			d.placeRules(start+1, " ", separator)
		}
	default:
	}
}

func (d *document) placeRules(at int, before, after string) {
	d.rulesAt = at
	d.beforeRule = before
	d.afterRule = after
}

// find returns the strings that have one of the keys.
func (d *document) find(keys ...string) []stringValue {
	return slices.DeleteFunc(slices.Clone(d.strings), func(s stringValue) bool { return !slices.Contains(keys, s.key) })
}

// get returns the string at a key, or "".
func (d *document) get(key string) string {
	if found := d.find(key); len(found) > 0 {
		return found[0].value
	}
	return ""
}

// set changes a string. The new one has no control characters, which Go and TOML escape differently.
func (d *document) set(s stringValue, value string) {
	if value != s.value {
		d.edits = append(d.edits, edit{s.start, s.end, strconv.Quote(value)})
	}
}

// addRule adds a key to [rules], however that table is written.
func (d *document) addRule(key, value string) {
	d.edits = append(d.edits, edit{d.rulesAt, d.rulesAt, d.beforeRule + key + " = " + strconv.Quote(value) + d.afterRule})
}

// edited returns the text with every change.
func (d *document) edited() []byte {
	slices.SortFunc(d.edits, func(a, b edit) int { return b.start - a.start })
	text := d.text
	for _, e := range d.edits {
		text = text[:e.start] + e.text + text[e.end:]
	}
	return []byte(text)
}
