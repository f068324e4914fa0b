// Package bench measures the product as users run it.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hindsight/hindsight/bench/internal/virtual"
	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/weapons"
)

// HitregConfig configures [Hitreg].
type HitregConfig struct {
	Room     room.Config
	Link     link.Conditions // of each client; its Seed also seeds their play
	Shots    int
	NoRewind bool // judge against the present, as a server without history would
	// Progress, if set, is called now and then with the number of shots settled.
	Progress func(shots int)
}

// HitregReport is the outcome of [Hitreg].
type HitregReport struct {
	Shots         int `json:"shots"`
	PredictedHits int `json:"predicted_hits"`
	EdgeShots     int `json:"edge_shots"` // passed within 5 cm of a hitbox's edge, in plain sight

	// Agreement is the share of all shots on which the server said what the
	// client drew: the same part of the same body, or a miss. A shot that was
	// refused or never acked disagrees.
	Agreement     float64 `json:"agreement"`
	Disagreements int     `json:"disagreements"`
	Clamped       int     `json:"clamped"`
	Refused       int     `json:"refused"`
	Unacked       int     `json:"unacked"`
	Falls         int     `json:"falls"` // off an open level; shots by and at the fallen disagree

	PoseErrorMax   float64 `json:"pose_error_max_m"`   // between a drawn and a rewound hitbox
	OriginErrorMax float64 `json:"origin_error_max_m"` // between the camera and the shot's origin
	RewindMean     float64 `json:"rewind_ms_mean"`
	PlaySeconds    float64 `json:"play_seconds"` // of virtual time
}

// Hitreg measures whether shots hit what their shooters saw. It runs the real
// server and real clients over QUIC on a simulated link, in virtual time. Every
// client both shoots and dodges; guns have no spread, and bodies cannot be shot dead.
func Hitreg(ctx context.Context, cfg HitregConfig) (HitregReport, error) {
	if cfg.Shots < 1 {
		return HitregReport{}, errors.New("the benchmark needs at least one shot")
	}
	game := &cfg.Room.Game
	slot, err := arm(&cfg.Room)
	if err != nil {
		return HitregReport{}, err
	}
	if cfg.NoRewind {
		game.MaxRewind = 0
	}
	score := newScorer(game, cfg.Shots)
	cfg.Room.Hooks.Judged, cfg.Room.Hooks.Killed = score.judged, score.fell

	// Progress is reported from out here, where time is real.
	done := make(chan error, 1)
	go func() {
		var err error
		virtual.Run(func() { err = match(ctx, &cfg, slot, score) })
		done <- err
	}()
	for ticks := time.Tick(100 * time.Millisecond); ; {
		select {
		case err := <-done:
			return score.result(), err
		case <-ticks:
			if cfg.Progress != nil {
				cfg.Progress(score.settledCount())
			}
		}
	}
}

// arm turns a game into a shooting range for its first hitscan weapon, and returns
// that weapon's slot. Its bodies, cover, camera and recoil stay as they are.
func arm(cfg *room.Config) (slot uint8, err error) {
	game := &cfg.Game
	game.Kinds, game.Weapons = slices.Clone(game.Kinds), slices.Clone(game.Weapons)
	for i := range game.Kinds {
		game.Kinds[i].Health = 1_000_000
	}
	for i := range game.Weapons {
		w := &game.Weapons[i]
		w.NoReload = false
		w.Spread, w.Pellets, w.Reserve, w.Damage, w.Multipliers, w.Splash = 0, 0, 0, 1, nil, weapons.Splash{}
	}
	for i, loadout := range game.Loadouts {
		if at := slices.IndexFunc(loadout.Weapons, func(w uint8) bool { return game.Weapons[w].Hitscan() }); at >= 0 {
			cfg.MaxPing, cfg.Rules = 0, func() room.Rules { return &modes.Deathmatch{Loadout: uint8(i)} }
			return uint8(at), nil
		}
	}
	return 0, fmt.Errorf("the game %q has no hitscan weapon to measure", game.Name)
}

// match plays until the scorer has its shots. The caller's context is only ever
// asked for its error, because a wait on it would stop virtual time.
func match(caller context.Context, cfg *HitregConfig, slot uint8, score *scorer) error {
	srv, err := server.New(server.Config{Rooms: map[string]room.Config{"main": cfg.Room}})
	if err != nil {
		return err
	}
	network, graph := virtual.NewNetwork(), nav.Build(cfg.Room.Level, nav.Agent{})
	socket := network.Listen()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	served := make(chan error)
	go func() { served <- srv.Serve(ctx, server.Sockets{UDP: socket}) }()

	// None of the frame rates is the tick rate, so shots fall at every moment of a tick.
	frameRates := []int{30, 60, 60, 60, 75, 90, 120, 144}
	failures := make([]error, len(frameRates))
	var playing sync.WaitGroup
	start := time.Now()
	for i, fps := range frameRates {
		conditions := cfg.Link
		conditions.Seed = cfg.Link.Seed*uint64(len(frameRates)) + uint64(i)
		playing.Go(func() {
			session, err := transport.Dial(ctx, "https://"+socket.LocalAddr().String()+"/play/main",
				transport.DialConfig{CertHashes: srv.CertHashes(), Conn: network.Listen(), Link: conditions})
			var c *client.Client
			if err != nil {
				err = errors.New("a client could not connect over the simulated link: is the loss or the delay too high?")
			} else {
				c, err = client.Join(session, core.Config{Name: fmt.Sprint(fps, " fps"), Level: cfg.Room.Level})
			}
			if err == nil {
				err = newDuellist(c, cfg.Room.Level, graph, score, slot, conditions.Seed).play(caller, time.Second/time.Duration(fps))
				c.Close()
			}
			if failures[i] = err; err != nil {
				score.abandon()
			}
		})
	}
	playing.Wait()
	score.played(time.Since(start))
	stop()
	return cmp.Or(append(failures, <-served)...)
}
