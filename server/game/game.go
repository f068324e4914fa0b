// Package game reads game files, and holds the built-in games. docs/game-files.md
// describes the format.
package game

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer"
	"github.com/hindsight/hindsight/sim/nav"
)

// Options choose a game. The zero value is deathmatch in the built-in arena.
type Options struct {
	// Game is deathmatch, teams, coop, or the path of a game file.
	Game string
	// Level is a .glb, .gltf or .obj file in place of the game's level. The game's
	// moving cover, which was placed for that, is then left out.
	Level string
	// Scale is the metres in one unit of the level file, in place of the game's.
	Scale float64
}

// Load returns the description of a room that plays a game. A mistake in a game
// file gets one line that names the file, line and key.
//
// A game with Go code of its own then sets Rules, if its mode is "custom", and Movers.
func Load(opts Options) (room.Config, error) {
	name := cmp.Or(opts.Game, "deathmatch")
	text, err := Source(name)
	if err != nil {
		return room.Config{}, err
	}
	f, err := parse(name, text)
	if err != nil {
		return room.Config{}, err
	}
	if err := f.loadLevel(opts, filepath.Dir(name)); err != nil {
		return room.Config{}, err
	}
	return f.cfg, nil
}

// Deathmatch returns the default game.
func Deathmatch() room.Config {
	cfg, err := Load(Options{})
	if err != nil {
		panic("game: the built-in deathmatch does not load: " + err.Error())
	}
	return cfg
}

//go:embed builtin
var builtin embed.FS

// maxFileBytes is the size of the largest game file.
const maxFileBytes = 256 << 10

// Source returns the TOML of a built-in game or of a game file.
func Source(game string) ([]byte, error) {
	if text, err := builtin.ReadFile("builtin/" + game + ".toml"); err == nil {
		return text, nil
	}
	file, err := os.Open(game)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%q is neither a file nor a built-in game: deathmatch, teams or coop", game)
	} else if err != nil {
		return nil, unreadable(game, err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	if err != nil {
		return nil, unreadable(game, err)
	}
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("%s: a game file has at most %d KiB", printable(game), maxFileBytes>>10)
	}
	return text, nil
}

// unreadable is an error of package os with its path made safe to print.
func unreadable(path string, err error) error {
	return fmt.Errorf("%s: %w", printable(path), cmp.Or(errors.Unwrap(err), err))
}

// loadLevel gives the game its level and spawns. dir is the game file's folder.
func (f *file) loadLevel(opts Options, dir string) (err error) {
	cfg, path, scale := &f.cfg, opts.Level, cmp.Or(opts.Scale, 1)
	blame := func(err error) error { return err }
	if path != "" {
		cfg.Game.Physics.Covers = nil
	} else if f.level != "" {
		if path, scale = f.level, cmp.Or(opts.Scale, f.scale); !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		blame = func(err error) error { return f.doc.blame(&f.level, printable(err.Error())) }
	}

	switch {
	case path != "":
		if cfg.Level, err = importer.Load(path, scale); err != nil {
			return blame(err)
		}
	case scale != 1:
		return fmt.Errorf("a scale of %v needs a level file: the built-in arena is in metres", scale)
	default:
		cfg.Level = level.Arena()
	}

	f.graph = sync.OnceValue(func() *nav.Graph { return nav.Build(cfg.Level, f.agent) })
	if cfg.Spawns = cfg.Level.Spawns(); len(cfg.Spawns) == 0 {
		cfg.Spawns = f.graph().Spawns()
	}
	if len(cfg.Spawns) == 0 {
		return blame(fmt.Errorf("level %q: nowhere to spawn: check its scale and that Y is up, or add nodes named spawn*", path))
	}
	return nil
}
