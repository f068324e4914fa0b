package importer

import (
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// takeMarkers makes markers of the objects that rules match, and makes their geometry not solid.
func (m *marking) takeMarkers() {
	rules := listOf(m.markup.Markers, func(r MarkerRule) Match { return r.Match })
	for _, o := range m.objects {
		m.takeMarkersAt(o, rules, nil)
	}
}

// takeMarkersAt passes a match down from a folder. The meshes below a marker are its model.
func (m *marking) takeMarkersAt(o *object, rules ruleList, inherited []hit) {
	hits := rules.hitsOnWhole(inherited, o)
	if len(hits) > 0 && !o.isFolder() {
		if place, ok := m.placeOf(o); ok {
			m.addMarker(o, place, m.use(hits))
		}
		hits = nil
	}
	for _, child := range o.children {
		m.takeMarkersAt(child, rules, hits)
	}
}

func (m *marking) addMarker(o *object, place level.Spawn, rules []int) {
	var fromRules level.Properties
	for _, rule := range slices.Backward(rules) {
		fromRules = append(fromRules, m.markup.Markers[rule].Properties...)
		m.result.MarkersOf[rule] = append(m.result.MarkersOf[rule], len(m.content.Markers))
	}
	properties := m.withinLimits(o, o.allProperties(o.onlyMaterial(), fromRules))
	m.content.Markers = append(m.content.Markers, level.Marker{Name: bakedName(o.shownName()), Spawn: place, Properties: properties})
	o.walk(func(below *object) bool {
		if below == o || below.hasShape() {
			below.solid = false
			below.hidden = false
			below.empty = false
			below.ignored = true
			below.spawn = spawnName{}
		}
		return true
	})
}

// placeOf returns where an object stands and which way it faces, as if it were a spawn.
func (m *marking) placeOf(o *object) (level.Spawn, bool) {
	m.measure(o, true)
	place := m.marker(o)
	return level.Spawn{Pos: place.feet, Yaw: geom.AimAlong(place.forward).Yaw}, o.pivot != nil || o.contents.bounds.filled
}

// maxEmptiesBytes bounds the text of the markers that no rule asked for.
const maxEmptiesBytes = 8 << 20

// takeEmpties makes markers of the named empties that are left. One with children is taken for
// their pivot or folder, unless it has both a place and properties of its own. No rule asked for
// these, so one that a level cannot hold is left out, and is no error.
func (m *marking) takeEmpties() {
	bytes := 0
	leftOut := 0
	m.walk(func(o *object) bool {
		standsAlone := len(o.children) == 0 || (len(o.properties) > 0 && o.pivot != nil && o.pivot.moved)
		if !o.empty || o.name == "" || !standsAlone {
			return true
		}
		place, ok := m.placeOfEmpty(o)
		if !ok || len(m.content.Markers) >= level.MaxMarkers || bytes > maxEmptiesBytes {
			leftOut++
			return true
		}
		properties := m.withinLimits(o, o.allProperties(nil, nil))
		for _, p := range properties {
			bytes += len(p.Name) + len(p.Value)
		}
		m.content.Markers = append(m.content.Markers, level.Marker{Name: bakedName(o.name), Spawn: place, Properties: properties})
		return true
	})
	if leftOut > 0 {
		m.warn("%d empties are not markers: a level has up to %d, with %d MiB of properties, within %d km of the origin",
			leftOut, level.MaxMarkers, maxEmptiesBytes>>20, level.MaxCoordinate/1000)
	}
}

// placeOfEmpty also reports whether a level can hold that place.
func (m *marking) placeOfEmpty(o *object) (place level.Spawn, ok bool) {
	switch {
	case o.pivot != nil:
		place = level.Spawn{Pos: o.pivot.origin, Yaw: geom.AimAlong(o.pivot.forward).Yaw}
	case len(o.points) > 0:
		place.Pos = o.points[0]
	default:
		return place, false
	}
	return place, geom.Box{}.Grow(level.MaxCoordinate).Overlaps(geom.BoxAt(place.Pos))
}

// chooseParts notes the objects that are to be parts. takeTriangles gives them their meshes.
func (m *marking) chooseParts() {
	for _, o := range m.objects {
		m.choosePartsAt(o, m.markup.Parts, nil)
	}
}

// choosePartsAt passes a match down from a folder. All below any other match is one part.
func (m *marking) choosePartsAt(o *object, rules ruleList, inherited []hit) {
	hits := rules.hitsOnWhole(inherited, o)
	if len(hits) == 0 || o.isFolder() || !o.hasTriangles() {
		for _, child := range o.children {
			m.choosePartsAt(child, rules, hits)
		}
		return
	}
	index := len(m.content.Parts)
	for _, rule := range m.use(hits) {
		m.result.PartsOf[rule] = append(m.result.PartsOf[rule], index)
	}
	place, _ := m.placeOf(o)
	m.partOf[o] = index
	m.content.Parts = append(m.content.Parts, level.Part{
		Name:       bakedName(o.shownName()),
		Origin:     place.Pos.Float32(),
		Properties: m.withinLimits(o, o.allProperties(o.onlyMaterial(), nil)),
	})
	o.empty = false
	o.spawn = spawnName{}
	if o.hidden { // it was asked for by name
		o.walk(func(below *object) bool {
			below.solid = below.solid || below.hidden
			return true
		})
	}
}

// hasTriangles reports whether o, or an object below it, has any that could be in the level.
func (o *object) hasTriangles() bool {
	return (!o.span.empty() && !o.ignored) || slices.ContainsFunc(o.children, (*object).hasTriangles)
}
