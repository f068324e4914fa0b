package scenario

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/transport/link"
)

var recordedPlay = flag.Duration("play", 30*time.Second, "how long TestTenBotsOnABadLinkAreRecorded plays")

func TestTenBotsOnABadLinkAreRecorded(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("the tests of package server race a recording")
	}
	cfg := gametest.Deathmatch()
	dir := t.TempDir()
	endless := *cfg.Rules().(*modes.Deathmatch)
	endless.KillLimit = 0
	endless.TimeLimit = 0
	cfg.Rules = func() room.Rules { return new(endless) }
	var given []verdict.Verdict
	cfg.Hooks.Judged = func(v *verdict.Verdict) {
		given = append(given, verdict.Verdict{})
		given[len(given)-1].Set(v)
	}
	match := botMatch{
		bots:       10,
		link:       link.Conditions{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05},
		longest:    *recordedPlay,
		recordings: &replay.FolderConfig{Dir: dir},
	}
	total, _ := match.play(t, cfg)

	shots := map[[2]int64]bool{}
	results := map[verdict.Result]int{}
	for i, v := range given {
		shots[[2]int64{int64(v.Shooter.Body), v.Shot}] = true
		results[v.Result()]++
		if v.Number != int64(i+1) {
			t.Fatalf("verdict %d has the number %d", i+1, v.Number)
		}
	}
	if total.Shots < 300 || len(given) != total.Shots || len(shots) != total.Shots || results[verdict.Hit] < total.Shots/10 {
		t.Errorf("%d shots got %d verdicts, on %d shots: %v", total.Shots, len(given), len(shots), results)
	}
	files := openAll(t, dir)
	traced := checkRecorded(t, files, given)

	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	info, err := os.Stat(paths[0])
	if err != nil || len(files) != 1 || traced < total.Shots/2 {
		t.Fatalf("%d files, %d shots traced again, %v", len(files), traced, err)
	}
	perTenMinutes := float64(info.Size()) * 600 / files[0].Duration().Seconds()
	t.Logf("%v, %d shots (%v), %d traced again, %d bytes with the level", files[0].Duration(), total.Shots, results, traced, info.Size())
	if perTenMinutes > 5e6 {
		t.Errorf("ten minutes would take %.0f bytes", perTenMinutes)
	}
}
