package jsonwire

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// object is a message being read. Its readers return zero for a field that is
// absent or wrong, and keep the first error.
type object struct {
	fields map[string]any
	err    error
}

func (o *object) expect(ok bool, otherwise error) {
	if !ok {
		o.err = cmp.Or(o.err, otherwise)
	}
}

// lenient returns a reader whose errors do not spoil the message. It is for the fields that
// the adapter adds, whose names a game may already use for something else.
func (o *object) lenient() *object { return &object{fields: o.fields} }

func field[T any](o *object, key string) (value T, present bool) {
	value, present = o.fields[key].(T)
	o.expect(present || o.fields[key] == nil, ErrMalformed)
	return value, present
}

func (o *object) text(key string) string {
	text, _ := field[string](o, key)
	return text
}

func (o *object) id(key string) string {
	if o.fields[key] == 0.0 { // as good as missing, in JavaScript
		return ""
	}
	id := o.text(key)
	o.expect(len(id) <= MaxID, ErrTooLarge)
	return id
}

// flag takes true or a number other than 0 as set.
func (o *object) flag(key string) bool {
	if set, ok := o.fields[key].(bool); ok {
		return set
	}
	return o.number(key) != 0
}

func (o *object) optional(key string) *float64 {
	n, present := field[float64](o, key)
	o.expect(math.Abs(n) <= maxNumber, ErrNotFinite)
	if !present {
		return nil
	}
	return &n
}

func (o *object) number(key string) float64 {
	if n := o.optional(key); n != nil && o.err == nil {
		return *n
	}
	return 0
}

func (o *object) integer(key string) int64 {
	n := o.number(key)
	o.expect(n == math.Trunc(n), ErrMalformed)
	return int64(n)
}

func (o *object) numbers(key string, length int) (list []float64) {
	items, present := field[[]any](o, key)
	o.expect(!present || len(items) == length, ErrMalformed)
	for _, item := range items {
		n, isNumber := item.(float64)
		o.expect(item != nil && math.Abs(n) <= maxNumber, ErrNotFinite)
		o.expect(isNumber, ErrMalformed)
		list = append(list, n)
	}
	if o.err != nil {
		return nil
	}
	return list
}

func (o *object) vec(key string) *Vec {
	n := o.numbers(key, 3)
	if n == nil {
		return nil
	}
	o.expect(max(math.Abs(n[0]), math.Abs(n[1]), math.Abs(n[2])) <= level.MaxCoordinate, ErrNotFinite)
	return new(Vec(geom.FromYUp(n[0], n[1], n[2])))
}

func (o *object) requiredVec(key string) Vec {
	v := o.vec(key)
	o.expect(v != nil, ErrMalformed)
	return *cmp.Or(v, &Vec{})
}
