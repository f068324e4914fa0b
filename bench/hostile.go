package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
)

// HostileConfig configures [Hostile].
type HostileConfig struct {
	Room   room.Config // in the binary dialect, under the server judge
	Shots  int
	Rogues int // clients that misbehave in each way at once; 0 measures the honest ones alone
	// Progress, if set, is called now and then with the number of shots settled.
	Progress func(shots int)
}

// HostileReport is the outcome of [Hostile].
type HostileReport struct {
	Honest   HitregReport      `json:"honest"`
	Vices    []ViceReport      `json:"vices"`
	Refusals map[string]uint64 `json:"refusals"` // the room's, by reason

	// These are the live heap of the whole process, clients included.
	HeapBefore float64 `json:"heap_before_mb"` // with only the honest seated
	HeapPeak   float64 `json:"heap_peak_mb"`
	HeapLimit  float64 `json:"heap_limit_mb"`
}

// ViceReport is how the connections that misbehaved in one way ended.
type ViceReport struct {
	Vice     string         `json:"vice"`
	Expected string         `json:"expected"`
	Endings  map[string]int `json:"endings"`
}

const (
	hostileRoom    = "main"
	honestClients  = 10
	leastAgreement = 0.999
	// The heap may grow by these megabytes: for the room's history and verdicts and the
	// honest clients' snapshots, and for both ends of each hostile client's connection.
	heapForPlay          = 8
	heapForHostileClient = 1
)

// Check returns the first way in which the server did not hold up, or nil.
func (r *HostileReport) Check() error {
	for _, v := range r.Vices {
		for ending, n := range v.Endings {
			if ending != v.Expected {
				return fmt.Errorf("%s: %d connections ended with %q, and should with %q", v.Vice, n, ending, v.Expected)
			}
		}
	}
	if r.Honest.Agreement < leastAgreement {
		return fmt.Errorf("the honest clients' agreement is %.5f, and must be at least %v", r.Honest.Agreement, leastAgreement)
	}
	if r.HeapPeak > r.HeapLimit {
		return fmt.Errorf("the heap reached %.1f MB, and must stay within %.1f MB", r.HeapPeak, r.HeapLimit)
	}
	return nil
}

// Hostile measures agreement as [Hitreg] does, for ten honest clients who share their room
// with others that flood, stall, never read, send garbage and replay tickets. It starts a
// server of its own, and plays over WebTransport on loopback and in real time.
func Hostile(ctx context.Context, cfg HostileConfig) (HostileReport, error) {
	return hostileOn(ctx, cfg, nil)
}

// hostileRun is a run of [Hostile].
type hostileRun struct {
	HostileConfig
	server *testServer
	honest *binaryHitreg
	fail   context.CancelCauseFunc

	mu     sync.Mutex
	report HostileReport
}

func hostileOn(ctx context.Context, cfg HostileConfig, network *transport.Network) (HostileReport, error) {
	switch {
	case cfg.Room.Legacy != nil || cfg.Room.Judge != message.ServerJudge:
		return HostileReport{}, errors.New("this benchmark needs a game in the binary dialect, under the server judge")
	case cfg.Shots < 1:
		return HostileReport{}, errors.New("the benchmark needs at least one shot")
	}
	fitted := HitregConfig{Room: cfg.Room, Shots: cfg.Shots}
	d, err := newBinaryHitreg(&fitted)
	if err != nil {
		return HostileReport{}, err
	}
	rules := fitted.Room.Rules
	fitted.Room.Rules = func() room.Rules { return echoRules{rules()} }
	v, err := startTestServer(map[string]room.Config{hostileRoom: fitted.Room}, network)
	if err != nil {
		return HostileReport{}, err
	}
	d.players = honestClients
	s := &hostileRun{HostileConfig: cfg, server: v, honest: d}
	err = s.run(ctx)
	closeErr := v.close()
	return s.report, cmp.Or(err, closeErr)
}

func (s *hostileRun) run(ctx context.Context) error {
	ctx, s.fail = context.WithCancelCause(ctx)
	defer s.fail(nil)
	for i := range honestClients {
		ticket, err := s.server.ticket(hostileRoom, fmt.Sprint("honest-", i))
		if err != nil {
			return err
		}
		s.honest.tickets = append(s.honest.tickets, ticket)
	}

	start := time.Now()
	var honest, everyone sync.WaitGroup
	for i := range honestClients {
		honest.Go(func() {
			session, err := s.server.dial(ctx, hostileRoom)
			if err == nil {
				err = s.honest.play(ctx, session, i, uint64(i))
			}
			if err != nil {
				s.fail(fmt.Errorf("an honest client: %w", err))
			}
		})
	}
	playing, done := context.WithCancel(ctx)
	everyone.Go(func() {
		defer done()
		honest.Wait()
		s.report.Honest = s.honest.result()
		s.report.Honest.PlaySeconds = time.Since(start).Seconds()
	})

	// The honest must have the lowest ids, and have used their tickets.
	waitFor(playing, settleTimeout, func() bool { return s.server.Status().Players == honestClients })
	r := &s.report
	r.HeapBefore = liveHeap()
	r.HeapLimit = r.HeapBefore + heapForPlay + float64(heapForHostileClient*s.Rogues*len(misbehaviours()))
	for _, v := range misbehaviours() {
		endings := map[string]int{}
		r.Vices = append(r.Vices, ViceReport{v.name, v.ending, endings})
		for i := range s.Rogues {
			everyone.Go(func() { s.misbehave(ctx, playing, &v, i, endings) })
		}
	}
	for playing.Err() == nil {
		pause(playing, 2*time.Second)
		r.HeapPeak = max(r.HeapPeak, liveHeap())
		if s.Progress != nil {
			s.Progress(s.honest.settledCount())
		}
	}
	everyone.Wait()
	cause := context.Cause(ctx)
	err := s.server.Do(ctx, hostileRoom, func(rm *room.Room) { r.Refusals = refusalsByName(rm) })
	return cmp.Or(cause, err)
}

func refusalsByName(r *room.Room) map[string]uint64 {
	byName := map[string]uint64{}
	for why, n := range r.Refusals() {
		if n > 0 {
			byName[refusal.Reason(why).String()] = n
		}
	}
	return byName
}

// misbehave misbehaves at least once, and comes back for as long as the honest are playing.
func (s *hostileRun) misbehave(ctx, playing context.Context, v *misbehaviour, i int, endings map[string]int) {
	random := rand.New(rand.NewPCG(uint64(i), 0))
	for n := 0; n == 0 || playing.Err() == nil; n++ {
		client := hostileClient{
			server:     s.server,
			player:     fmt.Sprint(v.name, " ", i, " ", n),
			usedTicket: s.honest.tickets[n%honestClients],
			rand:       random,
		}
		ending, err := client.run(ctx, v)
		if err != nil {
			s.fail(fmt.Errorf("%s: %w", v.name, err))
			return
		}
		s.mu.Lock()
		endings[ending]++
		s.mu.Unlock()
		pause(playing, 250*time.Millisecond)
	}
}

// echoRules adds to a game's rules an answer to each of a player's own events.
type echoRules struct{ room.Rules }

func (echoRules) Event(r *room.Room, player sim.BodyID, name, data string) {
	_ = r.Send(sim.SetOf(player), name, data) // the room has checked its size
}
