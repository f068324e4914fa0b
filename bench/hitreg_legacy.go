package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hindsight/hindsight/client/legacybot"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/housebot"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/legacy"
)

// legacyFrameRates are those of a legacy benchmark's clients. Real screens run a little off
// their nominal rates, so the frames drift through every phase of a tick.
func legacyFrameRates() []float64 {
	return []float64{59.94, 60.05, 60.1, 59.9, 74.97, 90.1, 119.88, 143.9}
}

// legacyHitreg is the benchmark of a legacy game: its bots play, and the room's report
// says how many of their claims the server confirms.
type legacyHitreg struct {
	cfg *HitregConfig
	bot legacybot.Config

	mu          sync.Mutex
	lastShot    time.Time
	rewound     time.Duration
	speed, turn float64 // summed over the hits
	report      HitregReport
}

// newLegacyHitreg turns a game into one long round of four a side, with guns only: a
// blast or a fuse would hide an error of metres.
func newLegacyHitreg(cfg *HitregConfig) (*legacyHitreg, error) {
	r := &cfg.Room
	if _, err := housebot.LegacyConfig(r); err != nil {
		return nil, err
	}
	game := &r.Game
	dialect := *r.Legacy
	rules := *housebot.EliminationIn(r.Rules())
	makeNonLethal(&cfg.Room)
	game.Loadouts = slices.Clone(game.Loadouts)
	dialect.TeamSize = len(legacyFrameRates()) / 2
	rules.TeamSize = dialect.TeamSize
	rules.MinPlayers = 2 * dialect.TeamSize
	rules.RoundTime = 0
	for i := range rules.Sides {
		side := &rules.Sides[i]
		guns := &game.Loadouts[side.Loadout].Weapons
		*guns = slices.DeleteFunc(slices.Clone(*guns), func(w uint8) bool {
			return dialect.Weapons[w].Form != legacy.Bullet || game.Weapons[w].Projectile.Fuse > 0
		})
		if len(*guns) == 0 {
			return nil, fmt.Errorf("a team of the game %q has no gun to measure", game.Name)
		}
		side.Spawns = resizeSpawnLine(side.Spawns, dialect.TeamSize, 3*game.Kinds[side.Kind].Shape.Reach())
	}
	r.Legacy = &dialect
	r.MaxPing = 0
	r.Rules = func() room.Rules { return new(rules) }

	h := &legacyHitreg{cfg: cfg}
	r.Hooks.Judged = h.judged
	var err error
	h.bot, err = housebot.LegacyConfig(r)
	return h, err
}

// resizeSpawnLine returns a line of spawns for a team of another size.
func resizeSpawnLine(line []level.Spawn, size int, gap float64) []level.Spawn {
	line = slices.Clone(line[:min(len(line), size)])
	for len(line) > 0 && len(line) < size {
		next := line[len(line)-1]
		next.Pos = next.Pos.Add(geom.Aim{Yaw: next.Yaw}.Rotate(geom.Vec3{Y: -gap}))
		line = append(line, next)
	}
	return line
}

func (h *legacyHitreg) judged(v *verdict.Verdict) {
	if v.Claim != nil {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastShot = time.Now()
	h.report.Shots++
	h.report.Clamped += count(v.Clamp != history.Unclamped)
	h.report.Refused += count(v.Refusal.Refused())
	h.rewound += h.cfg.Room.Game.TickRate.Duration(v.Rewind)
}

func (h *legacyHitreg) settledCount() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return min(h.report.Shots, h.cfg.Shots)
}

func (h *legacyHitreg) stuck(start time.Time) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return min(time.Since(start), time.Since(h.lastShot)) > longestWithoutShot
}

// play is one bot. All stop when the server has had enough shots.
func (h *legacyHitreg) play(caller context.Context, session transport.Session, i int, seed uint64) error {
	cfg := h.bot
	cfg.ID = fmt.Sprint("bot", i)
	cfg.Seed = seed
	cfg.Ease = h.cfg.Ease
	cfg.NoAdapter = h.cfg.NoAdapter
	cfg.Frame = time.Duration(float64(time.Second) / legacyFrameRates()[i])
	ctx, stop := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	var failure error
	watching.Go(func() {
		defer stop()
		start := time.Now()
		for ctx.Err() == nil && failure == nil && h.settledCount() < h.cfg.Shots {
			failure = caller.Err()
			if h.stuck(start) {
				failure = errors.New("the players cannot find each other in this level")
			}
			time.Sleep(50 * time.Millisecond)
		}
	})
	r, err := legacybot.Play(ctx, session, cfg)
	stop()
	watching.Wait()

	h.mu.Lock()
	defer h.mu.Unlock()
	h.report.PredictedHits += r.Claims
	h.report.EdgeShots += r.Grazes
	h.report.Unacked += r.Shots - r.Acks
	h.report.Falls += r.Falls
	h.speed += r.TargetSpeed.Sum
	h.turn += r.TargetTurn.Sum
	return errors.Join(err, failure)
}

func (h *legacyHitreg) result() HitregReport {
	h.mu.Lock()
	defer h.mu.Unlock()
	r := h.report
	hits := float64(max(h.report.PredictedHits, 1))
	r.RewindMean = 1000 * h.rewound.Seconds() / float64(max(r.Shots, 1))
	r.TargetSpeed = h.speed / hits
	r.TargetTurn = h.turn / hits
	r.Shots += r.Unacked
	return r
}
