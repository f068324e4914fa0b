package room

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Params are a room's parameters by name. Each value is a string, a bool, or a number: a float64, int or int64.
// A game declares them with their defaults, and each then keeps its type.
type Params map[string]any

// The bounds of [Params].
const (
	MaxParams     = 32
	MaxParamName  = 32   // letters, digits, '_' and '-'
	MaxParamBytes = 1024 // of a string
)

// Param returns a parameter as text, such as "30" or "true". One that the game does not
// declare is empty, and is reported to [Hooks.Failed].
func (r *Room) Param(name string) string {
	value := r.param(name)
	if value == nil {
		return ""
	}
	return paramText(value)
}

// ParamNumber returns a parameter that is a number. Any other is 0, and is reported.
func (r *Room) ParamNumber(name string) float64 { return typedParam[float64](r, name) }

// ParamFlag returns a parameter that is true or false. Any other is false, and is reported.
func (r *Room) ParamFlag(name string) bool { return typedParam[bool](r, name) }

// SetParam changes a parameter that the game declares, to a text that reads as its type. It
// outlasts a change of level, so rules can carry a score across in one. Clients are not told.
func (r *Room) SetParam(name, value string) error {
	converted, err := r.cfg.Params.convertOne(name, value)
	if err != nil {
		return r.match.Fail("cannot set a parameter", err)
	}
	if r.own.setParams == nil {
		r.own.setParams = Params{}
	}
	r.own.setParams[name] = converted
	return nil
}

// Params returns a copy of the parameters as the rules now read them. Numbers are float64. It is for the room's owner.
func (r *Room) Params() Params { return r.OpeningParams().overlaid(r.own.setParams) }

// OpeningParams is [Room.Params] without what the rules have set. It is for the room's owner.
func (r *Room) OpeningParams() Params { return r.cfg.Params.overlaid(r.own.options.Params) }

// param returns nil for a parameter that is not declared. A value of another type than the default is from before a reload.
func (r *Room) param(name string) any {
	declared, found := r.cfg.Params[name]
	if !found {
		_ = r.match.Fail("cannot read a parameter", r.cfg.Params.unknown(name))
		return nil
	}
	for _, value := range [...]any{r.own.setParams[name], r.own.options.Params[name]} {
		if typeOfParam(value) == typeOfParam(declared) {
			return value
		}
	}
	return declared
}

func typedParam[T float64 | bool](r *Room, name string) (typed T) {
	value := r.param(name)
	if number, isNumber := asNumber(value); isNumber {
		if wanted, ok := any(&typed).(*float64); ok {
			*wanted = number
			return typed
		}
	}
	typed, ok := value.(T)
	if !ok && value != nil {
		_ = r.match.Fail("cannot read a parameter", fmt.Errorf("%q is %s, not %s", name, typeOfParam(value), typeOfParam(typed)))
	}
	return typed
}

// Names returns the parameters' names, sorted.
func (p Params) Names() []string {
	names := make([]string, 0, len(p))
	for name := range p {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// Check returns the first reason why a game cannot declare these parameters.
func (p Params) Check() error {
	if len(p) > MaxParams {
		return fmt.Errorf("there are %d parameters, and the most is %d", len(p), MaxParams)
	}
	for _, name := range p.Names() {
		if name == "" || len(name) > MaxParamName || strings.ContainsFunc(name, notInParamName) {
			return fmt.Errorf("the parameter %.40q must be named by 1 to %d letters, digits, '_' and '-'", name, MaxParamName)
		}
		if err := checkParam(name, p[name]); err != nil {
			return err
		}
	}
	return nil
}

func notInParamName(r rune) bool {
	letter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	digit := '0' <= r && r <= '9'
	return !letter && !digit && r != '_' && r != '-'
}

func checkParam(name string, value any) error {
	text, _ := value.(string)
	number, _ := asNumber(value)
	switch {
	case typeOfParam(value) == "":
		return fmt.Errorf("the parameter %q must be %s, %s, or %s", name, textParam, numberParam, flagParam)
	case len(text) > MaxParamBytes:
		return fmt.Errorf("the parameter %q has %d bytes, and the most is %d", name, len(text), MaxParamBytes)
	case !utf8.ValidString(text):
		return fmt.Errorf("the parameter %q is not UTF-8", name)
	case !(math.Abs(number) < 1<<53):
		return fmt.Errorf("the parameter %q must be a number of under 2^53 in size; give a long id as text", name)
	}
	return nil
}

// convert returns given values as the types that p declares.
func (p Params) convert(given Params) (converted Params, err error) {
	converted = Params{}
	for _, name := range given.Names() {
		converted[name], err = p.convertOne(name, given[name])
		if err != nil {
			return nil, err
		}
	}
	return converted, nil
}

func (p Params) convertOne(name string, value any) (any, error) {
	declared, found := p[name]
	if !found {
		return nil, p.unknown(name)
	}
	wanted := typeOfParam(declared)
	if text, isText := value.(string); isText {
		value = parseParam(text, wanted)
	}
	if err := checkParam(name, value); err != nil {
		return nil, err
	}
	if typeOfParam(value) != wanted {
		return nil, fmt.Errorf("the parameter %q is %.40q, and must be %s", name, paramText(value), wanted)
	}
	return normalParam(value), nil
}

// parseParam returns a text as the wanted type, or unchanged if it does not read as that.
func parseParam(text, wanted string) any {
	trimmed := strings.TrimSpace(text)
	number, err := strconv.ParseFloat(trimmed, 64)
	switch {
	case wanted == numberParam && err == nil:
		return number
	case wanted == flagParam && (strings.EqualFold(trimmed, "true") || strings.EqualFold(trimmed, "false")):
		return strings.EqualFold(trimmed, "true")
	}
	return text
}

func (p Params) unknown(name string) error {
	if len(p) == 0 {
		return fmt.Errorf("the game has no parameter %.40q: it declares none in [room.params]", name)
	}
	return fmt.Errorf("the game has no parameter %.40q: it has %s", name, strings.Join(p.Names(), ", "))
}

// overlaid returns a copy of p, with those values of over that have a name and type in p.
func (p Params) overlaid(over Params) Params {
	result := p.merged(nil)
	for name, value := range result {
		if typeOfParam(over[name]) == typeOfParam(value) {
			result[name] = normalParam(over[name])
		}
	}
	return result
}

// merged returns a copy of p with all values of over, or nil if neither has any.
func (p Params) merged(over Params) Params {
	if len(p)+len(over) == 0 {
		return nil
	}
	result := Params{}
	for _, from := range [...]Params{p, over} {
		for name, value := range from {
			result[name] = normalParam(value)
		}
	}
	return result
}

// The types of a parameter, as an error names them.
const (
	textParam   = "a text"
	numberParam = "a number"
	flagParam   = "true or false"
)

// typeOfParam is empty for a value that a parameter cannot have.
func typeOfParam(value any) string {
	switch value.(type) {
	case string:
		return textParam
	case float64, int, int64:
		return numberParam
	case bool:
		return flagParam
	}
	return ""
}

func asNumber(value any) (number float64, ok bool) {
	switch v := value.(type) {
	case float64:
		return v, true
	case int:
		return float64(v), true
	case int64:
		return float64(v), true
	}
	return 0, false
}

func normalParam(value any) any {
	if number, ok := asNumber(value); ok {
		return number
	}
	return value
}

func paramText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	if number, ok := asNumber(value); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}
