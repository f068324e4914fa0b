package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
)

// Given a command and not a test's flags, this binary is the program. The network benchmark starts its workers so.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		Main(appOfProcess(os.Args))
	}
	// The parallel tests here wait for timeouts and real matches, and use little CPU. The default
	// of one for each core would have them wait in turn. A -parallel on the command line still wins.
	if err := flag.Set("test.parallel", "12"); err != nil {
		panic(err)
	}
	m.Run()
}

func hindsight(ctx context.Context, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = run(ctx, args, console{in: strings.NewReader(""), out: &out, err: &errs})
	return status, out.String(), errs.String()
}

// overloaded is in a server's refusal while its ticks are late, as they can be on a busy machine.
const overloaded = "the server is overloaded"

// retryOverloaded repeats an attempt to join, for up to half a minute, while the server refuses it for being overloaded.
func retryOverloaded(attempt func() (stderr string)) {
	start := time.Now()
	for {
		stderr := attempt()
		if !strings.Contains(stderr, overloaded) || time.Since(start) > 30*time.Second {
			return
		}
		time.Sleep(250 * time.Millisecond)
	}
}

// hindsightJoining is hindsight with retryOverloaded, for a command that joins a server.
func hindsightJoining(ctx context.Context, args ...string) (status int, stdout, stderr string) {
	retryOverloaded(func() string {
		status, stdout, stderr = hindsight(ctx, args...)
		return stderr
	})
	return status, stdout, stderr
}

// startServer runs "serve" on a free port until the test ends, and returns its room's address.
func startServer(t *testing.T, args ...string) string {
	t.Helper()
	ctx, stop := context.WithCancel(context.Background())
	stdout, out := io.Pipe()
	status := make(chan int)
	go func() {
		code := run(ctx, append([]string{"serve", "--addr", "127.0.0.1:0"}, args...), console{out: out, err: io.Discard})
		_ = out.Close()
		status <- code
	}()
	t.Cleanup(func() {
		stop()
		if <-status != 0 {
			t.Error("serve failed")
		}
	})
	address, _ := bufio.NewReader(stdout).ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, stdout) }()
	return strings.TrimSpace(address)
}

func object(t *testing.T, stdout string, keys ...string) (fields map[string]any) {
	t.Helper()
	if err := json.Unmarshal([]byte(stdout), &fields); err != nil {
		t.Fatalf("%v in %q", err, stdout)
	}
	for _, key := range keys {
		if _, ok := fields[key]; !ok {
			t.Errorf("%s has no %q", stdout, key)
		}
	}
	return fields
}

// This match is on real sockets and in real time, so it asserts nothing
// that a slow machine could change.
func TestBotsJoinAServer(t *testing.T) {
	t.Parallel()
	address := startServer(t, "--bots", "1")
	var status int
	var logPath, out, errs string
	retryOverloaded(func() string {
		logPath = filepath.Join(t.TempDir(), "bots.log")
		status, out, errs = hindsight(t.Context(), "bots", address, "-n", "2", "--duration", "3s", "--rtt", "20ms", "--loss", "1%", "--log", logPath, "--json")
		return errs
	})
	if status != 0 {
		t.Fatal(errs)
	}
	report := object(t, out, "shots", "acks", "hits", "kills", "send_rate_hz", "upd_bytes_mean", "input_age_ms_mean", "facing_error_deg_mean", "correction_m_max")
	log, err := os.ReadFile(logPath)
	if report["joined"] != 2.0 || report["sync_bytes_mean"] == 0.0 || err != nil || strings.Count(string(log), `"welcome"`) != 2 {
		t.Errorf("got %s and the log %s, %v", out, log, err)
	}

	for address, want := range map[string]string{address + "x": "404", strings.TrimSuffix(address, "/main"): "not a room"} {
		if status, _, errs := hindsight(t.Context(), "bots", address); status != 1 || !strings.Contains(errs, want) {
			t.Errorf("%s: status %d, %q", address, status, errs)
		}
	}
}

func TestTheGoClientJoinsOnlyItsOwnDialect(t *testing.T) {
	join := func(args ...string) (*client.Client, error) {
		found, err := client.Find(t.Context(), startServer(t, args...))
		if err != nil {
			t.Fatal(err)
		}
		return found.Join(t.Context(), core.Config{Name: "Ada"}, client.Options{Transport: client.WebSocket})
	}
	if _, err := join("--game", "air"); err == nil || !strings.Contains(err.Error(), `dialect "legacy"`) {
		t.Errorf("got %v", err)
	}
	c, err := join("--game", "teams")
	for err == nil && c.Welcome() == nil {
		time.Sleep(time.Millisecond)
		_, err = c.Step(core.Controls{})
	}
	if err != nil || c.Welcome().Game.Name != "teams" {
		t.Fatal(err)
	}
	c.Close()
}

func TestBotsJoinALegacyRoom(t *testing.T) {
	const infantry = "../../docs/examples/infantry.toml"
	air := startServer(t, "--game", "air")
	own := startServer(t, "--game", infantry)
	binary := startServer(t)
	for _, args := range [][]string{{air}, {own, "--game", infantry, "--ease"}} {
		status, out, errs := hindsight(t.Context(), append([]string{"bots", "--duration", "400ms", "--json"}, args...)...)
		if status != 0 || object(t, out, "shots", "acks", "hits", "kills", "send_rate_hz")["joined"] == 0.0 {
			t.Errorf("%q: status %d, %s%s", args, status, out, errs)
		}
	}
	for want, args := range map[string][]string{
		"give its game file": {own},
		`room plays "air"`:   {air, "--game", "heli"},
		"for legacy rooms":   {binary, "--game", "air"},
	} {
		if status, _, errs := hindsight(t.Context(), append([]string{"bots"}, args...)...); status != 1 || !strings.Contains(errs, want) {
			t.Errorf("%q: status %d, %q", args, status, errs)
		}
	}
}

func TestBenchHitregShadowsALegacyGame(t *testing.T) {
	status, out, errs := hindsight(t.Context(), "bench", "hitreg", "--game", "heli", "--shots", "200", "--rtt", "100ms", "--json")
	if report := object(t, out, "shadow", "target_speed_mean"); status != 0 || report["agreement"] == 0.0 {
		t.Errorf("status %d: %s%s", status, out, errs)
	}
}

func TestBenchHitregPrintsOneObject(t *testing.T) {
	status, out, errs := hindsight(t.Context(), "bench", "hitreg", "--shots", "20", "--rtt", "50ms", "--json")
	if report := object(t, out, "predicted_hits", "clamped", "pose_error_max_m"); status != 0 || errs != "" || report["shots"] != 20.0 || report["agreement"] != 1.0 {
		t.Errorf("status %d: %s%s", status, out, errs)
	}
}

func TestMistakesGetOneLineThatNamesTheCause(t *testing.T) {
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = tcp.Close() }()
	for want, args := range map[string]string{
		"already in use":   "serve --addr " + tcp.Addr().String(),
		"missing port":     "serve --addr 4433",
		"--bots is 129":    "serve --bots 129",
		"--bogus":          "serve --bogus",
		`"chess"`:          "serve --game chess",
		"--judge":          "serve --judge jury",
		"nothing.glb":      "serve --level nothing.glb",
		"--scale is 0":     "serve --scale 0",
		"needs a level":    "serve --scale 2",
		"room's address":   "bots 127.0.0.1:4433",
		"-n is 0":          "bots http://127.0.0.1:1/rooms/main -n 0",
		"--rtt":            "bench hitreg --rtt 100",
		"--loss is 101":    "bench hitreg --loss 101",
		"not a percentage": "bench hitreg --loss lots",
		"has 2 seats":      "serve --game air --bots 3",
		"traces no shot":   "bench hitreg --judge client",
		"drops claims":     "bench hitreg --game air --judge server",
		"only legacy":      "bench hitreg --ease",
		"--joins is 5":     "bench soak --bots 10 --joins 5",
		"a legacy one":     "bench soak --game air",
		"the server judge": "bench hostile --judge client",
		"--clients is 0":   "bench net --clients 0",
		"npm ci":           "bench net --colyseus .",
		"--shots is 0":     "bench hitreg --shots 0",
	} {
		status, out, errs := hindsight(t.Context(), strings.Fields(args)...)
		if status == 0 || out != "" || strings.Count(errs, "\n") != 1 || !strings.Contains(errs, want) {
			t.Errorf("%s: status %d, stdout %q, stderr %q; want a line with %q", args, status, out, errs, want)
		}
	}
}

func TestHelp(t *testing.T) {
	for _, args := range []string{"", "--help", "bots --help", "bench hitreg --help"} {
		if status, out, errs := hindsight(t.Context(), strings.Fields(args)...); status != 0 || errs != "" || !strings.Contains(out, "Usage: hindsight") {
			t.Errorf("%q: status %d, %s%s", args, status, out, errs)
		}
	}
}

func TestTheVersionIsTheSDKs(t *testing.T) {
	var sdk struct{ Version string }
	if text, err := os.ReadFile("../../client/web/package.json"); err != nil || json.Unmarshal(text, &sdk) != nil {
		t.Fatal(err)
	}
	if status, out, errs := hindsight(t.Context(), "--version"); status != 0 || errs != "" || !strings.HasPrefix(out, "hindsight "+sdk.Version+", protocol 2,") {
		t.Errorf("status %d, %s%s", status, out, errs)
	}
	t.Setenv("HINDSIGHT_VERSION", sdk.Version) // as a Dockerfile might
	if status, out, errs := hindsight(t.Context(), "game", "show", "teams"); status != 0 || !strings.Contains(out, "[[weapon]]") {
		t.Errorf("status %d, %s%s", status, out, errs)
	}
}

func TestAShownGameChecksAsTheBuiltInOne(t *testing.T) {
	for _, name := range []string{"deathmatch", "teams", "coop"} {
		_, text, _ := hindsight(t.Context(), "game", "show", name)
		path := filepath.Join(t.TempDir(), "mine.toml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, want, _ := hindsight(t.Context(), "game", "check", name, "--json")
		if status, got, errs := hindsight(t.Context(), "game", "check", path, "--json"); status != 0 || got != want || object(t, got, "max_rtt_ms")["name"] != name {
			t.Errorf("%s: status %d, %s%s", name, status, got, errs)
		}
	}
}
