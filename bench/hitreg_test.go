package bench_test

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"github.com/hindsight/hindsight/bench"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/transport/link"
)

// These runs are short, and QUIC does not repeat exactly, so the bounds are loose.
// docs/performance.md has the long ones.
func TestHitreg(t *testing.T) {
	clean := link.Conditions{RTT: 100 * time.Millisecond}
	rough := link.Conditions{RTT: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}
	for name, c := range map[string]struct {
		game     game.Options
		link     link.Conditions
		noRewind bool
		lo, hi   float64
	}{
		"clean":        {game.Options{}, clean, false, 1, 1},
		"rough":        {game.Options{}, rough, false, 0.97, 1},
		"no rewind":    {game.Options{}, clean, true, 0, 0.6},
		"third person": {game.Options{Game: "teams"}, clean, false, 1, 1},
		"a real level": {game.Options{Level: "../../shared/levels/zdm2.glb"}, clean, false, 1, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if testing.Short() && name != "rough" {
				t.Skip("the rough link covers the same code")
			}
			if _, err := os.Stat(c.game.Level); c.game.Level != "" && err != nil {
				t.Skip("the reference levels are absent")
			}
			room, err := game.Load(c.game)
			if err != nil {
				t.Fatal(err)
			}
			r, err := bench.Hitreg(t.Context(), bench.HitregConfig{Room: room, Link: c.link, Shots: 300, NoRewind: c.noRewind})
			if err != nil {
				t.Fatal(err)
			}
			if r.Shots != 300 || r.Unacked != 0 || r.EdgeShots < 150 || r.PredictedHits < 100 || r.PredictedHits > 250 || r.Agreement < c.lo || r.Agreement > c.hi {
				t.Errorf("got %+v", r)
			}
			if exact := r.PoseErrorMax == 0 && r.OriginErrorMax == 0 && r.Clamped == 0; c.link == clean && exact == c.noRewind {
				t.Errorf("got %+v", r)
			}
		})
	}
}

func TestHitregPutsTheFeaturesOfCTFInPlay(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("a tour of the level takes a minute of play")
	}
	room, err := game.Load(game.Options{Game: "ctf"})
	if err != nil {
		t.Fatal(err)
	}
	// QUIC does not repeat exactly, and about one tour in ten misses a gate or a pad.
	const mostTours = 6
	for range mostTours {
		r, err := bench.Hitreg(t.Context(), bench.HitregConfig{Room: room, Link: link.Conditions{RTT: 100 * time.Millisecond}, Shots: 2500})
		if err != nil {
			t.Fatal(err)
		}
		// Disagreements about an entity come several in a row.
		aboutEntities := r.Causes["entity"]
		if r.Disagreements-aboutEntities > 5 || aboutEntities > 25 || r.PredictedHits < 500 {
			t.Fatalf("got %+v", r)
		}
		if p := r.InPlay; min(p.Entity, p.Moving, p.Glass, p.Launched, p.State) > 0 {
			return
		}
		t.Logf("in play: %+v", r.InPlay)
	}
	t.Error("no tour put every feature in play")
}

func TestHitregStopsWhenAsked(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := bench.Hitreg(ctx, bench.HitregConfig{Room: gametest.Deathmatch(), Shots: 1_000_000}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
