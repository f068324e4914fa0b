package script

import (
	"fmt"
	"runtime"

	"github.com/dop251/goja"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/script/internal/extra"
)

// method is one that scripts call on a T.
type method[T any] struct {
	name   string
	params int
	call   func(rt *Runtime, self T, call goja.FunctionCall) goja.Value
}

// mistake is the panic with which glue refuses a value. It becomes a TypeError that names the function.
type mistake string

// refusal is the same for an error of the Go API.
type refusal struct{ error }

func (rt *Runtime) throwIf(err error) {
	if err != nil {
		panic(refusal{err})
	}
}

// Function returns a function for scripts. What the methods that start with To refuse in it is thrown under its name.
func (rt *Runtime) Function(name string, f func(goja.FunctionCall) goja.Value) goja.Value {
	return rt.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		defer rt.throwPanic(name)
		return f(call)
	})
}

// throwPanic makes an exception of a panic in a function that a script has called.
func (rt *Runtime) throwPanic(name string) {
	switch cause := recover().(type) {
	case nil:
	case mistake:
		panic(rt.vm.NewTypeError("%s: %s", name, string(cause)))
	case refusal:
		panic(rt.newError(name + ": " + cause.Error()))
	case string: // the Go API's way to refuse what only a bug would ask
		panic(rt.newError(name + ": " + cause))
	case runtime.Error:
		panic(rt.newError(name + " cannot do that as things stand: " + cause.Error()))
	default:
		panic(cause) // the script's own exception, or the end of its room
	}
}

func (rt *Runtime) newError(message string) *goja.Object {
	e, err := rt.vm.New(rt.helpers.Get("Error"), rt.vm.ToValue(message))
	if err != nil {
		panic(err)
	}
	return e
}

// bind gives an object some methods of self. Their messages start with prefix.
func bind[T any](rt *Runtime, object *goja.Object, prefix string, methods []method[T], self func() T) {
	for _, m := range methods {
		define(object, m.name, rt.Function(prefix+m.name, func(call goja.FunctionCall) goja.Value {
			checkCount(call, m.params)
			return m.call(rt, self(), call)
		}))
	}
}

func define(object *goja.Object, name string, value goja.Value) {
	_ = object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE)
}

// checkCount refuses spare arguments, but for those that map and forEach pass.
func checkCount(call goja.FunctionCall, most int) {
	if count := len(call.Arguments); count > most && (count != 3 || !isArray(call.Argument(2))) {
		panic(mistake(fmt.Sprintf("it takes at most %d arguments, and was given %d", most, count)))
	}
}

// Room returns a room as scripts have it.
func (rt *Runtime) Room(r *room.Room) goja.Value { return rt.fromRoom(r) }

func (rt *Runtime) fromRoom(r *room.Room) goja.Value {
	rt.game = r.Game() // which a reload replaces
	if r == rt.room {
		return rt.roomObject
	}
	rt.room = r
	rt.roomObject = rt.vm.NewObject()
	methods := roomMethods()
	for i, m := range methods {
		methods[i].call = throwingRefusals(m.call)
	}
	bind(rt, rt.roomObject, "room.", methods, func() *room.Room { return r })
	return rt.roomObject
}

// throwingRefusals has a method throw what the room would otherwise only tell its hooks, which know no line.
func throwingRefusals(
	inner func(*Runtime, *room.Room, goja.FunctionCall) goja.Value,
) func(*Runtime, *room.Room, goja.FunctionCall) goja.Value {
	return func(rt *Runtime, r *room.Room, call goja.FunctionCall) goja.Value {
		outer := rt.refused
		rt.refused = nil
		before := r.DivertFailures(&rt.refused)
		defer func() {
			r.DivertFailures(before)
			rt.refused = outer
		}()
		result := inner(rt, r, call)
		rt.throwIf(rt.refused)
		return result
	}
}

func (rt *Runtime) toRoom(v goja.Value, what string) *room.Room { //nolint:unparam // the glue calls each alike
	if rt.room == nil || v != goja.Value(rt.roomObject) {
		refuse(what, "the room that the hook was given", v)
	}
	return rt.room
}

func (rt *Runtime) fromLevel(l extra.Geometry) goja.Value {
	if l != rt.level {
		object := rt.vm.NewObject()
		bind(rt, object, "level.", levelMethods(), func() extra.Geometry { return l })
		rt.level = l
		rt.levelValue = object
	}
	return rt.levelValue
}

func (rt *Runtime) fromNavigator(p *extra.Pathfinder) goja.Value {
	object := rt.vm.NewObject()
	bind(rt, object, "navigator.", navigatorMethods(), func() *extra.Pathfinder { return p })
	return object
}
