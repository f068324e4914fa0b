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
	"github.com/hindsight/hindsight/server/modes"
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
	if _, err := LegacyBot(r); err != nil {
		return nil, err
	}
	game := &r.Game
	dialect := *r.Legacy
	rules := *r.Rules().(*modes.Elimination)
	makeNonLethal(game)
	game.Loadouts = slices.Clone(game.Loadouts)
	dialect.TeamSize = len(legacyFrameRates()) / 2
	rules.TeamSize, rules.MinPlayers, rules.RoundTime = dialect.TeamSize, 2*dialect.TeamSize, 0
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

	d := &legacyHitreg{cfg: cfg}
	r.Hooks.Judged = d.judged
	var err error
	d.bot, err = LegacyBot(r)
	return d, err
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

func (d *legacyHitreg) judged(v *verdict.Verdict) {
	if v.Claim != nil {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lastShot = time.Now()
	d.report.Shots++
	d.report.Clamped += count(v.Clamp != history.Unclamped)
	d.report.Refused += count(v.Refusal.Refused())
	d.rewound += d.cfg.Room.Game.TickRate.Duration(v.Rewind)
}

func (d *legacyHitreg) settledCount() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return min(d.report.Shots, d.cfg.Shots)
}

func (d *legacyHitreg) stuck(start time.Time) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return min(time.Since(start), time.Since(d.lastShot)) > longestWithoutShot
}

// play is one bot. All stop when the server has had enough shots.
func (d *legacyHitreg) play(caller context.Context, session transport.Session, i int, seed uint64) error {
	cfg := d.bot
	cfg.ID = fmt.Sprint("bot", i)
	cfg.Seed = seed
	cfg.Ease = d.cfg.Ease
	cfg.Frame = time.Duration(float64(time.Second) / legacyFrameRates()[i])
	ctx, stop := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	var failure error
	watching.Go(func() {
		defer stop()
		for start := time.Now(); ctx.Err() == nil && failure == nil && d.settledCount() < d.cfg.Shots; time.Sleep(50 * time.Millisecond) {
			failure = caller.Err()
			if d.stuck(start) {
				failure = errors.New("the players cannot find each other in this level")
			}
		}
	})
	r, err := legacybot.Play(ctx, session, cfg)
	stop()
	watching.Wait()

	d.mu.Lock()
	defer d.mu.Unlock()
	d.report.PredictedHits += r.Claims
	d.report.EdgeShots += r.Grazes
	d.report.Unacked += r.Shots - r.Acks
	d.report.Falls += r.Falls
	d.speed = d.speed + r.TargetSpeed.Sum
	d.turn = d.turn + r.TargetTurn.Sum
	return errors.Join(err, failure)
}

func (d *legacyHitreg) result() HitregReport {
	d.mu.Lock()
	defer d.mu.Unlock()
	r := d.report
	hits := float64(max(d.report.PredictedHits, 1))
	r.RewindMean = 1000 * d.rewound.Seconds() / float64(max(r.Shots, 1))
	r.TargetSpeed = d.speed / hits
	r.TargetTurn = d.turn / hits
	r.Shots += r.Unacked
	return r
}
