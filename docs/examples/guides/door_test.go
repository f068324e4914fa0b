package main

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/sim/geom"
)

func TestTheGateOpensForARunnerAndShutsAgain(t *testing.T) {
	play(t, "door", func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		shut := bob.Nearest("gate").Pos
		ann.WalkTo(geom.Vec3{X: 10})
		s.Until("bob sees it open", func() bool { return bob.Nearest("gate").Pos.Z == shut.Z+3 })
		s.Until("ann is through", ann.Arrived)
		s.Until("bob sees it shut", func() bool { return bob.Nearest("gate").Pos == shut })
		expectNoCorrections(t, ann)

		if shot := ann.Shoot(bob.ID, "head"); shot.Ack.Entity != bob.Nearest("gate").ID {
			t.Errorf("the shot's ack is %+v, want it to end in the gate", shot.Ack)
		}
	})
}

func TestTheLiftCarriesItsRiderToTheLedge(t *testing.T) {
	play(t, "door", func(t *testing.T, s *playtest.Session, ann, _ *playtest.Player) {
		walk(s, ann, geom.Vec3{X: -10.5, Y: -10.5})
		s.Until("ann is up", func() bool { return ann.Frame.Body.Pos.Z > 4.19 })
		walk(s, ann, geom.Vec3{X: -15, Y: -10.5, Z: 4.2})
		s.Until("the lift is down again", func() bool { return ann.Nearest("lift").Pos.Z < 0.1 })
		if pos := ann.Frame.Body.Pos; pos.Z < 4.19 {
			t.Errorf("ann is at %v, and not on the ledge", pos)
		}
	})
}

func TestOnlyUseAtTheSwitchOpensTheVault(t *testing.T) {
	play(t, "door", func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		shut := ann.Nearest("vault").Pos
		bob.Tap("use")
		walk(s, ann, ann.Nearest("switch").Pos)
		bob.WalkTo(geom.Vec3{X: 3, Y: 10})
		s.Run(5 * time.Second)
		if ann.Nearest("vault").Pos != shut || bob.Arrived() {
			t.Fatalf("the vault's door is at %v, and bob at %v", ann.Nearest("vault").Pos, bob.Frame.Body.Pos)
		}

		ann.Tap("use")
		s.Until("bob is in the vault", bob.Arrived)
	})
}
