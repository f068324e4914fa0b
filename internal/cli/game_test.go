package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/hindsight/hindsight/transport/message"
)

const duelTOML = "name = 'duel'\n[[weapon]]\nname = 'revolver'\ninterval = '400ms'\ndamage = 55\n"

func writeGame(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "duel.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestGameShowPrintsAFileThatChecksAsTheGameDoes(t *testing.T) {
	for _, name := range []string{"deathmatch", "teams", "coop", "ctf", "air", "aavs", "heli"} {
		status, text, errs := hindsight(t.Context(), "game", "show", name)
		_, want, _ := hindsight(t.Context(), "game", "check", name)
		_, got, _ := hindsight(t.Context(), "game", "check", writeGame(t, text))
		if status != 0 || errs != "" || got != want || !strings.Contains(got, `"`+name+`", at `) {
			t.Errorf("%s: status %d, %s\ngot  %s\nwant %s", name, status, errs, got, want)
		}
	}
}

func TestGameCheckGivesTheHighestRTT(t *testing.T) {
	rtt := func(net string) float64 {
		_, out, _ := hindsight(t.Context(), "game", "check", "--json", writeGame(t, duelTOML+net))
		ms, _ := object(t, out, "name", "tick_rate", "triangles", "spawns", "bodies", "weapons", "needs_go")["max_rtt_ms"].(float64)
		return ms
	}
	usual := rtt("")
	if usual < 200 || usual >= 400 {
		t.Errorf("a cap of 400 ms serves %v ms", usual)
	}
	for net, want := range map[string]float64{
		"[net]\nmax_rewind = '500ms'":                              usual + 100,
		"[net]\nmax_rewind = 0":                                    0,
		"[net.send]\nmin_interval = '30ms'\nmax_silence = '100ms'": usual - 30,
	} {
		if got := rtt(net); got != want {
			t.Errorf("%q: got %v ms, want %v", net, got, want)
		}
	}
}

func TestGameCheckSaysWhatSuitsTheDialect(t *testing.T) {
	for name, want := range map[string]string{
		"teams": "binary server 0 <nil> <nil> true",
		"aavs":  "legacy client 80 1 [island city base] false",
	} {
		_, out, _ := hindsight(t.Context(), "game", "check", "--json", name)
		r := object(t, out)
		if got := fmt.Sprintln(r["dialect"], r["judge"], r["max_ping_ms"], r["team_size"], r["maps"], r["max_rtt_ms"] != nil); got != want+"\n" {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	_, text, _ := hindsight(t.Context(), "game", "show", "air")
	_, out, _ := hindsight(t.Context(), "game", "check", writeGame(t, strings.Replace(text, "team_size = 1", "team_size = 3", 1)))
	for _, want := range []string{"dialect legacy", "judge client", "teams 3v3", "ping gate turns away a round trip of 80ms or more"} {
		if !strings.Contains(strings.Join(strings.Fields(out), " "), want) {
			t.Errorf("no %q in\n%s", want, out)
		}
	}
}

func TestTheJudgeIsTheGamesOwnWithoutTheFlag(t *testing.T) {
	for args, want := range map[string]message.Judge{
		"":                          message.ServerJudge,
		"--judge shadow":            message.ShadowJudge,
		"--game air":                message.ClientJudge,
		"--game air --judge server": message.ServerJudge,
	} {
		var flags gameFlags
		if _, err := kong.Must(&flags, kong.Bind(console{})).Parse(strings.Fields(args)); err != nil {
			t.Fatal(err)
		}
		if cfg, err := flags.load(); err != nil || cfg.Judge != want {
			t.Errorf("%q: got %v, %v; want %v", args, cfg.Judge, err, want)
		}
	}
}

func TestGameCheckSaysWhatNeedsGo(t *testing.T) {
	status, out, _ := hindsight(t.Context(), "game", "check", writeGame(t, duelTOML+"[rules]\nmode = 'custom'\n[[body]]\nname = 'tank'\nmover = 'tracks'"))
	if status != 0 || !strings.Contains(out, `needs Go for  its rules, the mover "tracks"`) || !strings.Contains(out, " ms unclamped, with a rewind cap of 400ms") {
		t.Errorf("status %d: %s", status, out)
	}
}

func TestGameCommandsGiveAMistakeOneLine(t *testing.T) {
	path := writeGame(t, duelTOML+"magazin = 6\n")
	for _, command := range []string{"check", "show"} {
		for game, want := range map[string]string{path: path + ":6: weapon.magazin: unknown key", "chess": `"chess" is neither`} {
			status, out, errs := hindsight(t.Context(), "game", command, game)
			if status != 1 || out != "" || strings.Count(errs, "\n") != 1 || !strings.HasPrefix(errs, "hindsight: "+want) {
				t.Errorf("%s %s: status %d, stdout %q, stderr %q", command, game, status, out, errs)
			}
		}
	}
}

func TestGameShowPrintsOnlyText(t *testing.T) {
	_, out, errs := hindsight(t.Context(), "game", "show", writeGame(t, "\ufeff# é\u009b2J\u202e\r\n"+duelTOML))
	if out != "# é2J\n"+duelTOML {
		t.Errorf("got %q, %s", out, errs)
	}
}
