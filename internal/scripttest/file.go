package scripttest

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/script"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/virtual"
)

// defaultLimit is how many seconds a test may play, unless its options say.
const defaultLimit = 1800

// file is a file of tests, bundled with what it imports.
type file struct {
	opts    *Options
	path    string
	program *script.Program
	tests   []test
}

// test is an item of what list in index.ts returns.
type test struct {
	Name    string
	Mode    string // run, skip or only
	Place   string // of the call that added it
	Options struct {
		Params      room.Params
		Spawns      []geom.Vec3
		Game        string
		Seed        *uint64
		Limit       float64
		AllowErrors bool
	}
}

// openFile bundles a file, and runs its top level to learn what tests it has.
func openFile(opts *Options, path string) (*file, error) {
	program, err := compile(path)
	if err != nil {
		return nil, err
	}
	var tests []test
	err = guard(newRuntime(opts.Seed, opts.Patience, func(string) {}), func(rt *runtime) (err error) {
		tests, err = rt.load(program)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &file{opts: opts, path: path, program: program, tests: tests}, nil
}

// run runs one test. It runs the file's top level again first, so that no test sees what another has left.
func (f *file) run(index int, result *Result) {
	t := &f.tests[index]
	result.Seed = *cmp.Or(t.Options.Seed, &f.opts.Seed)
	cfg, err := f.gameOf(t)
	if err != nil {
		result.Failures = []string{t.Place + ": " + err.Error()}
		return
	}
	said := &transcript{printing: f.opts.Printing}
	cfg.Hooks.Failed = said.rulesFailed
	cfg.Hooks.Logged = said.print

	outcome := make(chan Result, 1) // a test that is abandoned must not touch the result
	err = guard(newRuntime(result.Seed, f.opts.Patience, said.print), func(rt *runtime) error {
		if _, err := rt.load(f.program); err != nil {
			return err
		}
		s := &session{
			runtime:     rt,
			transcript:  said,
			start:       time.Now(),
			limit:       duration(cmp.Or(t.Options.Limit, defaultLimit)),
			allowErrors: t.Options.AllowErrors,
		}
		served := server.Config{Rooms: map[string]room.Config{playtest.MainRoom: cfg}, Log: zerolog.New(said).Level(zerolog.ErrorLevel)}
		s.Session = playtest.StartExact(s, served, *cmp.Or(t.Options.Seed, &f.opts.Seed))
		defer s.Close()
		defer func() { outcome <- Result{Played: time.Since(s.start).Seconds(), Digest: s.Digest()} }()
		return rt.runTest(index, t, s.exports())
	})
	said.addTo(result, t.Options.AllowErrors)
	if err != nil {
		result.Failures = append(result.Failures, err.Error())
	}
	if len(outcome) > 0 {
		played := <-outcome
		result.Played, result.Digest = played.Played, played.Digest
	}
}

// gameOf returns the game with a test's options applied.
func (f *file) gameOf(t *test) (cfg room.Config, err error) {
	cfg = f.opts.Game
	if path := filepath.FromSlash(t.Options.Game); path != "" {
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(f.path), path)
		}
		cfg, err = f.opts.LoadGame(path)
		if err != nil {
			return cfg, err
		}
	}
	if t.Options.Spawns != nil {
		cfg.Spawns = nil
		cfg.SpawnTeams = nil
		for _, pos := range t.Options.Spawns {
			cfg.Spawns = append(cfg.Spawns, level.Spawn{Pos: pos})
		}
	}
	return cfg.With(room.Options{Params: t.Options.Params})
}

// guard runs some code of a test in virtual time, and survives whatever that does.
func guard(rt *runtime, run func(*runtime) error) error {
	failure := make(chan error, 1)
	returned := rt.watchdog.run(func() {
		var err error
		defer func() {
			switch cause := recover().(type) {
			case nil:
			case startError:
				err = cause
			default:
				err = errors.Join(err, fmt.Errorf("the test has crashed: %v", cause))
			}
			failure <- err
		}()
		virtual.Run(func() { err = run(rt) })
	})
	if !returned {
		return errors.New("the test is stuck in code that cannot be interrupted, such as rules in Go, and has been abandoned")
	}
	return <-failure
}
