package geom

import (
	"testing"

	"pgregory.net/rapid"
)

func sameRotation(q, r Quat) bool {
	return q.Rotate(Vec3{X: 1}).Dist(r.Rotate(Vec3{X: 1})) < 1e-7 && q.Rotate(Vec3{Z: 1}).Dist(r.Rotate(Vec3{Z: 1})) < 1e-7
}

func TestEulerPointsTheNoseLikeAim(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := Euler{anyAngle(t, "yaw"), anyAngle(t, "pitch"), anyAngle(t, "roll")}
		nose := e.Quat().Rotate(Vec3{X: 1})
		want := Aim{e.Yaw, e.Pitch}.Dir()
		if nose.Dist(want) > 1e-8 {
			t.Fatalf("nose %v, want %v", nose, want)
		}
	})
}

func TestPositiveRollDropsTheRightSide(t *testing.T) {
	if right := (Euler{Roll: QuarterTurn}).Quat().Rotate(Vec3{Y: -1}); right.Dist(Vec3{Z: -1}) > 1e-9 {
		t.Fatalf("the right wing points along %v", right)
	}
}

func TestEulerSurvivesAQuaternion(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pitch := rapid.SampledFrom([]Angle{anyAngle(t, "pitch"), QuarterTurn, -QuarterTurn, QuarterTurn - 9}).Draw(t, "pole")
		q := Euler{anyAngle(t, "yaw"), pitch, anyAngle(t, "roll")}.Quat()
		for _, signed := range []Quat{q, {-q.X, -q.Y, -q.Z, -q.W}} {
			if got := signed.Euler().Quat(); !sameRotation(got, q) {
				t.Fatalf("%v came back as %v", signed, got)
			}
		}
	})
}

func TestQuatLerpIgnoresSign(t *testing.T) {
	from := Euler{Roll: Degrees(170)}.Quat()
	to := Euler{Roll: Degrees(-170)}.Quat()
	for _, signed := range []Quat{to, {-to.X, -to.Y, -to.Z, -to.W}} {
		if got := from.Lerp(signed, 0.5); !sameRotation(got, Euler{Roll: Degrees(180)}.Quat()) {
			t.Errorf("halfway is a roll of %v°", got.Euler().Roll.Degrees())
		}
	}
}
