package cli

import (
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/logqueue"
)

// logger returns the one log of the server, its recordings and its fleet, and the queue to flush at exit.
func (c *serveCmd) logger(con console) (zerolog.Logger, *logqueue.Queue, error) {
	out := con.err
	if c.LogFormat == "text" {
		out = zerolog.ConsoleWriter{Out: out, NoColor: !con.terminal, TimeFormat: time.TimeOnly}
	}
	level, err := zerolog.ParseLevel(c.LogLevel)
	log, queue := logqueue.NewLogger(out)
	return log.Level(level), queue, err
}
