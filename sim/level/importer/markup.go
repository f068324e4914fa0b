package importer

import (
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Markup says what a file's objects stand for. docs/levels.md has what each rule does.
// Where several rules of a list match an object, the last one wins.
//
// Without any, a file still gives its spawns, their teams, and its empties as markers.
type Markup struct {
	Surfaces []SurfaceRule
	Volumes  []VolumeRule
	Spawns   []SpawnRule
	Markers  []MarkerRule
	// Parts are the objects to take out of the level, each with all below it.
	Parts []Match
}

func (m *Markup) empty() bool {
	return len(m.Surfaces)+len(m.Volumes)+len(m.Spawns)+len(m.Markers)+len(m.Parts) == 0
}

// Patterns returns every pattern of every rule, in place.
func (m *Markup) Patterns() (patterns []*level.Pattern) {
	add := func(match Match) {
		for i := range match {
			patterns = append(patterns, &match[i])
		}
	}
	for _, rule := range m.Surfaces {
		add(rule.Match)
	}
	for _, rule := range m.Volumes {
		add(rule.Match)
	}
	for _, rule := range m.Spawns {
		add(rule.Match)
	}
	for _, rule := range m.Markers {
		add(rule.Match)
	}
	for _, match := range m.Parts {
		add(match)
	}
	return patterns
}

// Match picks out what any of its patterns does: a node, mesh, object, group or material.
type Match []level.Pattern

// SurfaceRule gives triangles a surface.
type SurfaceRule struct {
	Match Match
	// Name is that of the surface. The default is the first pattern.
	Name string
	// Blocks is nil to leave that to earlier rules. A property named "blocks" overrides it.
	Blocks *level.Blocks
	// Penetration is that of the surface, or nil to leave it to earlier rules.
	Penetration *float64
}

// The speeds of a volume that is only said to be for climbing or swimming, in m/s.
const (
	DefaultClimb = 3
	DefaultSwim  = 3.5
)

// MaxDamage is the most damage a second of a volume that is not [level.Fatal].
const MaxDamage = 1_000_000

// VolumeRule makes volumes of meshes and cube empties. Properties named "launch", "climb",
// "swim" and "damage" override its effects.
type VolumeRule struct {
	Match       Match
	Launch      Launch
	Climb, Swim float64
	Damage      int
	// Properties are for objects that have none of the same names.
	Properties level.Properties
}

// Launch is a velocity in m/s, as the sum of two.
type Launch struct {
	World geom.Vec3 // on the world's axes
	Up    float64   // along the object's own up axis
}

// SpawnRule makes spawns of objects, whatever their names.
type SpawnRule struct {
	Match Match
	// Team is nil to leave that to their names. 0 is any team. A property named "team" overrides it.
	Team *uint8
}

// MarkerRule makes markers of objects, which are then not solid.
type MarkerRule struct {
	Match Match
	// Properties are for objects that have none of the same names.
	Properties level.Properties
}

// Result is a level, and what became of the markup that it was read with.
type Result struct {
	Level *level.Level
	// Built says that the level was baked or given to [ImportBuilt], so that no option has changed it.
	Built bool
	// MarkersOf, PartsOf and VolumesOf have, for each rule of that kind, the indexes in Level of all that it matched.
	MarkersOf, PartsOf, VolumesOf [][]int
	// Unmatched are the patterns that matched nothing. Each points into the markup.
	Unmatched []*level.Pattern
	// Names are what a pattern could have matched.
	Names Names
	// Warnings say what is in the file that has no effect, or is unlikely to be meant, in a line each.
	Warnings []string
}
