package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/hindsight/hindsight/bench"
)

type netCmd struct {
	gameFlags
	Clients    int           `default:"100" placeholder:"N" help:"Clients, in rooms of 10 (default 100)."`
	Duration   time.Duration `default:"5s" placeholder:"D" help:"How long each measurement takes (default 5s)."`
	Runs       int           `default:"1" placeholder:"N" help:"Measure each server this often, in turns, and report the median (default 1)."`
	Search     bool          `help:"Also find the most clients that the core holds with under 1% of ticks late."`
	Colyseus   string        `type:"existingdir" placeholder:"DIR" help:"${colyseus_help}"`
	CPUProfile string        `name:"cpuprofile" placeholder:"FILE" help:"Write a profile of the server, for go tool pprof."`
	JSON       bool          `help:"Print one JSON object."`
	Worker     bool          `hidden:""`
}

func (c *netCmd) Run(ctx context.Context, con console) error {
	err := cmp.Or(
		inRange("--clients", c.Clients, 1, bench.MaxNetClients),
		inRange("--duration", c.Duration, 100*time.Millisecond, time.Hour),
		inRange("--runs", c.Runs, 1, 100),
	)
	if err != nil {
		return err
	}
	cfg := bench.NetConfig{Clients: c.Clients, Duration: c.Duration, Runs: c.Runs, Search: c.Search, ProfileFile: c.CPUProfile}
	cfg.Room, err = c.loadForBench(con)
	if err != nil {
		return err
	}
	if c.Worker {
		return bench.NetWorker(cfg.Room, con.in, con.out)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cfg.Worker = append([]string{self, "bench", "net", "--worker"}, c.arguments()...)
	cfg.Colyseus, err = colyseusWorker(c.Colyseus)
	if err != nil {
		return err
	}
	bar := progress(con, c.JSON, "", -1)
	cfg.Progress = func(server string, clients int) { bar.Describe(fmt.Sprintf("%s with %d clients", server, clients)) }
	r, err := bench.Net(ctx, cfg)
	_ = bar.Finish()
	if err != nil {
		return err
	}
	return show(con.out, c.JSON, r, append(netTable(&r), searchTable(r.Search)...)...)
}

// netTable has a column for each server.
func netTable(r *bench.NetReport) []row {
	names := "Hindsight\tbare WebTransport\tbare UDP"
	servers := []bench.NetFigures{r.NetFigures, r.Peers["webtransport"], r.Peers["udp"]}
	if peer, ok := r.Peers["colyseus"]; ok {
		names += "\tColyseus"
		servers = append(servers, peer)
	}
	each := func(label, format string, figures func(bench.NetFigures) []any) row {
		var cells []string
		for _, f := range servers {
			cells = append(cells, fmt.Sprintf(format, figures(f)...))
		}
		return row{label, strings.Join(cells, "\t")}
	}
	return []row{
		{fmt.Sprint(r.Clients, " clients"), names},
		each("CPU a client-tick", "%.1f µs, %.2f×", func(f bench.NetFigures) []any { return []any{f.CPU, f.CPU / r.BareCPU} }),
		each("  in each run", "%.0f", func(f bench.NetFigures) []any { return []any{f.Runs} }),
		each("core, and clients' cores", "%.0f%%, %.0f%%", func(f bench.NetFigures) []any { return []any{f.Core, f.ClientCores} }),
		each("late ticks", "%.2f%%", func(f bench.NetFigures) []any { return []any{f.Late} }),
		each("KiB a session: resident, live", "%.0f, %.0f", func(f bench.NetFigures) []any { return []any{f.Resident, f.Live} }),
		each("allocations a client-tick", "%.1f", func(f bench.NetFigures) []any { return []any{f.Allocs} }),
		each("wake-ups a client-tick", "%.2f", func(f bench.NetFigures) []any { return []any{f.WakeUps} }),
		each("inputs, snapshots", "%.2f, %.2f", func(f bench.NetFigures) []any { return []any{f.Up.Messages, f.Down.Messages} }),
		each("payload up, down", "%.0f B, %.0f B", func(f bench.NetFigures) []any { return []any{f.Up.Bytes, f.Down.Bytes} }),
		each("packets up, down", "%.2f, %.2f", func(f bench.NetFigures) []any { return []any{f.Up.Packets, f.Down.Packets} }),
		each("shots, hits a client-second", "%.1f, %.1f", func(f bench.NetFigures) []any { return []any{f.Shots, f.Hits} }),
	}
}

func searchTable(s *bench.NetSearch) (table []row) {
	if s == nil {
		return nil
	}
	for _, p := range s.Probes {
		table = append(table, line(fmt.Sprint("with ", p.Clients),
			"%.1f µs, core %.0f%%, clients' cores %.0f%%, %.2f inputs a tick, %.2f%% late, %d dropped",
			p.CPU, p.Core, p.ClientCores, p.Up.Messages, p.Late, p.Dropped))
	}
	more := map[string]string{"clients": " or more: their own cores were full first", "maximum": " or more"}
	return append(table, line("a core holds", "%d clients%s", s.Clients, more[s.Limit]))
}
