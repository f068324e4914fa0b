package bench

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/bench/internal/worker"
)

func TestSearchFindsWhatACoreHoldsAndSaysWhatStoppedIt(t *testing.T) {
	for _, c := range []struct {
		start, server, clients, seats int
		want                          int
		limit                         string
	}{
		{100, 175, 1e6, 1e6, 170, "server"},
		{100, 35, 1e6, 1e6, 30, "server"},
		{7, 64, 1e6, 1e6, 60, "server"},
		{10, 5, 1e6, 1e6, 0, "server"},
		{100, 1e6, 1e6, 155, 150, "server"},
		{100, 190, 135, 1e6, 130, "clients"},
		{100, 1e6, 1e6, 1e6, MaxNetClients, "maximum"},
	} {
		measure := func(n int) (NetFigures, error) {
			return NetFigures{Late: 5 * float64(count(n > c.server)), ClientCores: 99 * float64(count(n > c.clients)), Dropped: max(n-c.seats, 0)}, nil
		}
		first, _ := measure(c.start)
		if s, _ := searchCapacity(c.start, first, measure); s.Clients != c.want || s.Limit != c.limit || len(s.Probes) > 8 {
			t.Errorf("%+v: found %d, limited by %q, in %d probes", c, s.Clients, s.Limit, len(s.Probes))
		}
	}
}

func TestNetFiguresAreForEachClientAndTickThatRan(t *testing.T) {
	start := time.Now()
	end := start.Add(10 * time.Second)
	server := &measurement{
		process: &worker.Process{Cores: 1},
		totals:  [2]worker.Totals{{At: start, Ticks: 100, LateTicks: 3}, {At: end, Ticks: 600, LateTicks: 53, Allocs: 60_000}},
		usage:   [2]worker.Usage{{At: start, CPU: time.Second}, {At: end, CPU: 2 * time.Second, Resident: 3 << 20, WakeUps: 2500}},
	}
	clients := &measurement{
		process: &worker.Process{Cores: 4},
		totals:  [2]worker.Totals{{At: start}, {At: end, Down: worker.Flow{Packets: 15_000}}},
		usage:   [2]worker.Usage{{At: start}, {At: end, CPU: 10 * time.Second}},
	}
	// Of 640 ticks, 500 ran and 50 of those late. One is rounding, and 139 were written off.
	f := figuresOf(worker.Order{Clients: 20, TickRate: 64}, server, clients, worker.Usage{Resident: 1 << 20})
	for name, pair := range map[string][2]float64{
		"CPU": {f.CPU, 100}, "core": {f.Core, 10}, "clients' cores": {f.ClientCores, 25}, "late": {f.Late, 100 * 189.0 / 639},
		"resident": {f.Resident, 102.4}, "allocs": {f.Allocs, 6}, "packets": {f.Down.Packets, 1.5}, "wake-ups": {f.WakeUps, 0.25},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-9 {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
}
