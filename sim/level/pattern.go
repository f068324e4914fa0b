package level

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Pattern picks out objects by name, as "glass*" does, or by a custom property, as "kind=glass" does.
//
// In it, * is any text, ? is one character, and [a-c] is one of some. Letter case does not
// count, a space is the same as an underscore, and a name also matches without the number
// that Blender gives to a copy, as in "Glass.001". The zero Pattern matches nothing.
type Pattern struct {
	text     string
	name     glob
	property string // empty unless it has an "="
	value    glob
}

// ParsePattern returns an error that says what is wrong with a malformed pattern.
func ParsePattern(text string) (Pattern, error) {
	text = strings.TrimSpace(text)
	p := Pattern{text: text, name: globOf(text)}
	property, value, byProperty := strings.Cut(text, "=")
	if byProperty {
		p.property = strings.TrimSpace(property)
		p.value = globOf(value)
	}
	switch {
	case text == "":
		return Pattern{}, errors.New(`is empty: give a name, such as "glass*", or a property, such as "kind=glass"`)
	case len(text) > MaxNameBytes:
		return Pattern{}, fmt.Errorf("has %d bytes, and the most is %d", len(text), MaxNameBytes)
	case byProperty && (p.property == "" || p.value == ""):
		return Pattern{}, fmt.Errorf(`%q needs a property before "=" and a value after it, such as "kind=glass" or "launch=*"`, text)
	case !p.name.valid() || !p.value.valid():
		return Pattern{}, fmt.Errorf(`%q is malformed: a "[" starts a set of characters, such as [a-c], and "\" escapes the next one`, text)
	}
	return p, nil
}

// String returns the pattern as it was written.
func (p Pattern) String() string { return p.text }

// Matches reports whether p picks out an object of this name and these properties.
func (p Pattern) Matches(name string, properties Properties) bool {
	if p.text == "" {
		return false
	}
	if p.matchesProperty(properties) {
		return true
	}
	if name == "" {
		return false
	}
	original := WithoutCopyNumber(name)
	return p.name.matches(name) || (original != name && p.name.matches(original))
}

// matchesProperty compares the whole value, and each item if it is a list. Flags and numbers
// are compared by what they mean, since one exporter writes true where another writes 1.
func (p Pattern) matchesProperty(properties Properties) bool {
	if p.property == "" {
		return false
	}
	value, ok := properties.Text(p.property)
	if !ok {
		return false
	}
	if want, isFlag := parseFlag(string(p.value)); isFlag {
		if got, ok := parseFlag(value); ok {
			return got == want
		}
	}
	if want, isNumber := parseNumber(string(p.value)); isNumber {
		if got, ok := parseNumber(value); ok {
			return float32(got) == float32(want)
		}
	}
	return p.value.matches(value) || slices.ContainsFunc(splitList(value), p.value.matches)
}

// WithoutCopyNumber returns "Glass" for "Glass.001".
func WithoutCopyNumber(name string) string {
	stem := strings.TrimRight(name, "0123456789")
	if original, ok := strings.CutSuffix(stem, "."); ok && len(name)-len(stem) >= 3 {
		return original
	}
	return name
}

// glob is a pattern of package path, for text that has been through foldName.
type glob string

func globOf(text string) glob { return glob(strings.ReplaceAll(foldName(text), "[!", "[^")) }

func (g glob) valid() bool {
	_, err := path.Match(string(g), "")
	return err == nil
}

// matches also takes the very text of g, so a name with brackets can be copied into a pattern.
func (g glob) matches(text string) bool {
	text = foldName(text)
	matched, _ := path.Match(string(g), text) // it is valid
	return matched || text == string(g)
}

// foldName removes the differences that a pattern ignores. Blender writes a space as an
// underscore in OBJ. A slash is replaced because it would stop a "*".
func foldName(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	return strings.ReplaceAll(strings.ReplaceAll(name, " ", "_"), "/", "\x00")
}
