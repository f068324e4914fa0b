package history

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/sim"
)

var limits = ViewLimits{MaxRewind: moment(26), MaxSpan: 8, MaxDelay: moment(10)}

// watch drives a ViewBounds as a room does. A tick's snapshot is published after its
// shots, so during the tick now the newest is that of now-1.
type watch struct {
	*ViewBounds
	now    sim.Tick
	link   Link
	unsent []sim.Tick
}

// newWatch returns a client in tick 100 that has sent no input yet. Its link
// explains any lag.
func newWatch(unsent ...sim.Tick) *watch {
	w := &watch{ViewBounds: NewViewBounds(NewBuffer(64, precision), limits), link: Link{RTT: moment(100)}, unsent: unsent}
	for w.now < 100 {
		w.tick()
	}
	return w
}

func (w *watch) tick() {
	w.buffer.Record(w.now, sim.BodySet{})
	if !slices.Contains(w.unsent, w.now) {
		w.Sent(w.now)
	}
	w.now++
	w.Begin(w.now, w.link)
}

func viewOf(t sim.Time) View { return view(t.Tick(), t.Tick()+1, sim.Fraction(t)) }

// input runs the next tick with an input that has the given lag.
func (w *watch) input(lag sim.Time, early sim.Tick) {
	w.tick()
	w.Observe(w.now, early, viewOf(w.now.Time()-lag))
}

// shot is fired at the very end of the running tick.
func (w *watch) shot(t *testing.T, claimed, want View, wantWhy Clamp) {
	t.Helper()
	if got, why := w.Bound(claimed, w.now, w.now.Time(), w.now); got != want || why != wantWhy {
		t.Errorf("in tick %d, %+v became %+v (%v), want %+v (%v)", w.now, claimed, got, why, want, wantWhy)
	}
}

// edge checks that a shot may reach back to oldest and not a 256th further.
func (w *watch) edge(t *testing.T, oldest sim.Time, why Clamp) {
	t.Helper()
	w.shot(t, viewOf(oldest-1), viewOf(oldest), why)
	w.shot(t, viewOf(oldest), viewOf(oldest), Unclamped)
}

func TestAViewCannotBeFromTheFuture(t *testing.T) {
	newWatch().shot(t, view(99, 99, 0), view(99, 99, 0), Unclamped)
	newWatch().shot(t, view(99, 100, 0), view(99, 99, 0), ClampedFuture)
	newWatch().shot(t, view(30000, 30001, 9), view(99, 99, 0), ClampedFuture)
}

func TestAViewNamesOnlySnapshotsThatWereSent(t *testing.T) {
	newWatch(91).shot(t, view(90, 92, 64), view(90, 92, 64), Unclamped)
	newWatch(91).shot(t, view(90, 91, 128), view(90, 92, 64), ClampedUnsent)
	newWatch(91).shot(t, view(91, 92, 128), view(90, 92, 192), ClampedUnsent)
}

func TestAViewSpansFewTicks(t *testing.T) {
	newWatch().shot(t, view(80, 88, 128), view(80, 88, 128), Unclamped)
	newWatch().shot(t, view(80, 89, 128), view(84, 85, 128), ClampedSpan)
	newWatch().shot(t, view(81, 80, 128), view(80, 81, 128), ClampedSpan)
}

func TestAViewIsNoEarlierThanThatOfAnEarlierInput(t *testing.T) {
	w := newWatch()
	w.input(moment(10), 0)
	w.input(moment(10), 0) // a shot's own input is made after it, and does not bind it
	w.edge(t, moment(91), ClampedBackwards)
}

func TestAViewIsNoEarlierThanThatOfAnEarlierShot(t *testing.T) {
	w := newWatch()
	w.shot(t, view(90, 91, 7), view(90, 91, 7), Unclamped)
	w.edge(t, moment(90)+7, ClampedBackwards)
	w.tick()
	w.edge(t, moment(90)+7, ClampedBackwards)
}

func TestWaitingAtTheSnapshotOfASpawnDoesNotLowerTheLag(t *testing.T) {
	for _, spawned := range []bool{true, false} {
		w := newWatch()
		w.input(moment(10), 0)
		spawn := w.now - 6
		if spawned {
			w.SentStint(spawn, sim.Stint{Life: 1})
		}
		w.tick()
		w.Observe(w.now, 0, view(spawn, spawn, 0))
		if kept := w.Lag() == moment(10); kept != spawned {
			t.Errorf("spawned is %v, and the lag is %v", spawned, w.Lag())
		}
	}
}

func TestALateShotIsBoundAsOfItsOwnInput(t *testing.T) {
	w := newWatch()
	for range 10 {
		w.input(moment(10), 0)
	}
	if got, why := w.Bound(view(92, 93, 0), 103, moment(102), w.now); why != Unclamped {
		t.Errorf("the view became %+v (%v)", got, why)
	}
}

func TestAShotMayExceedTheLagByTheSlackAndTheJitter(t *testing.T) {
	for _, jitter := range []sim.Time{0, moment(1.5)} {
		w := newWatch()
		w.link.Jitter = jitter
		w.input(moment(10), 0)
		w.edge(t, w.now.Time()-moment(10+1.375)-jitter, ClampedLag)
	}
}

func TestNoShotReachesPastTheRewindCap(t *testing.T) {
	w := newWatch()
	w.input(moment(40), 0)
	w.edge(t, w.now.Time()-limits.MaxRewind, ClampedRewind)

	// Between snapshots 7 ticks apart, no fraction falls exactly on the cap.
	newWatch(71, 72, 73, 74, 75, 76).shot(t, view(60, 61, 0), view(70, 77, 147), ClampedRewind)
}

func TestAClientThatWasSentNothingLatelyShootsAtThePresent(t *testing.T) {
	w := newWatch()
	for w.now < 99+26 {
		w.unsent = append(w.unsent, w.now)
		w.tick()
	}
	w.shot(t, view(99, 99, 0), view(99, 99, 0), Unclamped)
	w.unsent = append(w.unsent, w.now)
	w.tick()
	w.shot(t, view(99, 99, 0), view(125, 125, 0), ClampedRewind)
}

func TestTheNewestSnapshotSentIsNeverTooFarBehindTheLag(t *testing.T) {
	w := newWatch(101, 102, 103, 104, 105, 106)
	w.input(moment(2), 0)
	for w.now < 107 {
		w.tick()
	}
	w.shot(t, view(100, 100, 0), view(100, 100, 0), Unclamped)
}

func TestTheLagEstimateRisesByThreePercentOfElapsedTime(t *testing.T) {
	for _, c := range []struct {
		name       string
		claimed    float64
		every      sim.Tick
		wantAfter  float64
		afterTicks sim.Tick
	}{
		{"up", 20, 1, 13, 96},
		{"but down at once", 2, 1, 2, 1},
		{"with inputs missing", 20, 8, 13, 96},
		{"and stops at the claim", 11, 1, 11, 96},
	} {
		w := newWatch()
		w.input(moment(10), 0)
		for elapsed := sim.Tick(0); elapsed < c.afterTicks; elapsed += c.every {
			for range c.every - 1 {
				w.tick()
			}
			w.input(moment(c.claimed), 0)
		}
		if w.lag != moment(c.wantAfter) {
			t.Errorf("%s: the estimate is %d, want %d", c.name, w.lag, moment(c.wantAfter))
		}
	}
}

func TestTheLinkPutsACeilingOnTheLag(t *testing.T) {
	const rtt, jitter, early, slack = 4, 1, 3, 1.375
	link := Link{RTT: moment(rtt), Jitter: moment(jitter)}

	w := newWatch()
	w.link = link
	w.tick()
	w.edge(t, w.now.Time()-limits.MaxDelay-moment(rtt+jitter+slack+jitter), ClampedLag) // before any input

	w = newWatch()
	w.link = link
	for range 1000 {
		w.input(moment(25), early)
	}
	w.edge(t, w.now.Time()-limits.MaxDelay-moment(rtt+jitter+early+slack+jitter), ClampedLag)
}

// The client draws at any frame rate from the snapshots that survive the link,
// loses inputs too, fires in every frame, and stretches its lag as fast as the
// estimate may follow.
func TestAnHonestClientIsNeverClamped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		chance := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		frame := sim.Time(rapid.IntRange(64, 546).Draw(t, "frame")) // 256 to 30 a second
		lag := moment(rapid.Float64Range(8, 14).Draw(t, "lag"))
		stretch := sim.Time(rapid.IntRange(-1, 1).Draw(t, "stretch"))

		w := newWatch()
		lost := map[sim.Tick]bool{}
		w.link = Link{RTT: moment(12)}
		for tick := range sim.Tick(500) {
			lost[tick] = tick%4 != 0 && chance.IntN(5) == 0
		}
		draw := func(clock sim.Time) View {
			drifted := min(max(lag+stretch*(clock-moment(100))/32, moment(6)), moment(20))
			return ViewAt(clock-drifted, 1000, limits.MaxSpan, func(tick sim.Tick) bool { return !lost[tick] })
		}
		for clock := w.now.Time(); w.now < 400; {
			w.tick()
			first := clock
			for clock < w.now.Time() {
				clock += frame
			}
			if chance.IntN(10) != 0 {
				w.Observe(w.now, 2, draw(clock-frame))
			}
			for fired := first; fired < clock; fired += frame {
				if got, why := w.Bound(draw(fired), w.now, fired, w.now); why != Unclamped || got != draw(fired) {
					t.Fatalf("in tick %d, %+v became %+v (%v)", w.now, draw(fired), got, why)
				}
			}
		}
	})
}

func TestWhateverIsClaimedTheViewIsOneThatWasSent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ticks := rapid.Map(rapid.Int64Range(50, 140), func(n int64) sim.Tick { return sim.Tick(n) })
		views := rapid.Custom(func(t *rapid.T) View {
			return view(ticks.Draw(t, "from"), ticks.Draw(t, "to"), sim.Fraction(rapid.Uint8().Draw(t, "fraction")))
		})
		w := newWatch(rapid.SliceOfN(ticks, 0, 20).Draw(t, "unsent")...)
		var last View
		for range 20 {
			w.tick()
			w.Observe(w.now, 0, views.Draw(t, "input"))
			claimed := views.Draw(t, "shot")
			got, why := w.Bound(claimed, w.now, w.now.Time(), w.now)
			switch {
			case slices.Contains(w.unsent, got.From) || slices.Contains(w.unsent, got.To) || got.To >= w.now:
				t.Fatalf("%+v was not sent", got)
			case got.To < got.From || got.To-got.From > limits.MaxSpan:
				t.Fatalf("%+v has a bad span", got)
			case w.now.Time()-got.Time() > limits.MaxRewind:
				t.Fatalf("in tick %d, %+v is past the cap", w.now, got)
			case got.Time() < last.Time():
				t.Fatalf("%+v follows %+v", got, last)
			case (why == Unclamped) != (got == claimed):
				t.Fatalf("%+v became %+v, and the reason is %q", claimed, got, why)
			}
			last = got
		}
	})
}

func TestClampsHaveTheirWireValuesAndNames(t *testing.T) {
	for value, want := range []string{"none", "future", "unsent", "span", "backwards", "lag", "rewind", "stall", "unknown"} {
		if got := Clamp(value).String(); got != want {
			t.Errorf("clamp %d is %q, want %q", value, got, want)
		}
	}
}
