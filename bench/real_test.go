package bench_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/bench"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
)

var (
	cleanLink = link.Conditions{RTT: 100 * time.Millisecond, Seed: 1}
	roughLink = link.Conditions{RTT: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05, Seed: 1}
)

func load(t *testing.T, options game.Options) room.Config {
	t.Helper()
	cfg, err := game.Load(options)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

// runReal also checks that the report accounts for every shot.
func runReal(t *testing.T, cfg bench.HitregConfig) bench.HitregReport {
	t.Helper()
	cfg.Real = true
	r, err := bench.Hitreg(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	byWeapon := 0
	for _, weapon := range r.Weapons {
		byWeapon += weapon.Shots
		if weapon.Compared == 0 {
			t.Errorf("no shot was compared of %+v", weapon)
		}
	}
	explained := 0
	for _, n := range r.Causes {
		explained += n
	}
	if r.Shots != cfg.Shots || byWeapon != r.Shots || r.Compared+r.Gone+r.DeadShooter+r.Unsent != r.Shots || explained != r.Disagreements {
		t.Errorf("the counts do not add up: %+v, %+v", r, r.RealReport)
	}
	return r
}

// QUIC does not repeat exactly, so the bounds leave room for a shot or two.
func TestRealHitregPlaysEverySortOfWeaponAndStance(t *testing.T) {
	t.Parallel()
	cfg := load(t, game.Options{Game: "testdata/armoury.toml", Character: game.BuiltinFigure})
	r := runReal(t, bench.HitregConfig{Room: cfg, Link: cleanLink, Shots: 600})
	if r.Disagreements > 2 || r.PredictedHits < 150 || r.EdgeShots < 150 || r.Deaths == 0 || r.AgreementOfAll > r.Agreement {
		t.Errorf("got %+v, %+v", r, r.RealReport)
	}
	if b := r.Bullets; min(b.Spread, b.Bounced, b.Healed, r.Ends.Own, r.Ends.Told, r.Shooters.Sights, r.Shooters.Pushed) == 0 {
		t.Errorf("something never happened: %+v", r.RealReport)
	}
	checkStances(t, &r)
}

func checkStances(t *testing.T, r *bench.HitregReport) {
	t.Helper()
	for _, c := range []bench.StanceCounts{r.Shooters, r.Targets} {
		if min(c.Running, c.Strafing, c.Crouched, c.Airborne, c.Prone, c.Leaning, c.Fading) == 0 || c.Animated != r.Shots {
			t.Errorf("some stance was never taken: %+v", c)
		}
	}
}

// delayAnimation has a room judge shots against animations that are some ticks older than those that it published.
func delayAnimation(cfg *room.Config, ticks int) {
	type kept struct {
		frame     *history.Frame // in the room's history, which holds it for a second
		published []history.Sample
	}
	var recent []kept
	cfg.Hooks.Published = func(frame *history.Frame) {
		recent = append(recent[max(len(recent)-30, 0):], kept{frame, slices.Clone(frame.Samples)})
	}
	cfg.Hooks.Entered = func(phase room.Phase) {
		for i := ticks; i < len(recent); i++ {
			from := recent[i].published
			if phase == room.FirePhase {
				from = recent[i-ticks].published
			}
			for id := range min(len(from), len(recent[i].published)) {
				recent[i].frame.Samples[id].Animation = from[id].Animation
			}
		}
	}
}

func TestRealHitregDropsWhenTheServersAnimationIsOut(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("another run covers the same code")
	}
	for ticks, want := range map[int]struct{ lo, hi float64 }{0: {0.99, 1}, 3: {0.3, 0.96}} {
		cfg := load(t, game.Options{Game: "teams", Character: game.BuiltinFigure})
		delayAnimation(&cfg, ticks)
		r := runReal(t, bench.HitregConfig{Room: cfg, Link: cleanLink, Shots: 300})
		otherCauses := r.Disagreements - r.Causes["pose"] // such as a push that the shooter had not yet heard of
		if r.Agreement < want.lo || r.Agreement > want.hi || otherCauses > 3 {
			t.Errorf("%d ticks out: got %+v", ticks, r)
		}
	}
}

func TestRealHitregDropsWithoutRewind(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("another run covers the same code")
	}
	r := runReal(t, bench.HitregConfig{Room: load(t, game.Options{}), Link: cleanLink, Shots: 200, NoRewind: true})
	if r.Agreement > 0.7 || r.Causes["clamped"] < 50 {
		t.Errorf("got %+v, %+v", r, r.RealReport)
	}
}

func TestRealHitregRefusesWhatItCannotCompare(t *testing.T) {
	shadow := load(t, game.Options{})
	shadow.Judge = message.ShadowJudge
	for want, cfg := range map[string]room.Config{"legacy dialect": load(t, game.Options{Game: "air"}), "server judge": shadow} {
		_, err := bench.Hitreg(t.Context(), bench.HitregConfig{Room: cfg, Shots: 10, Real: true})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
