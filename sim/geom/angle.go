package geom

import "math"

// Angle is a fraction of a turn, 2³² units to the circle. It wraps as angles
// do, so b-a is always the short way round from a to b.
type Angle int32

// QuarterTurn is 90°.
const QuarterTurn Angle = 1 << 30

const radiansPerUnit = math.Pi / (1 << 31)

// Radians returns the angle nearest to r radians, or 0 if r is not finite.
func Radians(r float64) Angle { return turns(r / (2 * math.Pi)) }

// Degrees returns the angle nearest to d degrees, or 0 if d is not finite.
func Degrees(d float64) Angle { return turns(d / 360) }

func turns(t float64) Angle {
	part := t - math.Floor(t)
	if math.IsNaN(part) {
		return 0
	}
	return Angle(int64(math.Round(part * (1 << 32))))
}

// Radians returns a in [-π, π).
func (a Angle) Radians() float64 { return float64(float64(a) * radiansPerUnit) }

// Degrees returns a in [-180, 180).
func (a Angle) Degrees() float64 { return float64(float64(a) * (180.0 / (1 << 31))) }

// Abs returns the size of a. Half a turn, which has no positive form, gives
// the largest Angle.
func (a Angle) Abs() Angle {
	if a == math.MinInt32 {
		return math.MaxInt32
	}
	return max(a, -a)
}

// Round returns the nearest of 2^bits evenly spaced angles. bits is 1 to 32.
func (a Angle) Round(bits int) Angle {
	step := uint32(1) << (32 - bits)
	return Angle((uint32(a) + step>>1) &^ (step - 1))
}

// Lerp returns the angle that is the fraction t of the short way from a to b.
func (a Angle) Lerp(b Angle, t float64) Angle {
	return a + Angle(int64(float64(b-a)*t))
}

// Toward turns a the short way toward b, by no more than limit.
func (a Angle) Toward(b, limit Angle) Angle { return a + min(max(b-a, -limit), limit) }

// SinCos returns the sine and cosine, each within 1e-13.
func (a Angle) SinCos() (sin, cos float64) {
	quadrant := uint32(a+QuarterTurn/2) >> 30
	x := (a - Angle(quadrant<<30)).Radians() // within ±45°, where the Taylor series are short
	xx := float64(x * x)

	sin = 1.0/362880 - float64(xx*(1.0/39916800-float64(xx*(1.0/6227020800))))
	sin = 1.0/120 - float64(xx*(1.0/5040-float64(xx*sin)))
	sin = float64(x * (1 - float64(xx*(1.0/6-float64(xx*sin)))))

	cos = 1.0/3628800 - float64(xx*(1.0/479001600-float64(xx*(1.0/87178291200))))
	cos = 1.0/720 - float64(xx*(1.0/40320-float64(xx*cos)))
	cos = 1 - float64(xx*(0.5-float64(xx*(1.0/24-float64(xx*cos)))))

	switch quadrant {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Atan2 returns the angle from the +X axis to (x, y), or 0 if there is none.
func Atan2(y, x float64) Angle {
	ax, ay := math.Abs(x), math.Abs(y)
	ratio := min(ax, ay) / max(ax, ay)
	if math.IsNaN(ratio) {
		return 0
	}
	a := atan(ratio)
	if ay > ax {
		a = QuarterTurn - a
	}
	if x < 0 {
		a = math.MinInt32 - a
	}
	if y < 0 {
		a = -a
	}
	return a
}

// atan is the arctangent of t in [0, 1].
func atan(t float64) Angle {
	var base Angle
	if t > math.Sqrt2-1 { // measure from 45° instead, so that the series converges
		base = QuarterTurn / 2
		t = (t - 1) / (t + 1)
	}
	terms := [...]float64{1.0 / 23, 1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1}
	tt := float64(t * t)
	sum := 0.0
	for _, term := range terms {
		sum = term - float64(tt*sum)
	}
	return base + Angle(math.Round(float64(t*sum)/radiansPerUnit))
}

// Aim is a direction as yaw and pitch.
type Aim struct{ Yaw, Pitch Angle }

// AimAlong returns the aim that points along dir, which may have any length.
func AimAlong(dir Vec3) Aim {
	return Aim{Yaw: Atan2(dir.Y, dir.X), Pitch: Atan2(dir.Z, dir.Flat().Len())}
}

// Dir returns the unit vector that a points along.
func (a Aim) Dir() Vec3 {
	sinYaw, cosYaw := a.Yaw.SinCos()
	sinPitch, cosPitch := a.Pitch.SinCos()
	return Vec3{float64(cosPitch * cosYaw), float64(cosPitch * sinYaw), sinPitch}
}

// Rotate takes v from the frame of a, with +X along it and +Y level to its left,
// to the world.
func (a Aim) Rotate(v Vec3) Vec3 { return Euler{Yaw: a.Yaw, Pitch: a.Pitch}.Quat().Rotate(v) }

// Plus returns a turned further by b.
func (a Aim) Plus(b Aim) Aim { return Aim{a.Yaw + b.Yaw, a.Pitch + b.Pitch} }

// Lerp blends yaw and pitch, each the short way round.
func (a Aim) Lerp(b Aim, t float64) Aim {
	return Aim{a.Yaw.Lerp(b.Yaw, t), a.Pitch.Lerp(b.Pitch, t)}
}

// Round rounds yaw and pitch as [Angle.Round] does.
func (a Aim) Round(bits int) Aim { return Aim{a.Yaw.Round(bits), a.Pitch.Round(bits)} }

// Apart returns the larger of the yaw and the pitch between a and b.
func (a Aim) Apart(b Aim) Angle { return max((b.Yaw - a.Yaw).Abs(), (b.Pitch - a.Pitch).Abs()) }
