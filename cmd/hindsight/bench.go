package main

import (
	"cmp"
	"context"

	"github.com/hindsight/hindsight/bench"
)

type benchCmd struct {
	Hitreg hitregCmd `cmd:"" help:"Measure whether shots hit what their shooters saw, over QUIC in virtual time."`
}

type hitregCmd struct {
	gameFlags
	linkFlags
	Shots    int  `default:"2000" placeholder:"N" help:"How many shots to fire (default 2000)."`
	NoRewind bool `help:"Judge against the present, to show what rewinding is worth."`
	JSON     bool `help:"Print one JSON object."`
}

func (c *hitregCmd) Run(ctx context.Context, con console) error {
	conditions, err := c.conditions()
	if err = cmp.Or(err, inRange("--shots", c.Shots, 1, 1_000_000)); err != nil {
		return err
	}
	cfg, err := c.load()
	if err != nil {
		return err
	}
	bar := progress(con, c.JSON, "shots", c.Shots)
	r, err := bench.Hitreg(ctx, bench.HitregConfig{
		Room: cfg, Link: conditions, Shots: c.Shots, NoRewind: c.NoRewind,
		Progress: func(shots int) { _ = bar.Set(shots) },
	})
	if _ = bar.Finish(); err != nil {
		return err
	}
	return show(con.out, c.JSON, r,
		line("shots", "%d in %.0f s of play, %d within 5 cm of an edge", r.Shots, r.PlaySeconds, r.EdgeShots),
		line("predicted hits", "%d", r.PredictedHits),
		line("agreement", "%.5f, %d disagree", r.Agreement, r.Disagreements),
		line("clamped", "%d", r.Clamped),
		line("refused", "%d", r.Refused),
		line("never acked", "%d", r.Unacked),
		line("falls", "%d", r.Falls),
		line("rewind", "mean %.0f ms", r.RewindMean),
		line("pose error", "max %.4f m", r.PoseErrorMax),
		line("origin error", "max %.4f m", r.OriginErrorMax),
	)
}
