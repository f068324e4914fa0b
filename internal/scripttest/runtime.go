package scripttest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/hindsight/hindsight/server/script"
)

// runtime runs one file of tests once. It provides the module "hindsight/test".
type runtime struct {
	script   *script.Runtime
	vm       *goja.Runtime
	watchdog *watchdog
	kit      *goja.Object // the exports of index.ts
	start    time.Time    // of its virtual clock
	rejected []error      // promises that nobody has caught

	playedUntil time.Time
}

func compile(path string) (*script.Program, error) {
	// esbuild leaves goroutines behind, so it must not first run in a test's bubble.
	if _, err := kitProgram(); err != nil {
		return nil, err
	}
	return script.Bundle(path, map[string][]string{moduleName: {"test", "it", "describe", "expect"}}, nil)
}

func newRuntime(seed uint64, patience time.Duration, log func(string)) *runtime {
	rt := &runtime{}
	rt.script = script.NewRuntime(script.Options{
		Log:      log,
		Random:   rand.New(rand.NewPCG(seed, 0)).Float64,
		Now:      func() time.Duration { return time.Since(rt.start) },
		Limit:    patience, // a test is one long call, which is renewed as it plays
		Progress: "playing. Time passes only in calls such as run and until",
		Rejected: func(err *script.Error) { rt.rejected = append(rt.rejected, err) },
	})
	rt.vm = rt.script.VM()
	rt.watchdog = &watchdog{patience: patience}
	return rt
}

// load runs the top level of a file, and returns the tests that it has added.
func (rt *runtime) load(program *script.Program) (tests []test, err error) {
	rt.start = time.Now()
	if err := rt.loadKit(); err != nil {
		return nil, err
	}
	rt.script.Provide(moduleName, rt.kit.Get("module").ToObject(rt.vm))
	if _, err := rt.script.Run(program); err != nil {
		return nil, rt.explain(err)
	}
	list, err := rt.callKit("list")
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal([]byte(list.String()), &tests)
	return tests, err
}

func (rt *runtime) loadKit() error {
	program, err := kitProgram()
	if err != nil {
		return err
	}
	wrapper, err := rt.vm.RunProgram(program)
	if err != nil {
		return err
	}
	setUp, _ := goja.AssertFunction(wrapper)
	kit, err := setUp(nil, rt.object(map[string]any{
		"decodeUTF8": func(text []byte) string { return strings.ToValidUTF8(string(text), "\uFFFD") },
		"here":       func() string { return placeOf(rt.script.Here("")) },
	}))
	if err != nil {
		return err
	}
	rt.kit = kit.ToObject(rt.vm)
	return nil
}

// runTest runs one of the tests that load has returned.
func (rt *runtime) runTest(index int, t *test, session *goja.Object) error {
	result, err := rt.callKit("run", rt.vm.ToValue(index), session)
	if err != nil {
		return err
	}
	if promise, ok := result.Export().(*goja.Promise); ok && promise.State() == goja.PromiseStatePending {
		return fmt.Errorf("%s: the test awaits something that never happens: time passes only in calls such as run", t.Place)
	}
	return nil
}

// callKit calls a function of index.ts. A promise that it leaves rejected is an error too.
func (rt *runtime) callKit(name string, args ...goja.Value) (goja.Value, error) {
	f, _ := goja.AssertFunction(rt.kit.Get(name))
	result, err := rt.script.Call(f, nil, args...)
	if err == nil && len(rt.rejected) > 0 {
		err = rt.rejected[0]
	}
	return result, rt.explain(err)
}

// explain words an error of the test's own code, which may be nil.
func (rt *runtime) explain(err error) error {
	e, ok := errors.AsType[*script.Error](err)
	if !ok {
		return err
	}
	return errors.New(describe(e))
}

// describe returns an error of a test or of rules with its place, and the calls that led there.
func describe(err error) string {
	e, ok := errors.AsType[*script.Error](err)
	if !ok {
		return err.Error()
	}
	text := placeOf(e) + ": " + cut(strings.TrimPrefix(e.Message, "Error: "))
	if stack := slices.Compact(slices.Clone(e.Stack())); len(stack) > 1 {
		text += "\n  in " + strings.Join(stack, "\n  in ")
	}
	return text
}

func placeOf(e *script.Error) string {
	if e.Line == 0 {
		return e.File
	}
	return fmt.Sprintf("%s:%d:%d", e.File, e.Line, e.Column)
}

// throw is for a function that the test has called. What the test's own code has thrown goes on as it is.
func (rt *runtime) throw(err error) {
	switch err.(type) { //nolint:errorlint // goja knows its own errors only unwrapped
	case *goja.Exception, *goja.InterruptedError, *goja.StackOverflowError:
		panic(err)
	}
	thrown, failure := rt.vm.New(rt.vm.Get("Error"), rt.vm.ToValue(err.Error()))
	if failure != nil {
		panic(failure)
	}
	panic(thrown)
}

func (rt *runtime) throwIf(err error) {
	if err != nil {
		rt.throw(err)
	}
}

// object returns an object with some properties. A Go function among them converts its arguments and its result.
func (rt *runtime) object(properties map[string]any) *goja.Object {
	object := rt.vm.NewObject()
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		_ = object.Set(name, properties[name]) // a new object takes any
	}
	return object
}
