package bench

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
)

// TickConfig configures [Tick].
type TickConfig struct {
	// Room is the game, with its own rules. These must give every player a body within 30 s
	// of its joining and sending the event "ready".
	Room     room.Config
	Players  int           // 2 to 128; the default is 10
	Duration time.Duration // to measure for; the default is 3 s
	Seed     uint64
	// Paced runs ticks at the game's rate, and so with cold caches, and not back to back.
	Paced bool
	// Brief has the players play for 2 s and not 16, which is quicker to prepare and enough for a mean.
	Brief bool
	// Profile, if set, gets a CPU profile of the rooms, with their warm-up.
	Profile io.Writer
}

// TickReport is what a room's tick costs. docs/commands.md describes the figures.
type TickReport struct {
	Players int `json:"players"`
	Ticks   int `json:"ticks"`

	PerPlayer float64 `json:"us_per_player_tick"`
	P50       float64 `json:"tick_us_p50"`
	P99       float64 `json:"tick_us_p99"`
	Max       float64 `json:"tick_us_max"`
	// Phases is the mean microseconds of a tick that go to "receive", and to each [room.Phase].
	Phases map[string]float64 `json:"phase_us"`
	Allocs float64            `json:"allocs_per_tick"`

	UpdBytes   float64 `json:"upd_bytes_mean"`
	SyncBytes  float64 `json:"sync_bytes_mean"`
	EventBytes float64 `json:"event_bytes_per_player_tick"` // on the stream, and as effects in datagrams
	DownBytes  float64 `json:"down_bytes_per_player_tick"`  // of snapshots and events together

	Shots      int     `json:"shots"`
	Hits       int     `json:"hits"`
	Refused    int     `json:"refused"`
	Deaths     int     `json:"deaths"`
	RewindMean float64 `json:"rewind_ms_mean"`
}

// Tick measures a room from the bytes that come in to the bytes that go out, on the calling
// goroutine. It first has players move, turn and fire for some seconds, and keeps all that
// they send. It then plays that to fresh rooms, so their thinking is no part of any figure.
func Tick(ctx context.Context, cfg TickConfig) (TickReport, error) {
	cfg.Players = cmp.Or(cfg.Players, 10)
	if cfg.Players < 2 || cfg.Players > room.MaxPlayers || cfg.Duration < 0 {
		return TickReport{}, fmt.Errorf("a tick is measured with 2 to %d players, for a time that is not negative", room.MaxPlayers)
	}
	play := measuredPlay
	if cfg.Brief {
		play = briefPlay
	}
	t, err := recordInputs(cfg.Room, cfg.Players, cfg.Seed, play)
	if err != nil {
		return TickReport{}, err
	}
	m := &tickMeter{log: t, paced: cfg.Paced, phases: newPhaseTimer()}
	if cfg.Profile != nil {
		if err := pprof.StartCPUProfile(cfg.Profile); err != nil {
			return TickReport{}, err
		}
	}
	end := time.Now().Add(cmp.Or(cfg.Duration, 3*time.Second))
	for err == nil && (len(m.took) == 0 || time.Now().Before(end)) {
		err = m.play(ctx, end)
	}
	if cfg.Profile != nil {
		pprof.StopCPUProfile()
	}
	if err != nil {
		return TickReport{}, err
	}
	return m.report(), nil
}

// tickMeter adds up the measured ticks of some plays of an input log.
type tickMeter struct {
	log   *inputLog
	paced bool

	took    []time.Duration
	phases  *phaseTimer
	allocs  uint64
	out     sentTotals
	effects int // the bytes of out.datagrams that are effects
	in      messageCount
	rewound sim.Time
	counts  TickReport
}

// play plays the log once, or if it is paced until a time.
func (m *tickMeter) play(ctx context.Context, end time.Time) error {
	measuring := false
	p, err := m.log.start(room.Hooks{Judged: func(v *verdict.Verdict) {
		if measuring {
			m.judged(v)
		}
	}})
	if err != nil {
		return err
	}
	p.Watch(room.Hooks{Entered: m.phases.enter})
	steps := m.log.steps[m.log.warmUpSteps:]
	rate := p.Rate()
	alive := p.Alive().And(p.Players())
	m.took = slices.Grow(m.took, len(steps))
	p.out = m.out
	effectsBefore := p.EffectBytes()
	measuring = true
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	epoch := time.Now()
	for i := range steps {
		if m.paced {
			time.Sleep(time.Until(epoch.Add(rate.Duration(sim.Tick(i).Time()))))
			if i > 0 && time.Now().After(end) || ctx.Err() != nil {
				break
			}
		}
		start := time.Now()
		m.phases.beginTick()
		p.deliver(&steps[i])
		p.Tick()
		m.phases.endTick()
		m.took = append(m.took, time.Since(start))

		m.in.count += steps[i].upds.count
		m.in.bytes += steps[i].upds.bytes
		m.counts.Deaths += alive.Without(p.Alive()).Len()
		alive = p.Alive().And(p.Players())
	}
	runtime.ReadMemStats(&after)
	m.allocs += after.Mallocs - before.Mallocs
	m.out = p.out
	m.effects += int(p.EffectBytes() - effectsBefore)
	return ctx.Err()
}

func (m *tickMeter) judged(v *verdict.Verdict) {
	result := v.Result()
	switch {
	case v.Shooter.ID == "":
	case v.Claim != nil:
		m.counts.Hits += count(result == verdict.Settled)
	case result == verdict.Refused:
		m.counts.Shots++
		m.counts.Refused++
	default:
		m.counts.Shots++
		m.counts.Hits += count(result == verdict.Hit)
		m.rewound += v.Rewind
	}
}

func (m *tickMeter) report() TickReport {
	r := m.counts
	total := time.Duration(0)
	for _, d := range m.took {
		total += d
	}
	slices.Sort(m.took)
	r.Players = m.log.players
	r.Ticks = len(m.took)
	playerTicks := float64(r.Players * r.Ticks)
	r.PerPlayer = micros(total) / playerTicks
	r.Phases = m.phases.shares(micros(total) / float64(r.Ticks))
	r.Allocs = float64(m.allocs) / float64(r.Ticks)
	r.P50 = micros(m.took[r.Ticks/2])
	r.P99 = micros(m.took[r.Ticks*99/100])
	r.Max = micros(m.took[r.Ticks-1])
	r.UpdBytes = m.in.mean()
	syncs := messageCount{count: m.out.datagrams.count - m.out.effectDatagrams, bytes: m.out.datagrams.bytes - m.effects}
	r.SyncBytes = syncs.mean()
	r.EventBytes = float64(m.out.events.bytes+m.effects) / playerTicks
	r.DownBytes = float64(m.out.events.bytes+m.out.datagrams.bytes) / playerTicks
	r.RewindMean = micros(m.log.cfg.Game.TickRate.Duration(m.rewound)) / 1000 / float64(max(r.Shots-r.Refused, 1))
	return r
}

func micros(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
