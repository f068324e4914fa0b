package generate

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/script/internal/extra"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// codec is how one Go type crosses to a script and back: by the methods fromX and toX of the runtime.
type codec struct {
	name string // the X
	ts   string
}

// byHand are the types whose methods are in package script.
var byHand = map[reflect.Type]codec{
	reflect.TypeFor[bool]():                {"Bool", "boolean"},
	reflect.TypeFor[string]():              {"String", "string"},
	reflect.TypeFor[float64]():             {"Number", "number"},
	reflect.TypeFor[any]():                 {"Any", "FieldValue"},
	reflect.TypeFor[time.Duration]():       {"Seconds", "Seconds"},
	reflect.TypeFor[geom.Angle]():          {"Radians", "Radians"},
	reflect.TypeFor[geom.Vec3]():           {"Vec3", "Vec3"},
	reflect.TypeFor[sim.BodyID]():          {"BodyID", "BodyId"},
	reflect.TypeFor[sim.EntityID]():        {"EntityID", "EntityId"},
	reflect.TypeFor[sim.BodySet]():         {"BodySet", "BodyId[]"},
	reflect.TypeFor[sim.Team]():            {"Team", "Team"},
	reflect.TypeFor[sim.Buttons]():         {"Buttons", "string[]"},
	reflect.TypeFor[sim.Value]():           {"FieldValue", "FieldValue"},
	reflect.TypeFor[int8]():                {"Axis", "Axis"},
	reflect.TypeFor[message.WeaponIndex](): {"WeaponIndex", "string"},
	reflect.TypeFor[message.Judge]():       {"Judge", `"server" | "client" | "shadow"`},
	reflect.TypeFor[level.Properties]():    {"Properties", "Record<string, string>"},
	reflect.TypeFor[level.Blocks]():        {"Layer", `"bodies" | "shots" | "sight"`},
	reflect.TypeFor[extra.Reach]():         {"Reach", "number"},
	roomType:                               {"Room", "Room"},
	handles[1].goType:                      {"Level", "Level"},
	handles[2].goType:                      {"Navigator", "Navigator"},
}

// special returns the codec of a type that is bound by hand. An index that is named for a kind, a loadout or a weapon crosses as a name.
func special(t reflect.Type, name string) (codec, bool) {
	for _, named := range []string{"Kind", "Loadout", "Weapon"} {
		if t == reflect.TypeFor[uint8]() && strings.HasSuffix(strings.ToLower(name), strings.ToLower(named)) {
			return codec{named + "Name", "string"}, true
		}
	}
	if t == reflect.TypeFor[sim.BodyID]() && name == "viewer" {
		return codec{"Viewer", "BodyId | typeof Everyone"}, true
	}
	c, ok := byHand[t]
	return c, ok
}

func isInteger(t reflect.Type) bool { return t.Kind() >= reflect.Int && t.Kind() <= reflect.Uint64 }

// yielded returns the element of an iter.Seq, or nil.
func yielded(t reflect.Type) reflect.Type {
	if t.PkgPath() == "iter" && t.CanSeq() {
		return t.In(0).In(0)
	}
	return nil
}

// goName returns a type as the glue writes it, and notes its import.
func (g *generator) goName(t reflect.Type) string {
	switch {
	case t.PkgPath() != "":
		g.imports[t.PkgPath()] = true
	case t.Name() != "" || t.Kind() == reflect.Interface:
	default:
		g.goName(t.Elem())
	}
	return t.String()
}

// from returns the Go that makes a script's value of expr. name is that of the field or parameter.
func (g *generator) from(t reflect.Type, name, expr string) string {
	each := func(helper string, element reflect.Type, all string) string {
		return fmt.Sprintf("%s(rt, %s, func(v %s) goja.Value { return %s })", helper, all, g.goName(element), g.from(element, "", "v"))
	}
	if t == reflect.TypeFor[level.Blocks]() {
		return fmt.Sprintf("rt.fromBlocks(%s)", expr)
	}
	if c, ok := special(t, name); ok {
		return fmt.Sprintf("rt.from%s(%s)", c.name, expr)
	}
	switch {
	case isInteger(t) && t.Implements(reflect.TypeFor[fmt.Stringer]()):
		return fmt.Sprintf("rt.fromString(%s.String())", expr)
	case isInteger(t):
		return fmt.Sprintf("rt.fromInt(int64(%s))", expr)
	case yielded(t) != nil:
		return each("fromSeq", yielded(t), expr)
	case t.Kind() == reflect.Slice:
		return each("fromSlice", t.Elem(), expr)
	case t.Kind() == reflect.Array:
		return each("fromSlice", t.Elem(), expr+"[:]")
	case t.Kind() == reflect.Pointer:
		return g.from(t.Elem(), name, "*"+expr)
	case t.Kind() == reflect.Struct:
		return fmt.Sprintf("rt.from%s(%s)", g.use(t, &g.outputs), expr)
	}
	panic(unbindable(t))
}

// to returns the Go that makes a t of a script's value. what is Go for how a message names the value.
func (g *generator) to(t reflect.Type, name, expr, what string) string {
	each := func(helper string, element reflect.Type, more string) string {
		convert := fmt.Sprintf("func(v goja.Value, what string) %s {\nreturn %s\n}", g.goName(element), g.to(element, "", "v", "what"))
		return fmt.Sprintf("%s(%s, %s%s, %s)", helper, expr, what, more, convert)
	}
	if c, ok := special(t, name); ok {
		return fmt.Sprintf("rt.to%s(%s, %s)", c.name, expr, what)
	}
	switch {
	case isInteger(t):
		return fmt.Sprintf("toInteger[%s](rt, %s, %s)", g.goName(t), expr, what)
	case t.Kind() == reflect.Slice:
		return each("toSlice", t.Elem(), "")
	case t.Kind() == reflect.Array:
		return fmt.Sprintf("%s(%s)", g.goName(t), each("toSliceOfLength", t.Elem(), fmt.Sprint(", ", t.Len())))
	case t.Kind() == reflect.Pointer:
		return fmt.Sprintf("new(%s)", g.to(t.Elem(), name, expr, what))
	case t.Kind() == reflect.Struct:
		return fmt.Sprintf("rt.to%s(%s, %s)", g.use(t, &g.inputs), expr, what)
	}
	panic(unbindable(t))
}

func unbindable(t reflect.Type) string {
	return fmt.Sprintf("scripts cannot have a %v: give it a codec in values.go, or list what uses it in surface.go", t)
}

// use notes that a struct crosses in one direction, and returns its name.
func (g *generator) use(t reflect.Type, direction *[]reflect.Type) string {
	if !slices.Contains(*direction, t) {
		*direction = append(*direction, t)
	}
	return structName(t)
}

func structName(t reflect.Type) string { return cmp.Or(renamed[t.String()], t.Name()) }

// ts returns a type as TypeScript has it.
func (g *generator) ts(t reflect.Type, name string, nullable bool) string {
	if c, ok := special(t, name); ok {
		if nullable && (c.ts == "BodyId" || c.ts == "EntityId") {
			return c.ts + " | null"
		}
		return c.ts
	}
	switch {
	case isInteger(t) && t.Implements(reflect.TypeFor[fmt.Stringer]()):
		return "string"
	case t == reflect.TypeFor[sim.Tick]():
		return "Tick"
	case isInteger(t):
		return "number"
	case yielded(t) != nil:
		return g.ts(yielded(t), "", false) + "[]"
	case t.Kind() == reflect.Array && t.Len() == 2:
		return fmt.Sprintf("[%[1]s, %[1]s]", g.ts(t.Elem(), "", false))
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return g.ts(t.Elem(), "", false) + "[]"
	case t.Kind() == reflect.Pointer:
		return g.ts(t.Elem(), name, nullable)
	}
	return structName(t)
}

// field is one that scripts see, perhaps of an embedded struct.
type field struct {
	reflect.StructField
	owner reflect.Type
	key   string
}

func fieldsOf(t reflect.Type) (fields []field) {
	for f := range t.Fields() {
		switch {
		case !f.IsExported() || hiddenFields[t.Name()+"."+f.Name]:
		case f.Anonymous:
			fields = append(fields, fieldsOf(f.Type)...)
		default:
			fields = append(fields, field{f, t, lowerCamel(f.Name)})
		}
	}
	return fields
}

// required reports whether a script must give the field.
func (f *field) required() bool {
	return f.key == "pos" || f.key == "min" || f.key == "max" || f.key == "bounds"
}

// lenient reports whether the type of a struct lets scripts leave fields out.
func (g *generator) lenient(t reflect.Type) bool {
	for hook := range rulesType.Methods() {
		if slices.Contains(slices.Collect(hook.Type.Ins()), t) {
			return false
		}
	}
	return slices.Contains(g.inputs, t) && (len(fieldsOf(t)) > 2 || t == reflect.TypeFor[room.Teams]())
}

// writeStructs writes the glue of every struct that was used, and of those that they use.
func (g *generator) writeStructs() {
	for i := 0; i < len(g.outputs); i++ { //nolint:intrange // the list grows
		g.writeFrom(g.outputs[i])
	}
	for i := 0; i < len(g.inputs); i++ { //nolint:intrange // the list grows
		g.writeTo(g.inputs[i])
	}
}

func keysOf(t reflect.Type) string {
	const width = 90
	var literal, line string
	for _, f := range fieldsOf(t) {
		if len(line+f.key) > width {
			literal += fmt.Sprintf("%q +\n", line)
			line = ""
		}
		line += f.key + " "
	}
	return literal + fmt.Sprintf("%q", strings.TrimSuffix(line, " "))
}

func (g *generator) writeFrom(t reflect.Type) {
	name := structName(t)
	g.code("func (rt *Runtime) from%s(v %s) goja.Value { return newView(rt, v, get%[1]s) }\n", name, g.goName(t))
	g.code("func get%s(rt *Runtime, v *%s, key string) (goja.Value, string) {\nswitch key {", name, g.goName(t))
	for _, f := range fieldsOf(t) {
		g.code("case %q:\nreturn %s, \"\"", f.key, g.from(f.Type, f.Name, "v."+f.Name))
	}
	g.code("}\nreturn nil, %s\n}\n", keysOf(t))
}

func (g *generator) writeTo(t reflect.Type) {
	name := structName(t)
	g.code("func (rt *Runtime) to%s(value goja.Value, what string) (result %s) {", name, g.goName(t))
	g.code("object := toRecord(value, what, %s)", keysOf(t))
	for _, f := range fieldsOf(t) {
		what := fmt.Sprintf("%q", name+"."+f.key)
		if f.required() || f.Type == reflect.TypeFor[sim.BodyID]() { // whose zero is a player
			g.code("result.%s = %s", f.Name, g.to(f.Type, f.Name, fmt.Sprintf("object.Get(%q)", f.key), what))
		} else {
			g.code("if v := object.Get(%q); given(v) {\nresult.%s = %s\n}", f.key, f.Name, g.to(f.Type, f.Name, "v", what))
		}
	}
	g.code("return result\n}\n")
}

func (g *generator) declareStructs() {
	all := slices.Concat(g.outputs, g.inputs)
	slices.SortFunc(all, func(a, b reflect.Type) int { return cmp.Compare(structName(a), structName(b)) })
	all = slices.Compact(all)
	for i, t := range all {
		if i > 0 && structName(all[i-1]) == structName(t) {
			panic(fmt.Sprintf("%v and %v have one name: rename one in surface.go", all[i-1], t))
		}
		g.declare("\n%s  export interface %s {", comment("  ", t.Name(), g.source.find(t.PkgPath(), t.Name()).doc), structName(t))
		for _, f := range fieldsOf(t) {
			key := f.key
			if g.lenient(t) && !f.required() {
				key += "?"
			}
			ts := g.ts(f.Type, f.Name, mayBeNobody[f.key] || mayBeNobody[t.Name()+"."+f.key])
			if f.Type == reflect.TypeFor[level.Blocks]() {
				ts = "(" + ts + ")[]"
			}
			g.declare("%s    %s: %s;", comment("    ", f.Name, g.source.member(f.owner, f.Name).doc), key, ts)
		}
		g.declare("  }")
	}
}
