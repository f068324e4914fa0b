package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/hindsight/hindsight/bench/internal/colyseus"
	"github.com/hindsight/hindsight/bench/internal/tcprelay"
	"github.com/hindsight/hindsight/bench/internal/worker"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/link"
)

// DefaultColyseusDelay is the interpolation delay that Colyseus has by default, and that its docs use.
const DefaultColyseusDelay = 100 * time.Millisecond

// colyseusRooms is how many rooms play at once, since the peer plays in real time.
const colyseusRooms = 2

// ColyseusHitregConfig configures [ColyseusHitreg].
type ColyseusHitregConfig struct {
	Room   room.Config
	Link   link.Conditions // of each client
	Shots  int
	Worker []string // Node and the path of worker.js of bench/colyseus
	// Delay is how far in the past clients draw each other. The default is [DefaultColyseusDelay].
	Delay time.Duration
	// Progress, if set, is called now and then with the number of shots settled.
	Progress func(shots int)
}

// ColyseusReport is the outcome of [ColyseusHitreg]. Its figures mean what those of [HitregReport] do.
type ColyseusReport struct {
	Shots         int     `json:"shots"`
	PredictedHits int     `json:"predicted_hits"`
	EdgeShots     int     `json:"edge_shots"`
	Agreement     float64 `json:"agreement"`
	Disagreements int     `json:"disagreements"`
	DeniedPercent float64 `json:"denied_percent"`
	Denied        int     `json:"denied"`
	Clamped       int     `json:"clamped"`
	Unacked       int     `json:"unacked"`
	Falls         int     `json:"falls"`
	RewindMean    float64 `json:"rewind_ms_mean"`
	PlaySeconds   float64 `json:"play_seconds"`
	// Late is the share of the server's ticks that were late. Above a few percent, the machine was too busy to trust the rest.
	Late float64 `json:"late_ticks_percent"`
}

// ColyseusHitreg is [Hitreg] for the Colyseus peer, whose TCP crosses the same simulated link. It runs on the
// real clock, and needs Linux and two idle cores.
func ColyseusHitreg(ctx context.Context, cfg ColyseusHitregConfig) (_ ColyseusReport, err error) {
	defer func() { err = cmp.Or(ctx.Err(), err) }()
	if cfg.Shots < 1 || cfg.Delay < 0 || len(cfg.Worker) == 0 {
		return ColyseusReport{}, errors.New("the benchmark needs at least one shot, a delay and a command for the peer")
	}
	game, err := colyseus.GameOf(&cfg.Room, hitregClientCount, isGun)
	if err != nil {
		return ColyseusReport{}, err
	}
	game.Weapon.Spread = 0
	for i := range game.Hitboxes {
		game.Hitboxes[i].Damage = 0
	}
	peer, err := colyseus.Prepare(game, cfg.Worker)
	if err != nil {
		return ColyseusReport{}, err
	}
	defer peer.Close()
	order := worker.Order{
		Stack:       colyseusStack,
		Clients:     colyseusRooms * hitregClientCount,
		PeerFolder:  peer.Folder,
		Shots:       cfg.Shots,
		ViewDelayMs: cmp.Or(cfg.Delay, DefaultColyseusDelay).Milliseconds(),
	}
	server, err := worker.Start(ctx, peer.Command, order)
	if err != nil {
		return ColyseusReport{}, err
	}
	defer server.Stop()

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return ColyseusReport{}, err
	}
	var relaying sync.WaitGroup
	defer relaying.Wait()
	relayCtx, stopRelay := context.WithCancel(ctx)
	defer stopRelay()
	relaying.Go(func() { tcprelay.Serve(relayCtx, listener, server.Ready.Address, cfg.Link) })

	order.Server = &worker.Ready{Address: listener.Addr().String()}
	clients, err := worker.Start(ctx, peer.Command, order)
	if err != nil {
		return ColyseusReport{}, err
	}
	defer clients.Stop()
	start := time.Now()
	score, err := cfg.awaitScore(ctx, clients)
	if err != nil {
		return ColyseusReport{}, err
	}
	r := colyseusReportOf(score)
	r.PlaySeconds = time.Since(start).Seconds()
	totals, err := server.Totals()
	r.Late = 100 * totals.LateTicks / max(totals.Ticks, 1)
	return r, err
}

// awaitScore returns once every shot is fired, and is settled or has waited too long for that.
func (cfg *ColyseusHitregConfig) awaitScore(ctx context.Context, clients *worker.Process) (worker.Score, error) {
	var score worker.Score
	for lastShot := time.Now(); ctx.Err() == nil; pause(ctx, 250*time.Millisecond) {
		totals, err := clients.Totals()
		if err != nil {
			return score, err
		}
		if totals.Score.Shots > score.Shots {
			lastShot = time.Now()
		}
		score = totals.Score
		if cfg.Progress != nil {
			cfg.Progress(score.Settled)
		}
		switch quiet := time.Since(lastShot); {
		case totals.Dropped > 0:
			return score, fmt.Errorf("the Colyseus server lost %.0f clients: is the loss or the delay too high?", totals.Dropped)
		case score.Settled == cfg.Shots, score.Shots == cfg.Shots && quiet > lastAckTimeout:
			return score, nil
		case quiet > longestWithoutShot:
			return score, errors.New("the players of the Colyseus peer cannot find each other in this level")
		}
	}
	return score, ctx.Err()
}

func colyseusReportOf(s worker.Score) ColyseusReport {
	return ColyseusReport{
		Shots:         s.Shots,
		PredictedHits: s.PredictedHits,
		EdgeShots:     s.Edges,
		Agreement:     float64(s.Agreed) / float64(max(s.Shots, 1)),
		Disagreements: s.Shots - s.Agreed,
		DeniedPercent: 100 * float64(s.PredictedHits-s.Granted) / float64(max(s.PredictedHits, 1)),
		Denied:        s.PredictedHits - s.Granted,
		Clamped:       s.Clamped,
		Unacked:       s.Shots - s.Settled,
		Falls:         s.Falls,
		RewindMean:    s.RewindMs / float64(max(s.Settled, 1)),
	}
}
