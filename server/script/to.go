package script

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/script/internal/extra"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// This file makes Go's values of a script's, and glue.go does so for structs. Nothing is coerced. Each function
// panics with a mistake, in which what names the value. A value is nil where a property is missing.

// maxSeconds is about 30 years.
const maxSeconds = 1e9

// maxItems bounds an array that is handed to Go.
const maxItems = 1 << 16

// maxCharacters bounds a string that is handed to Go. One that was joined from itself costs nothing until it is read.
const maxCharacters = 1 << 20

func tooLong(v goja.Value) bool {
	text, ok := v.(goja.String)
	return ok && text.Length() > maxCharacters
}

func refuse(what, wanted string, v goja.Value) {
	panic(mistake(fmt.Sprintf("%s must be %s, and is %s", what, wanted, describe(v))))
}

// describe runs no code of the script.
func describe(v goja.Value) string {
	object, isObject := v.(*goja.Object)
	_, isFunction := goja.AssertFunction(v)
	switch {
	case v == nil:
		return "undefined"
	case tooLong(v):
		return fmt.Sprintf("a string of over %d characters", maxCharacters)
	case goja.IsString(v):
		return fmt.Sprintf("the string %.40q", v.String())
	case isFunction:
		return "a function"
	case isArray(v):
		return "an array"
	case isObject && object.ExportType() == reflect.TypeFor[*goja.Promise]():
		return "a promise, since the function is async"
	case isObject:
		return "an object"
	case goja.IsBigInt(v):
		return "a bigint"
	}
	return v.String()
}

func given(v goja.Value) bool { return v != nil && !goja.IsUndefined(v) }

func isArray(v goja.Value) bool {
	object, ok := v.(*goja.Object)
	return ok && object.ClassName() == "Array"
}

// wholeWithin returns a value that is a whole number from 0 up to but not end.
func wholeWithin(v goja.Value, end int64) (n int64, ok bool) {
	if !goja.IsNumber(v) {
		return 0, false
	}
	n = v.ToInteger()
	return n, float64(n) == v.ToFloat() && n >= 0 && n < end
}

// ToNumber returns a finite number. Like each method that starts with To, it is for use in a [Runtime.Function].
func (rt *Runtime) ToNumber(v goja.Value, what string) float64 { return rt.toNumber(v, what) }

// ToString returns a string.
func (rt *Runtime) ToString(v goja.Value, what string) string { return rt.toString(v, what) }

// ToSeconds returns a time that is not negative.
func (rt *Runtime) ToSeconds(v goja.Value, what string) time.Duration { return rt.toSeconds(v, what) }

// ToVec3 returns a vector.
func (rt *Runtime) ToVec3(v goja.Value, what string) geom.Vec3 { return rt.toVec3(v, what) }

// ToBodyID returns the id of a body, or sim.Nobody for null.
func (rt *Runtime) ToBodyID(v goja.Value, what string) sim.BodyID { return rt.toBodyID(v, what) }

func (rt *Runtime) toNumber(v goja.Value, what string) float64 {
	if !goja.IsNumber(v) || math.IsNaN(v.ToFloat()) || math.IsInf(v.ToFloat(), 0) {
		refuse(what, "a finite number", v)
	}
	return v.ToFloat()
}

// toInteger rounds, so that an amount can be scaled.
func toInteger[T ~int | ~int32 | ~int64 | ~uint8 | ~uint16](rt *Runtime, v goja.Value, what string) T {
	rounded := math.Round(rt.toNumber(v, what))
	if math.Abs(rounded) > math.MaxInt32 || int64(T(int64(rounded))) != int64(rounded) {
		refuse(what, "a number within its range", v)
	}
	return T(int64(rounded))
}

func (rt *Runtime) toBool(v goja.Value, what string) bool {
	if v == nil || v.ExportType() != reflect.TypeFor[bool]() || describe(v) == "an object" {
		refuse(what, "true or false", v)
	}
	return v.ToBoolean()
}

func (rt *Runtime) toString(v goja.Value, what string) string {
	if !goja.IsString(v) {
		refuse(what, "a string", v)
	}
	if tooLong(v) {
		refuse(what, "shorter", v)
	}
	return v.String()
}

func (rt *Runtime) toOptionalString(v goja.Value, what string) string {
	if !given(v) || goja.IsNull(v) {
		return ""
	}
	return rt.toString(v, what)
}

func (rt *Runtime) toSeconds(v goja.Value, what string) time.Duration {
	if !goja.IsNumber(v) || !(v.ToFloat() >= 0 && v.ToFloat() <= maxSeconds) {
		refuse(what, "a number of seconds from 0 to 1e9", v)
	}
	return time.Duration(math.Round(v.ToFloat() * float64(time.Second)))
}

func (rt *Runtime) toRadians(v goja.Value, what string) geom.Angle {
	return geom.Radians(rt.toNumber(v, what))
}

func (rt *Runtime) toReach(v goja.Value, what string) extra.Reach {
	if !goja.IsNumber(v) || !(v.ToFloat() >= 0) {
		refuse(what, "a distance or Infinity", v)
	}
	return extra.Reach(v.ToFloat())
}

func (rt *Runtime) toAxis(v goja.Value, what string) int8 {
	const rounding = 1e-9
	axis := rt.toNumber(v, what)
	if math.Abs(axis) > 1+rounding {
		refuse(what, "from -1 to 1", v)
	}
	return int8(math.Round(axis * sim.FullAxis))
}

func (rt *Runtime) toVec3(v goja.Value, what string) geom.Vec3 {
	object, ok := v.(*goja.Object)
	if !ok || isArray(v) {
		refuse(what, "a vector such as {x: 1, y: 2, z: 0}", v)
	}
	if own := rt.vectors.find(object); own != nil && own.value.Finite() {
		return own.value
	}
	part := func(key string) float64 {
		p := object.Get(key)
		if !goja.IsNumber(p) || math.IsNaN(p.ToFloat()) || math.IsInf(p.ToFloat(), 0) {
			refuse(what+"."+key, "a finite number", p)
		}
		return p.ToFloat()
	}
	return geom.Vec3{X: part("x"), Y: part("y"), Z: part("z")}
}

func (rt *Runtime) toBodyID(v goja.Value, what string) sim.BodyID {
	if id, ok := wholeWithin(v, sim.MaxBodies); ok {
		return sim.BodyID(id)
	}
	if !goja.IsNull(v) {
		refuse(what, "the id of a body", v)
	}
	return sim.Nobody
}

func (rt *Runtime) toViewer(v goja.Value, what string) sim.BodyID {
	id, ok := wholeWithin(v, int64(room.Everyone)+1)
	if !ok || id >= room.MaxPlayers && sim.BodyID(id) != room.Everyone {
		refuse(what, "the id of a player or spectator, or Everyone", v)
	}
	return sim.BodyID(id)
}

func (rt *Runtime) toEntityID(v goja.Value, what string) sim.EntityID {
	id, ok := wholeWithin(v, 1<<sim.EntityIDBits)
	if !ok && !goja.IsNull(v) {
		refuse(what, "the id of an entity", v)
	}
	return sim.EntityID(id)
}

func (rt *Runtime) toTeam(v goja.Value, what string) sim.Team {
	team, ok := wholeWithin(v, math.MaxUint8+1)
	if !ok && !goja.IsNull(v) {
		refuse(what, "a team from 1 to 255, or NoTeam", v)
	}
	return sim.Team(team)
}

func (rt *Runtime) toBodySet(v goja.Value, what string) (set sim.BodySet) {
	if !isArray(v) {
		refuse(what, "an array of ids", v)
	}
	for _, id := range toSlice(v, what, rt.toBodyID) {
		if id != sim.Nobody {
			set.Put(id, true)
		}
	}
	return set
}

func (rt *Runtime) toAny(v goja.Value, what string) any {
	_, isObject := v.(*goja.Object)
	switch {
	case goja.IsNumber(v):
		return rt.toNumber(v, what)
	case goja.IsString(v):
		return rt.toString(v, what)
	case goja.IsNull(v):
		return nil
	case !given(v) || isObject || v.ExportType() != reflect.TypeFor[bool]():
		refuse(what, "a number, a string, true, false or null", v)
	}
	return v.ToBoolean()
}

// toChoice returns the index of a name.
func toChoice(v goja.Value, what string, names ...string) int {
	if !goja.IsString(v) || tooLong(v) || !slices.Contains(names, v.String()) {
		refuse(what, fmt.Sprintf("one of %q", names), v)
	}
	return slices.Index(names, v.String())
}

func (rt *Runtime) toKindName(v goja.Value, what string) uint8 {
	var names []string
	for i := range rt.game.Kinds {
		names = append(names, rt.game.Kinds[i].Name)
	}
	return uint8(toChoice(v, what, names...))
}

func (rt *Runtime) toLoadoutName(v goja.Value, what string) uint8 {
	var names []string
	for _, loadout := range rt.game.Loadouts {
		names = append(names, loadout.Name)
	}
	return uint8(toChoice(v, what, names...))
}

func (rt *Runtime) toWeaponIndex(v goja.Value, what string) message.WeaponIndex {
	names := []string{""}
	for i := range rt.game.Weapons {
		names = append(names, rt.game.Weapons[i].Name)
	}
	return message.NoWeapon + message.WeaponIndex(toChoice(v, what, names...))
}

func (rt *Runtime) toProperties(v goja.Value, what string) (properties level.Properties) {
	object, ok := v.(*goja.Object)
	if !ok {
		refuse(what, "an object", v)
	}
	for _, name := range object.Keys() {
		properties = append(properties, level.Property{Name: name, Value: rt.toString(object.Get(name), "each of "+what)})
	}
	return properties
}

func (rt *Runtime) toJudge(v goja.Value, what string) message.Judge {
	return message.Judge(toChoice(v, what, "server", "client", "shadow"))
}

func (rt *Runtime) toLayer(v goja.Value, what string) level.Blocks {
	return [...]level.Blocks{level.Bodies, level.Shots, level.Sight}[toChoice(v, what, "bodies", "shots", "sight")]
}

func (rt *Runtime) toButtons(v goja.Value, what string) (down sim.Buttons) {
	toButton := func(v goja.Value, what string) sim.Buttons {
		names := rt.buttonNames()
		return rt.button(names[toChoice(v, what, names...)])
	}
	for _, button := range toSlice(v, what, toButton) {
		down |= button
	}
	return down
}

// toSlice never returns nil.
func toSlice[T any](v goja.Value, what string, to func(goja.Value, string) T) []T {
	if !isArray(v) {
		refuse(what, "an array", v)
	}
	array := v.(*goja.Object)
	length := array.Get("length").ToInteger()
	if length > maxItems {
		panic(mistake(fmt.Sprintf("%s has %d items, and the most is %d", what, length, maxItems)))
	}
	items := make([]T, length)
	each := "each of " + what
	for i := range items {
		items[i] = to(array.GetIdx(int64(i)), each)
	}
	return items
}

func toSliceOfLength[T any](v goja.Value, what string, length int, to func(goja.Value, string) T) []T {
	items := toSlice(v, what, to)
	if len(items) != length {
		panic(mistake(fmt.Sprintf("%s must have %d items, and has %d", what, length, len(items))))
	}
	return items
}

// toRecord returns an object that has no keys but the known ones, which spaces part.
// So that a marker or a placement can serve as a spawn, what has a position may have their keys too.
func toRecord(v goja.Value, what, known string) *goja.Object {
	object, ok := v.(*goja.Object)
	if !ok || describe(v) != "an object" {
		refuse(what, "an object with "+strings.ReplaceAll(known, " ", ", "), v)
	}
	allowed := strings.Fields(known)
	if slices.Contains(allowed, "pos") {
		allowed = append(allowed, "name", "properties", "vel", "kind", "loadout")
	}
	for _, key := range object.Keys() {
		if !slices.Contains(allowed, key) {
			panic(mistake(fmt.Sprintf("%s has the key %.40q, and can have %s", what, key, strings.ReplaceAll(known, " ", ", "))))
		}
	}
	return object
}
