package scenario

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// stall holds both directions of a client's link, or releases them.
func (a *client) stall(on bool) {
	a.up.stalled = on
	a.down.stalled = on
}

// settledDuel returns two players on a link of 40 ms, whose jitter buffers have settled.
func settledDuel(t *testing.T, options ...func(*room.Config)) (s *simulation, a, b *client) {
	s = newSimulation(t, link.Conditions{RTT: 40 * ms}, options...)
	a, b = s.duel()
	s.run(12 * time.Second)
	return s, a, b
}

func figuresOf(s *simulation) verdict.Figures {
	var ledger verdict.Ledger
	for i := range s.verdicts {
		ledger.Add(&s.verdicts[i])
	}
	return ledger.Players()[0]
}

func TestHitsSurviveAStallInWhichTheShooterTurnsBack(t *testing.T) {
	t.Parallel()
	s, a, b := settledDuel(t, immortal)
	a.Right = sim.FullAxis
	b.Right = sim.FullAxis
	s.run(500 * ms)

	var shots []func() core.Shot
	a.stall(true)
	a.Right = -sim.FullAxis
	for i := range 6 { // three in the stall, and three while the correction eases out
		shots = append(shots, a.fireAlong(a.aimAt(b, head)))
		s.run(40 * ms)
		a.stall(i < 2)
		s.run(80 * ms)
	}
	for i, settled := range shots {
		shot := settled()
		exact := shot.Ack.Clamp == history.Unclamped && shot.Ack.Origin.Dist(shot.Origin) < 1e-5
		s.expect(exact && shot.Ack.Target == b.ID && shot.Ack.Hitbox == head, "shot %d from %v got %+v", i, shot.Origin, shot.Ack)
	}

	last := &s.verdicts[2]
	sentence := last.Sentence(&s.cfg.Game)
	s.expect(s.verdicts[0].Allowance.Late > message.MaxShotLateness, "the first shot was allowed %+v", s.verdicts[0].Allowance)
	s.expect(last.Allowance.Starved > 100*ms && last.Allowance.Eye > 0.5, "the stall's last shot was allowed %+v", last.Allowance)
	s.expect(strings.Contains(sentence, "ms for snapshots that had not arrived") && strings.Contains(sentence, "at the eye"), "%s", sentence)
	s.expect((&verdict.Filter{Results: []string{"allowance"}}).Match(last), "the filter misses %s", sentence)
	f := figuresOf(s)
	s.expect(f.Allowances >= 4 && f.AllowanceSpent > 200 && f.AllowanceSpent < 350 && f.OverBudget == 0, "a stall of 280 ms gave %+v", f)
}

func TestHitsSurviveALongRunOfLostSnapshots(t *testing.T) {
	t.Parallel()
	s, a, b := settledDuel(t, immortal)
	b.Right = sim.FullAxis
	for range 2 { // the first deepens the interpolation delay, by which the view then skips ahead
		a.down.down = true
		s.run(200 * ms)
		starved := a.fireAlong(a.aimAt(b, head))
		a.down.down = false
		s.expect(starved().Ack.Clamp == history.Unclamped, "got %+v", starved().Ack)
		for range 20 {
			s.run(120 * ms)
			a.checkHit(b, head)
		}
		b.Right = -b.Right
	}
}

func TestHitsSurviveAChangeToASlowerRoute(t *testing.T) {
	t.Parallel()
	s, a, b := settledDuel(t, immortal)
	b.Right = sim.FullAxis / 4
	a.setLink(link.Conditions{RTT: 140 * ms})
	for range 20 {
		s.run(120 * ms)
		a.checkHit(b, head)
	}
	slower := slices.ContainsFunc(s.verdicts, func(v verdict.Verdict) bool { return v.Allowance.Slower > 0 })
	s.expect(slower && figuresOf(s).AllowanceSpent < 750, "got %+v", figuresOf(s))
}

func TestASteadyLinkNeedsNoAllowance(t *testing.T) {
	t.Parallel()
	s, a, b := settledDuel(t, immortal)
	for i := range 20 {
		a.Right = sim.FullAxis * int8(i%2*2-1)
		s.run(120 * ms)
		a.checkHit(b, head)
	}
	f := figuresOf(s)
	s.expect(f.Allowances == 0 && f.AllowanceSpent == 0, "got %+v", f)
}

// withPistol gives each player a second gun, which takes 100 ms to draw.
func withPistol(c *room.Config) {
	pistol := c.Game.Weapons[0]
	pistol.Name = "pistol"
	pistol.Draw = 100 * ms
	c.Game.Weapons = append(c.Game.Weapons, pistol)
	c.Game.Loadouts[0].Weapons = []uint8{0, 1}
}

func TestHitsSurviveASwitchOfWeaponInAStall(t *testing.T) {
	t.Parallel()
	for _, length := range []time.Duration{160 * ms, 200 * ms, 280 * ms} {
		s, a, b := settledDuel(t, immortal, withPistol)
		began := s.now
		a.stall(true)
		a.EachFrame = func() { a.stall(s.now < began+length) }
		rifle := a.fireAlong(a.aimAt(b, head))
		a.Slot = 1
		s.run(150 * ms)
		pistol := a.fireAlong(a.aimAt(b, head))
		for i, shot := range []core.Shot{rifle(), pistol()} {
			s.expect(shot.Ack.Result == weapons.Hit, "in a stall of %v, shot %d got %+v", length, i, shot.Ack)
		}
		f := figuresOf(s)
		s.expect(f.AllowanceSpent > 0 && f.AllowanceSpent < float64((length+2*tick)/ms), "a stall of %v gave %+v", length, f)
	}
}

func TestAReloadSurvivesTheLongestStall(t *testing.T) {
	t.Parallel()
	s, a, b := settledDuel(t)
	a.checkHit(b, torso)
	a.stall(true)
	a.Buttons = sim.Reload
	s.run(2 * a.frameTime)
	a.Buttons = 0
	s.run(300 * ms)
	a.stall(false)
	s.run(s.cfg.Game.Weapons[0].Reload + 200*ms)
	s.expect(a.Frame.Arms.Rounds() == s.cfg.Game.Weapons[0].Magazine, "it has %d rounds", a.Frame.Arms.Rounds())
}
