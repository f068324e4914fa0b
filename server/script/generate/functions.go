package generate

import (
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
)

// function is a Go function or method that scripts call, or a hook that they write.
type function struct {
	class, goName string
	declaration
	in, out []reflect.Type // without the receiver
	call    string         // Go up to the arguments
}

func (f *function) name() string { return lowerCamel(f.goName) }

// param returns the name of a parameter in a script.
func (f *function) param(i int) string {
	words := map[string]string{"r": "room", "in": "input", "as": "placement", "on": "enabled", "_": "room"}
	return cmp.Or(words[f.params[i]], lowerCamel(f.params[i]))
}

func (f *function) optional(i int) bool {
	first := slices.Index(f.params, optionalFrom[f.class+"."+f.goName])
	return first >= 0 && i >= first
}

// values returns the results but for an error, and but for a last bool that says whether there are any.
func (f *function) values() (values []reflect.Type, fails, mayLack bool) {
	values = f.out
	if n := len(values); n > 0 && values[n-1] == reflect.TypeFor[error]() {
		return values[:n-1], true, false
	} else if n == 2 && values[1].Kind() == reflect.Bool {
		return values[:1], false, true
	}
	return values, false, false
}

func newFunction(class, name string, t reflect.Type, skip int, d declaration) function {
	f := function{class: class, goName: name, declaration: d, in: slices.Collect(t.Ins())[skip:], out: slices.Collect(t.Outs())}
	if len(f.params) < len(f.in) {
		panic(fmt.Sprintf("the parameters of %s.%s have no names", class, name))
	}
	f.params = slices.Clone(f.params[len(f.params)-len(f.in):])
	if class == "Room" && (name == "Hide" || name == "Reveal") {
		f.params[1] = "viewer"
	}
	return f
}

// methodsOf returns the methods of a class, by name. Those of a mode leave out the hooks.
func (g *generator) methodsOf(c class) (methods []function) {
	if c.goType == roomType {
		methods = g.extras("Room")
	}
	for m := range c.goType.Methods() {
		_, isHook := rulesType.MethodByName(m.Name)
		replaced := slices.ContainsFunc(methods, func(f function) bool { return f.goName == m.Name })
		if c.goType == roomType && (ownersMethods[m.Name] || replaced) || c.goType.Implements(rulesType) && isHook {
			continue
		}
		f := newFunction(c.name, m.Name, m.Type, 1, g.source.member(c.goType, m.Name))
		f.call = "self." + m.Name + "("
		methods = append(methods, f)
	}
	slices.SortFunc(methods, func(a, b function) int { return cmp.Compare(a.goName, b.goName) })
	return methods
}

// extras returns those of package extra that are for "Room", or with "" for the module.
func (g *generator) extras(class string) (functions []function) {
	pkg := handles[1].goType.PkgPath()
	for _, extra := range extras {
		t := reflect.TypeOf(extra)
		name := strings.TrimPrefix(runtime.FuncForPC(reflect.ValueOf(extra).Pointer()).Name(), pkg+".")
		if ofRoom := t.In(0) == roomType; ofRoom && class == "Room" {
			f := newFunction(class, name, t, 1, g.source.find(pkg, name))
			f.call = "extra." + name + "(self, "
			functions = append(functions, f)
		} else if !ofRoom && class == "" {
			f := newFunction(class, name, t, 0, g.source.find(pkg, name))
			f.call = "extra." + name + "("
			functions = append(functions, f)
		}
	}
	return functions
}

func (g *generator) hooks() (hooks []function) {
	for m := range rulesType.Methods() {
		if m.IsExported() {
			f := newFunction("Rules", m.Name, m.Type, 0, g.source.member(rulesType, m.Name))
			f.call = "self." + m.Name + "("
			hooks = append(hooks, f)
		}
	}
	return hooks
}

// writeMethods writes a function that lists some methods with their glue.
func (g *generator) writeMethods(name, self string, methods []function) {
	g.code("func %s() []method[%s] {\nreturn []method[%[2]s]{", name, self)
	for _, f := range methods {
		g.code("{%q, %d, func(rt *Runtime, self %s, call goja.FunctionCall) goja.Value {", f.name(), len(f.in), self)
		g.writeCall(&f)
		g.code("}},")
	}
	g.code("}\n}\n")
}

func (g *generator) writeCall(f *function) {
	var args, results []string
	for i, t := range f.in {
		arg := fmt.Sprint("arg", i)
		args = append(args, arg)
		value := fmt.Sprintf("call.Argument(%d)", i)
		converted := g.to(t, f.params[i], value, fmt.Sprintf("%q", f.param(i)))
		if f.optional(i) {
			g.code("var %s %s\nif given(%s) {\n%[1]s = %[4]s\n}", arg, g.goName(t), value, converted)
		} else {
			g.code("%s := %s", arg, converted)
		}
	}
	for i := range f.out {
		results = append(results, fmt.Sprint("result", i))
	}
	call := f.call + strings.Join(args, ", ") + ")"
	if len(results) > 0 {
		call = strings.Join(results, ", ") + " := " + call
	}
	g.code("%s", call)

	values, fails, mayLack := f.values()
	if fails {
		g.code("rt.throwIf(%s)", results[len(values)])
	} else if mayLack {
		g.code("if !result1 {\nreturn goja.Null()\n}")
	}
	switch len(values) {
	case 0:
		g.code("return goja.Undefined()")
	case 1:
		g.code("return %s", g.from(values[0], "", "result0"))
	default:
		g.code("object := rt.vm.NewObject()")
		for i, t := range values {
			g.code("_ = object.Set(%q, %s)", lowerCamel(f.results[i]), g.from(t, f.results[i], results[i]))
		}
		g.code("return object")
	}
}

// writeHooks writes the methods by which a script is a room.Rules.
func (g *generator) writeHooks(hooks []function) {
	g.code("const (")
	for i, f := range hooks {
		g.code("hook%s hook = %d", f.goName, i)
	}
	g.code(")\n\nvar hookNames = [...]string{")
	for _, f := range hooks {
		g.code("hook%s: %q,", f.goName, f.name())
	}
	g.code("}\n")
	for _, f := range hooks {
		var params, values []string
		for i, t := range f.in {
			params = append(params, f.params[i]+" "+g.goName(t))
			values = append(values, g.from(t, f.params[i], f.params[i]))
		}
		g.writeHook(&f, strings.Join(params, ", "), strings.Join(values, ", "))
	}
}

func (g *generator) writeHook(f *function, params, values string) {
	ofMode := fmt.Sprintf("s.Rules.%s(%s)", f.goName, strings.Join(f.params, ", "))
	has := fmt.Sprintf("rt := s.runtimeFor(%s, hook%s); rt != nil", f.params[0], f.goName)
	if len(f.out) == 0 {
		g.code("func (s *hooks) %s(%s) {", f.goName, params)
		g.code("if %s {\nif s.call(hook%s, nil, %s) {\nreturn\n}\n}\n%s\n}\n", has, f.goName, values, ofMode)
		return
	}
	const what = `"what it returns"`
	converted := g.to(f.out[0], "", "v", what)
	if f.out[0].Kind() == reflect.String {
		converted = "rt.toOptionalString(v, " + what + ")"
	}
	g.code("func (s *hooks) %s(%s) %s {\nif %s {\nvar result %[3]s", f.goName, params, g.goName(f.out[0]), has)
	g.code("take := func(v goja.Value) { result = %s }", converted)
	g.code("if s.call(hook%s, take, %s) {", f.goName, values)
	g.code("return result\n}\n}\nreturn %s\n}\n", ofMode)
}

// signature returns a function as TypeScript declares it.
func (g *generator) signature(f *function, isHook bool) string {
	values, fails, mayLack := f.values()
	onlyAsks := !isHook && len(values) > 0 && !fails
	var params []string
	for i, t := range f.in {
		name := f.param(i)
		ts := g.ts(t, f.params[i], onlyAsks || mayBeNobody[name] || mayBeNobody[f.class+"."+f.goName+"."+name])
		if !isHook && strings.HasSuffix(ts, "[]") {
			ts = "readonly " + ts
		}
		if f.optional(i) {
			name += "?"
		}
		params = append(params, name+": "+ts)
	}
	result := "void"
	if len(values) == 1 {
		result = g.ts(values[0], "", !fails && !mayLack)
		if !isHook && g.lenient(values[0]) {
			result = "Required<" + result + ">"
		} else if isHook && result == "string" {
			result += " | undefined"
		}
	} else if len(values) > 1 {
		var fields []string
		for i, t := range values {
			fields = append(fields, lowerCamel(f.results[i])+": "+g.ts(t, f.results[i], true))
		}
		result = "{ " + strings.Join(fields, "; ") + " }"
	}
	if mayLack {
		result += " | null"
	}
	return fmt.Sprintf("(%s): %s;", strings.Join(params, ", "), result)
}

func (g *generator) declareMethods(methods []function, areHooks bool) {
	for _, f := range methods {
		g.declare("%s    %s%s", comment("    ", f.goName, f.doc), f.name(), g.signature(&f, areHooks))
	}
}
