package level

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// Content is all that a level is made of.
type Content struct {
	// Triangles have the plain surface, which blocks everything.
	Triangles []geom.Triangle
	// Groups are the other triangles. The surface of group i is number i+1 of [Level.Surfaces].
	Groups []Group
	Spawns []Spawn
	// SpawnTeams has the team that each spawn is for, or 0 for any. It may be nil.
	SpawnTeams []uint8
	Markers    []Marker
	Volumes    []Volume
	Parts      []Part
}

// Group is some triangles of one surface.
type Group struct {
	Surface
	Triangles []geom.Triangle
}

// NewWith is [New] for a level with markup. It keeps no reference to content.
func NewWith(content Content) (*Level, error) {
	if err := content.check(); err != nil {
		return nil, err
	}
	if content.hasMarkup() {
		return decode(encodeVersion2(&content))
	}
	return decode(encodeVersion1(content.Triangles, content.Spawns))
}

// check finds what could not even be baked. The baked form's reader finds the rest.
func (c *Content) check() error {
	if len(c.SpawnTeams) != 0 && len(c.SpawnTeams) != len(c.Spawns) {
		return fmt.Errorf("the level has %d spawns, and teams for %d", len(c.Spawns), len(c.SpawnTeams))
	}
	for i := range c.Volumes {
		if v := &c.Volumes[i]; len(v.faces) == 0 {
			return fmt.Errorf("the volume %.80q has no hull", v.Name)
		}
	}
	for _, p := range c.Parts {
		if p.Mesh == nil {
			return fmt.Errorf("the part %.80q has no mesh", p.Name)
		}
	}
	triangles := len(c.Triangles)
	for _, g := range c.Groups {
		if g.Blocks > Everything {
			return fmt.Errorf("the level has %d as what a surface blocks; the limit is %d", g.Blocks, Everything)
		}
		triangles += len(g.Triangles)
	}
	return checkCounts(uint64(triangles), uint64(len(c.Spawns)))
}

func (c *Content) hasMarkup() bool {
	hasTeams := slices.ContainsFunc(c.SpawnTeams, func(team uint8) bool { return team != 0 })
	return hasTeams || len(c.Groups)+len(c.Markers)+len(c.Volumes)+len(c.Parts) > 0
}
