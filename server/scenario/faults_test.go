package scenario

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first seed of TestMatchesSurviveFaults")
	seedCount = flag.Uint64("seeds", 3, "how many seeds TestMatchesSurviveFaults plays")
)

func TestMatchesSurviveFaults(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("a long run on one goroutine")
	}
	for i := range *seedCount {
		t.Run(fmt.Sprint("seed ", *firstSeed+i), func(t *testing.T) {
			t.Parallel()
			if digest := simulate(t, *firstSeed+i); i == 0 && simulate(t, *firstSeed) != digest {
				t.Error("the same seed played another match")
			}
		})
	}
}

// storm is two matches of a built-in game in which things keep going wrong.
type storm struct {
	*stage
	chance   *rand.Rand
	graph    *nav.Graph
	books    *books
	fighters []*fighter // those in the room
	joins    int
	repairs  []repair
	faults   map[string]int
}

// repair ends a fault.
type repair struct {
	due  time.Duration
	mend func()
}

// simulate plays the storm of a seed and checks its invariants. It returns a digest of
// every snapshot.
func simulate(t *testing.T, seed uint64) (digest uint32) {
	name := []string{"deathmatch", "teams", "coop"}[seed%3]
	// In a bubble the match can wait for its recorder, which it would otherwise outrun.
	synctest.Test(t, func(t *testing.T) {
		s := &storm{stage: newStage(t, link.Conditions{}, brief(t, name)), chance: rand.New(rand.NewPCG(seed, 0)), graph: arenaGraph(), faults: map[string]int{}}
		s.seed, s.books = seed, openBooks(s.stage)
		files := s.record()
		defer func() {
			if t.Failed() {
				files()
				t.Logf("at tick %d of %s; to play it again: go test ./server/scenario -run Faults -seed %d -seeds 1", s.Now(), name, seed)
			}
		}()
		for range 4 {
			s.arrive()
		}
		for s.books.matches < 2 {
			s.expect(s.now < 5*time.Minute, "the match does not end")
			s.step()
			synctest.Wait()
		}
		s.recover()
		s.books.agree(s.fighters)
		s.Close()
		s.books.balance(s.fighters)
		traced := holdExactly(t, files(), s.verdicts)
		t.Logf("%s, %v: %d verdicts, %d traced again, %d kills, %v", name, s.now.Round(time.Second), len(s.verdicts), traced, s.books.slain, s.faults)
		digest = s.books.digest
	})
	return digest
}

var arenaGraph = sync.OnceValue(func() *nav.Graph { return nav.Build(gametest.Deathmatch().Level, nav.Agent{}) })

// brief makes a room play a built-in game whose matches and pauses are short.
func brief(t *testing.T, name string) func(*room.Config) {
	return func(c *room.Config) {
		cfg, err := game.Load(game.Options{Game: name})
		if err != nil {
			t.Fatal(err)
		}
		rules := cfg.Rules()
		switch m := rules.(type) {
		case *modes.Deathmatch:
			m.KillLimit = 3
			m.TimeLimit = time.Minute
			m.Intermission = time.Second
		case *modes.Elimination:
			m.RoundsToWin = 2
			m.RoundTime = 20 * time.Second
			m.Countdown = 500 * ms
			m.RoundDelay = 500 * ms
			m.Intermission = time.Second
		case *modes.Coop:
			m.Waves = 2
			m.FirstWave = 2
			m.WaveGrowth = 1
			m.WaveDelay = 500 * ms
			m.Intermission = time.Second
			m.Graph = arenaGraph()
		}
		cfg.Hooks = c.Hooks
		cfg.Resume = 2 * time.Second
		cfg.Rules = func() room.Rules { return rules }
		*c = cfg
	}
}

// step plays for a moment, and then mends what is due and perhaps breaks something.
func (s *storm) step() {
	s.run(s.upTo(200 * ms))
	s.repairs = slices.DeleteFunc(s.repairs, func(r repair) bool {
		if r.due <= s.now {
			r.mend()
		}
		return r.due <= s.now
	})
	if s.chance.IntN(5) == 0 {
		s.faults[s.strike(s.fighters[s.chance.IntN(len(s.fighters))])]++
	}
}

// strike causes a fault, most of which befall one player, and returns its name.
func (s *storm) strike(f *fighter) string {
	way := []*path{f.up, f.down}[s.chance.IntN(2)]
	switch kind := s.chance.IntN(11); {
	case kind == 0:
		s.awhile(&way.stalled)
		return "stall"
	case kind == 1:
		s.awhile(&way.severed)
		return "outage"
	case kind == 2:
		s.awhile(&f.asleep)
		return "hidden tab"
	case kind == 3 && s.chance.IntN(2) == 0:
		s.awhile(&s.frozen)
		return "freeze"
	case kind == 4:
		way.congested = func() bool { return s.chance.IntN(3) > 0 }
		s.repairs = append(s.repairs, repair{s.now + s.upTo(time.Second), func() { way.congested = nil }})
		return "congestion"
	case kind == 5:
		s.SetJudge((s.Judge() + 1 + message.Judge(s.chance.IntN(2))) % 3)
		return "judge"
	case kind == 6 && len(s.fighters) < 6:
		s.arrive()
		return "join"
	case kind == 7 && len(s.fighters) > 3:
		s.vanish(f)
		f.conn.Close()
		return "leave"
	case kind >= 9 && len(s.fighters) > 2 && f.Welcome() != nil && f.Welcome().Token != "":
		s.vanish(f)
		noticed := []time.Duration{0, 10 * time.Second}[kind-9] // at once, or by a timeout
		s.repairs = append(s.repairs, repair{s.now + noticed, f.conn.Close})
		s.repairs = append(s.repairs, repair{s.now + s.upTo(3*time.Second), func() { s.enter(core.Config{Name: f.name, Resume: f.Welcome().Token}) }})
		return "resume"
	}
	f.reroute(s.anyLink())
	return "route"
}

// awhile sets a fault, mostly for a moment and sometimes for seconds.
func (s *storm) awhile(fault *bool) {
	*fault = true
	s.repairs = append(s.repairs, repair{s.now + s.upTo([]time.Duration{150 * ms, 600 * ms, 3 * time.Second}[s.chance.IntN(3)]), func() { *fault = false }})
}

func (s *storm) arrive() {
	s.joins++
	s.enter(core.Config{Name: fmt.Sprint("fighter ", s.joins), Resumable: s.chance.IntN(4) > 0})
}

func (s *storm) enter(cfg core.Config) {
	f := &fighter{actor: s.connect(s.anyLink(), cfg), name: cfg.Name, graph: s.graph, chance: s.chance}
	f.frameTime = time.Second / time.Duration(30+s.chance.IntN(60))
	f.eachFrame = f.fight
	s.fighters = append(s.fighters, f)
	s.books.follow(f)
}

// vanish stops a client, and tells the room nothing.
func (s *storm) vanish(f *fighter) {
	s.fighters = slices.DeleteFunc(s.fighters, func(other *fighter) bool { return other == f })
	s.actors = slices.DeleteFunc(s.actors, func(other *actor) bool { return other == f.actor })
}

func (s *storm) anyLink() link.Conditions {
	return link.Conditions{
		RTT: s.upTo(200 * ms), Jitter: s.upTo(40 * ms),
		Loss: []float64{0, 0.02, 0.05, 0.25}[s.chance.IntN(4)], Duplicate: []float64{0, 0.2}[s.chance.IntN(2)],
	}
}

func (s *storm) upTo(most time.Duration) time.Duration {
	return time.Duration(s.chance.Int64N(int64(most)))
}

// recover ends every fault, and checks that prediction is then exact again.
func (s *storm) recover() {
	switch m := s.Rules().(type) { // so that nobody is shot or respawned meanwhile
	case *modes.Deathmatch:
		m.TimeLimit = 0
	case *modes.Coop:
		m.WaveDelay = time.Hour
	}
	for _, r := range s.repairs {
		r.mend()
	}
	for _, f := range s.fighters {
		f.reroute(link.Conditions{RTT: 60 * ms})
		f.halt()
	}
	s.run(4 * time.Second)

	// One moves at a time, since a solid body that starts or stops cannot be predicted.
	mover := s.fighters[s.chance.IntN(len(s.fighters))]
	before := mover.Stats()
	mover.Forward, mover.Buttons = sim.FullAxis, sim.Jump
	s.run(500 * ms)
	mover.halt()
	s.run(1500 * ms)
	s.expect(mover.Stats().Correction == before.Correction, "%s is still corrected: %+v, then %+v", mover.name, before.Correction, mover.Stats().Correction)
	for _, f := range s.fighters {
		if s.Alive().Has(f.id) && s.Body(f.id).Riding == 0 {
			f.converged()
		}
	}
}
