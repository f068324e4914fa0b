package hindsight

import (
	"cmp"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/hindsight/hindsight/internal/cli"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/result"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
)

// App is what a game adds to the program. Every field may be left out.
//
// Rules, Movers and Setup apply to every game that a command loads, with one exception:
// a program that has a Game of its own plays the other built-in games as they are.
type App struct {
	// Name is the program's, in its help and its errors. The default is that of its file.
	Name string
	// Version is the game's, which --version shows before Hindsight's.
	Version string
	// Game is the default of --game: the path of a game file, or the name of a built-in game.
	Game string

	// Rules takes the place of the game file's mode, unless that has a script. It must return a new value each time.
	Rules func() room.Rules
	// Movers are the game's own, for its rooms, its bots and its benchmarks.
	Movers sim.Movers
	// Setup is called at each load of a game, and so at each reload, once Rules and Movers are in cfg.
	// It decodes the program's own tables of the game file, and may change cfg: to give it
	// rules that have those settings, or hooks. An error refuses the game.
	Setup func(cfg *room.Config, tables *game.Tables) error

	// Routes adds HTTP routes. Those under /admin/ need the admin token, and the others are public.
	Routes func(mux *http.ServeMux, s *server.Server)
	// Site holds files to serve beside the playground's, or in place of those of the same name.
	// If all are in one folder, as go:embed leaves them, that folder is the site.
	Site fs.FS
	// Core is a core.wasm that was built with Movers, so that the playground predicts them.
	Core []byte
	// OnResult gets the result of each match, on a goroutine that no room waits for.
	OnResult func(result.Result)
	// Configure may change what the flags of serve have made, before the server starts.
	Configure func(cfg *server.Config) error
}

// Main runs the command that the process was given, and exits.
func Main(app App) {
	app.Name = cmp.Or(app.Name, strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"))
	cli.Main(cli.App(app))
}

// Load loads a game as the program's commands do, for a test or a server of your own.
// Without opts.Game it loads the App's.
func (a App) Load(opts game.Options) (room.Config, error) { return cli.App(a).Load(opts) }
