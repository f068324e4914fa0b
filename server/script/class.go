package script

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dop251/goja"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
)

// start runs the program in a runtime, and makes the one object of the class that it exports.
func (s *hooks) start(rt *Runtime) error {
	s.rt = rt
	rt.rules = s
	rt.timers = &timers{}
	s.fillClasses()
	exports, err := rt.Run(s.program)
	if err != nil {
		return err
	}
	return s.examine(func() { s.construct(exports) })
}

// examine runs Go code that reads the script's properties, which can run code of the script. It returns what that throws, or s.wrong.
func (s *hooks) examine(f func()) error {
	_, err := s.rt.Call(s.rt.callable(f), nil)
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

// fillClasses binds the class of the game's mode.
func (s *hooks) fillClasses() {
	rt := s.rt
	s.modeClass = baseClass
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
		s.modeClass = mode.name
		s.settings = mode.fill(rt, prototype)
		if byDefault := prototype.Get("decideBySurvivors"); byDefault != nil {
			define(prototype, "decide", byDefault)
		}
	}
}

// construct makes the object, and finds its hooks. It sets s.wrong for a mistake that has no line of its own.
func (s *hooks) construct(exports *goja.Object) {
	rt := s.rt
	own := s.modeClass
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
	s.class = class
	s.adoptFields()
	s.findHooks()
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
func (s *hooks) adoptFields() {
	for _, name := range s.object.Keys() {
		if !slices.Contains(s.settings, name) {
			continue
		}
		value := s.object.Get(name)
		_ = s.object.Delete(name)
		if !given(value) {
			continue
		}
		if err := s.object.Set(name, value); err != nil {
			s.wrong = s.program.errorIn(s.class, s.rt.explain(err).Message)
		}
	}
}

func (s *hooks) findHooks() {
	builtin := s.rt.prototypeOf(s.modeClass)
	for h := range hookCount {
		value := s.object.Get(h.String())
		if value == nil || value.SameAs(cmp.Or(builtin.Get(h.String()), goja.Undefined())) {
			continue
		}
		f, ok := goja.AssertFunction(value)
		if !ok {
			s.wrong = s.program.errorIn(s.class, fmt.Sprintf("%v is the name of a hook, so it must be a method: give this field another name", h))
			return
		}
		s.functions[h] = function{call: f, value: value}
	}
	if elimination, ok := s.Rules.(*modes.Elimination); ok && s.functions[hookDecide].call != nil {
		elimination.Decide = s.decide
	}
}
