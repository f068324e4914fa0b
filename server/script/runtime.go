package script

import (
	"cmp"
	_ "embed"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/script/internal/extra"
	"github.com/hindsight/hindsight/server/script/watchdog"
	"github.com/hindsight/hindsight/transport/message"
)

const (
	// DefaultLimit is for how much processor time a script may run without returning.
	DefaultLimit = 2 * time.Second
	maxCallDepth = 2000
	preludeName  = "<prelude>"
)

//go:embed prelude.js
var preludeSource string

var prelude = sync.OnceValue(func() *goja.Program { return goja.MustCompile(preludeName, preludeSource, true) })

// Options are what a runtime has of the world. Each may be left out.
type Options struct {
	Game   *message.Game
	Log    func(text string)    // gets the lines of console
	Random func() float64       // the default is one fixed sequence
	Now    func() time.Duration // since 1970, for Date; the default is 0
	Limit  time.Duration        // the default is DefaultLimit
	// Progress is what an endless loop is said to have run without. The default is "returning".
	Progress string
	// Rejected gets each promise that is rejected with nobody to catch that.
	Rejected func(err *Error)
}

// Runtime runs one program. It has no files, sockets or clock, and belongs to one goroutine at a time.
type Runtime struct {
	vm      *goja.Runtime
	options Options
	program *Program
	helpers *goja.Object // of the prelude
	modules *goja.Object

	depth        int // of calls from Go
	watch        watchdog.Watch
	taken        float64 // bytes of buffers, in the call that is under way
	rejected     []rejection
	lastRejected rejection // even if it was caught
	timers       *timers   // nil unless it runs rules

	game       *message.Game
	room       *room.Room // that was last handed to the script
	roomObject *goja.Object
	level      extra.Geometry
	levelValue goja.Value
	vectors    vectors
	refused    error // why the room has refused the call that is under way

	rules   *hooks // nil unless it runs rules
	classes map[string]*goja.Object
}

// NewRuntime returns a runtime that provides the module "hindsight".
func NewRuntime(options Options) *Runtime {
	startLimits()
	options.Progress = cmp.Or(options.Progress, "returning")
	options.Limit = cmp.Or(options.Limit, DefaultLimit)
	if options.Random == nil {
		options.Random = rand.New(rand.NewPCG(0, 0)).Float64
	}
	rt := &Runtime{vm: goja.New(), options: options, game: options.Game}
	rt.watch = watchdog.Watch{Limit: options.Limit, Interrupt: func(excess watchdog.Excess) { rt.vm.Interrupt(excess) }}
	rt.vm.SetMaxCallStackSize(maxCallDepth)
	rt.vm.SetParserOptions(parser.WithDisableSourceMaps) // or code in eval could name a file to read
	rt.vm.SetRandSource(options.Random)
	rt.vm.SetTimeSource(rt.now)
	rt.vm.SetPromiseRejectionTracker(rt.trackRejection)
	rt.runPrelude()
	rt.defineTimers()
	rt.modules = rt.vm.NewObject()
	_ = rt.vm.Set(modulesGlobal, rt.modules)
	rt.Provide("hindsight", rt.newModule())
	return rt
}

func (rt *Runtime) runPrelude() {
	host := rt.vm.NewObject()
	_ = host.Set("log", func(call goja.FunctionCall) goja.Value {
		if rt.options.Log != nil {
			rt.options.Log(call.Argument(0).String())
		}
		return goja.Undefined()
	})
	_ = host.Set("nesting", func(call goja.FunctionCall) goja.Value { return rt.vm.ToValue(nesting(call.Argument(0).String())) })
	_ = host.Set("species", species)
	_ = host.Set("takeBytes", rt.takeBytes)
	setUp, _ := goja.AssertFunction(must(rt.vm.RunProgram(prelude())))
	rt.helpers = must(setUp(nil, host)).ToObject(rt.vm)
}

// species returns the getter of Symbol.species for a constructor that stands in for a native one. It is in Go, and
// names the native one, since each map and filter asks.
func species(standIn, native *goja.Object) func(goja.FunctionCall) goja.Value {
	return func(call goja.FunctionCall) goja.Value {
		if call.This == goja.Value(standIn) {
			return native
		}
		return call.This
	}
}

// must is for the prelude's own functions, where they cannot fail.
func must(value goja.Value, err error) goja.Value {
	if err != nil {
		panic(err)
	}
	return value
}

func (rt *Runtime) helper(name string) goja.Callable {
	f, _ := goja.AssertFunction(rt.helpers.Get(name))
	return f
}

// nesting returns how deep the brackets of some JSON go.
func nesting(text string) (deepest int) {
	depth := 0
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			depth++
			deepest = max(deepest, depth)
		case c == ']' || c == '}':
			depth--
		}
	}
	return deepest
}

func (rt *Runtime) now() time.Time {
	if rt.options.Now == nil {
		return time.Unix(0, 0)
	}
	return time.Unix(0, 0).Add(rt.options.Now())
}

// VM returns the interpreter, to make values with. Call a script's functions through [Runtime.Call].
func (rt *Runtime) VM() *goja.Runtime { return rt.vm }

// Provide gives the program a module that [Bundle] was told of. It comes before Run.
func (rt *Runtime) Provide(name string, exports *goja.Object) { _ = rt.modules.Set(name, exports) }

// Run runs the top level of a program, and returns its exports. Its error is an [*Error].
func (rt *Runtime) Run(p *Program) (exports *goja.Object, err error) {
	rt.program = p
	failure := rt.guard(func() error {
		_, err := rt.vm.RunProgram(p.compiled)
		return err
	})
	if failure != nil {
		return nil, failure
	}
	if exports, ok := rt.vm.Get(exportsGlobal).(*goja.Object); ok {
		return exports, nil
	}
	return rt.vm.NewObject(), nil
}

// Call calls a function of the program. Its error is an [*Error].
func (rt *Runtime) Call(f goja.Callable, this goja.Value, args ...goja.Value) (result goja.Value, err error) {
	failure := rt.guard(func() error {
		result, err = f(this, args...)
		return err
	})
	if failure != nil {
		return nil, failure
	}
	return result, nil
}

// guard runs code of the script under the watchdog, and explains its error.
func (rt *Runtime) guard(run func() error) *Error {
	if rt.depth == 0 {
		rt.beginWatch()
		defer rt.unwatch()
	}
	rt.depth++
	defer func() { rt.depth-- }()
	var failure *Error
	if err := run(); err != nil {
		failure = rt.explain(err)
	}
	if rt.depth == 1 && len(rt.rejected) > 0 {
		rt.reportRejections()
	}
	return failure
}

// rejection is a promise that was rejected, and that nobody has caught yet.
type rejection struct {
	promise *goja.Promise
	stack   []goja.StackFrame // for a reason that has none of its own
}

func (rt *Runtime) trackRejection(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
	const maxRejections = 16 // in one call; later ones go unreported
	if operation == goja.PromiseRejectionHandle {
		rt.rejected = slices.DeleteFunc(rt.rejected, func(r rejection) bool { return r.promise == promise })
	} else if rt.options.Rejected != nil && len(rt.rejected) < maxRejections {
		stack := rt.vm.CaptureCallStack(maxStackLines, nil)
		if last := rt.lastRejected; len(stack) <= 1 && last.promise != nil && last.promise.Result().SameAs(promise.Result()) {
			stack = last.stack // it has only been passed along a chain
		}
		rt.lastRejected = rejection{promise, stack}
		rt.rejected = append(rt.rejected, rt.lastRejected)
	}
}

func (rt *Runtime) reportRejections() {
	rejected := rt.rejected
	rt.rejected = nil
	rt.lastRejected = rejection{}
	for _, r := range rejected {
		_, err := rt.helper("rethrow")(nil, r.promise.Result())
		failure := rt.explain(err)
		if failure.Line == 0 {
			failure = rt.program.errorFrom(r.stack, failure.Message)
		}
		rt.options.Rejected(failure)
	}
}

// Thrown returns the error for a value that was thrown, such as the reason of a rejected promise.
func (rt *Runtime) Thrown(value goja.Value) error {
	_, err := rt.Call(rt.helper("rethrow"), nil, value)
	return err
}

// Here returns an error at the line that the script has reached. It is for a function that the script has called.
func (rt *Runtime) Here(message string) *Error {
	return rt.program.errorFrom(rt.vm.CaptureCallStack(0, nil), message)
}
