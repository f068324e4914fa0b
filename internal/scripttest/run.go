package scripttest

import (
	"cmp"
	"fmt"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/room"
)

// DefaultPatience is the default of [Options.Patience].
const DefaultPatience = 5 * time.Second

// Options say which tests run, and against what.
type Options struct {
	Game  room.Config
	Files []string
	// LoadGame loads a game file that a test names in place of Game.
	LoadGame func(path string) (room.Config, error)
	// Filter, if set, must match a test's file and name, as in "rules.test.ts > the king scores".
	Filter *regexp.Regexp
	Seed   uint64
	// Patience is for how much processor time a test may run without playing, before it counts as an endless loop.
	Patience time.Duration
	// Printing, if set, gets each line of a test's log as it is printed.
	Printing func(line string)
}

// Result is how one test went. A file that cannot be run has one with no Name.
type Result struct {
	File     string   `json:"file"`
	Name     string   `json:"name"`
	Skipped  bool     `json:"skipped"`
	Failures []string `json:"failures,omitempty"` // each with its file and line, if it has one
	Log      []string `json:"log,omitempty"`      // of console.log, in the test and in the rules
	Seed     uint64   `json:"seed"`
	Played   float64  `json:"played_s"`
	Digest   string   `json:"digest,omitempty"` // of all that the clients received
}

// Title returns the test's file and name.
func (r *Result) Title() string {
	if r.Name == "" {
		return r.File
	}
	return r.File + " > " + r.Name
}

// Run runs the tests one after another, and yields each result. The same options give the same results.
func Run(opts Options) iter.Seq[Result] {
	opts.Patience = cmp.Or(opts.Patience, DefaultPatience)
	return func(yield func(Result) bool) {
		for _, path := range opts.Files {
			for result := range runFile(&opts, path) {
				if !yield(result) {
					return
				}
			}
		}
	}
}

func runFile(opts *Options, path string) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		name := filepath.ToSlash(path)
		f, err := openFile(opts, path)
		if err == nil && len(f.tests) == 0 {
			err = fmt.Errorf("the file has no tests: import { test } from %q, and call it", moduleName)
		}
		if err != nil {
			yield(Result{File: name, Failures: []string{err.Error()}})
			return
		}
		hasOnly := slices.ContainsFunc(f.tests, func(t test) bool { return t.Mode == "only" })
		for i, t := range f.tests {
			result := Result{File: name, Name: t.Name, Skipped: t.Mode == "skip" || hasOnly && t.Mode != "only"}
			if opts.Filter != nil && !opts.Filter.MatchString(result.Title()) {
				continue
			}
			if !result.Skipped {
				f.run(i, &result)
			}
			if !yield(result) {
				return
			}
		}
	}
}
