package character

import (
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level/importer/gltf"
)

// The axes of the body's frame, and no rotation.
var (
	ahead    = geom.Vec3{X: 1}
	left     = geom.Vec3{Y: 1}
	up       = geom.Vec3{Z: 1}
	unturned = geom.Quat{W: 1}
)

// about returns a rotation about a unit axis. About left, it tips what is upright forward.
func about(axis geom.Vec3, degrees float64) geom.Quat {
	sin, cos := geom.Degrees(degrees / 2).SinCos()
	axis = axis.Scale(sin)
	return geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: cos}
}

// between returns the least rotation that takes one direction to another.
func between(from, to geom.Vec3) geom.Quat {
	from, to = from.Unit(), to.Unit()
	cos := from.Dot(to)
	if cos < -0.999999 {
		return about(perpendicular(from), 180)
	}
	axis := from.Cross(to)
	return geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: 1 + cos}.Unit()
}

func perpendicular(v geom.Vec3) geom.Vec3 {
	if math.Abs(v.Unit().Z) > 0.9 {
		return v.Cross(ahead).Unit()
	}
	return v.Cross(up).Unit()
}

// across returns v without its part along a unit axis.
func across(v, axis geom.Vec3) geom.Vec3 { return v.AddScaled(axis, -v.Dot(axis)) }

// cycle returns the sine and cosine of a number of turns.
func cycle(turns float64) (sin, cos float64) { return geom.Degrees(360 * turns).SinCos() }

func dot(q, r geom.Quat) float64 {
	return float64(q.X*r.X) + float64(q.Y*r.Y) + float64(q.Z*r.Z) + float64(q.W*r.W)
}

// angleBetween returns about the radians from one orientation to another. It is exact for small angles.
func angleBetween(q, r geom.Quat) float64 {
	cos := dot(q, r)
	return 2 * math.Sqrt(max(1-float64(cos*cos), 0))
}

// slerp blends at a constant speed, the short way round.
func slerp(from, to geom.Quat, t float64) geom.Quat {
	change := from.Inverse().Mul(to)
	axis := geom.Vec3{X: change.X, Y: change.Y, Z: change.Z}
	sin := axis.Len()
	if sin < 0.01 {
		return from.Lerp(to, t)
	}
	if change.W < 0 {
		sin = -sin
	}
	half := geom.Atan2(math.Abs(sin), math.Abs(change.W)).Degrees()
	return from.Mul(about(axis.Scale(1/sin), float64(2*half*t)))
}

// rotationOf returns the rotation that has the given unit axes.
func rotationOf(x, y, z geom.Vec3) geom.Quat {
	var q geom.Quat
	switch {
	case x.X+y.Y+z.Z > 0:
		q = geom.Quat{X: y.Z - z.Y, Y: z.X - x.Z, Z: x.Y - y.X, W: 1 + x.X + y.Y + z.Z}
	case x.X > y.Y && x.X > z.Z:
		q = geom.Quat{X: 1 + x.X - y.Y - z.Z, Y: x.Y + y.X, Z: x.Z + z.X, W: y.Z - z.Y}
	case y.Y > z.Z:
		q = geom.Quat{X: x.Y + y.X, Y: 1 + y.Y - x.X - z.Z, Z: y.Z + z.Y, W: z.X - x.Z}
	default:
		q = geom.Quat{X: x.Z + z.X, Y: y.Z + z.Y, Z: 1 + z.Z - x.X - y.Y, W: x.Y - y.X}
	}
	return q.Unit()
}

// rigid returns a transform without its scale. One that mirrors has its X reversed, as in three.js.
// Where a scale above it has skewed its axes, the one with the index kept stays as it is.
func rigid(a *gltf.Affine, kept int) sim.JointPose {
	axes := [3]geom.Vec3{a.X, a.Y, a.Z}
	if a.Mirrors() {
		axes[0] = axes[0].Scale(-1)
	}
	second, third := (kept+1)%3, (kept+2)%3
	axes[kept] = axes[kept].Unit()
	axes[second] = across(axes[second], axes[kept]).Unit()
	axes[third] = axes[kept].Cross(axes[second])
	return sim.JointPose{Pos: a.Origin, Rotation: rotationOf(axes[0], axes[1], axes[2])}
}

func decompose(a gltf.Affine) transform {
	scale := geom.Vec3{X: a.X.Len(), Y: a.Y.Len(), Z: a.Z.Len()}
	if a.Mirrors() {
		scale.X = -scale.X
	}
	return transform{translation: a.Origin, rotation: rigid(&a, 1).Rotation, scale: scale}
}

// withScale returns the decomposition of a that has a given scale.
func (t transform) withScale(a gltf.Affine, scale geom.Vec3) transform {
	if scale.X == 0 || scale.Y == 0 || scale.Z == 0 {
		return t
	}
	return transform{a.Origin, rotationOf(a.X.Scale(1/scale.X), a.Y.Scale(1/scale.Y), a.Z.Scale(1/scale.Z)), scale}
}

// toLocal takes a point into a joint's frame.
func toLocal(j *sim.JointPose, p geom.Vec3) geom.Vec3 {
	return j.Rotation.Inverse().Rotate(p.Sub(j.Pos))
}

// solve returns the point that a transform takes to p.
func solve(a *gltf.Affine, p geom.Vec3) geom.Vec3 {
	p = p.Sub(a.Origin)
	volume := a.X.Cross(a.Y).Dot(a.Z)
	if volume == 0 {
		return geom.Vec3{}
	}
	return geom.Vec3{X: a.Y.Cross(a.Z).Dot(p), Y: a.Z.Cross(a.X).Dot(p), Z: a.X.Cross(a.Y).Dot(p)}.Scale(1 / volume)
}
