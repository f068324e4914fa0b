package cli

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	gameToTest   = "name = 'mine'\nweapon = [{ name = 'gun', interval = '100ms', damage = 10 }]\n"
	testsOfAGame = `import { expect, test } from "hindsight/test";
test("a player spawns (once)", (s) => { expect(s.join().alive).toBe(true); });
test("a wrong guess", (s) => {
  console.log("it is\x1b[2J", s.join().health);
  expect(1).toBe(2);
});
test.skip("for later", () => {});
`
)

// folderWith returns a new folder with some files.
func folderWith(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestGameTestRunsTheTestsOfThisFolder(t *testing.T) {
	t.Chdir(folderWith(t, map[string]string{"game.toml": gameToTest, "rules.test.ts": "\uFEFF" + strings.ReplaceAll(testsOfAGame, "\n", "\r\n")}))
	status, stdout, stderr := hindsight(t.Context(), "game", "test")
	want := `ok    rules.test.ts > a player spawns (once) (PLAY)
FAIL  rules.test.ts > a wrong guess (PLAY)
      | it is[2J 100
      rules.test.ts:5:COLUMN: expected 1 to be 2
skip  rules.test.ts > for later

1 passed, 1 failed, 1 skipped
`
	got := regexp.MustCompile(`[\d.]+ s of play, digest [0-9a-f]{16}`).ReplaceAllString(stdout, "PLAY")
	got = regexp.MustCompile(`:5:\d+`).ReplaceAllString(got, ":5:COLUMN")
	if status != 1 || got != want || !strings.Contains(stderr, "1 of 2 tests failed") {
		t.Errorf("status %d, with:\n%s%s", status, stdout, stderr)
	}
}

func TestGameTestFindsItsGameAndFilters(t *testing.T) {
	folder := folderWith(t, map[string]string{"mine.toml": gameToTest, "rules.test.ts": testsOfAGame})
	tests := filepath.Join(folder, "rules.test.ts")
	for _, args := range [][]string{
		{folder, "--run", "spawns (once"},
		{filepath.Join(folder, "mine.toml"), "--run", "PLAYER.*once"},
		{tests, "--run", "spawns (once)"},
		{"deathmatch", tests, "--run", "a player spawns"},
	} {
		status, stdout, stderr := hindsight(t.Context(), append([]string{"game", "test", "--json"}, args...)...)
		var report testReport
		if err := json.Unmarshal([]byte(stdout), &report); err != nil || status != 0 || report.Passed != 1 || len(report.Tests) != 1 {
			t.Errorf("%q: status %d, with:\n%s%s", args, status, stdout, stderr)
		}
	}
}

func TestGameTestFindsTheGameAboveATest(t *testing.T) {
	t.Chdir(folderWith(t, map[string]string{"game.toml": gameToTest}))
	if err := errors.Join(os.Mkdir("tests", 0o700), os.WriteFile("tests/a.test.ts", []byte(testsOfAGame), 0o600)); err != nil {
		t.Fatal(err)
	}
	t.Chdir("tests")
	if status, stdout, stderr := hindsight(t.Context(), "game", "test", "a.test.ts", "--run", "spawns"); status != 0 {
		t.Errorf("status %d, with:\n%s%s", status, stdout, stderr)
	}
}

func TestGameTestFailsWhereNothingWasTested(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"has no game file":                       {},
		"name one game":                          {"a.toml": gameToTest, "b.toml": gameToTest},
		"there are no tests":                     {"game.toml": gameToTest},
		"the file has no tests":                  {"game.toml": gameToTest, "a.test.ts": "export {};"},
		"a.test.ts:2:":                           {"game.toml": gameToTest, "a.test.ts": "\nconst = 1;"},
		"at the top":                             {"game.toml": gameToTest, "a.test.ts": "throw new Error('at the top');"},
		`no test matches --run "nothing at all"`: {"game.toml": gameToTest, "a.test.ts": testsOfAGame},
	} {
		status, stdout, stderr := hindsight(t.Context(), "game", "test", folderWith(t, files), "--run", "nothing at all")
		if status != 1 || !strings.Contains(stdout+stderr, want) {
			t.Errorf("want %q: status %d, with:\n%s%s", want, status, stdout, stderr)
		}
	}
}
