package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rs/zerolog"
)

func TestAFolderStandsForItsGameFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, folder := range []string{"my game", "ctf"} {
		check(t, os.Mkdir(folder, 0o700))
		text := "name = 'mine'\nweapon = [{ name = 'rifle', interval = '100ms', damage = 1 }]"
		check(t, os.WriteFile(filepath.Join(folder, usualGameFile), []byte(text), 0o600))
	}
	for _, test := range []struct{ command, name, want string }{
		{"check", "my game", `"mine"`},
		{"show", "my game/", "'mine'"},
		{"check", "ctf", `"ctf"`},
		{"check", "./ctf", `"mine"`},
		{"check", ".", "has no game file"},
	} {
		_, stdout, stderr := hindsight(t.Context(), "game", test.command, test.name)
		if !strings.Contains(stdout+stderr, test.want) {
			t.Errorf("game %s %s lacks %s:\n%s%s", test.command, test.name, test.want, stdout, stderr)
		}
	}
}

func TestServingABuiltInGameBesideAProjectSaysSo(t *testing.T) {
	warning := func(served string) string {
		var log strings.Builder
		warnOfUnservedProject(zerolog.New(&log), served)
		return log.String()
	}
	if got := warning("deathmatch"); got != "" {
		t.Errorf("without a project: %s", got)
	}
	t.Chdir(folderWith(t, map[string]string{usualGameFile: ""}))
	if got := warning("deathmatch"); !strings.Contains(got, "give --game game.toml") {
		t.Errorf("beside a project: %q", got)
	}
	if got := warning(usualGameFile); got != "" {
		t.Errorf("for the project itself: %s", got)
	}
}
