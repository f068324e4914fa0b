package bench

import (
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
)

// withOwnMover returns a game whose mover is the walker under another name, and how
// often that has been built.
func withOwnMover() (cfg room.Config, built *atomic.Int64) {
	cfg = gametest.Deathmatch()
	built = new(atomic.Int64)
	walker := cfg.Game.Kinds[0].Mover
	cfg.Game.Kinds[0].Mover.Name = "own"
	cfg.Movers = sim.Movers{"own": func([]float64) (sim.Mover, error) {
		built.Add(1)
		return sim.Movers(nil).New(walker)
	}}
	return cfg, built
}

func TestHitregPredictsWithTheGamesMovers(t *testing.T) {
	t.Parallel()
	cfg, _ := withOwnMover()
	r, err := Hitreg(t.Context(), HitregConfig{Room: cfg, Link: link.Conditions{RTT: 100 * time.Millisecond}, Shots: 150})
	if err != nil || r.Agreement != 1 || r.OriginErrorMax != 0 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestTheSoakPredictsWithTheGamesMovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg, built := withOwnMover()
		r, err := soakOn(t.Context(), SoakConfig{Room: cfg, Duration: time.Second, Bots: 2, Joins: 4}, new(transport.Network))
		if err != nil || built.Load() <= int64(r.Joins) {
			t.Errorf("the mover was built %d times for %d joins: %v", built.Load(), r.Joins, err)
		}
	})
}

func TestNetsBotsPredictWithTheGamesMovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg, built := withOwnMover()
		play, err := botOf(cfg, time.Second/64)
		if err != nil {
			t.Fatal(err)
		}
		_, err = serveMatch(cfg, nil, link.Conditions{}, 1, func(session transport.Session, i int, _ uint64) error {
			built.Store(0) // the server has its own
			time.AfterFunc(time.Second, session.Close)
			_ = play(i, session) // which ends with the session
			return nil
		})
		if err != nil || built.Load() != 1 {
			t.Errorf("the bot built the mover %d times: %v", built.Load(), err)
		}
	})
}

func TestTickPlaysAGamesOwnWalkerAsTheBuiltInOne(t *testing.T) {
	t.Parallel()
	own, _ := withOwnMover()
	var reports []TickReport
	for _, cfg := range []room.Config{gametest.Deathmatch(), own} {
		cfg.Sight = room.SightOff // which allows for more under a mover that it does not know
		r, err := Tick(t.Context(), TickConfig{Room: cfg, Players: 4, Duration: time.Nanosecond})
		if err != nil {
			t.Fatal(err)
		}
		reports = append(reports, r)
	}
	if reports[0].Hits != reports[1].Hits || reports[0].SyncBytes != reports[1].SyncBytes {
		t.Errorf("got %+v", reports)
	}
}

func TestABenchmarkThatCannotPredictGivesNoFigure(t *testing.T) {
	t.Parallel()
	missing, _ := withOwnMover()
	missing.Movers = nil
	_, hitregErr := Hitreg(t.Context(), HitregConfig{Room: missing, Shots: 10})
	_, netErr := Net(t.Context(), NetConfig{Room: missing, Worker: []string{"unused"}})
	for _, err := range []error{hitregErr, netErr} {
		if err == nil || !strings.Contains(err.Error(), `no mover is named "own"`) {
			t.Errorf("without the mover: %v", err)
		}
	}

	distant := gametest.Deathmatch()
	distant.Game.TickRate = 128
	_, err := Hitreg(t.Context(), HitregConfig{Room: distant, Link: link.Conditions{RTT: 900 * time.Millisecond}, Shots: 10})
	if err == nil || !strings.Contains(err.Error(), "too long to play") {
		t.Errorf("over too slow a link: %v", err)
	}
}
