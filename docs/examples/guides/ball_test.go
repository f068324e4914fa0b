package main

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

func ballState(p *playtest.Player) string { return p.Nearest("ball").Field("state").Choice() }

func TestCarryingTheBallWins(t *testing.T) {
	play(t, "ball", func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		s.Do(func(r *room.Room) { r.SetPlayerField(ann.ID, "points", pointsToWin-3) })
		ann.WalkTo(ann.Nearest("ball").Pos)
		s.Until("bob sees who has it", func() bool { return bob.Nearest("ball").Carrier == ann.ID })
		s.Until("the match is over", func() bool { return bob.State("phase") == "over" })
		if winner := playtest.Got[*message.MatchEnd](bob)[0].Player; winner != ann.ID {
			t.Errorf("player %d won", winner)
		}

		late := s.Join()
		s.Run(time.Second)
		if points := late.PlayerField(ann.ID, "points").Int(); points != pointsToWin || ballState(late) != "carried" {
			t.Errorf("a late joiner sees %d points, and a ball that is %s", points, ballState(late))
		}

		s.Until("the next match is on", func() bool { return bob.State("phase") == "playing" })
		s.Run(time.Second)
		if points := bob.PlayerField(ann.ID, "points").Int(); points != 0 || ballState(bob) != "home" {
			t.Errorf("it starts with %d points, and a ball that is %s", points, ballState(bob))
		}
	})
}

func TestACarrierCannotFireAndDropsTheBallOnDeath(t *testing.T) {
	play(t, "ball", func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		walk(s, ann, ann.Nearest("ball").Pos)
		walk(s, ann, geom.Vec3{X: -5})
		if _, fired := ann.Fire(ann.Aim); fired || ann.Timers("carrying") != (core.StateTimers{Active: true}) {
			t.Errorf("ann fired: %v, with %+v", fired, ann.Timers("carrying"))
		}
		s.Run(time.Second)
		bob.Shoot(ann.ID, "head")
		bob.Shoot(ann.ID, "head")
		s.Until("the ball is dropped", func() bool { return ballState(bob) == "dropped" })
		bob.WalkTo(geom.Vec3{X: -5})
		s.Until("bob has a point", func() bool { return ann.PlayerField(bob.ID, "points").Int() == 1 })
	})
}

func TestALeaversBallGoesHome(t *testing.T) {
	play(t, "ball", func(t *testing.T, s *playtest.Session, ann, bob *playtest.Player) {
		home := ann.Nearest("ball").Pos
		walk(s, ann, home)
		walk(s, ann, geom.Vec3{X: 10})
		ann.Close()
		s.Until("the ball is dropped", func() bool { return ballState(bob) == "dropped" })
		s.Run(returnAfter + time.Second)
		if pos := bob.Nearest("ball").Pos; pos != home || ballState(bob) != "home" {
			t.Errorf("the ball is %s at %v", ballState(bob), pos)
		}
	})
}
