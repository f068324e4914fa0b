package importer

import (
	"errors"
	"slices"

	"github.com/hindsight/hindsight/sim/level"
)

// bakedMagic starts a baked level.
const bakedMagic = "HSLV"

// readBaked reads a level in the form in which clients fetch it.
func readBaked(data []byte, options Options) (*Result, error) {
	l, err := level.Parse(data)
	if err != nil {
		return nil, err
	}
	return ImportBuilt(l, options)
}

// ImportBuilt is [Import] for a level that is already built, in Go or baked. The level stays as it is: rules only
// pick out the markers, parts and volumes that it has, by their own names and properties.
func ImportBuilt(l *level.Level, options Options) (*Result, error) {
	if options.Scale != 1 || options.Up != YUp {
		return nil, errors.New("a level that is already built takes no scale or up axis")
	}
	markup := &options.Markup
	markers := labelsOf(l.Markers(), func(m *level.Marker) label { return label{name: m.Name, properties: m.Properties} })
	parts := labelsOf(l.Parts(), func(p *level.Part) label { return label{name: p.Name, properties: p.Properties} })
	volumes := labelsOf(l.Volumes(), func(v *level.Volume) label { return label{name: v.Name, properties: v.Properties} })

	result := &Result{Level: l, Built: true}
	for _, rule := range markup.Markers {
		result.MarkersOf = append(result.MarkersOf, result.pick(rule.Match, markers))
	}
	for _, match := range markup.Parts {
		result.PartsOf = append(result.PartsOf, result.pick(match, parts))
	}
	for _, rule := range markup.Volumes {
		result.VolumesOf = append(result.VolumesOf, result.pick(rule.Match, volumes))
	}
	if len(result.Unmatched) > 0 {
		result.Names = namesOf(slices.Values(slices.Concat(markers, parts, volumes)))
	}
	if markup.changesLevel() {
		result.Warnings = []string{"the level is already built, so it keeps its own surfaces, spawns, effects of volumes and properties: " +
			"what the game file says of those has no effect"}
	}
	return result, nil
}

// changesLevel reports whether any rule does more than pick out objects.
func (m *Markup) changesLevel() bool {
	hasEffect := func(r VolumeRule) bool {
		return r.Launch != Launch{} || r.Climb != 0 || r.Swim != 0 || r.Damage != 0 || len(r.Properties) > 0
	}
	hasProperties := func(r MarkerRule) bool { return len(r.Properties) > 0 }
	return len(m.Surfaces)+len(m.Spawns) > 0 || slices.ContainsFunc(m.Volumes, hasEffect) || slices.ContainsFunc(m.Markers, hasProperties)
}

func labelsOf[T any](items []T, labelOf func(*T) label) []label {
	labels := make([]label, len(items))
	for i := range items {
		labels[i] = labelOf(&items[i])
	}
	return labels
}

// pick returns the indexes of the labels that match, and notes the patterns that match none.
func (r *Result) pick(match Match, labels []label) (indexes []int) {
	for i := range match {
		before := len(indexes)
		for index, l := range labels {
			if match[i].Matches(l.name, l.properties) {
				indexes = append(indexes, index)
			}
		}
		if len(indexes) == before {
			r.Unmatched = append(r.Unmatched, &match[i])
		}
	}
	slices.Sort(indexes)
	return slices.Compact(indexes)
}
