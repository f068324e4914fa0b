package bench_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/bench"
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
	if r.Shots != cfg.Shots || byWeapon != r.Shots || r.Compared+r.Gone+r.DeadShooter != r.Shots || explained != r.Disagreements {
		t.Errorf("the counts do not add up: %+v, %+v", r, r.RealReport)
	}
	return r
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
