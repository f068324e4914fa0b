package hindsight

import "github.com/hindsight/hindsight/internal/cli"

// App is what a game adds to the program.
type App struct{}

// Main runs the command that the process was given, and exits.
func Main(App) { cli.Main() }
