package script

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// This file makes a script's values of Go's. glue.go does so for structs.

func (rt *Runtime) fromBool(v bool) goja.Value             { return rt.vm.ToValue(v) }
func (rt *Runtime) fromString(v string) goja.Value         { return rt.vm.ToValue(v) }
func (rt *Runtime) fromNumber(v float64) goja.Value        { return rt.vm.ToValue(v) }
func (rt *Runtime) fromInt(v int64) goja.Value             { return rt.vm.ToValue(v) }
func (rt *Runtime) fromSeconds(v time.Duration) goja.Value { return rt.fromNumber(v.Seconds()) }
func (rt *Runtime) fromRadians(v geom.Angle) goja.Value    { return rt.fromNumber(v.Radians()) }
func (rt *Runtime) fromTeam(v sim.Team) goja.Value         { return rt.fromInt(int64(v)) }
func (rt *Runtime) fromAxis(v int8) goja.Value             { return rt.fromNumber(float64(v) / sim.FullAxis) }
func (rt *Runtime) fromJudge(v message.Judge) goja.Value   { return rt.fromString(v.String()) }
func (rt *Runtime) fromFieldValue(v sim.Value) goja.Value  { return rt.fromAny(v.Any()) }
func (rt *Runtime) fromKindName(v uint8) goja.Value        { return rt.fromString(rt.game.Kinds[v].Name) }
func (rt *Runtime) fromLoadoutName(v uint8) goja.Value {
	return rt.fromString(rt.game.Loadouts[v].Name)
}

func (rt *Runtime) fromWeaponName(v uint8) goja.Value {
	return rt.fromWeaponIndex(message.WeaponIndex(v))
}

func (rt *Runtime) fromWeaponIndex(v message.WeaponIndex) goja.Value {
	return rt.fromString(rt.game.WeaponName(v))
}

func (rt *Runtime) fromBlocks(v level.Blocks) goja.Value {
	return fromSlice(rt, v.Names(), rt.fromString)
}

// Vec3 returns a vector as scripts have it.
func (rt *Runtime) Vec3(v geom.Vec3) goja.Value { return rt.fromVec3(v) }

func (rt *Runtime) fromVec3(v geom.Vec3) goja.Value { return rt.vectors.newObject(rt.vm, v) }

func (rt *Runtime) fromBodyID(id sim.BodyID) goja.Value {
	if id == sim.Nobody {
		return goja.Null()
	}
	return rt.fromInt(int64(id))
}

func (rt *Runtime) fromEntityID(id sim.EntityID) goja.Value {
	if id == sim.NoEntity {
		return goja.Null()
	}
	return rt.fromInt(int64(id))
}

func (rt *Runtime) fromBodySet(set sim.BodySet) goja.Value {
	ids := make([]any, 0, sim.MaxBodies) // on the stack
	for id := range set.All() {
		ids = append(ids, int64(id))
	}
	return rt.vm.NewArray(ids...)
}

func (rt *Runtime) fromAny(v any) goja.Value {
	switch id := v.(type) {
	case sim.BodyID:
		return rt.fromBodyID(id)
	case sim.EntityID:
		return rt.fromEntityID(id)
	case nil, bool, string, int, int64, float64:
		return rt.vm.ToValue(v)
	}
	return rt.fromString(fmt.Sprint(v)) // by reflection a script would get its methods
}

func (rt *Runtime) buttonNames() []string {
	return slices.Concat([]string{"fire"}, message.StockButtons(), rt.game.Buttons)
}

func (rt *Runtime) button(name string) sim.Buttons {
	if name == "fire" {
		return sim.Fire
	}
	return rt.game.Button(name)
}

func (rt *Runtime) fromButtons(down sim.Buttons) goja.Value {
	names := slices.DeleteFunc(rt.buttonNames(), func(name string) bool { return !down.Has(rt.button(name)) })
	return fromSlice(rt, names, rt.fromString)
}

func (rt *Runtime) fromProperties(properties level.Properties) goja.Value {
	object := rt.vm.NewObject()
	for _, p := range properties {
		put(object, p.Name, rt.fromString(p.Value))
	}
	return object
}

// put sets a property, even one that is named __proto__.
func put(object *goja.Object, name string, value goja.Value) {
	_ = object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE)
}

func fromSlice[T any](rt *Runtime, items []T, from func(T) goja.Value) goja.Value {
	return fromSeq(rt, slices.Values(items), from)
}

func fromSeq[T any](rt *Runtime, items iter.Seq[T], from func(T) goja.Value) goja.Value {
	var values []any
	for item := range items {
		values = append(values, from(item))
	}
	return rt.vm.NewArray(values...)
}
