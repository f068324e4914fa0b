package main

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/sim"
)

func TestAJetpackFliesUntilItsFuelIsGone(t *testing.T) {
	play(t, "jetpack", func(t *testing.T, s *playtest.Session, ann, _ *playtest.Player) {
		ann.Press("jump")
		if height := highest(s, ann, 3*time.Second); height < 20 || ann.Frame.Body.Vel.Z >= 0 {
			t.Errorf("ann rose to %.1f m, and now moves at %v", height, ann.Frame.Body.Vel)
		}
		expectNoCorrections(t, ann)
	})
}

func TestAJetpackKeepsTheWalkersSettingsAndSolidity(t *testing.T) {
	play(t, "jetpack", func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		ann.AimAt(bob.ID, "head")
		ann.Forward = sim.FullAxis
		s.Run(500 * time.Millisecond)
		if speed := ann.Frame.Body.Vel.Len(); math.Abs(speed-7) > 0.01 {
			t.Errorf("ann runs at %.2f m/s, want 7", speed)
		}
		nearest := math.Inf(1)
		ann.EachFrame = func() { nearest = min(nearest, ann.Frame.Body.Pos.Dist(bob.Frame.Body.Pos)) }
		s.Run(1500 * time.Millisecond)
		if nearest < 0.6 || nearest > 0.8 {
			t.Errorf("ann came within %.2f m of bob, want the 0.7 m of two radii", nearest)
		}
	})
}
