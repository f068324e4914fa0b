package wasm

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// Events are written as JSON by hand, because encoding/json would not fit the
// core's size.

// object is keys and values in turn.
type object []any

// array returns the JSON form of each item.
func array[T, Form any](items []T, form func(*T) Form) []any {
	forms := make([]any, len(items))
	for i := range items {
		forms[i] = form(&items[i])
	}
	return forms
}

// inHostUnits returns the product's own types in the units of the interface: metres,
// seconds and radians, and null for nobody and for no weapon.
func inHostUnits(value any) any {
	switch v := value.(type) {
	case sim.BodyID:
		if v == sim.Nobody {
			return nil
		}
	case message.WeaponIndex:
		if v < 0 {
			return nil
		}
	case time.Duration:
		return v.Seconds()
	case geom.Angle:
		return v.Radians()
	case geom.Vec3:
		return object{"x", v.X, "y", v.Y, "z", v.Z}
	case geom.Aim:
		return object{"yaw", v.Yaw, "pitch", v.Pitch}
	case sim.Pose:
		q := v.Facing
		return object{"position", v.Pos, "facing", object{"x", q.X, "y", q.Y, "z", q.Z, "w", q.W}, "aim", v.Aim, "crouch", v.Crouch}
	}
	return value
}

func appendJSON(dst []byte, value any) []byte {
	switch v := inHostUnits(value).(type) {
	case nil:
		return append(dst, "null"...)
	case bool:
		return strconv.AppendBool(dst, v)
	case float64:
		if math.IsNaN(v) {
			v = 0
		}
		return strconv.AppendFloat(dst, min(max(v, -math.MaxFloat64), math.MaxFloat64), 'g', -1, 64)
	case string:
		return appendString(dst, v)
	case object:
		return appendObject(dst, v)
	case []any:
		return appendArray(dst, v)
	default:
		integer := reflect.ValueOf(v)
		if integer.CanInt() {
			return strconv.AppendInt(dst, integer.Int(), 10)
		}
		return strconv.AppendUint(dst, integer.Uint(), 10)
	}
}

func appendObject(dst []byte, fields object) []byte {
	dst = append(dst, '{')
	for i := 0; i < len(fields); i += 2 {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendJSON(dst, fields[i])
		dst = append(dst, ':')
		dst = appendJSON(dst, fields[i+1])
	}
	return append(dst, '}')
}

func appendArray(dst []byte, items []any) []byte {
	dst = append(dst, '[')
	for i, item := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendJSON(dst, item)
	}
	return append(dst, ']')
}

func appendString(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for _, b := range []byte(text) {
		if b < ' ' || b == '"' || b == '\\' {
			dst = fmt.Appendf(dst, `\u%04x`, b)
		} else {
			dst = append(dst, b)
		}
	}
	return append(dst, '"')
}
