package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/hindsight/hindsight/bench"
	"github.com/hindsight/hindsight/server/room"
)

type tickCmd struct {
	gameFlags
	Players    int           `default:"10" placeholder:"N" help:"Players in the room, from 2 to 128 (default 10)."`
	Duration   time.Duration `default:"3s" placeholder:"D" help:"How long to measure for (default 3s)."`
	Seed       uint64        `default:"1" placeholder:"N" help:"Seed of the players (default 1)."`
	Paced      bool          `help:"Run ticks at the game's rate, and not back to back."`
	Growth     bool          `default:"true" negatable:"" help:"Also measure 2 to 128 players, briefly and back to back."`
	CPUProfile string        `name:"cpuprofile" placeholder:"FILE" help:"Write a profile of the rooms, warm-up included, for go tool pprof."`
	JSON       bool          `help:"Print one JSON object."`
}

// growthRow is the cost of a tick with some number of players.
type growthRow struct {
	Players   int     `json:"players"`
	PerPlayer float64 `json:"us_per_player_tick"`
	SyncBytes float64 `json:"sync_bytes_mean"`
}

func (c *tickCmd) Run(ctx context.Context, con console) (err error) {
	err = cmp.Or(
		inRange("--players", c.Players, 2, room.MaxPlayers),
		inRange("--duration", c.Duration, time.Millisecond, 10*time.Minute),
	)
	if err != nil {
		return err
	}
	cfg := bench.TickConfig{Players: c.Players, Duration: c.Duration, Seed: c.Seed, Paced: c.Paced}
	cfg.Room, err = c.loadForBench(con)
	if err != nil {
		return err
	}
	if c.CPUProfile != "" {
		file, openErr := os.Create(c.CPUProfile)
		if openErr != nil {
			return fmt.Errorf("--cpuprofile: %w", openErr)
		}
		defer func() { err = cmp.Or(err, file.Close()) }()
		cfg.Profile = file
	}
	procs := runtime.GOMAXPROCS(1) // so that collecting garbage is paid for in ticks
	defer runtime.GOMAXPROCS(procs)

	var result struct {
		bench.TickReport
		Growth []growthRow `json:"growth,omitempty"`
	}
	result.TickReport, err = bench.Tick(ctx, cfg)
	if err != nil {
		return err
	}
	table := tickTable(&result.TickReport)
	for players := 2; c.Growth && players <= room.MaxPlayers; players *= 2 {
		r := result.TickReport
		if players != c.Players || c.Paced {
			duration := min(c.Duration, 300*time.Millisecond)
			r, err = bench.Tick(ctx, bench.TickConfig{Room: cfg.Room, Players: players, Duration: duration, Seed: c.Seed, Brief: true})
		}
		if err != nil {
			return fmt.Errorf("with %d players: %w", players, err)
		}
		result.Growth = append(result.Growth, growthRow{players, r.PerPlayer, r.SyncBytes})
		table = append(table, line(fmt.Sprint("with ", players), "%.2f µs a player, sync %.0f B", r.PerPlayer, r.SyncBytes))
	}
	return show(con.out, c.JSON, result, table...)
}

func tickTable(r *bench.TickReport) []row {
	table := []row{
		line("a player", "%.2f µs a tick, with %d players over %d ticks", r.PerPlayer, r.Players, r.Ticks),
		line("a tick", "p50 %.1f µs, p99 %.1f µs, max %.0f µs", r.P50, r.P99, r.Max),
	}
	phases := []room.Phase{
		"receive", room.MovePhase, room.FirePhase, room.FlyPhase, room.ClaimsPhase, room.RulesPhase, room.SightPhase, room.PublishPhase,
	}
	for _, phase := range phases {
		table = append(table, line("  "+string(phase), "%.1f µs", r.Phases[string(phase)]))
	}
	return append(table,
		line("allocations", "%.3g a tick", r.Allocs),
		line("bytes", "upd %.0f, sync %.0f, and %.0f of events for each player and tick", r.UpdBytes, r.SyncBytes, r.EventBytes),
		line("bytes down", "%.0f for each player and tick, snapshots and events together", r.DownBytes),
		line("shots", "%d, rewound by %.0f ms; %d hits, %d refused, %d deaths", r.Shots, r.RewindMean, r.Hits, r.Refused, r.Deaths),
	)
}
