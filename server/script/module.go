package script

import (
	"maps"
	"slices"

	"github.com/dop251/goja"

	"github.com/hindsight/hindsight/server/room"
)

const baseClass = "Rules"

// setting is a field of a mode, as a property of its class.
type setting[T any] struct {
	name string
	get  func(rt *Runtime, self T) goja.Value
	set  func(rt *Runtime, self T, v goja.Value)
}

// modeClass is a built-in mode, as a class that scripts extend.
type modeClass struct {
	name string
	is   func(room.Rules) bool
	fill func(rt *Runtime, prototype *goja.Object) (settings []string)
}

// modeKeys has what a game file calls the mode of each class.
var modeKeys = map[string]string{
	baseClass: "custom", "Deathmatch": "deathmatch", "Elimination": "elimination", "Coop": "coop", "CaptureTheFlag": "ctf",
}

func newModeClass[T room.Rules](name string, methods func() []method[T], settings func() []setting[T]) modeClass {
	is := func(rules room.Rules) bool {
		_, ok := rules.(T)
		return ok
	}
	fill := func(rt *Runtime, prototype *goja.Object) (names []string) {
		self := func() T { return rt.rules.Rules.(T) }
		bind(rt, prototype, name+".", methods(), self)
		for _, s := range settings() {
			get := rt.Function(name+"."+s.name, func(goja.FunctionCall) goja.Value { return rt.frozen(s.get(rt, self())) })
			set := rt.Function(name+"."+s.name, func(call goja.FunctionCall) goja.Value {
				s.set(rt, self(), call.Argument(0))
				return goja.Undefined()
			})
			_ = prototype.DefineAccessorProperty(s.name, get, set, goja.FLAG_TRUE, goja.FLAG_FALSE)
			names = append(names, s.name)
		}
		return names
	}
	return modeClass{name: name, is: is, fill: fill}
}

// frozen returns a copy that throws when it is changed, since the mode would never hear of that.
func (rt *Runtime) frozen(v goja.Value) goja.Value {
	if _, ok := v.(*goja.Object); !ok {
		return v
	}
	return must(rt.helper("frozen")(nil, v))
}

// exportedNames returns those of the module "hindsight".
func exportedNames() []string {
	names := slices.Concat(slices.Sorted(maps.Keys(modeKeys)), slices.Sorted(maps.Keys(constants)))
	for _, f := range moduleFunctions() {
		names = append(names, f.name)
	}
	return names
}

// newModule returns the module "hindsight". Its classes are empty until the runtime is given rules to run.
func (rt *Runtime) newModule() *goja.Object {
	module := rt.vm.NewObject()
	for name, value := range constants {
		_ = module.Set(name, value)
	}
	bind(rt, module, "", moduleFunctions(), func() struct{} { return struct{}{} })
	base := rt.helpers.Get(baseClass).ToObject(rt.vm)
	rt.classes = map[string]*goja.Object{baseClass: base}
	for _, mode := range modeClasses() {
		rt.classes[mode.name] = must(rt.helper("subclass")(nil, base, rt.vm.ToValue(mode.name))).ToObject(rt.vm)
	}
	for name, class := range rt.classes {
		_ = module.Set(name, class)
	}
	return module
}

func (rt *Runtime) prototypeOf(class string) *goja.Object {
	return rt.classes[class].Get("prototype").ToObject(rt.vm)
}
