package bench

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
)

// SoakConfig configures [Soak].
type SoakConfig struct {
	Room     room.Config // of each room; in the binary dialect
	Duration time.Duration
	Bots     int // playing at once
	Joins    int // in all, each with its leave; at least Bots
	// Progress, if set, is called now and then with the time played.
	Progress func(time.Duration)
}

// SoakReport is the outcome of [Soak]. Goroutines and heap are the whole process's, so
// they include the bots'.
type SoakReport struct {
	Seconds    float64 `json:"seconds"`
	Rooms      int     `json:"rooms"`
	Joins      int     `json:"joins"`
	TurnedAway int     `json:"turned_away"` // by an overloaded server, and tried again

	Shots     int `json:"shots"`
	Unacked   int `json:"unacked"`
	ExtraAcks int `json:"extra_acks"`
	Verdicts  int `json:"verdicts"` // on the bots' shots

	// These are of the running server with nobody in it.
	GoroutinesBefore int     `json:"goroutines_before"`
	GoroutinesAfter  int     `json:"goroutines_after"`
	HeapBefore       float64 `json:"heap_before_mb"`
	HeapAfter        float64 `json:"heap_after_mb"`

	Heap      []float64 `json:"heap_mb"`       // live, at even steps during play
	HeapEarly float64   `json:"heap_early_mb"` // the median of its second quarter
	HeapLate  float64   `json:"heap_late_mb"`  // and of its last
}

const (
	botsInRoom  = 10
	heapSamples = 20
	// A flat heap grows by at most this share and these megabytes together.
	heapGrowth = 0.02
	heapNoise  = 1
	// settleTimeout is the longest that a session can take to end, or a server to take a player.
	settleTimeout = 20 * time.Second
)

// Check returns the first way in which the server did not hold up, or nil.
func (r *SoakReport) Check() error {
	switch {
	case r.Shots == 0:
		return errors.New("no bot fired a shot")
	case r.Unacked > 0 || r.ExtraAcks > 0:
		return fmt.Errorf("of %d shots, %d had no ack, and there were %d acks too many", r.Shots, r.Unacked, r.ExtraAcks)
	case r.Verdicts != r.Shots:
		return fmt.Errorf("%d shots had %d verdicts", r.Shots, r.Verdicts)
	case r.GoroutinesAfter > r.GoroutinesBefore:
		return fmt.Errorf("%d goroutines leaked", r.GoroutinesAfter-r.GoroutinesBefore)
	case r.HeapLate > r.HeapEarly*(1+heapGrowth)+heapNoise:
		return fmt.Errorf("the heap grew from %.1f MB to %.1f MB", r.HeapEarly, r.HeapLate)
	}
	return nil
}

// Soak serves rooms of ten bots that keep leaving and joining, each time with a new
// ticket and connection, over WebTransport on loopback and in real time. Nothing else
// may be running in the process. A bot that cannot join or loses its connection is an error.
func Soak(ctx context.Context, cfg SoakConfig) (SoakReport, error) { return soakOn(ctx, cfg, nil) }

// soakRun is a run of [Soak].
type soakRun struct {
	SoakConfig
	server *testServer
	graph  *nav.Graph
	rooms  int

	mu     sync.Mutex
	report SoakReport
}

func soakOn(ctx context.Context, cfg SoakConfig, network *transport.Network) (_ SoakReport, err error) {
	switch {
	case cfg.Room.Legacy != nil:
		return SoakReport{}, fmt.Errorf("the soak needs a game in the binary dialect, and %q is a legacy one", cfg.Room.Game.Name)
	case cfg.Duration <= 0 || cfg.Bots < 1 || cfg.Joins < cfg.Bots:
		return SoakReport{}, errors.New("the soak needs a duration, a bot, and a join for each bot")
	}
	s := &soakRun{SoakConfig: cfg, graph: nav.Build(cfg.Room.Level, nav.Agent{}), rooms: (cfg.Bots + botsInRoom - 1) / botsInRoom}
	cfg.Room.Hooks.Judged = s.judged
	rooms := map[string]room.Config{}
	for i := range s.rooms {
		rooms[s.roomOf(i)] = cfg.Room
	}
	s.server, err = startTestServer(rooms, network)
	if err != nil {
		return SoakReport{}, err
	}
	err = s.run(ctx)
	err = cmp.Or(ctx.Err(), err)
	closeErr := s.server.close()
	return s.report, cmp.Or(err, closeErr)
}

func (s *soakRun) run(ctx context.Context) error {
	// A first visit starts whatever starts only once.
	if err := s.playOnce(ctx, s.Joins, time.Now()); err != nil {
		return err
	}
	s.awaitEmpty(ctx)
	r := &s.report
	r.Rooms = s.rooms
	r.Joins = 0
	r.GoroutinesBefore = countGoroutines()
	r.HeapBefore = liveHeap()

	playing, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	start := time.Now()
	var bots sync.WaitGroup
	for first := range s.Bots {
		bots.Go(func() {
			for n := first; n < s.Joins && playing.Err() == nil; n += s.Bots {
				// The leaves are evenly spaced, but for each bot's last.
				share := min(float64(n+1)/float64(s.Joins-s.Bots+1), 1)
				if err := s.playOnce(playing, n, start.Add(time.Duration(share*float64(s.Duration)))); err != nil {
					fail(fmt.Errorf("join %d, after %v: %w", n+1, time.Since(start).Round(time.Second), err))
				}
			}
		})
	}
	for i := time.Duration(1); i <= heapSamples && playing.Err() == nil; i++ {
		pause(playing, time.Until(start.Add(s.Duration*i/(heapSamples+1))))
		r.Heap = append(r.Heap, liveHeap())
		if s.Progress != nil {
			s.Progress(time.Since(start))
		}
	}
	bots.Wait()
	if playing.Err() != nil {
		return context.Cause(playing)
	}

	r.Seconds = time.Since(start).Seconds()
	r.HeapEarly = median(r.Heap[heapSamples/4 : heapSamples/2])
	r.HeapLate = median(r.Heap[heapSamples*3/4:])
	s.awaitEmpty(ctx)
	waitFor(ctx, settleTimeout, func() bool {
		r.GoroutinesAfter = countGoroutines()
		return r.GoroutinesAfter <= r.GoroutinesBefore
	})
	r.HeapAfter = liveHeap()
	return nil
}

// countGoroutines stops the world to count. runtime.NumGoroutine does not, and can be out by one.
func countGoroutines() int {
	stacks := make([]byte, 1<<16)
	for {
		n := runtime.Stack(stacks, true)
		if n < len(stacks) {
			return 1 + bytes.Count(stacks[:n], []byte("\n\ngoroutine "))
		}
		stacks = make([]byte, 2*len(stacks))
	}
}

// awaitEmpty gives the server time to let go of everyone. What it keeps shows as a leak.
func (s *soakRun) awaitEmpty(ctx context.Context) {
	waitFor(ctx, settleTimeout, func() bool {
		status := s.server.Status()
		return status.Sessions+status.Players == 0
	})
	pause(ctx, time.Second)
}

func (s *soakRun) roomOf(visit int) string { return fmt.Sprint("room-", visit%s.Bots%s.rooms) }

// playOnce joins, plays until a time, waits for its last acks, and leaves.
func (s *soakRun) playOnce(ctx context.Context, n int, until time.Time) error {
	c, acks, err := s.join(ctx, n)
	deadline := time.Now().Add(settleTimeout)
	for overloaded(err) && time.Now().Before(deadline) {
		s.updateReport(func(r *SoakReport) { r.TurnedAway++ })
		pause(ctx, time.Second)
		c, acks, err = s.join(ctx, n)
	}
	if err != nil {
		return err
	}
	defer c.Close()
	playing, cancel := context.WithDeadline(ctx, until)
	defer cancel()
	played, err := bot.Play(playing, c, bot.Config{Level: s.Room.Level, Graph: s.graph, Seed: uint64(n)})
	missing, extra := acks.compare(played.Shots)
	s.updateReport(func(r *SoakReport) {
		r.Joins++
		r.Shots += played.Shots
		r.Unacked += missing
		r.ExtraAcks += extra
	})
	return err
}

// join returns a client that has been welcomed.
func (s *soakRun) join(ctx context.Context, n int) (*client.Client, *ackCounter, error) {
	ticket, err := s.server.ticket(s.roomOf(n), fmt.Sprint("bot-", n))
	if err != nil {
		return nil, nil, err
	}
	acks := new(ackCounter)
	acks.Session, err = s.server.dial(ctx, s.roomOf(n))
	if err != nil {
		return nil, nil, err
	}
	c, err := join(acks, &s.Room, core.Config{Ticket: ticket})
	if err != nil {
		return nil, nil, err
	}
	answered := waitFor(ctx, settleTimeout, func() bool {
		_, err = c.Step(core.Controls{})
		return err != nil || c.Welcome() != nil
	})
	err = cmp.Or(err, checkWarning(c))
	if !answered || err != nil {
		c.Close()
		return nil, nil, cmp.Or(err, errors.New("no welcome came"))
	}
	return c, acks, nil
}

func overloaded(err error) bool {
	goodbye, ok := errors.AsType[*core.GoodbyeError](err)
	return ok && goodbye.Reason == message.Unavailable
}

func (s *soakRun) judged(v *verdict.Verdict) {
	if v.Claim == nil && v.Shooter.ID != "" {
		s.updateReport(func(r *SoakReport) { r.Verdicts++ })
	}
}

func (s *soakRun) updateReport(change func(*SoakReport)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.report)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
