package logqueue

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/rs/zerolog"
)

// noticeableDelay is how long a line may wait before it says so.
const noticeableDelay = time.Second

// queueKey finds a logger's queue in its context.
type queueKey struct{}

// NewLogger returns a logger that stamps each line with its time, and queues it for w.
func NewLogger(w io.Writer) (zerolog.Logger, *Queue) {
	q := New(w)
	q.notices = zerolog.New(w).With().Timestamp().Logger()
	return q.logger().With().Timestamp().Logger(), q
}

// Wrap returns a logger that logs what log does, and never blocks. log's writer and hooks
// run on the queue's goroutine. A logger that has a queue already is returned with that one.
func Wrap(log zerolog.Logger) (zerolog.Logger, *Queue) {
	unsampled := log.Sample(nil)
	probe := unsampled.Log()
	silent := !probe.Enabled()
	q, hasQueue := probe.GetCtx().Value(queueKey{}).(*Queue)
	if hasQueue {
		return log, q
	}
	q = newQueue(func(l line) error { return relog(&log, l) })
	q.notices = log
	if silent {
		return zerolog.Nop(), q
	}
	return q.logger().Level(log.GetLevel()), q
}

func (q *Queue) logger() zerolog.Logger {
	return zerolog.New(q).With().Ctx(context.WithValue(context.Background(), queueKey{}, q)).Logger()
}

// relog logs a line's fields again, in their order: zerolog does not give out a logger's writer.
// Any timestamp is therefore that of now, and a line that has waited says for how long.
func relog(log *zerolog.Logger, l line) error {
	event := log.WithLevel(l.level)
	fields := json.NewDecoder(bytes.NewReader(l.text))
	if _, err := fields.Token(); err != nil { // the opening brace
		return err
	}
	var message string
	for fields.More() {
		token, err := fields.Token()
		if err != nil {
			return err
		}
		var value json.RawMessage
		if err := fields.Decode(&value); err != nil {
			return err
		}
		switch key, _ := token.(string); key {
		case zerolog.LevelFieldName:
		case zerolog.MessageFieldName:
			if err := json.Unmarshal(value, &message); err != nil {
				return err
			}
		default:
			event.RawJSON(key, value)
		}
	}
	if waited := time.Since(l.queued); waited >= noticeableDelay {
		event.Int64("delayed_ms", waited.Milliseconds())
	}
	event.Msg(message)
	return nil
}
