package playtest_test

import (
	"testing"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// This file runs the sample of docs/rules.md, on the rules that that page shows.

type vampire struct{ modes.Deathmatch }

func (v *vampire) Kill(r *room.Room, kill message.Kill) {
	if kill.Scored {
		r.Heal(kill.Killer, 50)
	}
	v.Deathmatch.Kill(r, kill)
}

func TestAKillHealsTheKiller(t *testing.T) {
	cfg := gametest.Deathmatch()
	cfg.Rules = func() room.Rules { return new(vampire) }
	playtest.Test(t, cfg, func(_ *testing.T, s *playtest.Session) {
		ann, bob := s.Join(), s.Join()
		s.Do(func(r *room.Room) { r.Damage(sim.Nobody, ann.ID, 60) })
		ann.WalkTo(bob.Frame.Self.Pose.Pos.Add(geom.Vec3{X: 1}))
		s.Until("ann is next to bob", ann.Arrived)
		ann.Shoot(bob.ID, "head")
		ann.Shoot(bob.ID, "head")
		s.Until("ann is healed", func() bool { return ann.Frame.Self.Health == 90 })
	})
}
