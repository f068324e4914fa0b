package main

import (
	"math"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/character"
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
