// Package storedtest compares what a stored file says today with what its own release read from it.
//
// A value is listed as one line for each field. The list does not depend on the widths of
// integers, the numbers of enums or which struct embeds which, and fields that were added
// later are ignored. So the lists that release 1 wrote never have to change.
package storedtest

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// Field is one number, vector, flag or text within a value.
type Field struct {
	Path  string // such as "Game.Weapons[0].Name"
	Value string
}

// Fields lists the exported fields of a value, under a path. It leaves out functions.
func Fields(path string, value any) []Field {
	return appendFields(nil, path, reflect.ValueOf(value))
}

func appendFields(fields []Field, path string, v reflect.Value) []Field {
	if v.Type() == reflect.TypeFor[geom.Vec3]() {
		return append(fields, Field{path, format(v.Interface())})
	}
	switch v.Kind() {
	case reflect.Func:
		return fields
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return append(fields, Field{path, "nil"})
		}
		return appendFields(fields, path, v.Elem())
	case reflect.Slice, reflect.Array:
		fields = append(fields, Field{path + ".len", fmt.Sprint(v.Len())})
		for i := range v.Len() {
			fields = appendFields(fields, fmt.Sprintf("%s[%d]", path, i), v.Index(i))
		}
		return fields
	case reflect.Struct:
		for i := range v.NumField() {
			switch field := v.Type().Field(i); {
			case !field.IsExported():
			case field.Anonymous:
				fields = appendFields(fields, path, v.Field(i))
			default:
				fields = appendFields(fields, path+"."+storedName(v.Type(), field.Name), v.Field(i))
			}
		}
		return fields
	}
	return append(fields, Field{path, format(v.Interface())})
}

// storedName returns the name that a field had in release 1. Add each field that is renamed.
func storedName(owner reflect.Type, name string) string {
	renamed := map[string]string{} // such as "weapons.Spec.Capacity": "Magazine"
	if old, ok := renamed[owner.String()+"."+name]; ok {
		return old
	}
	return name
}

// format writes an enum by its name, and a float exactly.
func format(value any) string {
	if name := enumName(value); name != "" {
		return name
	}
	switch value := value.(type) {
	case string:
		return fmt.Sprintf("%q", value)
	case geom.Vec3:
		return fmt.Sprint([]float64{value.X, value.Y, value.Z})
	}
	return fmt.Sprint(value)
}

// enumName names the values that had no String method in release 1.
func enumName(value any) string {
	switch value := value.(type) {
	case sim.BodyID:
		return map[sim.BodyID]string{sim.Nobody: "nobody"}[value]
	case sim.Perspective:
		return [...]string{sim.FirstPerson: "first person", sim.ThirdPerson: "third person", sim.TopDown: "top-down"}[value]
	case sim.Follows:
		return [...]string{sim.FollowsFacing: "facing", sim.FollowsYaw: "yaw", sim.FollowsAim: "aim"}[value]
	case weapons.FireMode:
		return [...]string{weapons.Automatic: "automatic", weapons.Semi: "semi", weapons.Burst: "burst"}[value]
	case verdict.Relation:
		return [...]string{
			verdict.NoTarget: "none", verdict.Met: "met", verdict.Passed: "passed", verdict.Shielded: "shielded", verdict.Named: "named",
		}[value]
	}
	return ""
}

// Check fails the test unless each line of a file, "path = value", is among some fields.
// It skips the paths that start with one of changed.
func Check(t testing.TB, file string, fields []Field, changed ...string) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil || len(text) == 0 {
		t.Fatalf("%s is missing or empty: %v", file, err)
	}
	values := map[string]string{}
	for _, f := range fields {
		values[f.Path] = f.Value
	}
	for line := range strings.Lines(string(text)) {
		path, want, _ := strings.Cut(strings.TrimSpace(line), " = ")
		switch got, found := values[path]; {
		case slices.ContainsFunc(changed, func(prefix string) bool { return strings.HasPrefix(path, prefix) }):
		case !found:
			t.Errorf("%s: %s is gone; if it was renamed, add it to storedtest.storedName", file, path)
		case got != want:
			t.Errorf("%s: %s is %s, and release 1 read %s", file, path, got, want)
		}
	}
}
