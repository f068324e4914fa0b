package sim

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/sim/geom"
)

func TestHumanoidStaysWithinItsCapsuleAndReach(t *testing.T) {
	shape := Humanoid()
	walker := DefaultWalker()
	rapid.Check(t, func(t *rapid.T) {
		angle := func(name string, limit float64) geom.Angle {
			return geom.Degrees(rapid.Float64Range(-limit, limit).Draw(t, name))
		}
		body := Body{
			Facing: geom.Euler{Yaw: angle("facing", 180)},
			Aim:    geom.Aim{Yaw: angle("yaw", 180), Pitch: angle("pitch", 90)},
			Crouch: rapid.Float64Range(0, 1).Draw(t, "crouch"),
		}
		for i, box := range shape.Place(nil, body.Pose()) {
			for _, end := range []geom.Vec3{box.A, box.B} {
				if end.Flat().Len()+box.Radius > walker.Radius || end.Z+box.Radius > walker.height(body.Crouch) || end.Len()+box.Radius > shape.Reach() {
					t.Fatalf("%s sticks out at %v", shape.Hitboxes[i].Part, end)
				}
			}
		}
	})
}

func TestHitboxesFollowStanceAimAndFacing(t *testing.T) {
	shape := Humanoid()
	const head, torso, leftLeg = 0, 1, 4
	place := func(b Body) []geom.Capsule { return shape.Place(nil, b.Pose()) }
	for name, c := range map[string]struct{ got, want geom.Vec3 }{
		"crouching lowers the head":       {place(Body{Crouch: 0.5})[head].A, v(0.01, 0, 1.32)},
		"looking down leans the head":     {place(Body{Aim: geom.Aim{Yaw: geom.QuarterTurn, Pitch: -geom.QuarterTurn}})[head].A, v(0, 0.16, 1.45)},
		"the torso turns but stays level": {place(Body{Crouch: 1, Aim: geom.Aim{Yaw: geom.QuarterTurn, Pitch: 1e9}})[torso].A, v(0, -0.1, 0.48)},
		"the legs ignore the aim":         {place(Body{Aim: geom.Aim{Yaw: geom.QuarterTurn}})[leftLeg].A, v(0, 0.1, 0.88)},
		"the legs follow the facing":      {place(Body{Pos: v(5, 0, 0), Facing: geom.Euler{Yaw: geom.QuarterTurn}})[leftLeg].A, v(4.9, 0, 0.88)},
	} {
		near(t, name+": error", c.got.Dist(c.want), 0, 1e-9)
	}
}

func TestPackingIsExactTheSecondTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{math.NaN(), math.Inf(-1)})).Draw(t, "number")
		angle := geom.Angle(rapid.Int32().Draw(t, "angle"))
		packed := Body{Pos: v(number, 1, 2), Vel: v(3, number, 4), Facing: geom.Euler{Roll: angle}, Aim: geom.Aim{Yaw: angle}, Crouch: number}.Pack()
		if body := packed.Unpack(); body.Pack() != packed || !body.Pos.Finite() {
			t.Fatalf("%+v came back as %+v", packed, body.Pack())
		}
	})
}
