package cli

import (
	"strings"
	"testing"

	"github.com/hindsight/hindsight/server/replay/replaytest"
)

func TestReplayTellsSegmentsAndFoldsBeams(t *testing.T) {
	t.Parallel()
	file := replaytest.Arsenal(t)
	run := func(command string) string {
		status, out, errs := hindsight(t.Context(), strings.Fields("replay "+strings.Replace(command, "FILE", file, 1))...)
		if status != 0 {
			t.Errorf("%s: status %d and %q", command, status, errs)
		}
		return out
	}
	for command, wants := range map[string][]string{
		"explain FILE 1":        {"for 20, through 4 cm of " + replaytest.Plywood, "segment 0", "with 92% of its damage left", "segment 1"},
		"explain FILE 1 --json": {`"effect":"pierced"`, `"met":"body"`, `"worth":20`},
		"explain FILE 2":        {"stopped 0.500 m into " + replaytest.Plywood},
		"explain FILE 3":        {"bounced off the level at ", "went off on its fuse\n"},
		"shots FILE":            {"Held a beam for 1.0 s; 10 of its 10 shots hit "},
		"verify FILE":           {"flown again   1 shots", "13 wounds", "mismatches    0"},
	} {
		out := run(command)
		for _, want := range wants {
			if !strings.Contains(out, want) {
				t.Errorf("%s lacks %q:\n%s", command, want, out)
			}
		}
	}
	for flags, want := range map[string]int{"": 5, "--each": 14, "--result pierced": 1, "--result bounced,blocked": 2} {
		if out := run("shots FILE " + flags); strings.Count(out, "\n") != want+1 {
			t.Errorf("with %q, want %d lines:\n%s", flags, want, out)
		}
	}
}
