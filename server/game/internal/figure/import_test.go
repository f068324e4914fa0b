package main

import (
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/character"
	"github.com/hindsight/hindsight/sim/geom"
)

// A stride that the importer gets wrong makes the feet slide.
func TestTheImporterFindsEveryClipAndItsStride(t *testing.T) {
	baked, err := character.Load(output, character.Options{Height: 1.8, States: []string{"dash"}})
	if err != nil {
		t.Fatal(err)
	}
	if len(baked.Warnings) > 0 {
		t.Errorf("it warns: %q", baked.Warnings)
	}
	strides := map[string]float64{
		"walk": walk.stride, "run": run.stride, "sprint": sprint.stride, "run_back": back.stride, "crouch_walk": crouchWalk.stride,
		"strafe_left": strafe(left).stride, "strafe_right": strafe(right).stride, "crawl": crawlStride, "climb": climbStride,
	}
	found := map[string]bool{}
	for _, c := range baked.Character.Clips {
		found[c.Source.Name] = true
		if want, isGait := strides[c.Source.Name]; isGait && (c.Timing != sim.ByDistance || math.Abs(c.Stride/want-1) > 0.02) {
			t.Errorf("%s has a stride of %.2f m, want %.2f", c.Source.Name, c.Stride, want)
		}
	}
	for _, c := range clips() {
		if !found[c.name] {
			t.Errorf("%s is never played", c.name)
		}
	}
}

func TestTheBakedHeadStaysInTheCapsuleAtAnyPitch(t *testing.T) {
	body := sim.DefaultWalker()
	baked, err := character.Load(output, character.Options{Height: body.Height})
	if err != nil {
		t.Fatal(err)
	}
	shape := baked.Shape()
	index := slices.IndexFunc(shape.Hitboxes, func(h sim.Hitbox) bool { return h.Part == "head" })
	for crouch, height := range []float64{body.Height, body.CrouchHeight} {
		out, top := 0.0, 0.0
		for pitch := -89.0; pitch < 90; pitch += 17.8 {
			for motion := sim.Idle; motion <= sim.Falling; motion++ {
				for step := range 8 {
					p := sim.Body{Aim: geom.Aim{Pitch: geom.Degrees(pitch)}, Crouch: float64(crouch)}.Pose()
					p.Animation = sim.AnimationPose{Motion: motion, Previous: motion, Stride: float32(step) / 8, Age: 1}
					c := shape.Place(nil, p)[index]
					out = max(out, c.A.Flat().Len()+c.Radius, c.B.Flat().Len()+c.Radius)
					top = max(top, c.Bounds().Max.Z)
				}
			}
		}
		if out > body.Radius || top > height {
			t.Errorf("with a crouch of %d it gets %.3f m from the axis, and %.3f m up", crouch, out, top)
		}
	}
}
