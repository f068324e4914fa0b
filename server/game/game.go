// Package game holds the built-in games, and fits a game to a level.
package game

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Options choose a game. The zero value is deathmatch in the built-in arena.
type Options struct {
	Game  string  // the name of a built-in game
	Level string  // a .glb, .gltf or .obj file
	Scale float64 // metres in one unit of that file; 0 means 1
}

// Load returns the description of a room that plays the chosen game.
func Load(opts Options) (room.Config, error) {
	cfg := Deathmatch()
	if opts.Game != "" && opts.Game != cfg.Game.Name {
		return room.Config{}, fmt.Errorf("no game is named %q: the built-in one is %s", opts.Game, cfg.Game.Name)
	}
	if opts.Scale == 0 {
		opts.Scale = 1
	}
	if opts.Level == "" {
		if opts.Scale != 1 {
			return room.Config{}, fmt.Errorf("a scale of %v needs a level file: the built-in arena is in metres", opts.Scale)
		}
		return cfg, nil
	}

	var err error
	if cfg.Level, err = importer.Load(opts.Level, opts.Scale); err != nil {
		return room.Config{}, err
	}
	if cfg.Spawns = cfg.Level.Spawns(); len(cfg.Spawns) == 0 {
		cfg.Spawns = nav.Build(cfg.Level, nav.Agent{}).Spawns()
	}
	if len(cfg.Spawns) == 0 {
		return room.Config{}, fmt.Errorf("level %q: nowhere to spawn: check its scale and that Y is up, or add nodes named spawn*", opts.Level)
	}
	return cfg, nil
}

// Deathmatch returns the default game, a first-person free-for-all with rifles,
// in the built-in arena.
func Deathmatch() room.Config {
	arena := level.Arena()
	return room.Config{
		Game: message.Game{
			Name:         "deathmatch",
			TickRate:     64,
			PublishEvery: 1,
			Precision:    sim.Precision{PosSteps: 256, AimBits: 12, FacingBits: 8},
			InputTimeout: 250 * time.Millisecond,
			MaxRewind:    400 * time.Millisecond,
			Kinds:        []sim.Kind{{Name: "soldier", Health: 100, Mover: sim.DefaultWalker().Spec(), Shape: sim.Humanoid()}},
			Weapons:      []weapons.Spec{weapons.Rifle()},
			Loadouts:     []weapons.Loadout{{Name: "default", Weapons: []uint8{0}}},
		},
		Level:  arena,
		Spawns: arena.Spawns(),
		Rules:  func() room.Rules { return &modes.Deathmatch{RespawnDelay: 2 * time.Second} },
	}
}
