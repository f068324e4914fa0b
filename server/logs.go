package server

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"runtime/debug"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/logqueue"
)

// logQueues are what stands between the server and its log, so that no room waits for a reader.
type logQueues struct {
	log    *logqueue.Queue
	stderr *logqueue.Queue // for faults that the log would not show
}

// queueLog sets the server's log. It needs the metrics.
func (s *Server) queueLog(log zerolog.Logger) {
	s.log, s.logQueues.log = logqueue.Wrap(log)
	s.logQueues.stderr = logqueue.New(stderr{})
	s.metrics.registry.MustRegister(prometheus.NewCounterFunc(
		prometheus.CounterOpts{Name: "hindsight_log_lines_dropped_total", Help: "Lines that the log did not take in time."},
		func() float64 { return float64(s.logQueues.log.Dropped()) },
	))
}

// flushLog waits a bounded time for the lines that are queued.
func (s *Server) flushLog() {
	s.logQueues.log.Flush()
	s.logQueues.stderr.Flush()
}

// fault is a bug in the program's own code, such as a panic in its rules.
type fault struct {
	message string
	room    string // empty if it was in none
	panic   string // its value; empty if there was none
	stack   string
}

// reportFault logs a fault, or prints it on stderr if the log shows no errors.
func (s *Server) reportFault(f fault) {
	event := s.log.Error()
	if !event.Enabled() {
		_, _ = fmt.Fprintf(s.logQueues.stderr, "hindsight: %s\n", f.text())
		return
	}
	if f.room != "" {
		event.Str("room", f.room)
	}
	if f.panic != "" {
		event.Str("panic", f.panic)
	}
	event.Str("stack", f.stack).Msg(f.message)
}

func (f *fault) text() string {
	text := f.message
	if f.room != "" {
		text = fmt.Sprintf("room %q: %s", f.room, text)
	}
	if f.panic != "" {
		text += "\npanic: " + f.panic
	}
	return text + "\n" + f.stack
}

// reportPanics reports a handler's panic as a fault. To net/http it is a line like any that a stranger causes.
func (s *Server) reportPanics(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			cause := recover()
			if cause == nil {
				return
			}
			if err, _ := cause.(error); !errors.Is(err, http.ErrAbortHandler) {
				s.reportFault(fault{message: "an HTTP request crashed", panic: fmt.Sprint(cause), stack: string(debug.Stack())})
			}
			panic(http.ErrAbortHandler) // which closes the connection, and is not logged
		}()
		next.ServeHTTP(w, r)
	})
}

// stderr writes to whatever os.Stderr is at the time.
type stderr struct{}

func (stderr) Write(text []byte) (int, error) { return os.Stderr.Write(text) }
