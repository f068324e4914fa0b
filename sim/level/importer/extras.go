package importer

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/sim/level/importer/gltf"

	"github.com/hindsight/hindsight/sim/level"
)

// Names, materials and extras shape no triangle, so a malformed one is passed over and is no error.

func labelOf(name, extras json.RawMessage) label {
	l := label{properties: propertiesOf(extras)}
	_ = json.Unmarshal(name, &l.name)
	return l
}

func materialLabels(materials json.RawMessage) []label {
	var all []struct{ Name, Extras json.RawMessage }
	_ = json.Unmarshal(materials, &all)
	labels := make([]label, len(all))
	for i, m := range all {
		labels[i] = labelOf(m.Name, m.Extras)
	}
	return labels
}

// material returns the label of a primitive's material, or nil.
func (g *gltfReader) material(number json.RawMessage) *label {
	index := gltf.Natural(len(g.materials))
	if number == nil || index.UnmarshalJSON(number) != nil || index >= gltf.Natural(len(g.materials)) {
		return nil
	}
	return &g.materials[index]
}

// propertiesOf returns glTF extras in the order of their names. It leaves out nested objects,
// which are the settings of an editor's add-ons.
func propertiesOf(extras json.RawMessage) (properties level.Properties) {
	var values map[string]any
	if extras == nil || json.Unmarshal(extras, &values) != nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if text, ok := PropertyText(values[name]); ok {
			properties = append(properties, level.Property{Name: strings.TrimSpace(name), Value: text})
		}
	}
	return properties
}

// PropertyText returns the text of a property whose value is a string, bool, int64 or float64,
// or a list of those.
func PropertyText(value any) (string, bool) {
	switch v := value.(type) {
	case string:
		return v, true
	case bool:
		return strconv.FormatBool(v), true
	case int64:
		return strconv.FormatInt(v, 10), true
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			_, nested := item.([]any)
			text, ok := PropertyText(item)
			if nested || !ok {
				return "", false
			}
			items[i] = text
		}
		return strings.Join(items, ", "), true
	}
	return "", false
}
