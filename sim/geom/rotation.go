package geom

import "math"

// Euler is an orientation in a form that is stored exactly: yaw about Z, then
// pitch toward +Z, then roll about the nose, right side down. The zero value
// faces +X with +Y to its left.
type Euler struct{ Yaw, Pitch, Roll Angle }

// Quat is an orientation as a unit quaternion, the form to blend and compose.
// q and -q are the same orientation.
type Quat struct{ X, Y, Z, W float64 }

// Quat returns the same orientation as a quaternion.
func (e Euler) Quat() Quat {
	var yaw, pitch, roll Quat
	yaw.Z, yaw.W = (e.Yaw / 2).SinCos()
	if e.Pitch == 0 && e.Roll == 0 {
		return yaw
	}
	pitch.Y, pitch.W = (-(e.Pitch / 2)).SinCos()
	roll.X, roll.W = (e.Roll / 2).SinCos()
	return yaw.Mul(pitch).Mul(roll)
}

// Euler returns the same orientation as angles. It is as precise with the nose
// straight up or down as anywhere else.
func (q Quat) Euler() Euler {
	// Each of these plane vectors points along half the sum or difference of yaw
	// and roll, and only the pitch sets their lengths. Where one vanishes, its
	// angle no longer matters.
	sum := Vec3{X: q.W - q.Y, Y: q.Z + q.X}
	diff := Vec3{X: q.W + q.Y, Y: q.Z - q.X}
	halfSum, halfDiff := Atan2(sum.Y, sum.X), Atan2(diff.Y, diff.X)
	return Euler{
		Yaw:   halfSum + halfDiff,
		Pitch: 2*Atan2(sum.Len(), diff.Len()) - QuarterTurn,
		Roll:  halfSum - halfDiff,
	}
}

// Mul returns q turned further by r, about q's own axes.
func (q Quat) Mul(r Quat) Quat {
	u, v := q.axis(), r.axis()
	axis := u.Cross(v).AddScaled(v, q.W).AddScaled(u, r.W)
	return Quat{axis.X, axis.Y, axis.Z, float64(q.W*r.W) - u.Dot(v)}
}

// Rotate takes v from the oriented frame to the world.
func (q Quat) Rotate(v Vec3) Vec3 {
	t := q.axis().Cross(v).Scale(2)
	return v.AddScaled(t, q.W).Add(q.axis().Cross(t))
}

// Lerp blends from q to r the short way round. The blend is linear and then
// normalized, which is within 0.04° of constant speed over a turn of 30°.
func (q Quat) Lerp(r Quat, t float64) Quat {
	if q.dot(r) < 0 {
		r = Quat{-r.X, -r.Y, -r.Z, -r.W}
	}
	b := Quat{Lerp(q.X, r.X, t), Lerp(q.Y, r.Y, t), Lerp(q.Z, r.Z, t), Lerp(q.W, r.W, t)}
	length := math.Sqrt(b.dot(b))
	return Quat{b.X / length, b.Y / length, b.Z / length, b.W / length}
}

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// AddWeighted adds a share of r to a sum of orientations, from the side that is nearer to the sum.
// [Quat.Unit] turns the sum into their blend.
func (q Quat) AddWeighted(r Quat, weight float64) Quat {
	if q.dot(r) < 0 {
		weight = -weight
	}
	return Quat{q.X + float64(r.X*weight), q.Y + float64(r.Y*weight), q.Z + float64(r.Z*weight), q.W + float64(r.W*weight)}
}

// Unit returns q at a length of 1, or no rotation if it has no length.
func (q Quat) Unit() Quat {
	squared := q.dot(q)
	if !(squared > 0) {
		return Quat{W: 1}
	}
	scale := 1 / math.Sqrt(squared)
	return Quat{float64(q.X * scale), float64(q.Y * scale), float64(q.Z * scale), float64(q.W * scale)}
}

func (q Quat) axis() Vec3 { return Vec3{q.X, q.Y, q.Z} }

func (q Quat) dot(r Quat) float64 { return q.axis().Dot(r.axis()) + float64(q.W*r.W) }
