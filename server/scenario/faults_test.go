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
	seedCount = flag.Uint64("seeds", 4, "how many seeds TestMatchesSurviveFaults plays")
)

func TestMatchesSurviveFaults(t *testing.T) { playSeeds(t, playFaultRun) }

// playSeeds plays the run of each seed that the flags name, and the first twice, which must give the same digest.
func playSeeds[Digest comparable](t *testing.T, play func(*testing.T, uint64) Digest) {
	t.Parallel()
	if testing.Short() {
		t.Skip("a long run on one goroutine")
	}
	for i := range *seedCount {
		t.Run(fmt.Sprint("seed ", *firstSeed+i), func(t *testing.T) {
			t.Parallel()
			if digest := play(t, *firstSeed+i); i == 0 && play(t, *firstSeed) != digest {
				t.Error("the same seed played another match")
			}
		})
	}
}

// faultRun is two matches of a built-in game in which things keep going wrong.
type faultRun struct {
	*simulation
	rand    *rand.Rand
	graph   *nav.Graph
	audit   *audit
	flags   *flagAudit   // nil unless the game is ctf
	bots    []*botClient // those in the room
	joins   int
	repairs []repair
	faults  map[string]int
}

// repair ends a fault.
type repair struct {
	due  time.Duration
	undo func()
}

// playFaultRun plays the faultRun of a seed and checks its invariants. It returns a digest of
// every snapshot.
func playFaultRun(t *testing.T, seed uint64) (digest uint32) {
	// In a bubble the match can wait for its recorder, which it would otherwise outrun.
	synctest.Test(t, func(t *testing.T) {
		s := newFaultRun(t, seed)
		name := s.Game().Name
		files := s.record()
		defer func() {
			if t.Failed() {
				files()
				t.Logf("at tick %d of %s; to play it again: go test ./server/scenario -run Faults -seed %d -seeds 1", s.Now(), name, seed)
			}
		}()
		s.play(synctest.Wait)
		s.Close()
		s.audit.checkVerdicts(s.bots)
		traced := checkRecorded(t, files(), s.verdicts)
		t.Logf("%s, %v: %d verdicts, %d traced again, %d kills, %v", name, s.now.Round(time.Second), len(s.verdicts), traced, s.audit.killed, s.faults)
		if s.flags != nil {
			t.Logf("%d pickups, %d of them raced for; flags: %v", len(s.audit.pickups), s.audit.races, s.flags.seen)
		}
		digest = s.audit.digest
	})
	return digest
}

// faultGames are the games that seeds play in turn.
var faultGames = []string{"deathmatch", "teams", "coop", "ctf"}

func newFaultRun(t testing.TB, seed uint64) *faultRun {
	name := faultGames[seed%uint64(len(faultGames))]
	s := &faultRun{
		simulation: newSimulation(t, link.Conditions{}, shortMatches(t, name)),
		rand:       rand.New(rand.NewPCG(seed, 0)),
		graph:      arenaGraph(),
		faults:     map[string]int{},
	}
	s.seed = seed
	s.audit = newAudit(s.simulation)
	if mode, ok := s.Rules().(*modes.CaptureTheFlag); ok {
		s.graph = nav.Build(s.Level(), nav.AgentOf(&s.Game().Kinds[0]))
		s.flags = &flagAudit{simulation: s.simulation, mode: mode, seen: map[string]int{}}
		s.eachTick = func() {
			s.audit.checkTick()
			s.flags.checkTick()
		}
	}
	return s
}

// play plays until all that should happen has, and then checks that the clients recover.
func (s *faultRun) play(afterStep func()) {
	for range 4 {
		s.addPlayer()
	}
	for !s.playedEnough() {
		s.expect(s.now < 10*time.Minute, "the run does not end")
		s.step()
		afterStep()
	}
	s.checkRecovery()
	s.audit.checkClients(s.bots)
	if s.flags != nil {
		s.checkEntitiesRecover()
		for _, f := range s.audit.everyone {
			s.flags.checkAnnouncements(f)
		}
	}
}

func (s *faultRun) playedEnough() bool {
	coveredFlags := s.flags == nil || s.flags.sawEverything() && s.audit.races > 0 && s.audit.killed > 0
	return s.audit.matches >= 2 && coveredFlags
}

var arenaGraph = sync.OnceValue(func() *nav.Graph { return nav.Build(gametest.Deathmatch().Level, nav.Agent{}) })

// shortMatches makes a room play a built-in game whose matches and pauses are short.
func shortMatches(t testing.TB, name string) func(*room.Config) {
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
		case *modes.CaptureTheFlag:
			m.CaptureLimit = 2
			m.RoundsToWin = 2
			m.TimeLimit = 10 * time.Second
			m.ReturnDelay = 2 * time.Second
			m.RespawnDelay = time.Second
			m.RoundDelay = 500 * ms
			m.Intermission = time.Second
			cfg.Game.Kinds[0].Vitals.OverhealDecay = 0 // which no event tells the audit of
		}
		cfg.Hooks = c.Hooks
		cfg.Resume = 2 * time.Second
		cfg.Rules = func() room.Rules { return rules }
		*c = cfg
	}
}

// step plays for a moment, and then ends the faults that are due and perhaps causes one.
func (s *faultRun) step() {
	s.run(s.upTo(200 * ms))
	s.repair()
	if s.rand.IntN(5) == 0 {
		s.faults[s.injectFault(s.bots[s.rand.IntN(len(s.bots))])]++
	}
	if s.flags != nil && s.rand.IntN(2) == 0 {
		s.faults[s.meddleWithFlags()]++
	}
}

// repair ends the faults that are due.
func (s *faultRun) repair() {
	s.repairs = slices.DeleteFunc(s.repairs, func(r repair) bool {
		if r.due <= s.now {
			r.undo()
		}
		return r.due <= s.now
	})
}

// injectFault causes a fault, most of which affect one player, and returns its name.
func (s *faultRun) injectFault(f *botClient) string {
	way := []*oneWayLink{f.up, f.down}[s.rand.IntN(2)]
	switch kind := s.rand.IntN(11); {
	case kind == 0:
		s.setForAWhile(&way.stalled)
		return "stall"
	case kind == 1:
		s.setForAWhile(&way.down)
		return "outage"
	case kind == 2:
		s.setForAWhile(&f.asleep)
		return "hidden tab"
	case kind == 3 && s.rand.IntN(2) == 0:
		s.setForAWhile(&s.frozen)
		return "freeze"
	case kind == 4:
		way.congested = func() bool { return s.rand.IntN(3) > 0 }
		s.repairs = append(s.repairs, repair{s.now + s.upTo(time.Second), func() { way.congested = nil }})
		return "congestion"
	case kind == 5:
		s.SetJudge((s.Judge() + 1 + message.Judge(s.rand.IntN(2))) % 3)
		return "judge"
	case kind == 6 && len(s.bots) < 6:
		s.addPlayer()
		return "join"
	case kind == 7 && len(s.bots) > 3:
		s.leaveForGood(f)
		return "leave"
	case kind >= 9 && len(s.bots) > 2 && f.Welcome() != nil && f.Welcome().Token != "":
		s.dropAndResume(f, []time.Duration{0, 10 * time.Second}[kind-9]) // noticed at once, or by a timeout
		return "resume"
	}
	f.setLink(s.anyLink())
	return "route"
}

func (s *faultRun) leaveForGood(f *botClient) {
	s.stopClient(f)
	f.conn.Close()
}

// dropAndResume stops a client, which the room notices after a while, and soon has another take its seat.
func (s *faultRun) dropAndResume(f *botClient, noticed time.Duration) {
	s.stopClient(f)
	s.repairs = append(s.repairs, repair{s.now + noticed, f.conn.Close})
	s.repairs = append(s.repairs, repair{s.now + s.upTo(3*time.Second), func() { s.connectBot(core.Config{Name: f.name, Resume: f.Welcome().Token}) }})
}

// setForAWhile sets a fault, mostly for a moment and sometimes for seconds.
func (s *faultRun) setForAWhile(fault *bool) {
	*fault = true
	s.repairs = append(s.repairs, repair{s.now + s.upTo([]time.Duration{150 * ms, 600 * ms, 3 * time.Second}[s.rand.IntN(3)]), func() { *fault = false }})
}

func (s *faultRun) addPlayer() {
	s.joins++
	s.connectBot(core.Config{Name: fmt.Sprint("bot ", s.joins), Resumable: s.rand.IntN(4) > 0})
}

func (s *faultRun) connectBot(cfg core.Config) {
	f := &botClient{client: s.connect(s.anyLink(), cfg), name: cfg.Name, graph: s.graph, rand: s.rand}
	f.frameTime = time.Second / time.Duration(30+s.rand.IntN(60))
	f.EachFrame = f.play
	s.bots = append(s.bots, f)
	s.audit.follow(f)
}

// stopClient stops a client, and tells the room nothing.
func (s *faultRun) stopClient(f *botClient) {
	s.bots = slices.DeleteFunc(s.bots, func(other *botClient) bool { return other == f })
	s.clients = slices.DeleteFunc(s.clients, func(other *client) bool { return other == f.client })
}

// anyLink returns a named link, or one with any mix of conditions.
func (s *faultRun) anyLink() link.Conditions {
	c := link.Conditions{
		RTT: s.upTo(200 * ms), Jitter: s.upTo(40 * ms),
		Loss: []float64{0, 0.02, 0.05, 0.25}[s.rand.IntN(4)], Duplicate: []float64{0, 0.2}[s.rand.IntN(2)],
	}
	sometimes := func() bool { return s.rand.IntN(4) == 0 }
	if sometimes() {
		c.LossRun = link.Run{Min: 4, Max: 8}
	}
	if sometimes() {
		c.Stall = link.Stall{Min: 100 * ms, Max: 300 * ms, Every: time.Second + s.upTo(3*time.Second)}
	}
	if sometimes() {
		c.Queue = link.Queue{Delay: s.upTo(200 * ms), Every: time.Second + s.upTo(5*time.Second)}
	}
	if sometimes() {
		c.Reroute = link.Reroute{Delay: s.upTo(100 * ms), Every: time.Second + s.upTo(3*time.Second)}
	}
	if sometimes() {
		names := link.Names()
		named, err := link.Named(names[s.rand.IntN(len(names))])
		s.must(err)
		c = named
	}
	c.Seed = s.rand.Uint64()
	return c
}

func (s *faultRun) upTo(most time.Duration) time.Duration {
	return time.Duration(s.rand.Int64N(int64(most)))
}

// checkRecovery ends every fault, and checks that prediction is then exact again.
func (s *faultRun) checkRecovery() {
	switch m := s.Rules().(type) { // so that nobody is shot or respawned meanwhile
	case *modes.Deathmatch:
		m.TimeLimit = 0
	case *modes.Coop:
		m.WaveDelay = time.Hour
	case *modes.CaptureTheFlag:
		m.RoundDelay = time.Hour
		m.Intermission = time.Hour
	}
	for _, r := range s.repairs {
		r.undo()
	}
	for _, f := range s.bots {
		f.setLink(link.Conditions{RTT: 60 * ms})
		f.standStill()
	}
	s.run(4 * time.Second)

	// One moves at a time, since a solid body that starts or stops cannot be predicted.
	mover := s.bots[s.rand.IntN(len(s.bots))]
	before := mover.Stats()
	mover.Forward = sim.FullAxis
	mover.Buttons = sim.Jump
	s.run(500 * ms)
	mover.standStill()
	s.run(1500 * ms)
	s.expect(mover.Stats().Correction == before.Correction, "%s is still corrected: %+v, then %+v", mover.name, before.Correction, mover.Stats().Correction)
	for _, f := range s.bots {
		if s.Alive().Has(f.ID) && s.Body(f.ID).Riding == 0 {
			f.checkConverged()
		}
	}
}
