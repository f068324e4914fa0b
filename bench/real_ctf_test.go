package bench_test

import (
	"flag"
	"os"
	"testing"

	"github.com/hindsight/hindsight/bench"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/transport/link"
)

var realShots = flag.Int("real-shots", 0, "how many shots each run of TestCTFMeetsItsAgreement fires; with 0 it is skipped")

func TestCTFMeetsItsAgreement(t *testing.T) {
	if *realShots == 0 {
		t.Skip("it takes minutes: make test-long runs it")
	}
	characters := map[string]string{
		"figure":     "",
		"kaykit":     "../../shared/characters/kaykit-rogue/Rogue.glb",
		"quaternius": "../../shared/characters/quaternius-ual/AnimationLibrary_Godot_Standard.gltf",
	}
	links := map[string]struct {
		link.Conditions
		least float64
	}{"clean": {cleanLink, 0.9995}, "rough": {roughLink, 0.999}}
	for name, file := range characters {
		for linkName, l := range links {
			t.Run(name+"/"+linkName, func(t *testing.T) {
				t.Parallel()
				if _, err := os.Stat(file); file != "" && err != nil {
					t.Skip("the reference characters are absent")
				}
				cfg := load(t, game.Options{Game: "ctf", Character: file})
				r := runReal(t, bench.HitregConfig{Room: cfg, Link: l.Conditions, Shots: *realShots})
				t.Logf("%.5f of %d, with the causes %v", r.Agreement, r.Compared, r.Causes)
				if r.Agreement < l.least || min(r.Bullets.ThroughWall, r.Bullets.Bounced, r.Gone, r.Ends.Told) == 0 {
					t.Errorf("got %+v, %+v", r, r.RealReport)
				}
				checkStances(t, &r)
			})
		}
	}
}
