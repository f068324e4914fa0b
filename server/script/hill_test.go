//go:build unix

package script_test

import (
	"errors"
	"fmt"
	"runtime/debug"
	"syscall"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/sim/geom"
)

// hillRoom has one player on the hill, and the others at their spawns.
func hillRoom(t testing.TB, players int) *match {
	cfg, err := game.Load(game.Options{Game: "../../docs/examples/hill/script.toml"})
	if err != nil {
		t.Fatal(err)
	}
	m := open(t, cfg, players)
	if err := errors.Join(m.Teleport(0, geom.Vec3{Z: 1.5}), m.SetParam("points", "1e9")); err != nil {
		t.Fatal(err)
	}
	m.run(time.Second)
	if m.State("king") != "0" || m.State("points") != "0:1" || len(m.fails) > 0 {
		t.Fatalf("the king is %q and the points are %q; %q", m.State("king"), m.State("points"), m.fails)
	}
	return m
}

// Garbage is most of a script's cost, and unlike time it is the same on every machine.
func TestTheHillMakesLittleGarbageForEachPlayer(t *testing.T) {
	allocs := func(players int) float64 {
		m := hillRoom(t, players)
		return testing.AllocsPerRun(10, func() { m.Rules().Tick(m.Room) })
	}
	if each := (allocs(22) - allocs(2)) / 20; each > 8 {
		t.Errorf("%v allocations for each player and tick", each)
	}
}

// BenchmarkHill gives the processor time of the hill's rules, with that of the collector as a server sets it.
func BenchmarkHill(b *testing.B) {
	for _, players := range []int{10, 32, 100} {
		b.Run(fmt.Sprint(players, " players"), func(b *testing.B) {
			m := hillRoom(b, players)
			defer debug.SetGCPercent(debug.SetGCPercent(100))
			server.LimitGarbage()
			b.ReportAllocs()
			before := processorTime(b)
			for b.Loop() {
				m.Rules().Tick(m.Room)
			}
			b.ReportMetric(float64(processorTime(b)-before)/float64(b.N*players), "cpu-ns/player-tick")
			if len(m.fails) > 0 {
				b.Fatal(m.fails[0])
			}
		})
	}
}

func processorTime(t testing.TB) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		t.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
