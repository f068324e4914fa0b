package main

import (
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/character"
	"github.com/hindsight/hindsight/sim/geom"
)

func bakedShape(t testing.TB) sim.Shape {
	t.Helper()
	baked, err := character.Load(output, character.Options{Height: 1.8})
	if err != nil {
		t.Fatal(err)
	}
	return baked.Shape()
}

func TestNoJointIsInTheFloorOnTheWayToProne(t *testing.T) {
	shape := bakedShape(t)
	var before []sim.JointPose
	for step := range 65 {
		pose := sim.Pose{Facing: geom.Quat{W: 1}, Crouch: 1, Prone: float64(step) / 64}
		joints := shape.AppendJoints(nil, &pose)
		for i, joint := range joints {
			name := shape.Character.Joints[i].Name
			if joint.Pos.Z < -0.06 {
				t.Errorf("at %d/64 %s is %.2f m under the floor", step, name, -joint.Pos.Z)
			}
			if step > 0 && joint.Pos.Dist(before[i].Pos) > 0.15 {
				t.Errorf("at %d/64 %s jumps by %.2f m", step, name, joint.Pos.Dist(before[i].Pos))
			}
		}
		before = joints
	}
}

func BenchmarkPlace(b *testing.B) {
	shape := bakedShape(b)
	for name, age := range map[string]float32{"steady": 1, "fading": sim.FadeSeconds / 2} {
		b.Run(name, func(b *testing.B) {
			pose := sim.Pose{Facing: geom.Quat{W: 1}, Aim: geom.Aim{Yaw: geom.Degrees(30), Pitch: geom.Degrees(10)}}
			pose.Animation = sim.AnimationPose{Motion: sim.Jogging, Stride: 0.3, Age: age}
			var boxes []geom.Capsule
			for b.Loop() {
				boxes = shape.Place(boxes[:0], pose)
			}
		})
	}
}
