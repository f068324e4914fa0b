package scenario

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

func withAndWithoutSendPolicy(t *testing.T, scenario func(s *simulation)) {
	t.Parallel()
	for name, policy := range map[string]func(*room.Config){"every tick": unchanged, "thrifty": withSendPolicy} {
		t.Run(name, func(t *testing.T) { play(t, scenario, immortal, policy) })
	}
}

func TestPlayersSeeEachOthersAimAndFacing(t *testing.T) {
	withAndWithoutSendPolicy(t, func(s *simulation) {
		a, b := s.duel()
		a.Input = sim.Input{Right: sim.FullAxis, Aim: aim(30, 20)}                            // strafes
		b.Input = sim.Input{Forward: -sim.FullAxis, Right: sim.FullAxis, Aim: aim(-120, -35)} // backs away
		check := func(when string) {
			for _, c := range []struct {
				watcher, mover *client
				facing         float64
			}{{b, a, 30 - 70}, {a, b, -120 + 45}} {
				pose := c.watcher.Sees(c.mover.ID).Pose
				facing := pose.Facing.Euler().Yaw
				s.expect(pose.Aim.Apart(c.mover.Aim) < geom.Degrees(0.05), "%s, an aim of %v is drawn as %v", when, c.mover.Aim, pose.Aim)
				s.expect((facing-geom.Degrees(c.facing)).Abs() < geom.Degrees(0.75), "%s, a facing of %v° is drawn as %v°", when, c.facing, facing.Degrees())
			}
		}
		s.run(time.Second)
		check("moving")
		a.Input = sim.Input{Aim: a.Aim}
		b.Input = sim.Input{Aim: b.Aim}
		s.run(2 * time.Second)
		check("stopped")
	})
}

func TestTheAckedDirectionIsTheOneAimed(t *testing.T) {
	withAndWithoutSendPolicy(t, func(s *simulation) {
		a, _ := s.duel()
		for _, toward := range []geom.Aim{
			aim(0.1, 0), aim(0.2, 0.001), aim(0.3, 0.002), // a slow turn, under the send threshold
			aim(170, 60), aim(-10, -89), // flicks
			aim(179, 0), aim(-179, 0),
		} {
			a.Aim = toward
			ack := a.fireAlong(toward)().Ack
			s.expect(!ack.Result.Refused() && ack.Aim == toward, "aimed %v, and got %+v", toward, ack)
		}
	})
}

func TestRemoteBodiesTurnTheShortWay(t *testing.T) {
	withAndWithoutSendPolicy(t, func(s *simulation) {
		a, b := s.duel()
		b.Input = sim.Input{Forward: 1, Aim: aim(179, 0)} // creeping keeps the legs in line with the aim
		s.run(time.Second)
		between := 0
		a.EachFrame = func() {
			pose := a.Sees(b.ID).Pose
			for _, yaw := range []geom.Angle{pose.Aim.Yaw, pose.Facing.Euler().Yaw} {
				s.expect((yaw-geom.Degrees(180)).Abs() < geom.Degrees(1.5), "swung round to %v°", yaw.Degrees())
			}
			if (pose.Aim.Yaw - geom.Degrees(180)).Abs() < geom.Degrees(0.8) {
				between++
			}
		}
		for range 10 {
			b.Aim.Yaw = -b.Aim.Yaw
			s.run(400 * ms)
		}
		s.expect(between > 0, "no frame fell inside a turn")
	})
}
