package geom

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func anyAngle(t *rapid.T, name string) Angle { return Angle(rapid.Int32().Draw(t, name)) }

func TestSinCosMatchesMath(t *testing.T) {
	for a := int64(math.MinInt32); a <= math.MaxInt32; a += 1<<16 - 1 {
		sin, cos := Angle(a).SinCos()
		wantSin, wantCos := math.Sincos(Angle(a).Radians())
		if math.Abs(sin-wantSin) > 1e-13 || math.Abs(cos-wantCos) > 1e-13 {
			t.Fatalf("SinCos(%d) = %v, %v, want %v, %v", a, sin, cos, wantSin, wantCos)
		}
	}
}

func TestAtan2InvertsSinCos(t *testing.T) {
	for a := int64(math.MinInt32); a <= math.MaxInt32; a += 1<<16 - 1 {
		if got := Atan2(Angle(a).SinCos()); got != Angle(a) {
			t.Fatalf("Atan2(SinCos(%d)) = %d", a, got)
		}
	}
}

func TestNoAngleIsZero(t *testing.T) {
	for i, got := range []Angle{Atan2(0, 0), Atan2(math.NaN(), 1), Radians(math.Inf(1)), Degrees(math.NaN())} {
		if got != 0 {
			t.Errorf("case %d = %d, want 0", i, got)
		}
	}
}

func TestAnglesGoTheShortWayRound(t *testing.T) {
	from, to := Degrees(179), Degrees(-179)
	for name, c := range map[string]struct{ got, want Angle }{
		"difference": {to - from, Degrees(2)},
		"Lerp":       {from.Lerp(to, 0.75), Degrees(-179.5)},
		"Toward":     {from.Toward(to, Degrees(0.5)), Degrees(179.5)},
		"Round":      {Degrees(179.9).Round(8), Degrees(180)},
		"Apart":      {Aim{Yaw: from}.Apart(Aim{Yaw: to}), Degrees(2)},
		"many turns": {Degrees(-3 * 360.5), Degrees(-1.5)},
	} {
		if (c.got - c.want).Abs() > 2 {
			t.Errorf("%s = %v°, want %v°", name, c.got.Degrees(), c.want.Degrees())
		}
	}
}

func TestAimAlongInvertsDir(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		aim := Aim{anyAngle(t, "yaw"), anyAngle(t, "pitch") / 3}
		if got := AimAlong(aim.Dir().Scale(7)); got != aim {
			t.Fatalf("got %v, want %v", got, aim)
		}
	})
}
