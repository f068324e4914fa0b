package scenario

import (
	"fmt"
	"math/rand/v2"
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

// display is how a client draws: each frame is up to a share of its time longer or shorter.
type display struct {
	fps    int
	uneven float64
}

var displays = []display{{10, 0}, {12, 0.5}, {20, 0}, {30, 0.9}, {60, 0}, {240, 0.5}}

// firingRange is a shooter with a gun and a display, and a target. Both weave, and the
// shooter follows the target's chest.
type firingRange struct {
	*simulation
	shooter, target *client
	longestFrame    time.Duration
}

func newFiringRange(t *testing.T, rate sim.Rate, d display, changes ...func(*room.Config)) firingRange {
	atRate := func(c *room.Config) {
		c.Game.TickRate = rate
		c.Game.Weapons[0].Recoil = nil
	}
	s := newSimulation(t, link.Conditions{RTT: 40 * ms}, append([]func(*room.Config){immortal, atRate}, changes...)...)
	a, b := s.join(at(0, 0), 0), s.join(at(20, 0), 180)
	a.frameTime = time.Second / time.Duration(d.fps)
	spread := d.uneven * float64(a.frameTime)
	chance := rand.New(rand.NewPCG(uint64(d.fps), uint64(rate)))
	a.frameJitter = func() time.Duration { return time.Duration(spread * (2*chance.Float64() - 1)) }
	s.run(8 * time.Second) // for the input buffer to cover the frames

	weave := func(period time.Duration) int8 { return []int8{sim.FullAxis, -sim.FullAxis}[s.now/period%2] }
	b.EachFrame = func() { b.Right = weave(900 * ms) }
	a.EachFrame = func() {
		a.Right = weave(700 * ms)
		a.Aim = a.aimAt(b, torso)
	}
	s.run(500 * ms)
	return firingRange{simulation: s, shooter: a, target: b, longestFrame: a.frameTime + time.Duration(spread)}
}

// allHit waits for the last acks, checks that every shot was accepted as asked and
// hit the target, and returns how many there were.
func (r firingRange) allHit() int {
	r.Helper()
	r.run(time.Second)
	for i, shot := range r.shooter.Settled {
		ack := shot.Ack
		r.expect(ack.Result == weapons.Hit && ack.Clamp == history.Unclamped, "shot %d of %d got %+v", i, len(r.shooter.Settled), ack)
		r.expect(ack.Held || ack.Hitbox == shot.Predicted.Hitbox && ack.Origin.Dist(shot.Origin) < 1e-3, "shot %d was %+v", i, shot)
	}
	r.expect(r.shooter.Unsettled() == 0 && len(r.verdicts) == len(r.shooter.Settled), "%d verdicts and %d acks", len(r.verdicts), len(r.shooter.Settled))
	return len(r.verdicts)
}

// onEachDisplay runs a test at each tick rate and frame rate.
func onEachDisplay(t *testing.T, test func(t *testing.T, rate sim.Rate, d display)) {
	t.Parallel()
	for _, rate := range []sim.Rate{20, 64, 128} {
		for _, d := range displays {
			t.Run(fmt.Sprintf("%d ticks, %d frames", rate, d.fps), func(t *testing.T) { test(t, rate, d) })
		}
	}
}

func every(interval time.Duration) func(*room.Config) {
	return func(c *room.Config) { c.Game.Weapons[0].Interval = interval }
}

func TestTheRateOfFireIsTheSameAtEveryFrameRate(t *testing.T) {
	const held = 3 * time.Second
	onEachDisplay(t, func(t *testing.T, rate sim.Rate, d display) {
		for _, interval := range []time.Duration{10 * ms, 20 * ms, 66 * ms, 130 * ms} {
			r := newFiringRange(t, rate, d, every(interval))
			r.shooter.Trigger = true
			r.run(held)
			r.shooter.Trigger = false
			shots := r.allHit()
			// The client sees the press and the release only as it draws.
			off := (time.Duration(shots)*interval - held).Abs()
			r.expect(off <= r.longestFrame+interval+held/50, "%d shots in %v, at one every %v", shots, held, interval)
			r.expect(r.shooter.fired == shots, "the frames reported %d of %d shots", r.shooter.fired, shots)
		}
	})
}

func TestTheHeldButtonHitsWhatWasDrawnAtEveryFrameRate(t *testing.T) {
	const held, interval = 3 * time.Second, 20 * ms
	onEachDisplay(t, func(t *testing.T, rate sim.Rate, d display) {
		r := newFiringRange(t, rate, d, every(interval))
		// The button says nothing of a frame's moment, so its origin is right only to within a tick.
		r.shooter.EachFrame = func() {
			r.shooter.Right = 0
			r.shooter.Aim = r.shooter.aimAt(r.target, torso)
		}
		r.run(time.Second)
		r.shooter.Buttons = sim.Fire
		r.run(held)
		r.shooter.Buttons = 0
		shots := r.allHit()
		off := (time.Duration(shots)*interval - held).Abs()
		r.expect(off <= r.longestFrame+interval+held/50, "%d shots in %v", shots, held)
	})
}

// firingTimes taps a client's requests, and returns a function that gives the time
// from its first shot to each.
func (a *client) firingTimes() func() []sim.Time {
	times := map[weapons.ShotID]sim.Time{}
	note := func(f *message.Fire) { times[f.Shot] = message.FiredAt(sim.Tick(f.Seq), f.Moment) + f.Delay }
	a.tamper(func(u *wire.Upd) bool {
		for i := range u.Shots {
			note(&u.Shots[i])
		}
		return true
	})
	return func() (sinceFirst []sim.Time) {
		for id := range weapons.ShotID(len(times)) {
			sinceFirst = append(sinceFirst, times[id+1]-times[1])
		}
		return sinceFirst
	}
}

func TestABurstKeepsItsIntervalAtEveryFrameRate(t *testing.T) {
	onEachDisplay(t, func(t *testing.T, rate sim.Rate, d display) {
		r := newFiringRange(t, rate, d, every(30*ms), func(c *room.Config) {
			gun := &c.Game.Weapons[0]
			gun.Mode = weapons.Burst
			gun.Burst = 6
			gun.BurstPause = 300 * ms
		})
		times := r.shooter.firingTimes()
		r.shooter.Trigger = true
		r.until("the first shot", func() bool { return r.shooter.fired > 0 })
		r.shooter.Trigger = false
		r.expect(r.allHit() == 6, "a burst of 6 had %d shots", len(r.verdicts))
		last := rate.Duration(times()[5])
		r.expect((last-150*ms).Abs() < ms, "the last came %v after the first", last)
	})
}

func TestReloadsTakeAsLongAtEveryFrameRate(t *testing.T) {
	const magazine, interval, reload = 7, 25 * ms, 250 * ms
	onEachDisplay(t, func(t *testing.T, rate sim.Rate, d display) {
		r := newFiringRange(t, rate, d, every(interval), func(c *room.Config) {
			c.Game.Weapons[0].Magazine = magazine
			c.Game.Weapons[0].Reload = reload
		})
		times := r.shooter.firingTimes()
		r.shooter.Trigger = true
		r.run(3 * time.Second)
		r.shooter.Trigger = false
		r.expect(r.allHit() > 6*magazine, "%d shots", len(r.verdicts))
		for i, at := 1, times(); i < len(at); i++ {
			gap := at[i] - at[i-1]
			if i%magazine == 0 { // a reload starts with the next tick
				r.expect(gap > rate.Time(reload) && gap <= (rate.Ticks(reload)+1).Time(), "reload %d took %v", i/magazine, rate.Duration(gap))
			} else {
				r.expect(i < magazine || gap == rate.Time(interval), "shot %d came after %v", i, rate.Duration(gap))
			}
		}
	})
}

func TestASwitchOfWeaponTakesAsLongAtEveryFrameRate(t *testing.T) {
	const draw = 120 * ms
	onEachDisplay(t, func(t *testing.T, rate sim.Rate, d display) {
		r := newFiringRange(t, rate, d, every(20*ms), func(c *room.Config) {
			second := c.Game.Weapons[0]
			second.Name = "second"
			second.Draw = draw
			c.Game.Weapons = append(c.Game.Weapons, second)
			c.Game.Loadouts[0].Weapons = []uint8{0, 1}
		})
		times := r.shooter.firingTimes()
		r.shooter.Trigger = true
		r.run(500 * ms)
		r.shooter.Slot = 1
		r.run(time.Second)
		r.shooter.Trigger = false
		r.allHit()
		first := 0
		for r.shooter.Settled[first].Weapon == 0 {
			first++
		}
		gap := times()[first] - times()[first-1]
		r.expect(gap > rate.Time(draw) && gap <= rate.Ticks(draw).Time()+rate.Time(20*ms), "the switch took %v", rate.Duration(gap))
	})
}

func TestAClickIsOneShotInASlowFrame(t *testing.T) {
	t.Parallel()
	r := newFiringRange(t, 64, display{fps: 10}, every(80*ms))
	for range 5 {
		r.shooter.Trigger = true
		r.run(r.shooter.frameTime)
		r.shooter.Trigger = false
		r.run(500 * ms)
	}
	r.expect(r.allHit() == 5, "5 clicks fired %d shots", len(r.verdicts))
}

func TestNoShotsAreSavedUp(t *testing.T) {
	t.Parallel()
	for name, pause := range map[string]func(r firingRange){
		"by a stall":      func(r firingRange) { r.shooter.nextFrame += 180 * ms },
		"by a hidden tab": func(r firingRange) { r.shooter.nextFrame += 2 * time.Second },
		"by a trigger let go": func(r firingRange) {
			r.shooter.Trigger = false
			r.run(500 * ms)
			r.shooter.Trigger = true
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newFiringRange(t, 64, display{fps: 60}, every(20*ms))
			r.shooter.EachFrame = func() {
				r.expect(len(r.shooter.Frame.Fired) <= 1, "a frame fired %d shots", len(r.shooter.Frame.Fired))
			}
			r.shooter.Trigger = true
			r.run(time.Second)
			pause(r)
			r.run(3 * time.Second)
			r.expect(r.shooter.fired > 90, "%d shots", r.shooter.fired)
		})
	}
}

// A slow frame's shots arrive together. They land as a fast client's would.
func TestDelayedShotsLandAtTheRateOfFire(t *testing.T) {
	t.Parallel()
	const interval = 2 * tick
	r := newFiringRange(t, 64, display{fps: 10}, every(interval))
	r.shooter.Trigger = true
	r.run(2 * time.Second)
	r.expect(len(r.verdicts) > 50, "%d shots", len(r.verdicts))
	for i := 2; i < len(r.verdicts); i++ {
		r.expect(r.verdicts[i].Tick-r.verdicts[i-1].Tick == 2, "shot %d was judged at %d, and the one before at %d", i, r.verdicts[i].Tick, r.verdicts[i-1].Tick)
	}
}

func TestAForgedDelayGainsNothing(t *testing.T) {
	t.Parallel()
	limit := sim.Rate(64).Time(message.MaxShotDelay)
	forge := func(t *testing.T, change func(*message.Fire)) message.FireAck {
		r := newFiringRange(t, 64, display{fps: 60})
		r.shooter.tamper(func(u *wire.Upd) bool {
			for i := range u.Shots {
				change(&u.Shots[i])
			}
			return true
		})
		return r.shooter.fireAlong(r.shooter.Aim)().Ack
	}
	if ack := forge(t, func(f *message.Fire) { f.Delay = limit + 1 }); ack.Result != weapons.TooEarly {
		t.Errorf("a delay over the limit got %+v", ack)
	}
	ack := forge(t, func(f *message.Fire) {
		f.Delay = limit
		f.View.From -= 6
		f.View.To -= 6
	})
	if ack.Clamp != history.ClampedBackwards {
		t.Errorf("a delay with an older view got %+v", ack)
	}
	if ack := forge(t, func(f *message.Fire) {
		f.Delay = limit
		f.Seq -= 8
	}); ack.Result != weapons.Uncounted {
		t.Errorf("a delay from an input that had arrived got %+v", ack)
	}

	// Every input asks for shots all through the longest delay.
	r := newFiringRange(t, 64, display{fps: 60}, every(50*ms))
	var last weapons.ShotID
	r.shooter.tamper(func(u *wire.Upd) bool {
		newest := len(u.Inputs) - 1
		for i := range sim.Time(4) {
			last++
			u.Shots = append(u.Shots, message.Fire{
				Shot: last, Life: u.Life, Round: u.Round, Seq: u.First + message.Seq(newest), View: u.Inputs[newest].View, Delay: i * limit / 3,
			})
		}
		u.Inputs[newest].Shots = last
		return true
	})
	r.run(3 * time.Second)
	shots := r.shotsOf(r.shooter)
	r.expect(len(shots) > 40 && len(shots) <= 60, "%d shots in 3 s", len(shots))
	for i, first := range shots {
		for n, later := range shots[i:] {
			span := time.Duration(later.Tick-first.Tick) * tick
			r.expect(span >= time.Duration(n)*50*ms-25*ms-tick, "%d shots landed within %v", n+1, span)
		}
	}
}

// Requests that are lost come a frame late, overtake each other, and move to the stream.
func TestASlowClientLosesNoShotToABadLink(t *testing.T) {
	play(t, func(s *simulation) {
		a, _ := s.duel()
		a.frameTime = time.Second / 15
		s.run(8 * time.Second)
		a.Trigger = true
		s.run(10 * time.Second)
		a.Trigger = false
		s.run(time.Second)
		s.expect(a.fired > 980 && len(s.shotsOf(a)) == a.fired, "%d of %d shots were accepted", len(s.shotsOf(a)), a.fired)
	}, immortal, every(10*ms))
}

// The last shot of each frame is still waiting when the server checks that its input's
// shots were all fired. It must not count as a shot that was announced and held back.
func TestLateShotsThatWaitOutTheirDelayForfeitNothing(t *testing.T) {
	t.Parallel()
	r := newFiringRange(t, 64, display{fps: 8}, every(60*ms), func(c *room.Config) { c.Game.MaxRewind = 800 * ms })
	a := r.shooter
	born := r.Now()
	a.spawn(at(0, 0), 0)
	r.run(time.Second)

	// Each input is in time, and its requests come 10 ticks after it.
	var held []message.Fire
	var last weapons.ShotID
	a.tamper(func(u *wire.Upd) bool {
		for _, request := range u.Shots {
			if request.Shot > last {
				held = append(held, request)
				last = request.Shot
			}
		}
		u.Shots = nil
		return true
	})
	r.eachTick = func() {
		for len(held) > 0 && r.Now() >= born+sim.Tick(held[0].Seq)+9 {
			a.conn.Event(wire.AppendEvent(nil, &held[0]))
			held = held[1:]
		}
	}
	a.Trigger = true
	r.run(3 * time.Second)
	a.Trigger = false
	r.expect(r.allHit() > 45, "%d shots", len(r.verdicts))
}

func TestTheShadowJudgeConfirmsASlowClientsClaims(t *testing.T) {
	t.Parallel()
	for name, projectile := range map[string]weapons.Projectile{
		"hitscan": {}, "compensated": {Speed: 900, Lifetime: time.Second, Compensated: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newFiringRange(t, 64, display{fps: 10}, every(20*ms), judgedBy(message.ShadowJudge), gun(func(w *weapons.Spec) { w.Projectile = projectile }))
			r.shooter.Trigger = true
			r.run(2 * time.Second)
			r.shooter.Trigger = false
			r.run(4 * time.Second)
			report := r.Report()
			claims := r.shooter.Stats().Claims
			r.expect(claims > 90 && report.Confirmed == claims && report.Unclaimed == 0, "of %d claims: %+v", claims, report.Tally)
		})
	}
}
