package level

import "github.com/hindsight/hindsight/sim/geom"

// markup is what a level has besides the triangles in its index, and its spawns.
type markup struct {
	surfaces   []Surface
	decoration []decorationFace
	spawnTeams []uint8 // by spawn, or nil
	markers    []Marker
	volumes    []Volume
	parts      []Part
}

// Marker is a named place, such as where a flag or a pickup goes.
type Marker struct {
	Name string
	Spawn
	Properties Properties
}

// Markers returns the level's markers, which the caller must not change.
func (l *Level) Markers() []Marker { return l.markers }

// FindMarkers returns the markers that match a [Pattern], such as "flag_*" or "team=red".
// A malformed pattern matches none.
func (l *Level) FindMarkers(pattern string) []Marker {
	p, err := ParsePattern(pattern)
	if err != nil {
		return nil
	}
	var found []Marker
	for _, m := range l.markers {
		if p.Matches(m.Name, m.Properties) {
			found = append(found, m)
		}
	}
	return found
}

// Part is an object that was taken out of the level to be an entity's shape: a door, a lift, a crate.
type Part struct {
	Name   string
	Origin geom.Vec3
	// Mesh is relative to Origin, on the world's axes. It has only triangles and their surfaces.
	Mesh       *Level
	Properties Properties
}

// Parts returns the level's parts, which the caller must not change.
func (l *Level) Parts() []Part { return l.parts }
