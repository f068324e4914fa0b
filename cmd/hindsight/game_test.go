package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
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
	for _, name := range []string{"deathmatch", "teams", "coop"} {
		status, text, errs := hindsight(t.Context(), "game", "show", name)
		_, want, _ := hindsight(t.Context(), "game", "check", name)
		_, got, _ := hindsight(t.Context(), "game", "check", writeGame(t, text))
		if status != 0 || errs != "" || got != want || !strings.Contains(got, `"`+name+`", at 64 ticks`) {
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
