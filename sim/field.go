package sim

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"
)

// MaxFields is how many fields a kind of entity, or a player, may have.
const MaxFields = 16

// Field is a named value that the rules keep on an entity or a player.
type Field struct {
	Name   string
	Type   FieldType
	SeenBy Audience
	// Min and Max bound an integer or a number. It starts at 0, or at the bound nearest to that.
	Min, Max float64
	Choices  []string // it starts at the first
}

// FieldType is what a field holds.
type FieldType uint8

// The types. Their values are part of the wire protocol.
const (
	IntegerField FieldType = iota
	NumberField            // with the precision of a float32
	FlagField
	ChoiceField // one of some names
	BodyField   // a BodyID, or Nobody
	EntityField // an EntityID, or NoEntity
)

func (t FieldType) String() string {
	return [...]string{"integer", "number", "flag", "choice", "body", "entity"}[t]
}

// Audience is who is sent a field. Each includes those after it.
type Audience uint8

// The audiences. Their values are part of the wire protocol.
const (
	SeenByEveryone Audience = iota
	SeenByTeam              // the players on its team, and its owner
	SeenByOwner
	SeenByNobody // it stays on the server
)

// AccessOf returns the narrowest audience of an entity that a player on a team is part of.
func (e *Entity) AccessOf(player BodyID, team Team) Audience {
	switch {
	case player == e.Owner:
		return SeenByOwner
	case team.Allied(e.Team):
		return SeenByTeam
	}
	return SeenByEveryone
}

// FieldValues are the values of some fields, in their order, as they are stored and sent.
type FieldValues [MaxFields]int32

// InitialValues returns the values that some fields start with.
func InitialValues(fields []Field) (values FieldValues) {
	for i := range fields {
		switch f := &fields[i]; f.Type {
		case IntegerField:
			values[i] = int32(min(max(0, f.Min), f.Max))
		case NumberField:
			values[i] = packNumber(min(max(0, f.Min), f.Max))
		case BodyField:
			values[i] = int32(Nobody)
		}
	}
	return values
}

// FieldIndex returns the index of the field with a name, or -1.
func FieldIndex(fields []Field, name string) int {
	return slices.IndexFunc(fields, func(f Field) bool { return f.Name == name })
}

// Value is what a field holds. Each method returns zero, or Nobody, unless the field has that type.
// The zero Value is that of a field which does not exist or is not seen.
type Value struct {
	field  *Field
	stored int32
}

// Value returns what a stored value of the field stands for.
func (f *Field) Value(stored int32) Value { return Value{field: f, stored: stored} }

// Known reports whether there is such a field, and its value is seen.
func (v Value) Known() bool { return v.field != nil }

func (v Value) is(t FieldType) bool { return v.field != nil && v.field.Type == t }

// Int returns an integer, or the index of a choice.
func (v Value) Int() int {
	if v.is(IntegerField) || v.is(ChoiceField) {
		return int(v.stored)
	}
	return 0
}

// Float returns a number or an integer.
func (v Value) Float() float64 {
	if v.is(NumberField) {
		return float64(math.Float32frombits(uint32(v.stored)))
	}
	return float64(v.Int())
}

// Bool returns a flag.
func (v Value) Bool() bool { return v.is(FlagField) && v.stored != 0 }

// Choice returns the name that is chosen.
func (v Value) Choice() string {
	if v.is(ChoiceField) && uint32(v.stored) < uint32(len(v.field.Choices)) {
		return v.field.Choices[v.stored]
	}
	return ""
}

// Body returns the id of a body.
func (v Value) Body() BodyID {
	if v.is(BodyField) {
		return BodyID(v.stored)
	}
	return Nobody
}

// Entity returns the id of an entity.
func (v Value) Entity() EntityID {
	if v.is(EntityField) {
		return EntityID(v.stored)
	}
	return NoEntity
}

// Any returns the value as the type that [Field.Store] takes, or nil if it is not known.
func (v Value) Any() any {
	switch {
	case v.is(IntegerField):
		return v.Int()
	case v.is(NumberField):
		return v.Float()
	case v.is(FlagField):
		return v.Bool()
	case v.is(ChoiceField):
		return v.Choice()
	case v.is(BodyField):
		return v.Body()
	case v.is(EntityField):
		return v.Entity()
	}
	return nil
}

// String returns the value for a log or a test's message.
func (v Value) String() string {
	if !v.Known() {
		return "unknown"
	}
	return describeValue(v.Any())
}

// Store returns a value as the field stores it, or an error that says what the field holds.
// It takes a bool, a string for a choice, a BodyID, an EntityID, or any of Go's numbers.
func (f *Field) Store(value any) (int32, error) {
	switch v := value.(type) {
	case bool:
		if f.Type == FlagField && v {
			return 1, nil
		} else if f.Type == FlagField {
			return 0, nil
		}
	case string:
		if i := slices.Index(f.Choices, v); f.Type == ChoiceField && i >= 0 {
			return int32(i), nil
		}
	case BodyID:
		if f.Type == BodyField && (v < MaxBodies || v == Nobody) {
			return int32(v), nil
		}
	case EntityID:
		if f.Type == EntityField && v < 1<<EntityIDBits {
			return int32(v), nil
		}
	case time.Duration: // which would otherwise pass as its nanoseconds
	default:
		number, isNumber := numberOf(value)
		inRange := isNumber && number >= f.Min && number <= f.Max
		if inRange && f.Type == NumberField {
			return packNumber(number), nil
		} else if inRange && f.Type == IntegerField && number == math.Trunc(number) {
			return int32(number), nil
		}
	}
	return 0, fmt.Errorf("the field %q holds %s, and not %s", f.Name, f.holds(), describeValue(value))
}

func numberOf(value any) (number float64, ok bool) {
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		return float64(v.Int()), true
	case v.CanUint():
		return float64(v.Uint()), true
	case v.CanFloat():
		return v.Float(), true
	}
	return 0, false
}

// describeValue does not pass its argument to fmt, or every value that is stored would be allocated.
func describeValue(value any) string {
	switch v := value.(type) {
	case nil:
		return "nil"
	case bool:
		return strconv.FormatBool(v)
	case string:
		return strconv.Quote(v[:min(len(v), 40)])
	case BodyID:
		return "the body " + strconv.Itoa(int(v))
	case EntityID:
		return "the entity " + strconv.Itoa(int(v))
	case time.Duration:
		return "the duration " + v.String() + ": for a countdown, store the tick of its end"
	}
	if number, ok := numberOf(value); ok {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return "a value of another type"
}

func (f *Field) holds() string {
	switch f.Type {
	case IntegerField:
		return fmt.Sprintf("a whole number from %.0f to %.0f", f.Min, f.Max)
	case NumberField:
		return fmt.Sprintf("a number from %v to %v", f.Min, f.Max)
	case FlagField:
		return "true or false"
	case ChoiceField:
		return fmt.Sprintf("one of %q", f.Choices)
	case BodyField:
		return "the id of a body"
	default:
		return "the id of an entity"
	}
}

func packNumber(number float64) int32 { return int32(math.Float32bits(float32(number))) }
