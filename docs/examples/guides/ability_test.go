package main

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

func TestADashIsPredictedAndCoolsDown(t *testing.T) {
	play(t, "ability", func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		start := ann.Frame.Body.Pos
		ann.Tap("dash")
		s.Until("bob sees it", func() bool { return bob.InState(bob.Sees(ann.ID), "dash") })
		s.Run(time.Second)
		if gone := ann.Frame.Body.Pos.Dist(start); gone < 4 {
			t.Errorf("ann went %.1f m", gone)
		}

		ann.Tap("dash")
		if dash := ann.Timers("dash"); dash.Active || dash.Cooldown == 0 || dash.Cooldown > time.Second {
			t.Errorf("within the cooldown ann has %+v", dash)
		}
		s.Run(ann.Timers("dash").Cooldown)
		ann.Tap("dash")
		if !ann.Timers("dash").Active {
			t.Error("ann cannot dash after the cooldown")
		}
		s.Run(time.Second)
		expectNoCorrections(t, ann)
	})
}

func TestThereIsOneJumpInTheAir(t *testing.T) {
	play(t, "ability", func(t *testing.T, s *playtest.Session, ann, _ *playtest.Player) {
		var heights []float64
		for range 3 {
			ann.Tap("jump")
			heights = append(heights, highest(s, ann, 300*time.Millisecond))
		}
		if heights[0] > 1.2 || heights[1] < 2.2 || heights[2] > heights[1] || ann.Timers("double jump").AirUses != 1 {
			t.Errorf("three presses took ann to %.2f m, with %+v", heights, ann.Timers("double jump"))
		}
		s.Run(time.Second)
		expectNoCorrections(t, ann)
	})
}

func TestCrouchSlidesOnlyFromARun(t *testing.T) {
	play(t, "ability", func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		ann.Forward = sim.FullAxis
		s.Run(time.Second)
		ann.Press("crouch")
		bob.Press("crouch")
		s.Run(500 * time.Millisecond)
		if speed := ann.Frame.Body.Vel.Len(); speed < 6 || !ann.Timers("slide").Active || bob.Timers("slide").Active {
			t.Errorf("ann has %.1f m/s and %+v, and bob %+v", speed, ann.Timers("slide"), bob.Timers("slide"))
		}
		ann.Release("crouch")
		s.Run(100 * time.Millisecond)
		if slide := ann.Timers("slide"); slide.Active || slide.Cooldown < 900*time.Millisecond {
			t.Errorf("after letting go ann has %+v", slide)
		}
		s.Run(time.Second)
		expectNoCorrections(t, ann)
	})
}

func TestARocketJumpIsPredicted(t *testing.T) {
	play(t, "ability", func(t *testing.T, s *playtest.Session, ann, _ *playtest.Player) {
		ann.ShootAt(ann.Frame.Body.Pos.Add(geom.Vec3{X: 0.2}))
		if height := highest(s, ann, 2*time.Second); height < 3 || ann.Frame.Self.Health < 60 || ann.Frame.Self.Health > 70 {
			t.Errorf("ann rose %.1f m, and has %d health", height, ann.Frame.Self.Health)
		}
		expectNoCorrections(t, ann)
	})
}
