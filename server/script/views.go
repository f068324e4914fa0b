package script

import (
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/hindsight/hindsight/sim/geom"
)

// view is a copy of a Go struct, as an object that makes each property when it is read. Most are
// read for one property, and a whole object of goja's would cost ten times as much.
type view[T any] struct {
	rt *Runtime
	// get returns a property or else, for one that the struct lacks, the names of all.
	get func(rt *Runtime, v *T, key string) (goja.Value, string)
	// kept has the properties that were set, and those that are objects, so that a change to one lasts.
	kept  []property
	first [1]property // backs kept
	value T
}

type property struct {
	key   string
	value goja.Value
}

func newView[T any](rt *Runtime, value T, get func(*Runtime, *T, string) (goja.Value, string)) goja.Value {
	v := &view[T]{rt: rt, get: get, value: value}
	v.kept = v.first[:0]
	return rt.vm.NewDynamicObject(v)
}

func (v *view[T]) Get(key string) goja.Value {
	for _, p := range v.kept {
		if p.key == key {
			return p.value
		}
	}
	value, _ := v.get(v.rt, &v.value, key)
	if _, isObject := value.(*goja.Object); isObject {
		v.kept = append(v.kept, property{key, value})
	}
	return value
}

func (v *view[T]) Set(key string, value goja.Value) bool {
	for i := range v.kept {
		if v.kept[i].key == key {
			v.kept[i].value = value
			return true
		}
	}
	v.kept = append(v.kept, property{key, value})
	return true
}

func (v *view[T]) Has(key string) bool    { return v.Get(key) != nil }
func (v *view[T]) Delete(key string) bool { return v.Set(key, nil) }

func (v *view[T]) Keys() []string {
	_, all := v.get(v.rt, &v.value, "")
	keys := strings.Fields(all)
	for _, p := range v.kept {
		if p.value == nil {
			keys = slices.DeleteFunc(keys, func(key string) bool { return key == p.key })
		} else if !slices.Contains(keys, p.key) {
			keys = append(keys, p.key)
		}
	}
	return keys
}

// vector is a smaller view, for the commonest struct.
type vector struct {
	vm    *goja.Runtime
	value geom.Vec3
}

// vectors makes the objects of vectors with few allocations, since a loop over players makes some for each.
type vectors struct {
	spare []vector
	// recent are the last ones made, which are the likeliest to be handed back. To ask goja for one allocates.
	recent [4]struct {
		object *goja.Object
		vector *vector
	}
	made uint
}

func (vs *vectors) newObject(vm *goja.Runtime, value geom.Vec3) *goja.Object {
	const batch = 16
	if len(vs.spare) == 0 {
		vs.spare = make([]vector, batch)
	}
	v := &vs.spare[0]
	vs.spare = vs.spare[1:]
	*v = vector{vm, value}
	recent := &vs.recent[vs.made%uint(len(vs.recent))]
	vs.made++
	recent.object = vm.NewDynamicObject(v)
	recent.vector = v
	return recent.object
}

// find returns the vector of an object, or nil if it has none.
func (vs *vectors) find(object *goja.Object) *vector {
	for _, recent := range &vs.recent {
		if recent.object == object {
			return recent.vector
		}
	}
	if object.ExportType() == reflect.TypeFor[*vector]() {
		return object.Export().(*vector)
	}
	return nil
}

func (v *vector) part(key string) *float64 {
	switch key {
	case "x":
		return &v.value.X
	case "y":
		return &v.value.Y
	case "z":
		return &v.value.Z
	}
	return nil
}

func (v *vector) Get(key string) goja.Value {
	if part := v.part(key); part != nil {
		return v.vm.ToValue(*part)
	}
	return nil
}

func (v *vector) Set(key string, value goja.Value) bool {
	part := v.part(key)
	if part == nil || !goja.IsNumber(value) {
		panic(v.vm.NewTypeError("a vector of the room's holds the numbers x, y and z: to set %s to %s, copy it with {...}", key, describe(value)))
	}
	*part = value.ToFloat()
	return true
}

func (v *vector) Has(key string) bool { return v.part(key) != nil }
func (v *vector) Delete(string) bool  { return false }
func (v *vector) Keys() []string      { return []string{"x", "y", "z"} }
