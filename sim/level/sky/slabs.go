package sky

import (
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// boxOfSlabs returns a skybox that is built as brush editors build one: of a few vast
// slabs or sheets at the level's bounds, with all else clear of them. It returns nil
// if the level has none. Slabs that anything touches are the walls of a room.
func boxOfSlabs(l *level.Level) *mesh {
	const (
		rim          = 0.05 // of the bounds, on each side
		maxTriangles = 256
	)
	bounds := l.Bounds()
	size := bounds.Max.Sub(bounds.Min)
	shortest := min(size.X, size.Y, size.Z)
	if shortest < minSkyHeight {
		return nil
	}
	inner := geom.Box{Min: bounds.Min.Lerp(bounds.Max, rim), Max: bounds.Max.Lerp(bounds.Min, rim)}

	slabs := &mesh{bounds: bounds}
	for t := range l.Triangles() {
		box := t.Bounds()
		if inner.With(box.Min).With(box.Max) == inner {
			continue
		}
		vast := box.Max.Dist(box.Min) >= shortest/4
		if !vast || box.Overlaps(inner) || len(slabs.triangles) == maxTriangles {
			return nil
		}
		slabs.triangles = append(slabs.triangles, t)
	}
	return slabs
}
