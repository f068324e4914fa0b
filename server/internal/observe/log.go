// Package observe is what an operator sees of a server: its log and its Prometheus metrics.
// Nothing here blocks its caller on a reader, or changes a room.
package observe

import (
	"fmt"
	"hash/maphash"
	"os"
	"runtime/debug"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/logqueue"
)

// Log is a server's logger. It writes through a queue, so that no room waits for a reader.
// Its methods are safe for concurrent use.
type Log struct {
	zerolog.Logger
	queue  *logqueue.Queue
	stderr *logqueue.Queue // for faults that the logger would not show
	budget logBudget
}

// NewLog puts a queue in front of a program's logger.
func NewLog(logger zerolog.Logger) *Log {
	l := &Log{stderr: logqueue.New(stderr{})}
	l.Logger, l.queue = logqueue.Wrap(logger)
	l.budget.seed = maphash.MakeSeed()
	return l
}

// Flush waits a bounded time for the lines that are queued.
func (l *Log) Flush() {
	l.queue.Flush()
	l.stderr.Flush()
}

// Fault is a bug in the program's own code, such as a panic in its rules.
type Fault struct {
	Message string
	Room    string // empty if it was in none
	Panic   string // its value; empty if there was none
	Stack   string
}

// ReportPanic reports a fault with the current stack. Call it in the deferred function that has recovered.
func (l *Log) ReportPanic(message, room string, cause any) {
	l.ReportFault(Fault{Message: message, Room: room, Panic: fmt.Sprint(cause), Stack: string(debug.Stack())})
}

// ReportFault logs a fault, or prints it on stderr if the log shows no errors.
func (l *Log) ReportFault(f Fault) {
	line := l.Error()
	if !line.Enabled() {
		_, _ = fmt.Fprintf(l.stderr, "hindsight: %s\n", f.text())
		return
	}
	if f.Room != "" {
		line.Str("room", f.Room)
	}
	if f.Panic != "" {
		line.Str("panic", f.Panic)
	}
	line.Str("stack", f.Stack).Msg(f.Message)
}

func (f *Fault) text() string {
	text := f.Message
	if f.Room != "" {
		text = fmt.Sprintf("room %q: %s", f.Room, text)
	}
	if f.Panic != "" {
		text += "\npanic: " + f.Panic
	}
	return text + "\n" + f.Stack
}

// stderr writes to whatever os.Stderr is at the time.
type stderr struct{}

func (stderr) Write(text []byte) (int, error) { return os.Stderr.Write(text) }
