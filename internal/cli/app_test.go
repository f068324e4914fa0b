package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/hindsight/hindsight/housebot"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
)

const ownGameTOML = `name = "skates"
rules.mode = "custom"
body = [{ name = "skater", mover = "skates", movement = {} }]
weapon = [{ name = "rifle", interval = "100ms", damage = 10 }]
[rink]
greeting = "hello"
`

// skates walks, and counts its steps.
type skates struct{ steps *atomic.Int64 }

func (s skates) Step(b sim.Body, in sim.Input, env *sim.Env) sim.Body {
	s.steps.Add(1)
	return env.Walk(b, in)
}

type rinkRules struct {
	modes.Deathmatch
	Greeting string
}

// skatesApp is a program with something of its own in every place. It counts its mover's steps.
func skatesApp(gameFile string) (App, *atomic.Int64) {
	steps := new(atomic.Int64)
	newSkates := func(numbers []float64) (sim.Mover, error) {
		if len(numbers) > 0 {
			return nil, errors.New("skates take no numbers")
		}
		return skates{steps}, nil
	}
	return App{
		Name:    "skates",
		Version: "0.3",
		Game:    gameFile,
		Movers:  sim.Movers{"skates": newSkates},
		Setup: func(cfg *room.Config, tables *game.Tables) error {
			var rink struct{ Greeting string }
			err := tables.Decode("rink", &rink)
			cfg.Rules = func() room.Rules { return &rinkRules{Greeting: rink.Greeting} }
			return err
		},
		Routes: func(mux *http.ServeMux, s *server.Server) {
			greet := func(w http.ResponseWriter, r *http.Request) {
				_ = s.Do(r.Context(), mainRoom, func(played *room.Room) { _, _ = fmt.Fprint(w, played.Rules().(*rinkRules).Greeting) })
			}
			for _, pattern := range []string{"/greeting", "GET /admin/greeting", "GET /healthz", "GET /{any}/wild"} {
				mux.HandleFunc(pattern, greet)
			}
		},
		Site: fstest.MapFS{
			"site/index.html":        {Data: []byte("own page")},
			"site/assets/a b.js":     {Data: []byte("own script")},
			"site/assets/.env":       {Data: []byte("hidden")},
			"site/manual/index.html": {Data: []byte("own manual")},
		},
		Core: []byte("\x00asm own core"),
	}, steps
}

func runApp(ctx context.Context, app App, args ...string) (status int, output string) {
	var out strings.Builder
	status = run(ctx, args, console{in: strings.NewReader(""), out: &out, err: &out, app: app})
	return status, out.String()
}

// runAppJoining is runApp with retryOverloaded, for a command that joins a server.
func runAppJoining(ctx context.Context, app App, args ...string) (status int, output string) {
	retryOverloaded(func() string {
		status, output = runApp(ctx, app, args...)
		return output
	})
	return status, output
}

// serveApp serves until stop is called or the test ends, and returns the addresses that it has printed.
func serveApp(t *testing.T, app App, lines int, args ...string) (printed []string, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	stdout, out := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer func() { _ = out.Close() }()
		if run(ctx, append([]string{"serve", "--addr", "127.0.0.1:0"}, args...), console{out: out, err: io.Discard, app: app}) != 0 {
			t.Error("serve failed")
		}
	}()
	stop = func() {
		cancel()
		<-ended
	}
	t.Cleanup(stop)
	reader := bufio.NewReader(stdout)
	for range lines {
		line, _ := reader.ReadString('\n')
		printed = append(printed, strings.TrimPrefix(strings.TrimSpace(line), "admin routes: "))
	}
	go func() { _, _ = io.Copy(io.Discard, reader) }()
	return printed, stop
}

func TestAProgramsCommandsHaveItsNameAndItsGame(t *testing.T) {
	t.Parallel()
	path := writeGame(t, ownGameTOML)
	app, _ := skatesApp(path)
	for _, c := range []struct{ args, want, unwanted string }{
		{"--help", "Usage: skates <command>", "hindsight"},
		{"serve --help", filepath.Base(path), "deathmatch (default)"},
		{"--version", "skates 0.3, with hindsight " + release, "\n\n"},
		{"srve", "skates: unexpected argument", "hindsight"},
		{"game check", `"skates"`, "needs Go"},
		{"game check ctf", `"ctf"`, "skates"},
		{"game show", "[rink]", "unknown key"},
		{"level check --game " + path, "triangles", "unknown key"},
		{"game check " + writeGame(t, ownGameTOML+"greting = 'hi'"), ":7: rink.greting: unknown key", "hindsight: "},
	} {
		if _, out := runApp(t.Context(), app, strings.Fields(c.args)...); !strings.Contains(out, c.want) || strings.Contains(out, c.unwanted) {
			t.Errorf("%s prints %s", c.args, out)
		}
	}
}

func TestAProgramServesItsRoutesAndItsSite(t *testing.T) {
	t.Parallel()
	const token = "Zk3vQ8nT1xLp7Rb0WcYd5HsJ"
	app, _ := skatesApp(writeGame(t, ownGameTOML))
	app.Configure = func(cfg *server.Config) error {
		cfg.AdminToken = token
		return nil
	}
	want := func(address, bearer string, status int, body string) {
		t.Helper()
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
		request.Header.Set("Authorization", "Bearer "+bearer)
		answer, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = answer.Body.Close() }()
		if got, _ := io.ReadAll(answer.Body); answer.StatusCode != status || !strings.HasPrefix(string(got), body) {
			t.Errorf("%s: %d %.80q", address, answer.StatusCode, got)
		}
	}

	printed, _ := serveApp(t, app, 1)
	public := strings.TrimSuffix(printed[0], "rooms/main")
	for path, body := range map[string]string{
		"greeting": "hello", "any/wild": "hello", "healthz": "ok",
		"": "own page", "core.wasm": "\x00asm own core", "assets/a%20b.js": "own script", "manual/": "own manual",
	} {
		want(public+path, "", http.StatusOK, body)
	}
	want(public+"assets/.env", "", http.StatusNotFound, "")
	for _, path := range []string{"admin/greeting", "admin/wild", "%61dmin/greeting", "any/../admin/greeting"} {
		want(public+path, "", http.StatusUnauthorized, "")
	}
	want(public+"admin/greeting", token, http.StatusOK, "hello")

	printed, _ = serveApp(t, app, 3, "--admin-addr", "127.0.0.1:0")
	public = strings.TrimSuffix(printed[0], "rooms/main")
	want(public+"admin/greeting", token, http.StatusNotFound, "")
	want(printed[2]+"admin/greeting", "", http.StatusUnauthorized, "")
	want(printed[2]+"admin/greeting", token, http.StatusOK, "hello")
	want(printed[2]+"greeting", token, http.StatusNotFound, "")
}

func TestAProgramsBotsAndBenchmarksUseItsMovers(t *testing.T) {
	t.Parallel()
	path := writeGame(t, ownGameTOML)
	served, _ := skatesApp(path)
	folder := t.TempDir()
	printed, stop := serveApp(t, served, 1, "--record", folder)
	for _, args := range []string{
		"bots -n 2 --duration 3s " + printed[0],
		"bench tick --players 2 --duration 10ms --no-growth",
		"bench hitreg --shots 10",
	} {
		app, steps := skatesApp(path)
		status, out := runAppJoining(t.Context(), app, strings.Fields(args)...)
		if status != 0 || steps.Load() == 0 {
			t.Errorf("%s took %d steps: %s", args, steps.Load(), out)
		}
	}
	stop()
	recordings, _ := filepath.Glob(filepath.Join(folder, "*.hsr"))
	if len(recordings) == 0 {
		t.Fatal("nothing was recorded")
	}
	if status, out := runApp(t.Context(), served, "replay", "verify", recordings[0]); status != 0 {
		t.Errorf("replay verify: %s", out)
	}
}

// skatesFile is the name of the game file by which this binary, as a benchmark's worker, knows to be that program.
const skatesFile = "skates.toml"

// appOfProcess returns the program that a command line is for.
func appOfProcess(args []string) (app App) {
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasSuffix(arg, skatesFile) }) {
		app, _ = skatesApp("")
	}
	return app
}

func TestAProgramsWorkersAreThatProgram(t *testing.T) {
	t.Parallel()
	needTwoCores(t)
	path := filepath.Join(t.TempDir(), skatesFile)
	if err := os.WriteFile(path, []byte(ownGameTOML), 0o600); err != nil {
		t.Fatal(err)
	}
	app, _ := skatesApp(path)
	if status, out := runAppJoining(t.Context(), app, "bench", "net", "--clients", "2", "--duration", "700ms"); status != 0 {
		t.Error(out)
	}
}

func TestAProgramsRulesLeaveOtherBuiltInGamesAndScriptsAlone(t *testing.T) {
	scripted := writeGame(t, duelTOML+"[rules]\nscript = 'rules.ts'")
	source := `import { Deathmatch } from "hindsight"; export default class extends Deathmatch {}`
	if err := os.WriteFile(filepath.Join(filepath.Dir(scripted), "rules.ts"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	newRules := func() room.Rules { return &rinkRules{} }
	setUp := func(cfg *room.Config, _ *game.Tables) error {
		cfg.Rules = newRules
		return nil
	}
	for _, app := range []App{{Game: "teams", Rules: newRules}, {Game: "teams", Setup: setUp}} {
		for name, want := range map[string]bool{"": true, writeGame(t, duelTOML): true, "ctf": false, scripted: false} {
			cfg, err := app.Load(game.Options{Game: name})
			if err != nil {
				t.Fatal(err)
			}
			if _, own := cfg.Rules().(*rinkRules); own != want {
				t.Errorf("the game %q has the rules %T", name, cfg.Rules())
			}
		}
	}
}

func TestAProgramStartsAProjectFromItsOwnGame(t *testing.T) {
	t.Parallel()
	app, _ := skatesApp(writeGame(t, ownGameTOML))
	folder := filepath.Join(t.TempDir(), "rink")
	if status, out := runApp(t.Context(), app, "new", folder, "--from", app.Game); status != 0 {
		t.Fatal(out)
	}
	if status, out := runApp(t.Context(), app, "game", "check", filepath.Join(folder, "game.toml")); status != 0 {
		t.Error(out)
	}
}

func TestBotsPlayALegacyGameWithRulesOfItsOwn(t *testing.T) {
	type own struct{ modes.Elimination }
	app := App{Game: "air", Setup: func(cfg *room.Config, _ *game.Tables) error {
		mode := cfg.Rules
		cfg.Rules = func() room.Rules { return &own{*mode().(*modes.Elimination)} }
		return nil
	}}
	cfg, err := app.Load(game.Options{})
	if err == nil {
		_, err = housebot.LegacyConfig(&cfg)
	}
	if err != nil {
		t.Error(err)
	}
}
