//go:build unix

package hindsight_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// stubTool stands in for make and go. It prints two lines with a pause between them, and fails for one target.
const stubTool = `#!/bin/sh
for target; do :; done
echo "$target begins"
sleep 0.02
echo "$target ends" >&2
test "$target" != "$FAILING"
`

// writeStubs returns a folder that has stubTool under both names.
func writeStubs(t *testing.T) string {
	t.Helper()
	stubs := t.TempDir()
	for _, name := range []string{"make", "go"} {
		if err := os.WriteFile(filepath.Join(stubs, name), []byte(stubTool), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return stubs
}

// runChecks runs the script behind "make test" with stubs for its steps.
func runChecks(t *testing.T, stubs, failing string) (output string, err error) {
	script := exec.CommandContext(t.Context(), ".ci/test")
	// This test may itself be a step of that script, so it passes on nothing else.
	script.Env = []string{"PATH=" + stubs + ":" + os.Getenv("PATH"), "TMPDIR=" + stubs, "FAILING=" + failing}
	printed, err := script.CombinedOutput()
	return string(printed), err
}

func TestMakeTestFailsWithAnyStepAndShowsItsOutputWhole(t *testing.T) {
	targets := strings.Fields("download linter dependencies web build lint test-node test-wasm test-go test-browser")
	stubs := writeStubs(t)
	output, err := runChecks(t, stubs, "nothing")
	if rows := regexp.MustCompile(`(?m) \d+  ok$`).FindAllString(output, -1); err != nil || len(rows) != len(targets) {
		t.Fatalf("want success and a row for each of %v, got %v:\n%s", targets, err, output)
	}

	for _, target := range targets {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			output, err := runChecks(t, stubs, target)
			whole := regexp.MustCompile(`FAILED in \d+ s\n` + target + ` begins\n` + target + ` ends\n`)
			if err == nil || !whole.MatchString(output) || strings.Count(output, "  FAILED\n") != 1 {
				t.Errorf("want a failure, the step's output and its row, got %v:\n%s", err, output)
			}
		})
	}
}
