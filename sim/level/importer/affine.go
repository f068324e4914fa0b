package importer

import (
	"cmp"
	"errors"
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// affine is a transform, as the images of the axes and of the origin. Its
// arithmetic is geom's, so a file has the same hash on every platform.
type affine struct{ x, y, z, origin geom.Vec3 }

func identity() affine { return affine{x: geom.Vec3{X: 1}, y: geom.Vec3{Y: 1}, z: geom.Vec3{Z: 1}} }

// compose scales, then rotates, then translates.
func compose(translation geom.Vec3, q geom.Quat, scale geom.Vec3) affine {
	// Exporters round quaternions, which would scale the result.
	axis := geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}
	length := cmp.Or(math.Sqrt(axis.Dot(axis)+float64(q.W*q.W)), 1)
	q = geom.Quat{X: q.X / length, Y: q.Y / length, Z: q.Z / length, W: q.W / length}
	return affine{
		x:      q.Rotate(geom.Vec3{X: scale.X}),
		y:      q.Rotate(geom.Vec3{Y: scale.Y}),
		z:      q.Rotate(geom.Vec3{Z: scale.Z}),
		origin: translation,
	}
}

func (a *affine) direction(v geom.Vec3) geom.Vec3 {
	return a.x.Scale(v.X).AddScaled(a.y, v.Y).AddScaled(a.z, v.Z)
}

func (a *affine) point(p geom.Vec3) geom.Vec3 { return a.direction(p).Add(a.origin) }

// around returns the transform that applies inner and then a.
func (a *affine) around(inner affine) affine {
	return affine{a.direction(inner.x), a.direction(inner.y), a.direction(inner.z), a.point(inner.origin)}
}

// addScaled returns a + b × factor, as matrices.
func (a *affine) addScaled(b affine, factor float64) affine {
	return affine{
		x:      a.x.AddScaled(b.x, factor),
		y:      a.y.AddScaled(b.y, factor),
		z:      a.z.AddScaled(b.z, factor),
		origin: a.origin.AddScaled(b.origin, factor),
	}
}

// mirrors reports whether a turns triangles inside out.
func (a *affine) mirrors() bool { return a.x.Cross(a.y).Dot(a.z) < 0 }

// local returns the transform from n to its parent.
func (n *node) local() (affine, error) {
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
	local := affine{vec(m), vec(m[4:]), vec(m[8:]), vec(m[12:])}
	if local == identity() {
		translation := vec(orDefault(n.Translation, 0, 0, 0))
		scale := vec(orDefault(n.Scale, 1, 1, 1))
		local = compose(translation, geom.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}, scale)
	}
	if !valid {
		return affine{}, errors.New("its matrix, translation, rotation or scale has the wrong length")
	}
	return local, nil
}
