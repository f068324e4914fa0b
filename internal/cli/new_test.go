package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// newProject writes a project, and returns its game file.
func newProject(t *testing.T, flags ...string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "My Spiel ü")
	status, stdout, stderr := hindsight(t.Context(), append([]string{"new", folder}, flags...)...)
	gameFile := filepath.Join(folder, "game.toml")
	if status != 0 || !strings.Contains(stdout, " serve --game "+shellQuoted(gameFile)) {
		t.Fatalf("status %d:\n%s%s", status, stdout, stderr)
	}
	return gameFile
}

func writeRules(t *testing.T, gameFile, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(filepath.Dir(gameFile), "rules.ts"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func wantTestStatus(t *testing.T, gameFile string, want int) {
	t.Helper()
	if status, stdout, stderr := hindsight(t.Context(), "game", "test", gameFile); status != want {
		t.Errorf("game test gave %d, want %d:\n%s%s", status, want, stdout, stderr)
	}
}

func TestANewProjectPassesItsTest(t *testing.T) {
	for _, from := range []string{"deathmatch", "teams", "coop", "ctf"} {
		t.Run(from, func(t *testing.T) { wantTestStatus(t, newProject(t, "--from", from), 0) })
	}
	t.Run("another project", func(t *testing.T) { wantTestStatus(t, newProject(t, "--from", filepath.Dir(newProject(t))), 0) })
}

func TestANewProjectsTestPassesOnlyWithItsRule(t *testing.T) {
	gameFile := newProject(t)
	wantTestStatus(t, gameFile, 0)

	_, sample, _ := strings.Cut(fileText(t, filepath.Join(checkout, "docs/quickstart.md")), "```ts")
	sample, _, _ = strings.Cut(sample, "```")
	writeRules(t, gameFile, sample)
	wantTestStatus(t, gameFile, 0)

	writeRules(t, gameFile, strings.Replace(sample, "KILL_REWARD = 25", "KILL_REWARD = 0", 1))
	wantTestStatus(t, gameFile, 1)
}

func TestTheNextStepsCanBePasted(t *testing.T) {
	for want, command := range map[string]newCmd{
		"  ./hindsight serve --game game.toml\n":       {Folder: "."},
		"  ./hindsight game test größe/game.toml\n":    {Folder: "größe/"},
		"  cd ./-x/client\n":                           {Folder: "./-x"},
		`  cd 'Ann'\''s $game/client'` + "\n":          {Folder: "Ann's $game"},
		`  cd $'a\x1b[2J\n/client'` + "\n":             {Folder: "a\x1b[2J\n"},
		"  go -C 'a b' mod tidy\n  go -C 'a b' run . ": {Folder: "a b", Go: true},
	} {
		if steps := command.nextSteps("./hindsight", ""); !strings.Contains(steps, want) {
			t.Errorf("for %q the steps lack %q:\n%s", command.Folder, want, steps)
		}
	}
}
