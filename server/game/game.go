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

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hindsight/hindsight/server/internal/terminal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer"
	"github.com/hindsight/hindsight/transport/message"
)

// Options choose a game. The zero value is deathmatch in the built-in arena.
type Options struct {
	// Game is deathmatch, teams, coop, ctf, air, aavs, heli, or the path of a game file.
	Game string
	// Level is a .glb, .gltf, .obj or baked file in place of the game's level and those of its
	// maps. The game's moving cover, which was placed for another, is then left out.
	Level string
	// Built is a level that a program has built, in place of the game's as with Level. The
	// game's patterns pick out its markers, parts and volumes, and leave it as it is.
	Built *level.Level
	// Scale is the metres in one unit of the level file, in place of the game's.
	Scale float64
	// Up, if set, is the axis of the level file that points up, in place of the game's.
	Up *importer.UpAxis
	// Character is a rigged file, or [BuiltinFigure], for every body that walks, in place of
	// its own character or its hitboxes of the head, torso, arms and legs.
	Character string
	// Judge, if set, decides hits in place of the game's.
	Judge *message.Judge
	// Sight, if on or off, takes the place of the game's setting.
	Sight room.Sight
	// Rules, if set, takes the place of the game's mode. A game that has a script keeps that.
	Rules func() room.Rules
	// Setup, if set, is the last step of a load. It decodes the program's own tables of the game
	// file, and may change the room, whose Rules are set by then unless its mode is "custom".
	// A game that has a script keeps that.
	Setup func(cfg *room.Config, tables *Tables) error
	// Reading, if set, is called with the path of each file before that is read, even if it is missing: the game
	// file, levels, characters, scripts and all that they refer to. Textures follow when a model is packed.
	Reading func(path string)
	// Previous, if set, is the result of an earlier load. A level of it that has not changed is
	// kept, with all that was worked out from it, which makes a reload quicker.
	Previous *room.Config
}

// reading announces a file that is about to be read.
func (opts *Options) reading(path string) {
	if opts.Reading != nil {
		opts.Reading(path)
	}
}

// Load returns the description of a room that plays a game. A mistake in a game
// file gets one line that names the file, line and key. A level or body that can be
// played, but cannot be right, gets a line in the Warnings.
//
// A game with Go code of its own then sets Rules, if its mode is "custom", and Movers.
func Load(opts Options) (room.Config, error) {
	f, played, err := loadWithLevels(opts)
	if err != nil {
		return room.Config{}, err
	}
	f.cfg.Sight = cmp.Or(opts.Sight, f.cfg.Sight)
	if len(f.rotation) > 0 {
		err = f.furnishMaps(filepath.Dir(opts.Game))
	} else {
		err = f.furnish(played, filepath.Dir(opts.Game))
	}
	if err != nil {
		return room.Config{}, err
	}
	f.checkBodies(played[0])
	f.checkProjectiles()
	f.checkPickups()
	if opts.Judge != nil {
		f.cfg.Judge = *opts.Judge
	}
	if err := f.cfg.CheckSight(); err != nil {
		return room.Config{}, fmt.Errorf("%s: %w", terminal.Escape(opts.Game), err)
	}
	if err := f.loadScript(); err != nil {
		return room.Config{}, err
	}
	if err := f.setUp(opts); err != nil {
		return room.Config{}, err
	}
	return f.cfg, nil
}

// LoadLevel returns the level that a game plays first, with the warnings about its markup.
// Unlike [Load] it looks for no spawns, so it also takes a level that cannot be played.
func LoadLevel(opts Options) (_ *level.Level, warnings []string, err error) {
	f, played, err := loadWithLevels(opts)
	if err != nil {
		return nil, nil, err
	}
	return played[0].level, f.cfg.Warnings, nil
}

// HasLevelFile reports whether a game's own level is the file at path. It is false if either cannot be read.
func HasLevelFile(game, path string) bool {
	f, err := parseNamed(game, Options{Setup: func(*room.Config, *Tables) error { return nil }}) // so it may have any table
	if err != nil || f.level.path == "" || f.level.builtin {
		return false
	}
	own, ownErr := os.Stat(f.level.pathFrom(filepath.Dir(game)))
	given, givenErr := os.Stat(path)
	return ownErr == nil && givenErr == nil && os.SameFile(own, given)
}

func parseNamed(game string, opts Options) (*file, error) {
	if !IsBuiltin(game) {
		opts.reading(game)
	}
	text, err := Source(game)
	if err != nil {
		return nil, err
	}
	f, err := parseWith(game, text, opts)
	if err == nil && opts.Character != "" && len(f.cfg.Models.Kinds) == 0 {
		return nil, fmt.Errorf("%s: no body can take a character, which is for those that walk in the binary dialect", terminal.Escape(game))
	}
	return f, err
}

func loadWithLevels(opts Options) (f *file, played []*levelFile, err error) {
	name := cmp.Or(opts.Game, "deathmatch")
	f, err = parseNamed(name, opts)
	if err != nil {
		return nil, nil, err
	}
	played, err = f.loadLevels(opts, filepath.Dir(name))
	return f, played, err
}

//go:embed builtin
var builtin embed.FS

// IsBuiltin reports whether a name is that of a built-in game, and so not the path of a file.
func IsBuiltin(name string) bool {
	_, err := fs.Stat(builtin, "builtin/"+name+".toml")
	return err == nil
}

// maxFileBytes is the size of the largest game file.
const maxFileBytes = 256 << 10

// Source returns the TOML of a built-in game or of a game file.
func Source(game string) ([]byte, error) {
	if text, err := builtin.ReadFile("builtin/" + game + ".toml"); err == nil {
		return text, nil
	}
	file, err := os.Open(game)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%q is neither a file nor a built-in game: deathmatch, teams, coop, ctf, air, aavs or heli", game)
	} else if err != nil {
		return nil, unreadable(game, err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	if err != nil {
		return nil, unreadable(game, err)
	}
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("%s: a game file has at most %d KiB", terminal.Escape(game), maxFileBytes>>10)
	}
	return text, nil
}

// unreadable is an error of package os with its path made safe to print.
func unreadable(path string, err error) error {
	return fmt.Errorf("%s: %w", terminal.Escape(path), cmp.Or(errors.Unwrap(err), err))
}
