package scenario

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/weapons"
)

// checkRecovered checks that play is back to normal: no late input, no correction, a
// shot that lands unclamped, and no more rewind than the link calls for.
func (a *client) checkRecovered(other *client, rtt time.Duration) {
	s := a.simulation
	s.Helper()
	late := a.conn.Refusals()[refusal.LateInput]
	corrections := a.Stats().Correction.Count
	a.roam()
	s.run(2 * time.Second)
	a.checkHit(other, head)
	a.standStill()
	s.run(2 * time.Second)
	a.checkConverged()
	rewind := s.Rate().Duration(a.Settled[len(a.Settled)-1].Ack.Rewind)
	s.expect(a.conn.Refusals()[refusal.LateInput] == late && a.Stats().Correction.Count == corrections, "inputs are still late")
	s.expect(rewind < rtt+2*s.link.Jitter+200*ms, "a rewind of %v at an RTT of %v", rewind, rtt)
}

func TestAClientFollowsChangesOfRoute(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		for _, rtt := range []time.Duration{20 * ms, 200 * ms, 40 * ms} {
			route := s.link
			route.RTT = rtt
			a.setLink(route)
			s.run(8 * time.Second)
			a.checkRecovered(b, rtt)
		}
	}, immortal)
}

func TestALinkThatTheServerSlowsIsNotTakenForCheating(t *testing.T) {
	t.Parallel()
	for _, told := range []bool{true, false} {
		s := newSimulation(t, link.Conditions{}, immortal)
		a := s.join(at(0, 0), 0)
		s.run(2 * time.Second)
		a.setLink(link.Conditions{RTT: 200 * ms})
		if told {
			a.conn.Relink()
		}
		s.run(1500 * ms)
		a.Trigger = true
		s.run(6 * time.Second)
		f := figuresOf(s)
		s.expect(f.Shots > 30 && !s.anyClamped() && (f.Allowances == 0) == told, "told: %v; got %+v", told, f)
	}
}

func TestTheInputBufferGivesWayToTheRewindCap(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, link.Conditions{}, immortal)
	s.link.RTT = s.cfg.Game.MaxRTT()
	a := s.join(at(0, 0), 0)
	for range 8 { // hiccups, each of which asks for the deepest buffers
		a.up.stalled = true
		a.down.stalled = true
		s.run(120 * ms)
		a.up.stalled = false
		a.down.stalled = false
		s.run(time.Second)
	}
	a.Trigger = true
	s.run(3 * time.Second)
	s.expect(len(s.verdicts) > 20 && !s.anyClamped(), "%d shots, the first rewound by %v", len(s.verdicts), s.Rate().Duration(s.verdicts[0].Rewind))
}

func (s *simulation) anyClamped() bool {
	return slices.ContainsFunc(s.verdicts, func(v verdict.Verdict) bool { return v.Clamp != history.Unclamped })
}

func TestAClientRecoversFromEveryKindOfPause(t *testing.T) {
	if testing.Short() {
		t.Skip("a long run on one goroutine")
	}
	play(t, func(s *simulation) {
		a, b := s.duel()
		for _, length := range []time.Duration{300 * ms, 3 * time.Second} {
			for _, pause := range []func(on bool){
				func(on bool) { a.asleep = on },
				func(on bool) { a.up.stalled = on },
				func(on bool) { a.down.stalled = on },
				func(on bool) {
					a.up.stalled = on
					a.down.stalled = on
				},
				func(on bool) { s.frozen = on },
			} {
				pause(true)
				s.run(length)
				pause(false)
				s.run(4 * time.Second)
				a.checkRecovered(b, s.link.RTT)
			}
		}
	}, immortal)
}

func TestAStarvedClientHoldsAndNeverExtrapolates(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		b.Right = sim.FullAxis
		s.run(time.Second)
		a.down.filter = dropAll
		limit := s.Body(b.ID).Pos.Y + 0.004
		last := a.Frame.View.Time()
		a.EachFrame = func() {
			s.expect(a.Frame.View.Time() >= last, "the view ran backwards")
			last = a.Frame.View.Time()
		}
		s.run(time.Second)
		s.expect(a.Sees(b.ID).Pose.Pos.Y <= limit, "drawn at %v, beyond the last snapshot's %v", a.Sees(b.ID).Pose.Pos.Y, limit)
		a.down.filter = nil
		s.run(time.Second)
		s.expect(a.Sees(b.ID).Pose.Pos.Y > limit+8, "still held at %v", a.Sees(b.ID).Pose.Pos.Y)
	})
}

func TestACorrectionEasesOutOfThePicture(t *testing.T) {
	play(t, func(s *simulation) {
		a, _ := s.duel()
		a.Right = sim.FullAxis
		s.run(time.Second)
		last := a.Frame.Eye
		a.EachFrame = func() {
			s.expect(a.Frame.Eye.Dist(last) < 0.25, "the camera jumped %v m", a.Frame.Eye.Dist(last))
			last = a.Frame.Eye
		}
		s.expect(!s.clean() || a.Stats().Missed == 0, "%d inputs missed their ticks on a clean link", a.Stats().Missed)
		a.Right = 0
		a.up.filter = dropAll // the server runs on for a while
		s.run(170 * ms)
		a.up.filter = nil
		s.run(2 * time.Second)
		s.expect(a.Stats().Missed > 0, "no input missed its tick")
		s.expect(a.Stats().Correction.Sum > 0.3, "corrections: %+v", a.Stats().Correction)
		a.checkConverged()
	})
}

func TestTheSendPolicySavesDatagramsAndPredictsExactly(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		rate := func() int {
			s.run(time.Second)
			before := a.Stats().UpdBytes.Count
			s.run(4 * time.Second)
			return (a.Stats().UpdBytes.Count - before) / 4
		}
		a.Forward = sim.FullAxis
		idle := rate()
		a.EachFrame = func() { a.Aim.Yaw += geom.Degrees(1) }
		turning := rate()
		s.expect(idle >= 8 && idle <= 10 && turning >= 20 && turning <= 30, "%d datagrams a second running straight, %d turning", idle, turning)

		a.standStill()
		a.Aim.Yaw += geom.Degrees(0.3) // under the threshold, so it waits for the end of the silence
		s.run(time.Second)
		s.expect(b.Sees(a.ID).Pose.Aim.Apart(a.Aim) < geom.Degrees(0.05), "the last small turn never arrived")
		s.expect(!s.clean() || a.Stats().Correction.Count == 0, "corrections: %+v", a.Stats().Correction)
	}, withSendPolicy)
}

func TestAFailedSendDoesNotCountAsSent(t *testing.T) {
	play(t, func(s *simulation) {
		a, _ := s.duel()
		sent := a.Stats().UpdBytes.Count
		s.until("a datagram leaves", func() bool { return a.Stats().UpdBytes.Count > sent })
		a.Aim = aim(10, 0)
		a.up.congested = func() bool { return true }
		s.run(50 * ms)
		s.expect(a.Stats().UpdBytes.Count == sent+1, "a refused datagram was counted")
		a.up.congested = nil
		s.run(a.frameTime)
		s.expect(a.Stats().UpdBytes.Count == sent+2, "the turn waited for the end of the silence")
	}, withSendPolicy)
}

func TestThresholdsHoldAPoseButNotItsEnd(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		var published []geom.Angle
		a.EachFrame = func() {
			if yaw := a.Sees(b.ID).Pose.Aim.Yaw; !slices.Contains(published, yaw) {
				published = append(published, yaw)
			}
		}
		b.EachFrame = func() { b.Aim.Yaw += geom.Degrees(0.2) }
		s.run(time.Second)
		b.standStill()
		s.run(time.Second)
		s.expect(len(published) < 25, "a turn of 18° was drawn in %d steps", len(published))
		s.expect(a.Sees(b.ID).Pose.Aim.Apart(b.Aim) < geom.Degrees(0.05), "the end of the turn was not published")
	}, func(c *room.Config) {
		c.Thresholds = room.Thresholds{Distance: 1, Angle: geom.Degrees(5), MaxInterval: time.Minute}
	})
}

func TestTheFirstShotsAfterJoiningAreNotClamped(t *testing.T) {
	play(t, func(s *simulation) {
		for i := range 12 {
			a := s.join(at(0, float64(i)), 0)
			a.Trigger = true
			s.run(700*ms + time.Duration(i)*ms)
			a.standStill()
		}
		for _, v := range s.verdicts {
			s.expect(v.Clamp == history.Unclamped, "got %+v", v)
		}
		s.expect(len(s.verdicts) > 48, "only %d shots", len(s.verdicts))
	}, immortal)
}

func TestAShotLostBeforeALongPauseIsStillAcked(t *testing.T) {
	play(t, func(s *simulation) {
		a, _ := s.duel()
		a.up.filter = dropAll
		settled := a.fireAlong(a.Aim)
		s.run(2 * a.frameTime)
		a.up.filter = nil
		a.asleep = true
		s.run(3 * time.Second)
		a.asleep = false
		s.expect(settled().Ack.Result == weapons.TooLate && a.Unsettled() == 0, "got %+v", a.Settled)
	})
}

func TestAGameServesItsStatedRTTUnclamped(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*room.Config){
		"default": unchanged,
		"thrifty": withSendPolicy,
		"20 Hz": func(c *room.Config) {
			c.Game.TickRate = 20
			c.Game.MaxRewind = 500 * ms
		},
		"128 Hz": func(c *room.Config) {
			c.Game.TickRate = 128
			c.Game.PublishEvery = 4
		},
	} {
		for beyond, wantClamps := range map[time.Duration]bool{0: false, 200 * ms: true} {
			s := newSimulation(t, link.Conditions{}, immortal, change)
			s.link.RTT = s.cfg.Game.MaxRTT() + beyond
			s.join(at(0, 0), 0).Trigger = true
			s.run(15 * time.Second)
			clamped := s.anyClamped()
			s.expect(len(s.verdicts) > 100 && clamped == wantClamps, "%s at %v: %d shots, clamped: %v", name, s.link.RTT, len(s.verdicts), clamped)
		}
	}
}

func TestARoundTripTooLongToPlayGivesAWarning(t *testing.T) {
	s := newSimulation(t, link.Conditions{RTT: 1600 * ms})
	warning := s.join(at(0, 0), 0).Warning()
	s.expect(strings.Contains(warning, "too long"), "the warning is %q", warning)
}
