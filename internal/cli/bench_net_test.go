package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/bench"
)

func needTwoCores(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.NumCPU() < 2 {
		t.Skip("it needs Linux and two cores")
	}
}

// It runs in real time, so it asserts only that traffic flowed and was counted.
func TestBenchNetMeasuresThreeServers(t *testing.T) {
	t.Parallel()
	needTwoCores(t)
	profile := filepath.Join(t.TempDir(), "cpu.prof")
	status, out, errs := hindsight(t.Context(), "bench", "net", "--clients", "3", "--duration", "700ms", "--judge", "shadow", "--cpuprofile", profile, "--json")
	if status != 0 {
		t.Fatal(errs)
	}
	object(t, out, "cpu_us_per_client_tick", "bare_cpu_us_per_client_tick", "late_ticks_percent")
	var r bench.NetReport
	if err := json.Unmarshal([]byte(out), &r); err != nil {
		t.Fatal(err)
	}
	for _, f := range []bench.NetFigures{r.NetFigures, r.Peers["webtransport"], r.Peers["udp"]} {
		if min(f.CPU, f.TickRate, f.Up.Bytes, f.Up.Packets, f.Down.Bytes, f.Down.Packets) <= 0 {
			t.Errorf("nothing was counted in %+v", f)
		}
	}
	if info, err := os.Stat(profile); err != nil || info.Size() == 0 {
		t.Errorf("no profile: %v", err)
	}
}

func TestBenchNetSaysWhyAWorkerFailed(t *testing.T) {
	t.Parallel()
	needTwoCores(t)
	status, _, errs := hindsight(t.Context(), "bench", "net", "--clients", "1", "--duration", "100ms", "--cpuprofile", filepath.Join(t.TempDir(), "absent", "cpu.prof"))
	if status != 1 || strings.Count(errs, "\n") != 1 || !strings.Contains(errs, "no such file") {
		t.Errorf("status %d: %s", status, errs)
	}
}
