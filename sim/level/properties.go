package level

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/hindsight/hindsight/sim/geom"
)

// The limits of one object's properties.
const (
	MaxProperties = 64
	MaxValueBytes = 1024
)

// Properties are an object's custom properties. A name is looked up in any letter case.
//
// Every value is kept as text, and the getter decides its type. Editors differ in the types
// that they can store, so the number 14 and the text "14" must mean the same. A getter's
// second result is false if the property is absent or is not of that type.
type Properties []Property

// Property is one custom property. A list's items are joined by commas.
type Property struct{ Name, Value string }

// Text returns a property as it is stored.
func (p Properties) Text(name string) (string, bool) {
	for _, property := range p {
		if strings.EqualFold(property.Name, name) {
			return property.Value, true
		}
	}
	return "", false
}

// Number returns a property that is a finite number.
func (p Properties) Number(name string) (float64, bool) {
	text, _ := p.Text(name)
	return parseNumber(text)
}

// Flag returns a property that is true or false, 1 or 0, yes or no, on or off.
func (p Properties) Flag(name string) (value, ok bool) {
	text, _ := p.Text(name)
	return parseFlag(text)
}

// List returns the items of a property, which commas or spaces part. Brackets and quotes are dropped.
func (p Properties) List(name string) ([]string, bool) {
	text, ok := p.Text(name)
	return splitList(text), ok
}

// Vector returns a property that is a list of three numbers.
func (p Properties) Vector(name string) (geom.Vec3, bool) {
	items, _ := p.List(name)
	if len(items) != 3 {
		return geom.Vec3{}, false
	}
	var n [3]float64
	for i, item := range items {
		number, ok := parseNumber(item)
		if !ok {
			return geom.Vec3{}, false
		}
		n[i] = number
	}
	return geom.Vec3{X: n[0], Y: n[1], Z: n[2]}, true
}

func parseNumber(text string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(math.Abs(n) <= math.MaxFloat64) {
		return 0, false
	}
	return n, true
}

func parseFlag(text string) (value, ok bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on", "1", "1.0":
		return true, true
	case "false", "no", "off", "0", "0.0":
		return false, true
	}
	return false, false
}

func splitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;[]()"'`, r) })
}
