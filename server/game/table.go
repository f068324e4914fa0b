package game

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/hindsight/hindsight/sim/geom"
)

// table is one TOML table. Each of its readers leaves its destination as it is
// if the key is absent, and notes a mistake in the document if the value is wrong.
type table struct {
	doc     *document
	path    string
	values  map[string]any
	known   []string // the keys that have been asked for
	lenient bool     // which keys belong here is unknown, because of another mistake
	ownKeys bool     // its keys are names of the game's own
	// ownTables means that the program may yet ask for the tables in it that nothing has read.
	ownTables bool
	depends   string // what decides which keys belong here, such as `, with mode = "coop",`
}

func (d *document) table(path string, values map[string]any) *table {
	t := &table{doc: d, path: path, values: values}
	d.tables = append(d.tables, t)
	return t
}

func (t *table) fail(key, format string, args ...any) {
	if t.doc.err == nil {
		t.doc.err = t.doc.errorAt(t.path+"."+key, fmt.Sprintf(format, args...))
	}
}

func (t *table) has(key string) bool { return t.values[key] != nil }

// keysInOrder returns the keys as the file orders them.
func (t *table) keysInOrder() []string {
	offset := func(key string) int { return t.doc.offsets[t.path+"."+key] }
	return slices.SortedFunc(maps.Keys(t.values), func(a, b string) int { return cmp.Or(offset(a)-offset(b), cmp.Compare(a, b)) })
}

// locate has a mistake in any of some values, given as pointers, reported at a key.
func (t *table) locate(key string, fields ...any) {
	for _, field := range fields {
		t.doc.paths[field] = t.path + "." + key
	}
}

// require notes a mistake for the first of some keys that is absent.
func (t *table) require(keys ...string) {
	for _, key := range keys {
		if !t.has(key) {
			t.fail(key, "is missing")
		}
	}
}

// requireEffect notes a mistake if one of some keys is set although it would have no effect.
func (t *table) requireEffect(applies bool, when string, keys ...string) {
	for _, key := range keys {
		if !applies && t.has(key) {
			t.fail(key, "has an effect only %s", when)
		}
	}
}

// read sets *dst from a key, which must hold what convert accepts.
func read[T any](t *table, key string, dst *T, what string, convert func(any) (T, bool)) {
	t.known = append(t.known, key)
	t.doc.paths[dst] = t.path + "." + key
	if !t.has(key) {
		return
	}
	if value, ok := convert(t.values[key]); ok {
		*dst = value
	} else if text, isText := t.values[key].(string); isText {
		t.fail(key, "must be %s, not the text %.40q", what, text)
	} else {
		t.fail(key, "must be %s", what)
	}
}

func as[T any](value any) (T, bool) {
	converted, ok := value.(T)
	return converted, ok
}

func toNumber(value any) (float64, bool) {
	if whole, ok := value.(int64); ok {
		return float64(whole), true
	}
	n, ok := value.(float64)
	return n, ok && math.Abs(n) <= math.MaxFloat64
}

// listOf converts an array of a given length, or with 0 of any.
func listOf[T any](length int, convert func(any) (T, bool)) func(any) ([]T, bool) {
	return func(value any) (list []T, ok bool) {
		items, ok := value.([]any)
		for _, item := range items {
			converted, itemOK := convert(item)
			list = append(list, converted)
			ok = ok && itemOK
		}
		return list, ok && (length == 0 || len(list) == length)
	}
}

func (t *table) text(key string, dst *string) { read(t, key, dst, "text in quotes", as[string]) }

// maxName is the most characters in a name.
const maxName = 64

// name reads text that players and logs will show.
func (t *table) name(key string, dst *string) {
	t.text(key, dst)
	valid := strings.TrimSpace(*dst) != "" && utf8.RuneCountInString(*dst) <= maxName && !strings.ContainsFunc(*dst, isControl)
	if t.has(key) && !valid {
		t.fail(key, "must have 1 to %d characters, and no control characters", maxName)
		*dst = ""
	}
}

// isName reports whether text can name a button, a field or a choice.
func isName(text string) bool {
	return strings.TrimSpace(text) != "" && len(text) <= maxName && !strings.ContainsFunc(text, isControl)
}

func isControl(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }

func (t *table) flag(key string, dst *bool) { read(t, key, dst, "true or false", as[bool]) }

func (t *table) number(key string, dst *float64) { read(t, key, dst, "a number", toNumber) }

// between reads a number whose bounds nothing else checks under its key.
func (t *table) between(key string, dst *float64, lo, hi float64) {
	t.number(key, dst)
	within(t, key, *dst, lo, hi)
}

// integerBetween is between for a whole number.
func integerBetween[T ~int](t *table, key string, dst *T, lo, hi T) {
	integer(t, key, dst)
	within(t, key, *dst, lo, hi)
}

func within[T ~int | ~int64 | ~float64](t *table, key string, value, lo, hi T) {
	if value < lo || value > hi {
		t.fail(key, "is %v, and must be from %v to %v", value, lo, hi)
	}
}

func integer[T ~int | ~int64](t *table, key string, dst *T) {
	read(t, key, dst, "a whole number", func(value any) (T, bool) {
		n, ok := toNumber(value)
		if math.Abs(n) > 1e9 {
			t.fail(key, "is too large")
			return 0, false
		}
		return T(n), ok && n == math.Trunc(n)
	})
}

func (t *table) duration(key string, dst *time.Duration) {
	read(t, key, dst, `a duration with its unit, in quotes, such as "100ms" or "1.5s"`, func(value any) (time.Duration, bool) {
		if n, ok := toNumber(value); ok {
			return 0, n == 0 // which is the same in every unit
		}
		text, _ := value.(string)
		d, err := time.ParseDuration(strings.Join(strings.Fields(text), ""))
		if d < 0 || d > 1000*time.Hour {
			t.fail(key, "must not be negative, or over 1000h")
			return 0, false
		}
		return d, err == nil
	})
}

func toAngle(value any) (geom.Angle, bool) {
	n, ok := toNumber(value)
	return geom.Degrees(n), ok && math.Abs(n) < 180
}

func (t *table) angle(key string, dst *geom.Angle) {
	read(t, key, dst, "a number of degrees under 180", toAngle)
}

// radians reads up to a number of degrees.
func (t *table) radians(key string, dst *float64, most float64) {
	read(t, key, dst, "a number of degrees", func(value any) (float64, bool) {
		n, ok := toNumber(value)
		within(t, key, n, 0, most)
		return n * (math.Pi / 180), ok
	})
}

func toVector(value any) (geom.Vec3, bool) {
	n, ok := listOf(3, toNumber)(value)
	if !ok {
		return geom.Vec3{}, false
	}
	return geom.Vec3{X: n[0], Y: n[1], Z: n[2]}, true
}

func (t *table) vector(key string, dst *geom.Vec3) { read(t, key, dst, "[x, y, z]", toVector) }

// choice reads the index of one of some names.
func choice[T ~uint8](t *table, key string, dst *T, names ...string) {
	read(t, key, dst, fmt.Sprintf("one of %q", names), func(value any) (T, bool) {
		name, _ := value.(string)
		i := slices.Index(names, name)
		return T(i), i >= 0
	})
}

// sub returns the table at a key, which is empty if the key is absent.
func (t *table) sub(key string) *table {
	var values map[string]any
	read(t, key, &values, "a table, such as ["+dotted(t.path+"."+key)+"]", as[map[string]any])
	return t.doc.table(t.path+"."+key, values)
}

// maxItems is the length of the longest array of tables: the wire counts in one byte.
const maxItems = 255

// tables fills *dst from an array of tables, if there is one. Items are read in
// place, so that the pointers to their fields stay good.
func tables[T any](t *table, key string, dst *[]T, item func(*table, *T)) {
	var all []map[string]any
	read(t, key, &all, "an array of tables, each headed [["+dotted(t.path+"."+key)+"]]", listOf(0, as[map[string]any]))
	if len(all) > maxItems {
		t.fail(key, "there are %d, and the most is %d", len(all), maxItems)
		all = all[:maxItems]
	}
	t.doc.paths[dst] = t.path + "." + key
	if t.has(key) {
		*dst = make([]T, len(all))
	}
	for i, values := range all {
		entry := t.doc.table(fmt.Sprintf("%s.%s[%d]", t.path, key, i), values)
		item(entry, &(*dst)[i])
		name, named := values["name"].(string)
		sameName := func(other map[string]any) bool { return other["name"] == name }
		if named && slices.ContainsFunc(all[:i], sameName) {
			entry.fail("name", "another %s is named %.40q", key, name)
		}
	}
}

// quotedList returns `"a", "b" and "c"` for two or more words.
func quotedList(words []string) string {
	quoted := names(words, strconv.Quote)
	last := len(quoted) - 1
	return strings.Join(quoted[:last], ", ") + " and " + quoted[last]
}

func names[T any](items []T, name func(T) string) (list []string) {
	for _, item := range items {
		list = append(list, name(item))
	}
	return list
}
