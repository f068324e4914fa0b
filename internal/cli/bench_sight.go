package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hindsight/hindsight/bench"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/geom"
)

type sightCmd struct {
	gameFlags
	linkFlags
	Players int  `default:"10" placeholder:"N" help:"Players in the room (default 10)."`
	Sights  int  `default:"2000" placeholder:"N" help:"How many first sights to play for (default 2000)."`
	JSON    bool `help:"Print one JSON object."`
}

func (c *sightCmd) Run(ctx context.Context, con console) error {
	conditions, err := c.conditions()
	err = cmp.Or(err, inRange("--players", c.Players, 2, room.MaxPlayers), inRange("--sights", c.Sights, 1, 1_000_000))
	if err != nil {
		return err
	}
	cfg, err := c.loadForBench(con)
	if err != nil {
		return err
	}
	bar := progress(con, c.JSON, "first sights", c.Sights)
	r, err := bench.Sight(ctx, bench.SightConfig{
		Room: cfg, Link: conditions, Players: c.Players, Sights: c.Sights,
		Progress: func(sights int) { _ = bar.Set(sights) },
	})
	_ = bar.Finish()
	if err != nil {
		return err
	}
	return show(con.out, c.JSON, r, sightTable(&r)...)
}

func sightTable(r *bench.SightReport) []row {
	v := r.Viewers
	table := []row{
		line("first sights", "%d in %.0f s of play by %d players", r.FirstSights, r.PlaySeconds, r.Players),
		line("late", "%.2f%%, %d, by at most %.0f ms", r.LatePercent, r.LateSights, r.LateMax),
		line("withheld", "%.1f%% of %d positions that were hidden for a second either side", r.WithheldPercent, r.HiddenPositions),
		line("cost", "%.2f µs a player and tick", r.PerPlayer),
		line("viewers", "%d spawning, %d in the air, %d crouched, %d prone, %d leaning, %d in a state, %d looking past a moving entity",
			v.Spawning, v.Airborne, v.Crouched, v.Prone, v.Leaning, v.InState, v.Uncovered),
	}
	for i := range r.Worst {
		table = append(table, lateSightRows(&r.Worst[i])...)
	}
	return table
}

func lateSightRows(late *bench.LateSight) []row {
	when := "as it came into sight"
	switch {
	case late.After > 0:
		when = fmt.Sprintf("after %.0f ms in sight", late.After)
	case late.Spawn:
		when = "as the viewer spawned"
	}
	return []row{
		line(fmt.Sprintf("%.0f ms late", late.Late), "missing from tick %d, %s; %.1f%% of it showed, such as %q at %s",
			late.Tick, when, late.Exposed, late.Part, vecText(late.Point)),
		line("  viewer", "%s", sightedText(&late.Viewer)),
		line("  camera", "at %s, which is %s from its eye at that tick", vecText(late.Camera), vecText(late.Lead)),
		line("  enemy", "%s", sightedText(&late.Enemy)),
	}
}

func sightedText(b *bench.SightedBody) string {
	text := fmt.Sprintf("%d at %s, moving %s m/s", b.ID, vecText(b.Pos), vecText(b.Vel))
	if len(b.Doing) > 0 {
		text += fmt.Sprintf(", %q", b.Doing)
	}
	return text
}

func vecText(v geom.Vec3) string { return fmt.Sprintf("(%.2f, %.2f, %.2f)", v.X, v.Y, v.Z) }
