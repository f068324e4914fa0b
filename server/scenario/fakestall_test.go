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
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// What docs/threats.md states of a player's budget.
const (
	statedBudget = 1500 * ms
	statedRefill = 8 // it gains one part in so many of the time that passes
)

// freeRewind is how many ticks a view that is frozen for 250 ms gains without any allowance.
const freeRewind = 4

// feignLoss has a client draw every snapshot, while its upds say that none has come after the one that it has now.
func (a *client) feignLoss() {
	newest := a.Frame.View.To
	frozen := history.View{From: newest, To: newest}
	a.tamper(func(u *wire.Upd) bool {
		u.Ack = min(u.Ack, newest)
		for i := range u.Inputs {
			u.Inputs[i].View = frozen
		}
		for i := range u.Shots {
			u.Shots[i].View = frozen
		}
		return true
	})
}

func TestFakedStallsGainNoMoreThanTheBudget(t *testing.T) {
	t.Parallel()
	const (
		length = 250 * ms
		rounds = 100
	)
	// Each cheat fires one shot, and returns the ticks by which that was further behind than a steady link lets it be.
	for name, cheat := range map[string]func(s *simulation, a *client) (first, last sim.Tick){
		"feigning loss": func(s *simulation, a *client) (first, last sim.Tick) {
			a.feignLoss()
			s.run(length)
			settled := a.fireAlong(a.Aim)
			s.run(2 * a.frameTime)
			a.up.filter = nil
			drawn := settled().View
			v := &s.verdicts[len(s.verdicts)-1]
			gain := (drawn.Time() - v.Used.Time()).Tick()
			return v.Fired.Tick() - gain + freeRewind + 1, v.Fired.Tick()
		},
		"holding its packets back": func(s *simulation, a *client) (first, last sim.Tick) {
			a.up.stalled = true
			settled := a.fireAlong(a.Aim)
			s.run(length + 70*ms)
			a.up.stalled = false
			settled()
			v := &s.verdicts[len(s.verdicts)-1]
			first = v.Fired.Tick() + 2
			if v.Refusal.Refused() || v.Tick-first < s.Rate().Ticks(message.MaxShotLateness) {
				return first, first - 1
			}
			return first, v.Tick
		},
	} {
		s, a, _ := settledDuel(t, immortal)
		start := s.now
		var behind sim.Tick
		gainful := 0
		for range rounds {
			first, last := cheat(s, a)
			if last >= first {
				behind += last - first + 1
				gainful++
			}
			s.run(50 * ms)
		}

		played := s.now - start
		gained := s.Rate().Duration(behind.Time())
		budget := statedBudget + played/statedRefill
		f := figuresOf(s)
		var longest sim.Time
		for i := range s.verdicts {
			longest = max(longest, s.verdicts[i].Rewind)
		}
		t.Logf("%s for %v: %d of %d shots gained %v in all, of a budget of %v; %.0f ms spent, %d over budget; the longest rewind was %v",
			name, played, gainful, rounds, gained, budget, f.AllowanceSpent, f.OverBudget, s.Rate().Duration(longest))
		s.expect(gained <= budget && gainful >= 3, "%s gained %v, with a budget of %v", name, gained, budget)
		s.expect(longest <= s.Rate().Time(s.cfg.Game.MaxRewind), "%s was rewound by %v", name, s.Rate().Duration(longest))
		s.expect(f.AllowanceSpent >= float64(gained.Milliseconds()) && f.Allowances >= gainful && f.OverBudget > 0, "%s shows as %+v", name, f)
		told := slices.ContainsFunc(s.verdicts, func(v verdict.Verdict) bool {
			return strings.Contains(v.Sentence(&s.cfg.Game), "budget for stalls was used up")
		})
		s.expect(told, "%s: no sentence tells of the budget", name)
	}
}

func TestAFrozenViewGetsNoAllowanceWhileSnapshotsAreAcknowledged(t *testing.T) {
	t.Parallel()
	s, a, _ := settledDuel(t)
	a.feignLoss()
	feign := a.up.filter
	a.tamper(func(u *wire.Upd) bool {
		ack := u.Ack
		s.must(wire.ParseUpd(u, feign(wire.AppendUpd(nil, u)), s.Now(), nil))
		u.Ack = ack
		return true
	})
	s.run(200 * ms)
	ack := a.fireAlong(a.Aim)().Ack
	s.expect(ack.Clamp == history.ClampedLag && s.verdicts[0].Allowance == verdict.Allowance{}, "got %+v", s.verdicts[0])
}

func TestAPeekWhoseInputsAreHeldBackHitsNobody(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		wall geom.Vec3 // its far end; it begins 0.45 m to the shooter's right
		hits bool
	}{
		"from behind a wall": {wall: at(1, 5)},
		"past a thin post":   {wall: at(1, -0.4), hits: true},
	} {
		s := newSimulation(t, link.Conditions{RTT: 40 * ms}, walls(at(1, -0.45), c.wall))
		a, b := s.join(at(0, 0), 0), s.join(at(20, 0), 180)
		s.run(12 * time.Second)
		a.up.stalled = true
		a.Right = sim.FullAxis
		s.run(220 * ms)
		settled := a.fireAlong(a.aimAt(b, head))
		a.Right = 0
		s.run(50 * ms)
		a.up.stalled = false
		shot := settled()
		s.expect(shot.Predicted.Target == b.ID, "%s: the peek did not clear the wall: %+v", name, shot.Predicted)
		hit := shot.Ack.Result == weapons.Hit
		s.expect(hit == c.hits && s.verdicts[0].Allowance.Covered != c.hits, "%s: %s", name, s.verdicts[0].Sentence(&s.cfg.Game))
	}
}

func TestAnEyeThatLateInputsDoNotReachIsIgnored(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		right int8
		aside float64
	}{
		"standing still": {aside: 0.1},
		"too far":        {right: sim.FullAxis, aside: -1.5},
	} {
		s, a, _ := settledDuel(t)
		a.tamper(func(u *wire.Upd) bool {
			for i := range u.Shots {
				u.Shots[i].Eye.Y += c.aside
			}
			return true
		})
		a.up.stalled = true
		a.Right = c.right
		s.run(220 * ms)
		settled := a.fireAlong(a.Aim)
		s.run(50 * ms)
		a.up.stalled = false
		ack := settled().Ack
		s.expect(!ack.Result.Refused() && ack.Origin.Y == 0, "%s: got %+v", name, ack)
	}
}

func TestAFakedStallBuysNoShotAfterDeath(t *testing.T) {
	t.Parallel()
	for name, cheat := range map[string]func(s *simulation, a, b *client) func() core.Shot{
		"feigning loss": func(s *simulation, a, b *client) func() core.Shot {
			a.down.stalled = true
			s.run(4 * tick)
			s.Damage(b.ID, a.ID, weapons.Fatal)
			s.run(200 * ms)
			return a.fireAlong(a.aimAt(b, head))
		},
		"holding its packets back": func(s *simulation, a, b *client) func() core.Shot {
			a.up.stalled = true
			settled := a.fireAlong(a.aimAt(b, head))
			s.run(100 * ms)
			s.Damage(b.ID, a.ID, weapons.Fatal)
			s.run(150 * ms)
			return settled
		},
	} {
		s, a, b := settledDuel(t, func(c *room.Config) { c.Trades = true })
		settled := cheat(s, a, b)
		s.run(50 * ms)
		a.stall(false)
		ack := settled().Ack
		s.expect(ack.Result.Refused() && s.Status(b.ID).Health == 100, "%s: got %+v", name, ack)
	}
}

func TestShotsThatAreHeldBackLandTogetherOnlyWithinTheRewindCap(t *testing.T) {
	t.Parallel()
	s, a, _ := settledDuel(t, immortal)
	a.up.stalled = true
	a.Trigger = true
	s.run(time.Second)
	a.up.stalled = false
	s.run(time.Second)

	together := map[sim.Tick]int{}
	most := 0
	for _, v := range s.shotsOf(a) {
		together[v.Tick]++
		most = max(most, together[v.Tick])
	}
	interval := s.cfg.Game.Weapons[0].Interval
	s.expect(most > 1 && most <= int(s.cfg.Game.MaxRewind/interval)+1, "%d shots landed in one tick", most)
	s.expect(len(s.shotsOf(a)) < int(2*time.Second/interval), "%d shots were fired in 2 s", len(s.shotsOf(a)))
}

func TestNeitherASpawnNorANewConnectionRefillsTheBudget(t *testing.T) {
	t.Parallel()
	for name, renew := range map[string]func(s *simulation, a *client) *client{
		"spawning": func(s *simulation, a *client) *client {
			s.kill(a)
			a.spawn(at(0, 0), 0)
			return a
		},
		"reconnecting": func(s *simulation, a *client) *client {
			s.leave(a)
			return s.joinResumable(a.Welcome().Token)
		},
	} {
		s := newSimulation(t, link.Conditions{RTT: 40 * ms}, immortal)
		a := s.joinResumable("")
		a.spawn(at(0, 0), 0)
		var gained time.Duration
		for range 10 {
			s.run(time.Second)
			for range 8 {
				a.feignLoss()
				s.run(250 * ms)
				settled := a.fireAlong(a.Aim)
				s.run(2 * a.frameTime)
				a.up.filter = nil
				drawn := settled().View
				used := s.verdicts[len(s.verdicts)-1].Used
				gained += s.Rate().Duration(max(drawn.Time()-used.Time()-freeRewind*sim.OneTick, 0))
				s.run(50 * ms)
			}
			a = renew(s, a)
		}
		budget := statedBudget + s.now/statedRefill
		t.Logf("%s 10 times in %v gained %v, of a budget of %v", name, s.now, gained, budget)
		s.expect(gained > statedBudget && gained <= budget, "%s gained %v, with a budget of %v", name, gained, budget)
	}
}

func TestALateSwitchSkipsNoDraw(t *testing.T) {
	t.Parallel()
	s, a, _ := settledDuel(t, immortal, withPistol, func(c *room.Config) { c.Game.Weapons[1].Draw = 150 * ms })
	// Its inputs say that it switched when the stall began, but it fires the rifle until just before the pistol.
	a.tamper(func(u *wire.Upd) bool {
		for i := range u.Inputs {
			u.Inputs[i].Slot = 1
		}
		for i := range u.Shots {
			u.Shots[i].Slot = uint8(u.Shots[i].Shot - 1)
		}
		return true
	})
	a.up.stalled = true
	s.run(100 * ms)
	rifle := a.fireAlong(a.Aim)
	s.run(120 * ms)
	pistol := a.fireAlong(a.Aim)
	s.run(50 * ms)
	a.up.stalled = false
	s.expect(!rifle().Ack.Result.Refused() && pistol().Ack.Result == weapons.Switching, "got %+v and %+v", rifle().Ack, pistol().Ack)
}
