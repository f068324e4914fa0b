package level

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// FloorAbove returns the floor that an upright body of some height is sunk in, up to
// a little over its waist, as when a marker is placed by its centre. If the feet
// are under no floor with room above it, it returns them and false.
func (l *Level) FloorAbove(feet geom.Vec3, height float64) (geom.Vec3, bool) {
	const (
		deepest    = 0.6   // of the height
		shallowest = 0.005 // metres; less is rounding
		steepest   = 0.5   // the Z of a normal at 60°
	)
	depth := float64(deepest * height)
	hit, ok := l.Cast(geom.Ray{Origin: feet.Up(depth), Dir: geom.Vec3{Z: -1}}, depth-shallowest)
	if !ok || math.Abs(hit.Normal.Z) < steepest {
		return feet, false
	}
	floor := feet.Up(depth - hit.Distance)
	if _, covered := l.Cast(geom.Ray{Origin: floor.Up(shallowest), Dir: geom.Vec3{Z: 1}}, height-2*shallowest); covered {
		return feet, false
	}
	return floor, true
}
