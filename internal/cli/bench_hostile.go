package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/bench"
)

type hostileCmd struct {
	gameFlags
	Shots  int  `default:"10000" placeholder:"N" help:"How many shots the honest clients fire (default 10000)."`
	Rogues int  `default:"2" placeholder:"N" help:"How many clients misbehave in each way at once (default 2)."`
	JSON   bool `help:"Print one JSON object."`
}

func (c *hostileCmd) Run(ctx context.Context, con console) error {
	if err := cmp.Or(inRange("--shots", c.Shots, 100, 1_000_000), inRange("--rogues", c.Rogues, 0, 10)); err != nil {
		return err
	}
	cfg, err := c.loadForBench(con)
	if err != nil {
		return err
	}
	bar := progress(con, c.JSON, "shots", c.Shots)
	r, err := bench.Hostile(ctx, bench.HostileConfig{
		Room:     cfg,
		Shots:    c.Shots,
		Rogues:   c.Rogues,
		Progress: func(shots int) { _ = bar.Set(shots) },
	})
	_ = bar.Finish()
	if err != nil {
		return err
	}
	table := append(hitregTable(&r.Honest, false), line("gone", "%d met a body that had just left", r.Honest.Gone))
	for _, v := range r.Vices {
		table = append(table, row{v.Vice, listCounts(v.Endings)})
	}
	table = append(table,
		row{"refusals", listCounts(r.Refusals)},
		line("heap", "%.1f MB before, at most %.1f MB, of %.1f MB allowed", r.HeapBefore, r.HeapPeak, r.HeapLimit),
	)
	err = show(con.out, c.JSON, r, table...)
	return cmp.Or(err, r.Check())
}

func listCounts[N int | uint64](counts map[string]N) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		items = append(items, fmt.Sprint(counts[name], " ", name))
	}
	return cmp.Or(strings.Join(items, ", "), "none")
}
