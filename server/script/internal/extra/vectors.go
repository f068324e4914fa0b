package extra

import (
	"github.com/hindsight/hindsight/sim/geom"
)

// Distance returns how far apart two points are.
func Distance(a, b geom.Vec3) float64 { return a.Dist(b) }

// Add returns a + b.
func Add(a, b geom.Vec3) geom.Vec3 { return a.Add(b) }

// Subtract returns a - b.
func Subtract(a, b geom.Vec3) geom.Vec3 { return a.Sub(b) }

// Scale returns a vector times a number.
func Scale(v geom.Vec3, by float64) geom.Vec3 { return v.Scale(by) }

// Dot returns the dot product.
func Dot(a, b geom.Vec3) float64 { return a.Dot(b) }

// Cross returns the cross product.
func Cross(a, b geom.Vec3) geom.Vec3 { return a.Cross(b) }

// Length returns the length of a vector.
func Length(v geom.Vec3) float64 { return v.Len() }

// Normalize returns a vector of length 1 in the same direction, or zero for zero.
func Normalize(v geom.Vec3) geom.Vec3 { return v.Unit() }

// AimAlong returns the aim that points in a direction.
func AimAlong(dir geom.Vec3) geom.Aim { return geom.AimAlong(dir) }

// Direction returns the vector of length 1 that an aim points along.
func Direction(aim geom.Aim) geom.Vec3 { return aim.Dir() }
