package scripttest_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/internal/scripttest"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/script/watchdog"
)

func load(path string) (room.Config, error) { return game.Load(game.Options{Game: path}) }

// options returns those that run some files against testdata/game.toml.
func options(t *testing.T, files ...string) scripttest.Options {
	cfg, err := load("testdata/game.toml")
	if err != nil {
		t.Fatal(err)
	}
	return scripttest.Options{Game: cfg, Files: files, LoadGame: load, Seed: 1, Patience: time.Minute}
}

func expectAllToPass(t *testing.T, opts scripttest.Options, count int) []scripttest.Result {
	t.Helper()
	results := slices.Collect(scripttest.Run(opts))
	for _, r := range results {
		if len(r.Failures) > 0 || r.Skipped {
			t.Errorf("%s: %s", r.Title(), strings.Join(r.Failures, "\n"))
		}
	}
	if len(results) != count {
		t.Fatalf("%d tests ran, want %d", len(results), count)
	}
	return results
}

func TestWhatATestCanDo(t *testing.T) {
	expectAllToPass(t, options(t, "testdata/api.test.ts"), 14)
}

func TestEachMatcherPassesAndFails(t *testing.T) {
	expectAllToPass(t, options(t, "testdata/expect.test.ts"), 2)
}

func TestTheExamplesPassTheirTests(t *testing.T) {
	for name, count := range map[string]int{"ctf/game.toml": 5, "hill/script.toml": 3} {
		path := filepath.Join("../../docs/examples", name)
		cfg, err := load(path)
		if err != nil {
			t.Fatal(err)
		}
		opts := options(t, filepath.Join(filepath.Dir(path), "rules.test.ts"))
		opts.Game = cfg
		expectAllToPass(t, opts, count)
	}
}

// expectFailures runs a file in which each test's name is the pattern of its failures. HERE stands for its last line.
func expectFailures(t *testing.T, opts scripttest.Options) {
	text, err := os.ReadFile(opts.Files[0])
	if err != nil {
		t.Fatal(err)
	}
	var lines []int
	for i, line := range strings.Split(string(text), "\n") {
		if line == "});" || strings.HasSuffix(line, ", () => {});") {
			lines = append(lines, i)
		}
	}
	results := slices.Collect(scripttest.Run(opts))
	if len(results) != len(lines) {
		t.Fatalf("%d tests gave %d results", len(lines), len(results))
	}
	for i, r := range results {
		pattern := strings.ReplaceAll(r.Name, "HERE", filepath.Base(r.File)+":"+strconv.Itoa(lines[i])+`:\d+:`)
		got := strings.Join(r.Failures, "\n")
		if r.Name == "passes" && got != "" || r.Name != "passes" && !regexp.MustCompile("(?s)"+pattern).MatchString(got) {
			t.Errorf("want %q, got:\n%s", pattern, got)
		}
	}
}

func TestAFailureNamesItsLineAndCause(t *testing.T) {
	expectFailures(t, options(t, "testdata/failures.test.ts"))
}

// impatient returns options with which a script has used up its time once it prints "spin".
func impatient(t *testing.T, file string) scripttest.Options {
	opts := options(t, file)
	opts.Printing = func(line string) {
		if line == "spin" {
			watchdog.SpendLatest()
		}
	}
	return opts
}

func TestAnEndlessLoopInATestEndsThatTestOnly(t *testing.T) {
	expectFailures(t, impatient(t, "testdata/loops.test.ts"))
}

func TestAnEndlessLoopInTheRulesEndsThatTestOnly(t *testing.T) {
	expectFailures(t, impatient(t, "testdata/stuck.test.ts"))
}

func TestATestRepeatsExactly(t *testing.T) {
	opts := options(t, "testdata/repeat.test.ts")
	first := expectAllToPass(t, opts, 2)
	if first[0].Digest == "" || len(first[0].Log) < 2 {
		t.Fatalf("there is nothing to compare in %+v", first)
	}
	for run := 2; run <= *runs; run++ {
		if again := expectAllToPass(t, opts, 2); !reflect.DeepEqual(again, first) {
			t.Fatalf("run %d gave %+v, and the first %+v", run, again, first)
		}
	}
	opts.Seed = 2
	other := expectAllToPass(t, opts, 2)[0]
	if other.Digest == first[0].Digest || other.Log[0] == first[0].Log[0] || other.Log[1] == first[0].Log[1] {
		t.Errorf("two seeds gave %+v and %+v", first, other)
	}
}

var runs = flag.Int("runs", 3, "how often TestATestRepeatsExactly runs its test")

func TestFindLeavesOutWhatIsNotTheGames(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"rules.test.ts":            "",
		"rules.ts":                 "",
		"tests/deep/flags.test.ts": "",
		"node_modules/x/x.test.ts": "",
		".git/x.test.ts":           "",
		"._rules.test.ts":          "",
		"client/hud.test.ts":       `import { test } from "vitest";`,
	} {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	found, err := scripttest.Find(folder)
	want := []string{filepath.Join(folder, "rules.test.ts"), filepath.Join(folder, "tests/deep/flags.test.ts")}
	if err != nil || !slices.Equal(found, want) {
		t.Errorf("found %q and %v, want %q", found, err, want)
	}
}

func TestTheTypesStandAlone(t *testing.T) {
	types := scripttest.Types()
	for _, want := range []string{`declare module "hindsight/test" {`, "export interface Frame {", "export type Fields ="} {
		if !strings.Contains(types, want) {
			t.Errorf("the types lack %q", want)
		}
	}
	if outside := regexp.MustCompile(`from "\..*|\bconvert\.\w+`).FindString(types); outside != "" {
		t.Errorf("the types refer to a file that a project lacks: %s", outside)
	}
}
