package script

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
)

// start runs the program in a runtime, and makes the one object of the class that it exports.
func (s *hooks) start(rt *Runtime) error {
	s.rt = rt
	rt.rules = s
	rt.timers = &timers{}
	own, settings := s.fillClasses()
	exports, err := rt.Run(s.program)
	if err != nil {
		return err
	}
	// Reading a property can run code of the script.
	_, err = rt.Call(rt.callable(func() { s.construct(exports, own, settings) }), nil)
	if s.wrong != nil {
		return s.wrong
	}
	return err
}

// callable makes a function of Go code that handles a script's values, so that it can be called as the script's own are.
func (rt *Runtime) callable(f func()) goja.Callable {
	call, _ := goja.AssertFunction(rt.vm.ToValue(func(goja.FunctionCall) goja.Value {
		f()
		return goja.Undefined()
	}))
	return call
}

// fillClasses binds the class of the game's mode, and returns its name and those of its settings.
func (s *hooks) fillClasses() (own string, settings []string) {
	rt := s.rt
	methods := baseMethods()
	for i, m := range methods {
		methods[i].call = func(rt *Runtime, self room.Rules, call goja.FunctionCall) goja.Value {
			s.calledSuper = s.calledSuper || s.current == hook(i)
			return m.call(rt, self, call)
		}
	}
	bind(rt, rt.prototypeOf(baseClass), "super.", methods, func() room.Rules { return s.Rules })
	for _, mode := range modeClasses() {
		if !mode.is(s.Rules) {
			continue
		}
		prototype := rt.prototypeOf(mode.name)
		settings = mode.fill(rt, prototype)
		if byDefault := prototype.Get("decideBySurvivors"); byDefault != nil {
			define(prototype, "decide", byDefault)
		}
		return mode.name, settings
	}
	return baseClass, nil
}

// construct makes the object, and finds its hooks. It sets s.wrong for a mistake that has no line of its own.
func (s *hooks) construct(exports *goja.Object, own string, settings []string) {
	rt := s.rt
	class := exports.Get("default")
	construct, isClass := goja.AssertConstructor(class)
	extended := ""
	if isClass {
		extended = s.extendedBy(class.ToObject(rt.vm))
	}
	switch {
	case extended == "":
		const example = `the rules must be the file's default export, and a class, as in: export default class MyRules extends %s { }`
		s.wrong = &Error{File: s.program.entry, Message: fmt.Sprintf(example, own)}
		return
	case extended != own:
		const mismatch = "the class extends %s, and the game file's mode is %q: set mode = %q under [rules], or extend %s"
		s.wrong = s.program.errorIn(class, fmt.Sprintf(mismatch, extended, modeKeys[own], modeKeys[extended], own))
		return
	}
	object, err := construct(nil)
	if err != nil {
		panic(err)
	}
	s.object = object
	s.adoptFields(class, settings)
	s.findHooks(class, rt.prototypeOf(own))
	s.checkSpelling(rt.prototypeOf(own))
}

// extendedBy returns the name of the built-in class that a class extends, or "".
func (s *hooks) extendedBy(class *goja.Object) string {
	for ; class != nil; class = class.Prototype() {
		for name, builtin := range s.rt.classes {
			if class == builtin {
				return name
			}
		}
	}
	return ""
}

// adoptFields gives the mode the settings that the class declares as fields, which hide the mode's own properties.
func (s *hooks) adoptFields(class goja.Value, settings []string) {
	for _, name := range s.object.Keys() {
		if !slices.Contains(settings, name) {
			continue
		}
		value := s.object.Get(name)
		_ = s.object.Delete(name)
		if !given(value) {
			continue
		}
		if err := s.object.Set(name, value); err != nil {
			s.wrong = s.program.errorIn(class, s.rt.explain(err).Message)
		}
	}
}

func (s *hooks) findHooks(class goja.Value, builtin *goja.Object) {
	for h := range hookCount {
		value := s.object.Get(h.String())
		if value == nil || value.SameAs(cmp.Or(builtin.Get(h.String()), goja.Undefined())) {
			continue
		}
		f, ok := goja.AssertFunction(value)
		if !ok {
			s.wrong = s.program.errorIn(class, fmt.Sprintf("%v is the name of a hook, so it must be a method: give this field another name", h))
			return
		}
		s.functions[h] = function{call: f, value: value}
	}
	if elimination, ok := s.Rules.(*modes.Elimination); ok && s.functions[hookDecide].call != nil {
		elimination.Decide = s.decide
	}
}

// otherEngines has the hooks that are meant by names which other engines use.
var otherEngines = map[string]string{
	"update": "tick", "onUpdate": "tick", "onMessage": "event", "onDeath": "kill", "onPlayerJoin": "join", "onPlayerLeave": "leave",
}

// checkSpelling refuses a method that nothing calls, if it looks like a hook that the class lacks.
func (s *hooks) checkSpelling(builtin *goja.Object) {
	var lacking []string
	for h, name := range hookNames {
		if s.functions[h].call == nil {
			lacking = append(lacking, name)
		}
	}
	if builtin.Get("decide") != nil && s.functions[hookDecide].call == nil {
		lacking = append(lacking, "decide")
	}
	for object := s.object; object != nil && object != builtin; object = object.Prototype() {
		for _, name := range object.GetOwnPropertyNames() {
			if builtin.Get(name) != nil || s.program.uses(name) {
				continue
			}
			value := s.object.Get(name)
			if _, isMethod := goja.AssertFunction(value); !isMethod {
				continue
			}
			if meant := cmp.Or(otherEngines[name], nearest(name, lacking)); slices.Contains(lacking, meant) {
				s.wrong = s.program.errorIn(value, fmt.Sprintf("%s is no hook, and nothing calls it. Did you mean %s?", name, meant))
			} else if eventHandler.MatchString(name) {
				s.wrong = s.program.errorIn(value, fmt.Sprintf("%s is no hook, and nothing calls it. The hooks are %s", name, strings.Join(hookNames[:], ", ")))
			}
		}
	}
}

var eventHandler = regexp.MustCompile(`^on[A-Z]`)
