package cli

import (
	"cmp"
	"io/fs"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
)

// App is hindsight.App, where its fields are described. The zero value is the program "hindsight".
type App struct {
	Name    string
	Version string
	Game    string

	Rules  func() room.Rules
	Movers sim.Movers
	Setup  func(cfg *room.Config, tables *game.Tables) error

	Site      fs.FS
	Core      []byte
	Configure func(cfg *server.Config) error
}

// Load is how every command loads a game.
func (a App) Load(opts game.Options) (room.Config, error) { return game.Load(a.options(opts)) }

// options adds the program's part to the options of a load.
func (a App) options(opts game.Options) game.Options {
	opts.Game = cmp.Or(opts.Game, a.Game)
	if a.Game != "" && opts.Game != a.Game && game.IsBuiltin(opts.Game) {
		return opts
	}
	if a.Rules == nil && a.Movers == nil && a.Setup == nil {
		return opts
	}
	opts.Setup = a.setUp
	return opts
}

func (a App) setUp(cfg *room.Config, tables *game.Tables) error {
	cfg.Movers = a.Movers
	if a.Rules != nil {
		cfg.Rules = a.Rules
	}
	if a.Setup == nil {
		return nil
	}
	return a.Setup(cfg, tables)
}
