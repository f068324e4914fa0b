//go:build unix

package script_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/sim/geom"
)

// searches are ways to find who is on the hill: the example's own, and two that ask about each player.
var searches = []struct{ name, code string }{
	{"near", "room.near(SUMMIT, RADIUS)"},
	{"position", "room.players().filter((id) => room.isAlive(id) && distance(room.position(id), SUMMIT) <= RADIUS)"},
	{"body", "room.alive().filter((id) => { const { x, y, z } = room.body(id).pos; return Math.hypot(x, y, z - 1.5) <= RADIUS; })"},
}

// hillRoom plays the example with one of the searches. One player is on the hill, and the others are at their spawns.
func hillRoom(t testing.TB, search string, players int) *match {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("../../docs/examples/hill")); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(folder, "rules.ts")
	source, err := os.ReadFile(path)
	if err != nil || !bytes.Contains(source, []byte(searches[0].code)) {
		t.Fatal("the example's search is not found:", err)
	}
	changed := `import { distance } from "hindsight";` + strings.Replace(string(source), searches[0].code, search, 1)
	if err := os.WriteFile(path, []byte(changed), 0o644); err != nil {
		t.Fatal(err)
	}
	cfg, err := game.Load(game.Options{Game: filepath.Join(folder, "script.toml")})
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

// Garbage is much of a script's cost, and unlike time it is the same on every machine.
func TestTheHillMakesLittleGarbageForEachPlayer(t *testing.T) {
	for i, most := range []float64{0.5, 5.5, 12} {
		allocs := func(players int) float64 {
			m := hillRoom(t, searches[i].code, players)
			return testing.AllocsPerRun(10, func() { m.Rules().Tick(m.Room) })
		}
		if each := (allocs(22) - allocs(2)) / 20; each > most {
			t.Errorf("with %s there are %v allocations for each player and tick", searches[i].name, each)
		}
	}
}

// BenchmarkHill gives the processor time of the hill's rules and of the collector. That is left at Go's
// default, as "hindsight serve" leaves it for a game with a script.
func BenchmarkHill(b *testing.B) {
	for _, search := range searches {
		for _, players := range []int{10, 32, 100} {
			b.Run(fmt.Sprint(search.name, "/", players), func(b *testing.B) {
				m := hillRoom(b, search.code, players)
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
}

func processorTime(t testing.TB) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		t.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
