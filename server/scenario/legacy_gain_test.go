package scenario

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/legacybot"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/link"
)

// legacyForm is what a client adds to the original messages.
type legacyForm string

const (
	withAdapter legacyForm = "with the adapter"
	viewsOnly   legacyForm = "with views on shots only"
	noViews     legacyForm = "with no views"
)

// legacyLie is a way to have one shot of a legacy client judged further back than it was drawn.
type legacyLie struct {
	older    float64 // ticks by which the shot names an older view
	onSync   bool    // which it rounds down to a sync, as if no more had come
	freeze   int     // or its view has stood still for so many poses, and in those too
	poses    int     // the shot is from where the aircraft was so many poses ago
	switches bool    // it has no view if the client's shots have one, and the other way round
	silence  int     // the poses that it holds back before the shot, to fake a stall
}

// legacyLiar flies as its bot does, and fires with each pose that it is told to.
type legacyLiar struct {
	*legacyClient
	form   legacyForm
	named  bool      // a shot of its has had a view
	places []any     // of its poses
	drawn  float64   // in the last
	frozen float64   // the view that its poses give, or 0
	truth  []float64 // for each shot, the tick that an honest one would be judged at
}

func newLegacyLiar(t *testing.T, conditions link.Conditions, form legacyForm, fps time.Duration) *legacyLiar {
	s := newLegacySimulation(t, "air")
	a := &legacyLiar{legacyClient: s.join(conditions, legacybot.Config{}, time.Second/fps), form: form}
	s.join(link.Conditions{}, legacybot.Config{}, time.Second/10)
	a.sending = func(m legacyMessage) {
		if m["t"] != "upd" {
			return
		}
		a.places = append(a.places, m["p"])
		a.drawn = m.number("drawn")
		if a.frozen != 0 {
			m["drawn"] = a.frozen
		}
		if form != withAdapter {
			delete(m, "drawn")
			delete(m, "seq")
		}
	}
	s.run(2 * time.Second)
	return a
}

func (a *legacyLiar) awaitPoses(count int) {
	for want := len(a.places) + count; len(a.places) < want; {
		a.simulation.run(ms / 2)
	}
}

// fire fires with the next pose.
func (a *legacyLiar) fire(l legacyLie) {
	s := a.simulation
	a.awaitPoses(3)
	if l.freeze > 0 {
		a.frozen = a.drawn - 0.01 // never on a sync, which would fake a stall
	}
	a.up.stalled = l.silence > 0
	a.awaitPoses(l.freeze + l.silence)
	view := a.drawn - l.older
	if l.freeze > 0 {
		view = a.frozen
	}
	if l.onSync {
		view -= math.Mod(view, float64(s.Game().PublishEvery))
	}

	truth := a.drawn
	shot := legacyMessage{"t": "fire", "fid": len(a.truth) + 1, "o": a.places[len(a.places)-1-l.poses], "d": []int{0, -1, 0}, "dm": 7}
	if (a.form == noViews) == l.switches {
		shot["view"] = view
		a.named = true
	} else if !a.named { // the newest sync is as old as the way down
		truth = (s.now - a.up.link.RTT/2).Seconds() * float64(s.Rate())
	}
	a.truth = append(a.truth, truth)
	a.up.SendEvent(a.encode(shot))
	if l.silence > 0 {
		s.run(a.up.link.RTT / 2)
	}
	a.up.stalled = false
	a.frozen = 0
}

// gains returns for each shot by how many ticks the view that judged it is before the true one, and its verdict.
func (a *legacyLiar) gains() (gains []float64, verdicts []verdict.Verdict) {
	s := a.simulation
	s.run(4 * time.Second)
	verdicts = slices.SortedFunc(slices.Values(s.verdicts), func(a, b verdict.Verdict) int { return int(a.Shot - b.Shot) })
	s.expect(len(verdicts) == len(a.truth), "%d verdicts on %d shots", len(verdicts), len(a.truth))
	for i, v := range verdicts {
		gains = append(gains, a.truth[i]-float64(v.Tick.Time()-v.Rewind)/float64(sim.OneTick))
	}
	return gains, verdicts
}

func TestALieAboutTheViewGainsLittleInTheLegacyDialect(t *testing.T) {
	t.Parallel()
	lies := []legacyLie{
		{older: 20}, // as its very first shot
		{older: 1}, {older: 3}, {older: 5}, {older: 20}, {older: 20}, {older: 9, onSync: true},
		{freeze: 1}, {freeze: 3}, {poses: 1}, {older: 12, poses: 4}, {older: 20, switches: true}, {switches: true},
	}
	for _, conditions := range []link.Conditions{{RTT: 20 * ms}, {RTT: 100 * ms}, {RTT: 60 * ms, Jitter: 20 * ms}} {
		for _, form := range []legacyForm{withAdapter, viewsOnly, noViews} {
			t.Run(fmt.Sprint("rtt ", conditions.RTT, " ", form), func(t *testing.T) {
				t.Parallel()
				worst := 0.0
				for _, fps := range []time.Duration{30, 61, 144} {
					a := newLegacyLiar(t, conditions, form, fps)
					var told []legacyLie
					for _, l := range lies {
						for _, each := range []legacyLie{l, {}, {}} {
							a.fire(each)
							told = append(told, each)
						}
					}
					jitter := conditions.Jitter.Seconds() * float64(a.simulation.Rate())
					gains, verdicts := a.gains()
					for i, gain := range gains {
						worst = max(worst, gain)
						if gain > 3+jitter {
							t.Errorf("at %d frames a second, shot %d gained %.2f ticks by %+v", fps, i+1, gain, told[i])
						}
						if told[i] == (legacyLie{}) && verdicts[i].Clamp != history.Unclamped {
							t.Errorf("at %d frames a second, the honest shot %d was clamped: %v", fps, i+1, verdicts[i].Clamp)
						}
					}
				}
				t.Logf("the most that a lie gained is %.2f ticks", worst)
				if worst < 1 {
					t.Error("so no lie was told")
				}
			})
		}
	}
}

func TestALegacyClientThatFakesStallsGainsOnlyItsBudget(t *testing.T) {
	t.Parallel()
	a := newLegacyLiar(t, link.Conditions{RTT: 40 * ms}, withAdapter, 60)
	s := a.simulation
	start := s.now
	for range 60 {
		a.fire(legacyLie{older: 12, silence: 5})
	}
	budget := 1500*ms + (s.now-start)/8
	gains, verdicts := a.gains()
	var gained time.Duration
	refused := 0
	for i, gain := range gains {
		gained += time.Duration(max(gain-3, 0) / float64(s.Rate()) * float64(time.Second))
		if verdicts[i].Allowance.OverBudget {
			refused++
		}
	}
	t.Logf("gained %v beyond 3 ticks a shot, of a budget of %v; %d shots were over it", gained, budget, refused)
	if gained > budget || gained < budget/3 || refused == 0 {
		t.Error("which is not what a budget that runs out gives")
	}
}

func TestHonestLegacyClientsKeepTheirViewsOnBurstyLinks(t *testing.T) {
	t.Parallel()
	for name, conditions := range map[string]link.Conditions{
		"loss in runs": {RTT: 150 * ms, Loss: 0.05, LossRun: link.Run{Min: 4, Max: 8}, Seed: 1},
		"stalls":       {RTT: 40 * ms, Stall: link.Stall{Min: 100 * ms, Max: 300 * ms, Every: 3 * time.Second}, Seed: 1},
	} {
		for _, form := range []legacyForm{withAdapter, viewsOnly, noViews} {
			t.Run(fmt.Sprint(name, " ", form), func(t *testing.T) {
				t.Parallel()
				s := newLegacySimulation(t, "air", func(c *room.Config, _ *modes.Elimination) {
					c.Game.Kinds[0].Health = 1_000_000
				})
				for range 2 {
					s.join(conditions, legacybot.Config{NoAdapter: form == viewsOnly, Ease: form == noViews}, time.Second/60).armed = true
				}
				s.run(90 * time.Second)
				var shots, allowed, clamped int
				for _, v := range s.verdicts {
					if v.Claim == nil {
						shots++
					}
					if v.Claim == nil && v.Allowance.Granted() {
						allowed++
					}
					if v.Claim == nil && v.Clamp == history.ClampedLag {
						clamped++
					}
				}
				t.Logf("of %d shots, %d needed an allowance, and %d were clamped by their lag", shots, allowed, clamped)
				if shots < 100 || allowed == 0 && form != noViews || 100*clamped > shots {
					t.Fail()
				}
			})
		}
	}
}
