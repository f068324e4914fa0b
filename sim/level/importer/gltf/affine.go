package gltf

import (
	"cmp"
	"errors"
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// Affine is a transform, as the images of the axes and of the origin. Its
// arithmetic is geom's, so a file has the same hash on every platform.
type Affine struct{ X, Y, Z, Origin geom.Vec3 }

// Identity returns the transform that changes nothing.
func Identity() Affine { return Affine{X: geom.Vec3{X: 1}, Y: geom.Vec3{Y: 1}, Z: geom.Vec3{Z: 1}} }

// Compose scales, then rotates, then translates.
func Compose(translation geom.Vec3, q geom.Quat, scale geom.Vec3) Affine {
	// Exporters round quaternions, which would scale the result.
	axis := geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}
	length := cmp.Or(math.Sqrt(axis.Dot(axis)+float64(q.W*q.W)), 1)
	q = geom.Quat{X: q.X / length, Y: q.Y / length, Z: q.Z / length, W: q.W / length}
	return Affine{
		X:      q.Rotate(geom.Vec3{X: scale.X}),
		Y:      q.Rotate(geom.Vec3{Y: scale.Y}),
		Z:      q.Rotate(geom.Vec3{Z: scale.Z}),
		Origin: translation,
	}
}

// Direction transforms a vector, which the origin does not move.
func (a *Affine) Direction(v geom.Vec3) geom.Vec3 {
	return a.X.Scale(v.X).AddScaled(a.Y, v.Y).AddScaled(a.Z, v.Z)
}

// Point transforms a point.
func (a *Affine) Point(p geom.Vec3) geom.Vec3 { return a.Direction(p).Add(a.Origin) }

// Around returns the transform that applies inner and then a.
func (a *Affine) Around(inner Affine) Affine {
	return Affine{a.Direction(inner.X), a.Direction(inner.Y), a.Direction(inner.Z), a.Point(inner.Origin)}
}

// AddScaled returns a + b × factor, as matrices.
func (a *Affine) AddScaled(b Affine, factor float64) Affine {
	return Affine{
		X:      a.X.AddScaled(b.X, factor),
		Y:      a.Y.AddScaled(b.Y, factor),
		Z:      a.Z.AddScaled(b.Z, factor),
		Origin: a.Origin.AddScaled(b.Origin, factor),
	}
}

// Mirrors reports whether a turns triangles inside out.
func (a *Affine) Mirrors() bool { return a.X.Cross(a.Y).Dot(a.Z) < 0 }

// Local returns the transform from n to its parent.
func (n *Node) Local() (Affine, error) {
	valid := true
	orDefault := func(given []float64, standard ...float64) []float64 {
		if len(given) == len(standard) {
			return given
		}
		valid = valid && len(given) == 0
		return standard
	}
	vec := func(v []float64) geom.Vec3 { return geom.Vec3{X: v[0], Y: v[1], Z: v[2]} }

	m := orDefault(n.Matrix, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
	q := orDefault(n.Rotation, 0, 0, 0, 1)
	local := Affine{vec(m), vec(m[4:]), vec(m[8:]), vec(m[12:])}
	if local == Identity() {
		translation := vec(orDefault(n.Translation, 0, 0, 0))
		scale := vec(orDefault(n.Scale, 1, 1, 1))
		local = Compose(translation, geom.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}, scale)
	}
	if !valid {
		return Affine{}, errors.New("its matrix, translation, rotation or scale has the wrong length")
	}
	return local, nil
}
