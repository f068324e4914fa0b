package game

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/server/internal/terminal"
	"github.com/hindsight/hindsight/sim/geom"
)

// Tables are the tables of a game file that belong to the program, and not to Hindsight. They
// are good only during [Options.Setup]. A table that Setup does not decode is a mistake in the file.
type Tables struct {
	root     *table
	reserved []string // Hindsight's own keys
}

// Decode reads the table [name] into a pointer to a struct or a map, or the tables [[name]] into a
// pointer to a slice. What the file leaves out keeps its value, so set the defaults first.
//
// A field's key is its name in snake_case, or else its tag, as in `toml:"radius"`. The tag
// `toml:",required"` makes its absence a mistake, and `toml:"-"` hides a field. A time.Duration is
// written "1.5s", a geom.Vec3 [x, y, z], a geom.Angle in degrees, and an [encoding.TextUnmarshaler] as text.
// A key that has no field is a mistake. The error names the file, line and key.
func (t *Tables) Decode(name string, into any) error {
	target := reflect.ValueOf(into)
	switch {
	case target.Kind() != reflect.Pointer || target.IsNil():
		return fmt.Errorf("the table %q needs a pointer to be decoded into, and got %T", name, into)
	case slices.Contains(t.reserved, name):
		return fmt.Errorf("%q is a key of Hindsight's: give the game's own table another name", name)
	case strings.ContainsAny(name, ".[]"):
		return fmt.Errorf("%q is not the name of a top-level table", name)
	}
	decodeKey(t.root, name, target.Elem())
	return t.root.doc.finish()
}

// Errorf returns an error at the line of a key, for a value that the game cannot use. The key is
// written as in "hill.radius", or "zone[1].name" for the second [[zone]].
func (t *Tables) Errorf(key, format string, args ...any) error {
	return t.root.doc.errorAt("."+key, fmt.Sprintf(format, args...))
}

// setUp is the program's part of a load. Any table that it leaves is then unknown.
func (f *file) setUp(opts Options) error {
	if opts.Rules != nil && f.script == "" {
		f.cfg.Rules = opts.Rules
	}
	if opts.Setup == nil {
		return nil
	}
	root := f.doc.tables[0]
	rules := f.cfg.Rules
	if err := opts.Setup(&f.cfg, &Tables{root: root, reserved: slices.Clone(root.known)}); err != nil {
		return err
	}
	if f.script != "" { // a file that names a script plays it, whichever program loads the file
		f.cfg.Rules = rules
	}
	root.ownTables = false
	return f.doc.finish()
}

// isTable reports whether a value is a table, or an array of them.
func isTable(value any) bool {
	_, one := value.(map[string]any)
	many, ok := listOf(0, as[map[string]any])(value)
	return one || ok && len(many) > 0
}

// decodeKey is read for a value of any type.
func decodeKey(t *table, key string, dst reflect.Value) {
	switch typed := dst.Addr().Interface().(type) {
	case *time.Duration:
		t.duration(key, typed)
		return
	case *geom.Vec3:
		t.vector(key, typed)
		return
	case *geom.Angle:
		read(t, key, typed, "a number of degrees", func(value any) (geom.Angle, bool) {
			degrees, ok := toNumber(value)
			return geom.Degrees(math.Mod(degrees, 360)), ok
		})
		return
	case encoding.TextUnmarshaler:
		decodeText(t, key, typed)
		return
	}
	switch dst.Kind() {
	case reflect.Struct:
		decodeStruct(t.sub(key), dst)
	case reflect.Map:
		decodeMap(t, key, dst)
	case reflect.Slice, reflect.Array:
		decodeList(t, key, dst)
	case reflect.Pointer:
		decodePointer(t, key, dst)
	default:
		decodeScalar(t, key, dst)
	}
}

func decodeText(t *table, key string, dst encoding.TextUnmarshaler) {
	var text string
	read(t, key, &text, "text in quotes", func(value any) (string, bool) {
		if moment, ok := value.(time.Time); ok {
			return moment.Format(time.RFC3339Nano), true
		}
		return as[string](value)
	})
	if !t.has(key) {
		return
	}
	if err := dst.UnmarshalText([]byte(text)); err != nil {
		t.fail(key, "%s", terminal.Escape(err.Error()))
	}
}

func decodeScalar(t *table, key string, dst reflect.Value) {
	switch {
	case dst.Kind() == reflect.String:
		text := dst.String()
		t.text(key, &text)
		dst.SetString(text)
	case dst.Kind() == reflect.Bool:
		flag := dst.Bool()
		t.flag(key, &flag)
		dst.SetBool(flag)
	case dst.CanFloat():
		n := dst.Float()
		t.number(key, &n)
		if dst.OverflowFloat(n) {
			t.fail(key, "is too large")
		}
		dst.SetFloat(n)
	case dst.CanInt() || dst.CanUint():
		decodeInteger(t, key, dst)
	case dst.Kind() == reflect.Interface && dst.NumMethod() == 0:
		t.known = append(t.known, key)
		if t.has(key) {
			dst.Set(reflect.ValueOf(t.values[key]))
		}
	default:
		t.known = append(t.known, key)
		t.fail(key, "the program reads this into a %v, which a game file cannot hold", dst.Type())
	}
}

func decodeInteger(t *table, key string, dst reflect.Value) {
	var n int64
	read(t, key, &n, "a whole number", func(value any) (int64, bool) {
		if fraction, ok := value.(float64); ok {
			return int64(fraction), fraction == math.Trunc(fraction) && math.Abs(fraction) < 1<<53
		}
		return as[int64](value)
	})
	if !t.has(key) {
		return
	}
	bits := dst.Type().Bits()
	if dst.CanInt() {
		within(t, key, n, math.MinInt64>>(64-bits), math.MaxInt64>>(64-bits))
		dst.SetInt(n)
	} else {
		within(t, key, n, 0, math.MaxInt64>>max(63-bits, 0))
		dst.SetUint(uint64(n))
	}
}

func decodeStruct(t *table, dst reflect.Value) {
	for field, value := range dst.Fields() {
		key, option, _ := strings.Cut(field.Tag.Get("toml"), ",")
		switch {
		case key == "-":
		case field.Anonymous && key == "" && value.Kind() == reflect.Struct:
			decodeStruct(t, value)
		case field.IsExported():
			if key == "" {
				key = snakeCase(field.Name)
			}
			if option == "required" {
				t.require(key)
			}
			decodeKey(t, key, value)
		}
	}
}

// wordBreak finds the places in a Go name where a word ends, as in Max|HP and HTTP|Port.
var wordBreak = regexp.MustCompile(`([\p{Ll}\d])(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})`)

func snakeCase(name string) string {
	const split = "${1}${3}_${2}${4}"
	return strings.ToLower(wordBreak.ReplaceAllString(wordBreak.ReplaceAllString(name, split), split))
}

// decodeMap fills a copy, so that defaults which several loads share stay as they are.
func decodeMap(parent *table, key string, dst reflect.Value) {
	t := parent.sub(key)
	t.ownKeys = true
	if dst.Type().Key().Kind() != reflect.String {
		t.lenient = true
		parent.fail(key, "the program reads this into a %v, whose keys are not strings", dst.Type())
		return
	}
	if !parent.has(key) {
		return
	}
	filled := reflect.MakeMap(dst.Type())
	for name, value := range dst.Seq2() {
		filled.SetMapIndex(name, value)
	}
	for _, text := range t.keysInOrder() {
		name := reflect.ValueOf(text).Convert(dst.Type().Key())
		item := reflect.New(dst.Type().Elem()).Elem()
		if old := filled.MapIndex(name); old.IsValid() {
			item.Set(old)
		}
		decodeKey(t, text, item)
		filled.SetMapIndex(name, item)
	}
	dst.Set(filled)
}

func decodeList(t *table, key string, dst reflect.Value) {
	var items []any
	read(t, key, &items, "a list in [ ], or tables each headed [["+dotted(t.path+"."+key)+"]]", as[[]any])
	switch {
	case !t.has(key):
		return
	case dst.Kind() == reflect.Slice:
		dst.Set(reflect.MakeSlice(dst.Type(), len(items), len(items)))
	case len(items) != dst.Len():
		t.fail(key, "must have %d items, and has %d", dst.Len(), len(items))
		return
	}
	for i, item := range items {
		itemKey := fmt.Sprintf("%s[%d]", key, i)
		// The document does not list this holder, whose only key is no key of the file's.
		holder := &table{doc: t.doc, path: t.path, values: map[string]any{itemKey: item}}
		decodeKey(holder, itemKey, dst.Index(i))
	}
}

func decodePointer(t *table, key string, dst reflect.Value) {
	if !t.has(key) {
		t.known = append(t.known, key)
		return
	}
	filled := reflect.New(dst.Type().Elem())
	if !dst.IsNil() {
		filled.Elem().Set(dst.Elem())
	}
	decodeKey(t, key, filled.Elem())
	dst.Set(filled)
}
