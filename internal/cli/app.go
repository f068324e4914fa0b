package cli

import (
	"cmp"
	"io/fs"
	"net/http"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/result"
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

	Routes    func(mux *http.ServeMux, s *server.Server)
	Site      fs.FS
	Core      []byte
	OnResult  func(result.Result)
	Configure func(cfg *server.Config) error
}

func (a App) name() string { return cmp.Or(a.Name, "hindsight") }

// version is the answer to --version.
func (a App) version() string {
	if a.name() == "hindsight" && a.Version == "" {
		return version()
	}
	return strings.TrimSpace(a.name()+" "+a.Version) + ", with " + version()
}

// describe gives the parser the program's name, and its game as the default of each command that plays one.
func (a App) describe(k *kong.Kong) error {
	k.Model.Name = a.name()
	if a.Game == "" {
		return nil
	}
	k.Model.Help = "A game server, built with Hindsight."
	for _, command := range k.Model.Leaves(false) {
		for _, flag := range command.Flags {
			if flag.Name == "game" && flag.Default == "deathmatch" {
				a.defaultToGame(flag.Value)
			}
		}
		for _, argument := range command.Positional {
			if argument.Name == "name|file" {
				a.defaultToGame(argument)
			}
		}
	}
	return nil
}

func (a App) defaultToGame(value *kong.Value) {
	literal := strings.ReplaceAll(a.Game, "$", "$$") // or the parser would look for a variable
	value.Default = literal
	value.HasDefault = true
	value.Required = false
	value.Help = "A game file, or a built-in game (default " + literal + ")."
}

// Load is how every command loads a game.
func (a App) Load(opts game.Options) (_ room.Config, err error) {
	opts.Game, err = gameOf(opts.Game)
	if err != nil {
		return room.Config{}, err
	}
	return game.Load(a.options(opts))
}

// options adds the program's part to the options of a load.
func (a App) options(opts game.Options) game.Options {
	opts.Game = cmp.Or(opts.Game, a.Game)
	if a.Game != "" && opts.Game != a.Game && game.IsBuiltin(opts.Game) {
		return opts
	}
	if a.Rules != nil {
		opts.Rules = a.Rules
	}
	if a.Movers != nil || a.Setup != nil {
		opts.Setup = a.setUp
	}
	return opts
}

func (a App) setUp(cfg *room.Config, tables *game.Tables) error {
	cfg.Movers = a.Movers
	if a.Setup == nil {
		return nil
	}
	return a.Setup(cfg, tables)
}
