package game

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
)

// readFields reads the fields of a kind of entity, or of players, in the order of the file.
func readFields(parent *table, dst *[]sim.Field) {
	t := parent.sub("fields")
	t.ownKeys = true
	t.doc.paths[dst] = t.path
	keys := t.keysInOrder()
	if len(keys) == 0 {
		return
	}
	if len(keys) > sim.MaxFields {
		t.fail(keys[sim.MaxFields], "there are %d fields, and the most is %d", len(keys), sim.MaxFields)
	}
	*dst = make([]sim.Field, len(keys))
	for i, name := range keys {
		field := &(*dst)[i]
		field.Name = name
		t.doc.paths[&field.Name] = t.path + "." + name
		if !isName(name) {
			t.fail(name, "a field's name must have 1 to %d bytes, and no control characters", maxName)
		}
		if _, isTable := t.values[name].(map[string]any); !isTable {
			readFieldType(t, name, field)
			continue
		}
		long := t.sub(name)
		long.require("type")
		readFieldType(long, "type", field)
		choice(long, "seen_by", &field.SeenBy, "everyone", "team", "owner", "nobody")
	}
}

func readFieldType(t *table, key string, field *sim.Field) {
	const what = `a range such as "0..9" or "0.0..1.0", a list of choices, "integer", "number", "flag", "body" or "entity"`
	read(t, key, field, what, func(value any) (sim.Field, bool) {
		typed, ok := toFieldType(value)
		typed.Name = field.Name
		return typed, ok
	})
	t.locate(key, &field.Min, &field.Max, &field.Choices)
	for i, name := range field.Choices {
		t.locate(key, &field.Choices[i])
		if !isName(name) {
			t.fail(key, "a choice must have 1 to %d bytes, and no control characters", maxName)
		}
	}
	if field.Min > field.Max {
		t.fail(key, "goes from %v down to %v: put the least value first", field.Min, field.Max)
	}
}

func toFieldType(value any) (sim.Field, bool) {
	text, isText := value.(string)
	if !isText {
		choices, ok := listOf(0, as[string])(value)
		return sim.Field{Type: sim.ChoiceField, Choices: choices}, ok
	}
	switch text {
	case "integer":
		return sim.Field{Type: sim.IntegerField, Min: -math.MaxInt32, Max: math.MaxInt32}, true
	case "number":
		return sim.Field{Type: sim.NumberField, Min: -math.MaxFloat32, Max: math.MaxFloat32}, true
	case "flag":
		return sim.Field{Type: sim.FlagField}, true
	case "body":
		return sim.Field{Type: sim.BodyField}, true
	case "entity":
		return sim.Field{Type: sim.EntityField}, true
	}
	return parseRange(text)
}

// parseRange reads "0..9" as integers, and as numbers if either bound has a decimal point.
func parseRange(text string) (field sim.Field, ok bool) {
	low, high, _ := strings.Cut(text, "..")
	least, leastErr := strconv.ParseFloat(strings.TrimSpace(low), 64)
	most, mostErr := strconv.ParseFloat(strings.TrimSpace(high), 64)
	field = sim.Field{Type: sim.IntegerField, Min: least, Max: most}
	if strings.Contains(low+high, ".") {
		field.Type = sim.NumberField
	}
	finite := math.Abs(least) <= math.MaxFloat64 && math.Abs(most) <= math.MaxFloat64
	threeDots := strings.HasPrefix(high, ".") // "0...9" would be 0 to 0.9
	return field, leastErr == nil && mostErr == nil && finite && !threeDots
}

// fieldValue returns what a custom property of its name makes a field start as, in the type that
// [sim.Field.Store] takes. It is nil if there is no such property, or the field cannot start from one.
func fieldValue(field *sim.Field, properties level.Properties) (any, error) {
	text, has := properties.Text(field.Name)
	if !has || field.Type == sim.BodyField || field.Type == sim.EntityField {
		return nil, nil
	}
	var value any = text
	number, isNumber := properties.Number(field.Name)
	switch field.Type {
	case sim.FlagField:
		if flag, ok := properties.Flag(field.Name); ok {
			value = flag
		}
	case sim.ChoiceField:
		value = choiceFrom(field.Choices, strings.TrimSpace(text))
	default:
		if isNumber {
			value = snapToBounds(number, field)
		}
	}
	if _, err := field.Store(value); err != nil {
		return nil, err
	}
	return value, nil
}

// choiceFrom returns the choice that some text names in any letter case, or else the text.
func choiceFrom(choices []string, text string) string {
	alike := slices.IndexFunc(choices, func(name string) bool { return strings.EqualFold(name, text) })
	if alike < 0 || slices.Contains(choices, text) {
		return text
	}
	return choices[alike]
}

// snapToBounds undoes an editor's rounding to single precision, which can take 0.1 past a bound of 0.1.
func snapToBounds(number float64, field *sim.Field) float64 {
	bounded := min(max(number, field.Min), field.Max)
	if field.Type == sim.NumberField && float32(bounded) == float32(number) {
		return bounded
	}
	return number
}
