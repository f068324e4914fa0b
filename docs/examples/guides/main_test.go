package main

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/sim/geom"
)

// play runs a test with two players, at a round trip of 100 ms. A call that the room refuses fails it.
func play(t *testing.T, name string, test func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player)) {
	cfg, err := app.Load(game.Options{Game: name + ".toml"})
	if err != nil {
		t.Fatal(err)
	}
	cfg.Hooks.Failed = func(err error) { t.Error(err) }
	playtest.Test(t, cfg, func(t *testing.T, s *playtest.Session) {
		ann, bob := s.Join(), s.Join()
		s.Run(time.Second)
		test(t, s, ann, bob)
	})
}

func walk(s *playtest.Session, p *playtest.Player, to geom.Vec3) {
	p.WalkTo(to)
	s.Until("the player has arrived", p.Arrived)
}

// highest plays for a while, and returns the greatest height of a player's feet.
func highest(s *playtest.Session, p *playtest.Player, d time.Duration) (height float64) {
	p.EachFrame = func() { height = max(height, p.Frame.Body.Pos.Z) }
	s.Run(d)
	p.EachFrame = nil
	return height
}

func expectNoCorrections(t *testing.T, p *playtest.Player) {
	t.Helper()
	if corrections := p.Stats().Correction; corrections.Count > 0 {
		t.Errorf("the player's prediction was corrected: %+v", corrections)
	}
}
