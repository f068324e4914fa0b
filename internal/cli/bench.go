package cli

import (
	"cmp"
	"context"

	"github.com/hindsight/hindsight/bench"
	"github.com/hindsight/hindsight/transport/message"
)

type benchCmd struct {
	Hitreg  hitregCmd  `cmd:"" help:"Measure whether shots hit what their shooters saw, over QUIC in virtual time."`
	Sight   sightCmd   `cmd:"" help:"Measure whether enemies are sent in time to be seen, and withheld while hidden."`
	Tick    tickCmd    `cmd:"" help:"Measure what a room's tick costs, from bytes in to bytes out."`
	Net     netCmd     `cmd:"" help:"Measure what a client costs a whole server on one core, beside bare WebTransport and UDP."`
	Soak    soakCmd    `cmd:"" help:"Look for leaks and lost acks while bots join and leave, on loopback in real time."`
	Hostile hostileCmd `cmd:"" help:"Measure agreement beside clients that misbehave, on loopback in real time."`
}

type hitregCmd struct {
	gameFlags
	linkFlags
	colyseusFlags
	Shots     int  `default:"2000" placeholder:"N" help:"How many shots to fire (default 2000)."`
	Real      bool `help:"Play with every weapon, with spread and with deaths."`
	NoRewind  bool `help:"Judge against the present, to show what rewinding is worth."`
	Ease      bool `help:"In a legacy game, clients ease toward each sync and send no view."`
	NoAdapter bool `help:"In a legacy game, clients interpolate without the adapter, and add only a view to each shot."`
	JSON      bool `help:"Print one JSON object."`
}

func (c *hitregCmd) Run(ctx context.Context, con console) error {
	conditions, err := c.conditions()
	err = cmp.Or(err, inRange("--shots", c.Shots, 1, 1_000_000))
	if err != nil {
		return err
	}
	cfg, err := c.loadForBench(con)
	if err != nil {
		return err
	}
	if cfg.Legacy != nil && c.Judge == nil {
		cfg.Judge = message.ShadowJudge
	}
	peer, err := c.measureColyseus(ctx, con, cfg, conditions)
	if err != nil {
		return err
	}
	bar := progress(con, c.JSON, "shots", c.Shots)
	r, err := bench.Hitreg(ctx, bench.HitregConfig{
		Room: cfg, Link: conditions, Shots: c.Shots, Real: c.Real, NoRewind: c.NoRewind, Ease: c.Ease, NoAdapter: c.NoAdapter,
		Progress: func(shots int) { _ = bar.Set(shots) },
	})
	_ = bar.Finish()
	if err != nil {
		return err
	}
	return show(con.out, c.JSON, hitregAndPeer{r, peer}, append(hitregTable(&r, cfg.Legacy != nil), colyseusRows(peer)...)...)
}

func hitregTable(r *bench.HitregReport, legacy bool) []row {
	edge := "within 5 cm of an edge"
	if legacy {
		edge = "grazing hits"
	}
	table := []row{
		line("shots", "%d in %.0f s of play, %d %s", r.Shots, r.PlaySeconds, r.EdgeShots, edge),
		line("predicted hits", "%d", r.PredictedHits),
	}
	if p := r.InPlay; p != (bench.InPlay{}) {
		table = append(table,
			line("ended on", "%d an entity, %d glass", p.Entity, p.Glass),
			line("in motion", "%d at or past a moving entity, %d with a launched body, %d with one in a state", p.Moving, p.Launched, p.State),
		)
	}
	if t := r.Shadow; t != nil {
		table = append(table,
			line("confirmed", "%.5f, %d of %d claims, %d of them on a lesser part", r.Agreement, t.Confirmed, t.Weighed(), t.Overclaimed),
			line("missed", "%d, by a mean of %.2f m and at most %.2f m", t.Missed, t.MissMean, t.MissMax),
			line("baseless", "%d", t.Baseless),
			line("unclaimed", "%d hits of the server's", t.Unclaimed),
		)
	} else {
		table = append(table, line("agreement", "%.5f, %d disagree%s", r.Agreement, r.Disagreements, causesText(r.Causes)))
	}
	if !legacy {
		table = append(table, line("hits denied", "%.3f%%, %d of those on screen%s", r.DeniedPercent, r.Denied, causesText(r.DeniedCauses)))
	}
	if r.RealReport != nil {
		table = append(table, realRows(r)...)
	}
	table = append(table,
		line("not sent", "%d hit a body behind a wall that their shooter had not been sent, and are counted apart", r.Unsent),
		line("clamped", "%d", r.Clamped),
		line("refused", "%d", r.Refused),
		line("never acked", "%d", r.Unacked),
		line("falls", "%d", r.Falls),
		line("rewind", "mean %.0f ms", r.RewindMean),
	)
	if legacy {
		return append(table, line("targets", "mean %.0f m/s, turning %.0f° a second", r.TargetSpeed, r.TargetTurn))
	}
	return append(table, line("pose error", "max %.4f m", r.PoseErrorMax), line("origin error", "max %.4f m", r.OriginErrorMax))
}
