package scenario

import (
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/client/legacybot"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func TestLegacyMatchesSurviveFaults(t *testing.T) { playSeeds(t, playLegacyFaultRun) }

// legacyFaultRun is a match of a legacy game, two a side, in which things keep going wrong.
type legacyFaultRun struct {
	*legacySimulation
	faults *faultRun // for its chance, its links and its repairs
	audit  *legacyAudit
	forms  map[string]legacyForm
}

// legacyFaultGames are the games that seeds play in turn.
var legacyFaultGames = []string{"air", "aavs", "heli", "../../docs/examples/infantry.toml"}

func twoASide(c *room.Config, rules *modes.Elimination) {
	c.Legacy.TeamSize = 2
	rules.TeamSize = 2
	rules.MinPlayers = 4
	rules.RoundsToWin = 2
	rules.RoundTime = 20 * time.Second
	rules.RoundDelay = 500 * ms
	rules.Intermission = time.Second
	for i := range rules.Sides {
		side := &rules.Sides[i]
		beside := side.Spawns[0]
		beside.Pos.Y += 3 * c.Game.Kinds[side.Kind].Shape.Reach()
		side.Spawns = append(slices.Clone(side.Spawns), beside)[:2]
	}
}

// playLegacyFaultRun plays the run of a seed and checks its invariants. It returns a digest of every hit.
func playLegacyFaultRun(t *testing.T, seed uint64) (digest uint32) {
	synctest.Test(t, func(t *testing.T) {
		s := newLegacyFaultRun(t, seed)
		files := s.record()
		defer func() {
			if t.Failed() {
				files()
				t.Logf("at tick %d of %s; to play it again: go test ./server/scenario -run LegacyMatches -seed %d -seeds 1", s.Now(), s.Game().Name, seed)
			}
		}()
		s.play(synctest.Wait)
		checkRecorded(t, files(), s.verdicts)
		t.Logf("%s, %v: %d verdicts, %d hits, %v", s.Game().Name, s.now.Round(time.Second), len(s.verdicts), s.audit.hits, s.faults.faults)
		digest = s.audit.digest
	})
	return digest
}

func newLegacyFaultRun(t testing.TB, seed uint64) *legacyFaultRun {
	name := legacyFaultGames[seed%uint64(len(legacyFaultGames))]
	s := &legacyFaultRun{legacySimulation: newLegacySimulation(t, name, twoASide), forms: map[string]legacyForm{}}
	s.seed = seed
	s.faults = &faultRun{simulation: s.simulation, rand: rand.New(rand.NewPCG(seed, 1)), faults: map[string]int{}}
	s.audit = newLegacyAudit(s.legacySimulation)
	return s
}

// play plays a match with faults and a while without, and then closes the room.
func (s *legacyFaultRun) play(afterStep func()) {
	for s.audit.matches == 0 || s.audit.hits < 20 {
		s.expect(s.now < 10*time.Minute, "the run does not end")
		s.step()
		afterStep()
	}
	s.checkRecovery(afterStep)
	s.Close()
	s.audit.checkVerdicts()
}

// step fills the seats, plays for a moment, and then ends the faults that are due and perhaps causes one.
func (s *legacyFaultRun) step() {
	f := s.faults
	if len(s.bots) < 4 && f.rand.IntN(5) == 0 {
		s.addPlayer()
	}
	s.run(f.upTo(200 * ms))
	f.repair()
	if len(s.bots) > 0 && f.rand.IntN(8) == 0 {
		f.faults[s.injectFault(s.bots[f.rand.IntN(len(s.bots))])]++
	}
}

func (s *legacyFaultRun) addPlayer() {
	f := s.faults
	form := []legacyForm{withAdapter, viewsOnly, noViews}[f.rand.IntN(3)]
	a := s.join(f.anyLink(), legacybot.Config{NoAdapter: form == viewsOnly, Ease: form == noViews}, time.Second/time.Duration(30+f.rand.IntN(90)))
	a.armed = true
	s.forms[a.id] = form
	s.audit.follow(a)
}

// injectFault causes a fault, most of which affect one player, and returns its name.
func (s *legacyFaultRun) injectFault(a *legacyClient) string {
	f := s.faults
	way := []*oneWayLink{a.up, a.down}[f.rand.IntN(2)]
	switch kind := f.rand.IntN(8); {
	case kind == 0:
		f.setForAWhile(&way.stalled)
		return "stall"
	case kind == 1:
		f.setForAWhile(&way.down)
		return "outage"
	case kind == 2:
		f.setForAWhile(&a.asleep)
		return "hidden tab"
	case kind == 3 && f.rand.IntN(2) == 0:
		f.setForAWhile(&s.frozen)
		return "freeze"
	case kind == 4 || kind == 5:
		s.SetJudge((s.Judge() + 1 + message.Judge(f.rand.IntN(2))) % 3)
		return "judge"
	case kind == 6 && f.rand.IntN(4) == 0:
		s.bots = slices.DeleteFunc(s.bots, func(other *legacyClient) bool { return other == a })
		a.conn.Close()
		return "leave"
	}
	a.setLink(f.anyLink())
	return "route"
}

// checkRecovery ends every fault, and checks that honest play is then neither refused nor clamped.
func (s *legacyFaultRun) checkRecovery(afterStep func()) {
	for _, r := range s.faults.repairs {
		r.undo()
	}
	for len(s.bots) < 4 {
		s.addPlayer()
	}
	for _, a := range s.bots {
		a.setLink(link.Conditions{RTT: 60 * ms})
		a.frameTime = time.Second / 60
	}
	s.SetJudge(message.ServerJudge)
	s.run(5 * time.Second)

	calm := s.Now()
	before := s.Refusals()
	for fired, seen := 0, len(s.verdicts); fired < 40; afterStep() {
		s.expect(s.Now()-calm < s.Rate().Ticks(3*time.Minute), "only %d shots were fired after the faults", fired)
		s.run(200 * ms)
		for _, v := range s.verdicts[seen:] {
			if v.Claim != nil || v.Tick < calm || v.Refusal == weapons.Dead || v.Refusal == weapons.Stale {
				continue
			}
			s.expect(!v.Refusal.Refused() && v.Clamp == history.Unclamped, "after the faults, %s: %s", s.forms[v.Shooter.ID], v.Sentence(s.Game()))
			fired++
		}
		seen = len(s.verdicts)
	}
	for i, count := range s.Refusals() {
		why := refusal.Reason(i)
		s.expect(count == before[i] || why.Routine(), "after the faults, %d messages were refused as %v", count-before[i], why)
	}
	for _, a := range s.bots {
		a.armed = false
	}
	s.run(500 * ms)
	s.audit.checkAllAnswered()
}

// TestTheLegacyFaultRunsCatchBugs shows the audit one kind of message twice or never, which it must then name.
func TestTheLegacyFaultRunsCatchBugs(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("a long run on one goroutine")
	}
	for name, c := range map[string]struct {
		kind   string
		copies int
		want   string
	}{
		"a hit that lands twice": {"hit", 2, "of a unit that had"},
		"damage without a hit":   {"hit", 0, "and the hits leave"},
		"a death without a kill": {"kill", 0, "after the kill of"},
		"a second ack":           {"fireAck", 2, "got 2 acks"},
		"a shot with no verdict": {"fire", 2, "which have"},
		"a hit without a claim":  {"hitRep", 0, "neither claimed nor"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			failure := &firstFailure{TB: t}
			defer failure.expect(t, c.want)
			s := newLegacyFaultRun(failure, 3)
			s.audit.tamper = func(m legacyMessage, see func(legacyMessage)) {
				if m["t"] != c.kind {
					see(m)
					return
				}
				delete(m, "seq")
				for range c.copies {
					see(m)
				}
			}
			s.play(func() {})
		})
	}
}
