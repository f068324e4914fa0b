package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/sim"
)

const recordingV1 = "../../server/replay/testdata/v1.hsr"

func TestReplayShotsFilters(t *testing.T) {
	for flags, want := range map[string]string{
		"":                               "1 2 3 4 5 6 7 8 9 10 11 12 13",
		"--player ada --result miss":     "2 4 9",
		"--player 1":                     "13",
		"--target Cy":                    "3 5",
		"--result kill,dead":             "12 13",
		"--result Gone --result settled": "6 11",
		"--result hit":                   "1 7 8 10 12",
		"--result deferred,confirmed":    "10 11",
		"--from 0:03 --to 4.203s":        "2 3 4",
		"--from 0:00:10":                 "12 13",
		"--player nobody":                "",
	} {
		args := append([]string{"replay", "shots", recordingV1}, strings.Fields(flags)...)
		status, out, errs := hindsight(t.Context(), args...)
		table := strings.Fields(strings.Join(regexp.MustCompile(`(?m)^ +\d+ `).FindAllString(out, -1), ""))
		_, out, _ = hindsight(t.Context(), append(args, "--json")...)
		var listed []string
		for _, shot := range object(t, out)["shots"].([]any) {
			listed = append(listed, fmt.Sprint(shot.(map[string]any)["number"]))
		}
		if status != 0 || strings.Join(table, " ") != want || strings.Join(listed, " ") != want || strings.Contains(errs, "no shot matches") != (want == "") {
			t.Errorf("%s: status %d, %v, %v and %q; want %s", flags, status, table, listed, errs, want)
		}
	}
}

func TestReplayExplainsVerifiesAndAddsUp(t *testing.T) {
	for command, wants := range map[string][]string{
		"explain FILE 2":        {"'s head by 3 cm; rewound 194 ms.\n", "0.598 of the way from tick 182 to 183: 194 ms back", "body 2      at (20.000, 10.000, 0.000)"},
		"explain FILE 13":       {"Refused: the shooter was already dead.", "reason      dead"},
		"explain FILE 5 --json": {`"met":"cover","cover":"door"`, `"seconds":4.812`},
		"verify FILE":           {"traced again  9 hitscan shots", "mismatches    0"},
		"verify FILE --json":    {`"shots":12`, `"mismatches":0`},
		"players FILE":          {"1 dead", "0.0% (0 of 1)"},
		"players FILE --json":   {`"name":"Ada","shots":11,"hits":5`},
	} {
		status, out, errs := hindsight(t.Context(), strings.Fields("replay "+strings.Replace(command, "FILE", recordingV1, 1))...)
		wantErrs := ""
		if strings.HasPrefix(command, "verify") {
			wantErrs = fmt.Sprintf("hindsight: the file is from simulation revision 1 and this release has %d, so shots may trace differently\n", sim.Revision)
		}
		for _, want := range wants {
			if status != 0 || errs != wantErrs || !strings.Contains(out, want) {
				t.Errorf("%s: status %d, %q and %s; want %q", command, status, errs, out, want)
			}
		}
	}
}

func TestReplayMistakesGetOneLine(t *testing.T) {
	raw, err := os.ReadFile(recordingV1)
	if err != nil {
		t.Fatal(err)
	}
	changed := func(at int) string {
		path := filepath.Join(t.TempDir(), "match.hsr")
		copied := []byte(string(raw))
		copied[at] += 2
		if err := os.WriteFile(path, copied, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for command, want := range map[string]string{
		"replay verify " + changed(8):                            "recorded by a later release: it has format 3",
		"replay shots " + changed(len(raw)-200):                  "the recording is damaged",
		"replay players cli.go":                                  "cli.go: not a Hindsight recording",
		"replay verify missing.hsr":                              "no such file",
		"replay verify .":                                        "is a directory",
		"replay explain " + recordingV1 + " 99":                  "its shots are 1 to 13",
		"replay shots " + recordingV1 + " --result hits":         `no result is called "hits"`,
		"replay shots " + recordingV1 + " --from 90":             "such as 2:30 or 150s",
		"replay shots " + recordingV1 + " --from 2m --to 1:00":   "before --from",
		"serve --record cli.go":                                  "--record: mkdir cli.go: not a directory",
		"serve --record-limit 10":                                "such as 500MB",
		"replay verify ../../server/replay/testdata/altered.hsr": "1 of 11 shots do not trace as they were recorded",
	} {
		if status, _, errs := hindsight(t.Context(), strings.Fields(command)...); status == 0 || strings.Count(errs, "\n") != 1 || !strings.Contains(errs, want) {
			t.Errorf("%s: status %d and %q, want %q", command, status, errs, want)
		}
	}
}

func TestAKilledServerLeavesARecordingThatOpens(t *testing.T) {
	if dir := os.Getenv("HINDSIGHT_TEST_RECORD"); dir != "" { // this is the server
		hindsight(t.Context(), "serve", "--addr", "127.0.0.1:0", "--bots", "4", "--record", dir, "--record-limit", "1.5 GiB")
		return
	}
	t.Parallel()
	dir := t.TempDir()
	server := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=2m")
	server.Env = append(os.Environ(), "HINDSIGHT_TEST_RECORD="+dir)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	var path string
	for start, shots := time.Now(), 0; shots == 0; time.Sleep(100 * time.Millisecond) {
		paths, _ := filepath.Glob(filepath.Join(dir, "main-*.hsr"))
		path = strings.Join(paths, "")
		if f, err := replay.Open(path); err == nil {
			check, _ := f.Verify()
			shots, _ = check.Shots, f.Close()
		}
		if time.Since(start) > time.Minute {
			t.Fatalf("no shot has been recorded in %q", paths)
		}
	}
	if err := server.Process.Kill(); err != nil || server.Wait() == nil {
		t.Fatal("the server was not killed:", err)
	}
	status, out, errs := hindsight(t.Context(), "replay", "verify", path, "--json")
	if status != 0 || object(t, out)["shots"] == 0.0 || !strings.Contains(errs, "without an end") {
		t.Errorf("status %d, %s and %q", status, out, errs)
	}
}
