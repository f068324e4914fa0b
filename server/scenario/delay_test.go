package scenario

import (
	"fmt"
	"testing"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

func TestADelayBuysNoOlderViewForAClientThatDrawsNewerOnes(t *testing.T) {
	t.Parallel()
	r := newFiringRange(t, 64, display{fps: 60})
	honest := r.shooter.fireAlong(r.shooter.Aim)().Ack
	r.run(time.Second)
	r.shooter.tamper(func(u *wire.Upd) bool {
		for i := range u.Shots {
			u.Shots[i].Delay = r.Rate().Time(message.MaxShotDelay)
		}
		return true
	})
	forged := r.shooter.fireAlong(r.shooter.Aim)().Ack
	r.expect(forged.Clamp == history.ClampedBackwards && forged.Rewind <= honest.Rewind+2*sim.OneTick,
		"an honest shot was rewound %v, and a delayed one %v: %+v", r.Rate().Duration(honest.Rewind), r.Rate().Duration(forged.Rewind), forged)
}

func TestADelayBuysNoShotsAfterDeath(t *testing.T) {
	t.Parallel()
	r := newFiringRange(t, 64, display{fps: 60}, func(c *room.Config) { c.Trades = true })
	r.Damage(r.target.ID, r.shooter.ID, weapons.Fatal)

	// The next input asks for two shots, and the view stays as it was before the death.
	view := r.shooter.Frame.View
	var first *message.Seq
	r.shooter.tamper(func(u *wire.Upd) bool {
		if first == nil {
			first = new(u.First + message.Seq(len(u.Inputs)-1))
			for i, delay := range []sim.Time{0, r.Rate().Time(message.MaxShotDelay)} {
				u.Shots = append(u.Shots, message.Fire{Shot: weapons.ShotID(i + 1), Life: u.Life, Round: u.Round, Seq: *first, View: view, Delay: delay})
			}
		}
		for i := range u.Inputs {
			if u.First+message.Seq(i) >= *first {
				u.Inputs[i].View = view
				u.Inputs[i].Shots = 2
			}
		}
		return true
	})
	r.run(time.Second)
	r.expect(len(r.verdicts) == 2, "%d verdicts", len(r.verdicts))
	prompt := r.verdicts[0].Refusal
	delayed := r.verdicts[1].Refusal
	r.expect(!prompt.Refused() && delayed == weapons.Dead, "the prompt shot got %v, and the delayed one %v", prompt, delayed)
}

func TestAHeldButtonWithAFrozenViewFiresFromWhereItsPlayerIs(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, link.Conditions{RTT: 40 * ms}, immortal)
	a, _ := s.duel()
	frozen := a.Frame.View
	a.tamper(func(u *wire.Upd) bool {
		for i := range u.Inputs {
			u.Inputs[i].View = frozen
		}
		return true
	})
	a.Right = sim.FullAxis
	a.Buttons = sim.Fire
	s.run(2 * time.Second)
	shots := s.shotsOf(a)
	last := shots[len(shots)-1]
	s.expect(last.Tick.Time()-last.Fired <= sim.OneTick, "it was aimed %v before it was judged", s.Rate().Duration(last.Tick.Time()-last.Fired))
}

// At these pings a shot that is fired as its frame is drawn is just within the rewind cap.
func TestNearTheRewindCapAShotWaitsForTheNextFrame(t *testing.T) {
	t.Parallel()
	const interval, held = 110 * ms, 5 * time.Second
	for _, c := range []struct {
		fps int
		rtt time.Duration
	}{{30, 280 * ms}, {20, 265 * ms}, {15, 250 * ms}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			s := newSimulation(t, link.Conditions{RTT: c.rtt}, immortal, every(interval), gun(func(w *weapons.Spec) { w.Recoil = nil }))
			a, b := s.duel()
			a.frameTime = time.Second / time.Duration(c.fps)
			a.EachFrame = func() { a.Aim = a.aimAt(b, torso) }
			s.run(12 * time.Second)
			a.Trigger = true
			s.run(held)
			a.Trigger = false
			shots := firingRange{simulation: s, shooter: a}.allHit()
			s.expect(shots >= int(held/interval), "%d shots in %v", shots, held)
		})
	}
}

func TestTheRateOfFireHoldsBeyondTheRewindCap(t *testing.T) {
	t.Parallel()
	const held = 3 * time.Second
	for _, fps := range []time.Duration{10, 30, 60} {
		for _, interval := range []time.Duration{10 * ms, 37 * ms, 90 * ms} {
			s := newSimulation(t, link.Conditions{RTT: 450 * ms}, immortal, every(interval))
			a, _ := s.duel()
			a.frameTime = time.Second / fps
			s.run(2 * time.Second)
			a.Trigger = true
			s.run(held)
			a.Trigger = false
			s.run(time.Second)
			shots := len(s.shotsOf(a))
			off := (time.Duration(shots)*interval - held).Abs()
			s.expect(shots == a.fired && off <= a.frameTime+interval, "%d of %d shots at one every %v and %d frames a second", shots, a.fired, interval, fps)
		}
	}
}
