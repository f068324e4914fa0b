package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/hindsight/hindsight/internal/scripttest"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
)

type gameTestCmd struct {
	Paths []string `arg:"" optional:"" name:"game|tests" help:"A game or its folder, and *.test.ts files (default: all here)."`

	Filter  string        `name:"run" placeholder:"TEXT" help:"Run only the tests whose file or name has this text, or matches this regexp."`
	Seed    uint64        `default:"1" placeholder:"N" help:"Seed of the room's chance, the links and the bots (default 1)."`
	Timeout time.Duration `default:"5s" placeholder:"D" help:"End a test that computes for this long without playing (default 5s)."`
	JSON    bool          `help:"Print one JSON object."`
}

type testReport struct {
	Passed  int                 `json:"passed"`
	Failed  int                 `json:"failed"`
	Skipped int                 `json:"skipped"`
	Tests   []scripttest.Result `json:"tests"`
}

func (c *gameTestCmd) Run(con console) error {
	opts, err := c.options(con.app)
	if err != nil {
		return err
	}
	var report testReport
	for result := range scripttest.Run(opts) {
		report.add(result)
		if !c.JSON {
			printTestResult(con.out, &result)
		}
	}
	if len(report.Tests) == 0 {
		return fmt.Errorf("no test matches --run %q", c.Filter)
	}
	if c.JSON {
		err = json.NewEncoder(con.out).Encode(report)
	} else {
		_, err = fmt.Fprintf(con.out, "\n%d passed, %d failed, %d skipped\n", report.Passed, report.Failed, report.Skipped)
	}
	if report.Failed > 0 {
		return fmt.Errorf("%d of %d tests failed", report.Failed, report.Passed+report.Failed)
	}
	return err
}

func (c *gameTestCmd) options(app App) (scripttest.Options, error) {
	opts := scripttest.Options{
		LoadGame: func(path string) (room.Config, error) { return app.Load(game.Options{Game: path}) },
		Filter:   testFilter(c.Filter),
		Seed:     c.Seed,
		Patience: c.Timeout,
	}
	if err := inRange("--timeout", c.Timeout, 100*time.Millisecond, time.Hour); err != nil {
		return opts, err
	}
	name, files, err := c.gameAndFiles(app)
	if err != nil {
		return opts, err
	}
	opts.Game, err = opts.LoadGame(name)
	if err != nil {
		return opts, err
	}
	opts.Files = files
	if len(files) == 0 {
		opts.Files, err = findTests(filepath.Dir(name))
	}
	return opts, err
}

// gameAndFiles returns the game to load, and the files of tests that were named.
func (c *gameTestCmd) gameAndFiles(app App) (name string, files []string, err error) {
	for _, path := range c.Paths {
		switch {
		case scripttest.IsTestFile(path):
			files = append(files, filepath.Clean(path))
		case strings.HasSuffix(path, ".ts"):
			return "", nil, fmt.Errorf("%s is no file of tests, whose name ends in .test.ts", path)
		case name != "":
			return "", nil, fmt.Errorf("both %s and %s would be the game: name one, and files that end in .test.ts", name, path)
		default:
			name = path
		}
	}
	name = cmp.Or(name, app.Game)
	if name == "" && len(files) > 0 {
		name = nearestGameFolder(filepath.Dir(files[0]))
	}
	name = cmp.Or(name, ".")
	if info, statErr := os.Stat(name); statErr == nil && info.IsDir() {
		name, err = gameFileIn(name)
	}
	return name, files, err
}

// nearestGameFolder returns a folder if it has a game file, or else the nearest above it that has a game.toml.
func nearestGameFolder(start string) string {
	if _, err := gameFileIn(start); err == nil {
		return start
	}
	absolute, _ := filepath.Abs(start) // without it there is no way up
	folder := start
	for range strings.Count(absolute, string(filepath.Separator)) {
		folder = filepath.Join(folder, "..")
		if _, err := os.Stat(filepath.Join(folder, usualGameFile)); err == nil {
			return folder
		}
	}
	return start
}

func findTests(folder string) ([]string, error) {
	files, err := scripttest.Find(folder)
	if err == nil && len(files) == 0 {
		err = errors.New(fmt.Sprintf("there are no tests: the folder %q has no *.test.ts file. Write rules.test.ts, such as:\n\n", folder) +
			`  import { expect, test } from "hindsight/test";` + "\n\n" +
			`  test("a player spawns", (s) => {` + "\n" +
			`    const ann = s.join();` + "\n" +
			`    expect(ann.alive).toBe(true);` + "\n" +
			`  });`)
	}
	return files, err
}

// testFilter matches a text as it is and, if it is one, as a regular expression. Case does not matter.
func testFilter(text string) *regexp.Regexp {
	if text == "" {
		return nil
	}
	literal := "(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD"))
	if either, err := regexp.Compile(literal + "|" + text); err == nil {
		return either
	}
	return regexp.MustCompile(literal)
}

func (r *testReport) add(result scripttest.Result) {
	r.Tests = append(r.Tests, result)
	switch {
	case result.Skipped:
		r.Skipped++
	case len(result.Failures) > 0:
		r.Failed++
	default:
		r.Passed++
	}
}

// printTestResult prints nothing that differs between two runs. An output that fails is noticed at the last line.
func printTestResult(out io.Writer, r *scripttest.Result) {
	const indent = "\n      "

	text := "ok    "
	if r.Skipped {
		text = "skip  "
	} else if len(r.Failures) > 0 {
		text = "FAIL  "
	}
	text += strings.ReplaceAll(r.Title(), "\n", " ")
	if r.Digest != "" {
		text += fmt.Sprintf(" (%.1f s of play, digest %s)", r.Played, r.Digest)
	}
	for _, logged := range r.Log {
		text += indent + "| " + strings.ReplaceAll(logged, "\n", indent+"| ")
	}
	for _, failure := range r.Failures {
		text += indent + strings.ReplaceAll(failure, "\n", indent)
	}
	_, _ = fmt.Fprintln(out, strings.Map(dropControl, text))
}
