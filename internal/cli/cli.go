// Package cli has the commands of the program: their flags, wiring and output.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/hindsight/hindsight/server/logqueue"
)

type commands struct {
	Version kong.VersionFlag `help:"Show the version."`

	New       newCmd       `cmd:"" help:"Start a project: a game file, rules, a test and a client."`
	Serve     serveCmd     `cmd:"" help:"Run a server with the room \"main\"."`
	Bots      botsCmd      `cmd:"" help:"Join a room with bots, and report what they saw."`
	Level     levelCmd     `cmd:"" help:"Inspect a level file."`
	Game      gameCmd      `cmd:"" help:"Inspect a game."`
	Character characterCmd `cmd:"" help:"Inspect a rigged character."`
	Replay    replayCmd    `cmd:"" help:"Read a recording."`
	Ticket    ticketCmd    `cmd:"" help:"Make keys and join tickets."`
	Doctor    doctorCmd    `cmd:"" help:"Find what stops a join: UDP, the certificate, the origin or the ticket."`
	Bench     benchCmd     `cmd:"" help:"Measure the server."`
}

// console is where a command reads and writes. Results go to out; logs,
// progress and errors go to err.
type console struct {
	in       io.Reader
	out, err io.Writer
	terminal bool // err is one, so it can show colours and progress
	alone    bool // the command has the process to itself
	app      App  // whose method Load loads every game
}

// note prints a line on err, after the program's name.
func (c console) note(format string, args ...any) {
	_, _ = fmt.Fprintf(c.err, "%s: %s\n", c.app.name(), fmt.Sprintf(format, args...))
}

// Main runs the command that the process was given, and exits.
func Main(app App) {
	con := console{in: os.Stdin, out: os.Stdout, err: os.Stderr, terminal: term.IsTerminal(int(os.Stderr.Fd())), alone: true}
	con.app = app
	status := run(context.Background(), os.Args[1:], con)
	os.Exit(status)
}

// newParser returns the parser of every command, with some further options.
func newParser(app App, options ...kong.Option) *kong.Kong {
	return kong.Must(&commands{}, append(options,
		kong.Description("A server-authoritative backend for shooters."),
		kong.PostBuild(nameVariables),
		kong.Vars{"version": app.version()},
		kong.PostBuild(app.describe),
		longHelp(),
	)...)
}

// run runs one command line and returns its exit status: 1 if the command
// failed, 2 if it was not understood.
func run(ctx context.Context, args []string, con console) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	cleanEnvironment()
	helped := false
	parser := newParser(
		con.app,
		kong.Writers(con.out, con.err),
		kong.Exit(func(int) { helped = true }),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(con),
	)
	command, err := parser.Parse(args)
	if helped {
		return 0
	}
	if err != nil {
		con.note("%v", err)
		return 2
	}
	err = command.Run()
	if err == nil {
		return 0
	}
	if command.Command() == "serve" { // a server that has failed must exit even if nobody reads why
		stderr := logqueue.New(con.err)
		defer stderr.Flush()
		con.err = stderr
	}
	con.note("%v", err)
	return 1
}

// interruptible returns a context that Ctrl-C ends, for a command that must
// close its connections first. A second Ctrl-C ends the process at once.
func interruptible(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
