package extra

import (
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Geometry is the level: what never moves, and its markup.
type Geometry struct{ level *level.Level }

// Level returns the level.
func Level(r *room.Room) Geometry { return Geometry{r.Level()} }

// Hit is where a ray meets the level.
type Hit struct {
	Pos      geom.Vec3
	Distance float64
	Normal   geom.Vec3 // of the triangle's front, whichever side was hit
	Surface  string    // its name
}

// Cast returns where a ray first meets the level within a reach, which may be Infinity. It meets what
// blocks bodies, unless the layer says otherwise. Bodies and entities are no part of the level.
func (g Geometry) Cast(from, dir geom.Vec3, reach Reach, layer level.Blocks) (Hit, bool) {
	dir = dir.Unit()
	hit, found := g.level.For(layer).Cast(geom.Ray{Origin: from, Dir: dir}, float64(reach))
	if !found {
		return Hit{}, false
	}
	surface := g.level.Surfaces()[hit.Surface].Name
	return Hit{Pos: from.AddScaled(dir, hit.Distance), Distance: hit.Distance, Normal: hit.Normal, Surface: surface}, true
}

// Reach is a distance that may be infinite.
type Reach float64

// Markers returns the markers that match a pattern, such as "flag_*" or "team=red", or else all.
func (g Geometry) Markers(pattern string) ([]level.Marker, error) {
	if pattern == "" {
		return g.level.Markers(), nil
	}
	if _, err := level.ParsePattern(pattern); err != nil {
		return nil, err
	}
	return g.level.FindMarkers(pattern), nil
}

// Volumes returns all the level's volumes.
func (g Geometry) Volumes() []level.Volume { return g.level.Volumes() }

// VolumesAt returns the volumes that an upright capsule touches, or without a radius and height those that a point is in.
func (g Geometry) VolumesAt(feet geom.Vec3, radius, height float64) (volumes []level.Volume) {
	for _, i := range g.level.AppendTouched(nil, geom.Upright(feet, radius, height)) {
		volumes = append(volumes, g.level.Volumes()[i])
	}
	return volumes
}

// Parts returns the objects that were taken out of the level to be entities.
func (g Geometry) Parts() []level.Part { return g.level.Parts() }

// Bounds returns the box around the level.
func (g Geometry) Bounds() geom.Box { return g.level.Bounds() }

// KillZ returns the height below which a body dies.
func (g Geometry) KillZ() float64 { return g.level.KillZ() }

// FloorAbove returns the floor that an upright body of some height is sunk in, as when a marker is placed by its centre.
func (g Geometry) FloorAbove(feet geom.Vec3, height float64) (geom.Vec3, bool) {
	return g.level.FloorAbove(feet, height)
}
