package main

import (
	"math"
	"slices"
	"testing"
	"time"

	"example.com/examples/aircraft"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// load returns the game with a single spawn, so that players fly in line astern.
func load(t *testing.T, spawn geom.Vec3) room.Config {
	cfg, err := game.Load(game.Options{Game: "dogfight.toml"})
	if err != nil {
		t.Fatal(err)
	}
	cfg.Rules = newDogfight
	cfg.Movers = aircraft.Movers()
	cfg.Spawns = []level.Spawn{{Pos: spawn}}
	return cfg
}

// high is a spawn from which no manoeuvre reaches the ground in a test's time.
var high = geom.Vec3{Z: 3000}

// stunt swings all three axes from stop to stop, each to a rhythm of its own.
func stunt(p *playtest.Player) {
	start := time.Now()
	p.EachFrame = func() {
		swing := func(period float64) int8 {
			wave := 2 * math.Sin(2*math.Pi*time.Since(start).Seconds()/period)
			return int8(min(max(wave, -1), 1) * sim.FullAxis)
		}
		p.Input = sim.Input{Forward: swing(7), Right: swing(3.1), Up: swing(5.3)}
	}
}

// bank is 1 with the right wing straight down, and -1 with the left.
func bank(pose sim.Pose) float64 { return pose.Facing.Rotate(geom.Vec3{Y: 1}).Z }

func TestHardManoeuvresArePredictedWithoutCorrections(t *testing.T) {
	playtest.Test(t, load(t, high), func(t *testing.T, s *playtest.Session) {
		ann := s.Join()
		bob := s.Join()
		stunt(ann)
		stunt(bob)

		var left, right float64 // ann's steepest banks, as bob sees them
		for start := time.Now(); time.Since(start) < 30*time.Second; s.Run(50 * time.Millisecond) {
			seen := bank(bob.Frame.Others[0].Pose)
			left = min(left, seen)
			right = max(right, seen)
		}
		if left > -0.9 || right < 0.9 {
			t.Errorf("bob saw ann bank only from %.2f to %.2f", left, right)
		}
		for _, p := range []*playtest.Player{ann, bob} {
			if got := p.Stats().Correction; got.Count != 0 {
				t.Errorf("player %d was corrected: %+v", p.ID, got)
			}
			if deaths := playtest.Got[*message.Kill](p); p.Lost != nil || len(deaths) > 0 {
				t.Errorf("player %d did not fly to the end: %v, %d deaths", p.ID, p.Lost, len(deaths))
			}
		}
	})
}

func TestAClientWithoutTheSameMoverIsCorrected(t *testing.T) {
	nimbler := func(numbers []float64) (sim.Mover, error) {
		numbers = slices.Clone(numbers)
		numbers[3] *= 1.1 // the roll rate
		return aircraft.New(numbers)
	}
	for name, movers := range map[string]sim.Movers{"other numbers": {"aircraft": nimbler}, "no mover": {}} {
		t.Run(name, func(t *testing.T) {
			playtest.Test(t, load(t, high), func(t *testing.T, s *playtest.Session) {
				p := s.JoinAs(playtest.MainRoom, core.Config{Movers: movers})
				stunt(p)
				s.Run(3 * time.Second)
				if got := p.Stats().Correction; got.Count < 50 {
					t.Errorf("only these corrections: %+v", got)
				}
			})
		})
	}
}

func TestShotsHitTheWingTipOfARollingAircraft(t *testing.T) {
	playtest.Test(t, load(t, high), func(t *testing.T, s *playtest.Session) {
		ann := s.Join()
		ann.Right = sim.FullAxis
		s.Run(time.Second)

		// Bob fires only when the tip is metres from where a level wing would be.
		bob := s.Join()
		bob.EachFrame = func() {
			if pose := bob.Frame.Others[0].Pose; math.Abs(bank(pose)) > 0.5 {
				tip := pose.Pos.Add(pose.Facing.Rotate(geom.Vec3{Y: 5}))
				bob.Fire(geom.AimAlong(tip.Sub(bob.Frame.Eye)))
			}
		}
		s.Until("15 shots are settled", func() bool { return len(bob.Settled) >= 15 })

		hitboxes := bob.Welcome().Game.Kinds[0].Shape.Hitboxes
		for _, shot := range bob.Settled {
			if ack := shot.Ack; ack.Result != weapons.Hit || ack.Target != ann.ID || hitboxes[ack.Hitbox].Part != "wing" {
				t.Errorf("got %+v", ack)
			}
		}
	})
}

func TestFlyingIntoTheLevelKills(t *testing.T) {
	spawn := geom.Vec3{X: -25, Y: 7, Z: 2 - altitude} // down the arena's clear lane
	playtest.Test(t, load(t, spawn), func(t *testing.T, s *playtest.Session) {
		p := s.Join()
		s.Until("the aircraft is lost", func() bool { return len(playtest.Got[*message.Kill](p)) > 0 })
		if x := p.Frame.Self.Pose.Pos.X; math.Abs(x-30) > 0.01 {
			t.Errorf("it ended at x = %v, and the wall is at 30", x)
		}
	})
}
