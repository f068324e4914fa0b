package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/hindsight/hindsight/bench"
)

type soakCmd struct {
	gameFlags
	Duration time.Duration `default:"10m" placeholder:"D" help:"How long to play (default 10m)."`
	Bots     int           `default:"100" placeholder:"N" help:"How many play at once, ten to a room (default 100)."`
	Joins    int           `default:"2000" placeholder:"N" help:"How many joins in all, each with its leave (default 2000)."`
	JSON     bool          `help:"Print one JSON object."`
}

func (c *soakCmd) Run(ctx context.Context, con console) error {
	err := cmp.Or(
		inRange("--duration", c.Duration, time.Second, 24*time.Hour),
		inRange("--bots", c.Bots, 2, 1000),
		inRange("--joins", c.Joins, c.Bots, 1_000_000),
	)
	if err != nil {
		return err
	}
	cfg, err := c.loadForBench(con)
	if err != nil {
		return err
	}
	bar := progress(con, c.JSON, "seconds", int(c.Duration.Seconds()))
	r, err := bench.Soak(ctx, bench.SoakConfig{
		Room: cfg, Duration: c.Duration, Bots: c.Bots, Joins: c.Joins,
		Progress: func(played time.Duration) { _ = bar.Set(int(played.Seconds())) },
	})
	_ = bar.Finish()
	if err != nil {
		return err
	}
	err = show(con.out, c.JSON, r,
		line("joins", "%d in %.0f s, in %d rooms; %d turned away for overload", r.Joins, r.Seconds, r.Rooms, r.TurnedAway),
		line("shots", "%d, with %d verdicts", r.Shots, r.Verdicts),
		line("acks", "%d missing, %d too many", r.Unacked, r.ExtraAcks),
		line("goroutines", "%d before, %d after", r.GoroutinesBefore, r.GoroutinesAfter),
		line("heap in play", "%.1f MB early, %.1f MB late", r.HeapEarly, r.HeapLate),
		line("heap when empty", "%.1f MB before, %.1f MB after", r.HeapBefore, r.HeapAfter),
	)
	return cmp.Or(err, r.Check())
}
