// Package logqueue keeps a slow, blocked or closed log from holding up or ending the process.
//
// zerolog's diode is not used: it counts its drops only once the reader is back, its Close
// waits for a blocked writer for ever, and it cannot go behind a logger that is already made.
package logqueue

import (
	"bytes"
	"fmt"
	"io"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/rs/zerolog"
)

const (
	// maxBytes is how much may wait. A line that finds so much waiting is dropped. Errors
	// have as much again to themselves, so that other lines never cost the report of a crash.
	maxBytes = 1 << 20
	// flushTime is the longest that Flush waits.
	flushTime = time.Second
)

// Queue is a writer that never blocks. It has a goroutine only while lines are waiting,
// so it need not be closed. Its methods are safe for concurrent use.
type Queue struct {
	deliver func(line) error
	notices zerolog.Logger // is told of drops, on the queue's goroutine

	mu         sync.Mutex
	lines      []line
	bytes      int           // of those, and of the one that is being delivered
	emptied    chan struct{} // closed when the goroutine ends, and nil while there is none
	stalled    bool          // a Flush has timed out since the queue was last empty
	dropped    uint64
	unreported uint64 // dropped since the last notice
}

type line struct {
	text   []byte
	level  zerolog.Level
	queued time.Time
}

// New returns a queue of text for w. From then on, a write to a closed stdout or stderr
// fails instead of ending the process.
func New(w io.Writer) *Queue {
	return newQueue(func(l line) error {
		_, err := w.Write(l.text)
		return err
	})
}

func newQueue(deliver func(line) error) *Queue {
	signal.Ignore(syscall.SIGPIPE)
	return &Queue{deliver: deliver}
}

// Write queues a copy of text, or drops it. It never fails.
func (q *Queue) Write(text []byte) (int, error) { return q.WriteLevel(zerolog.NoLevel, text) }

// WriteLevel implements [zerolog.LevelWriter].
func (q *Queue) WriteLevel(level zerolog.Level, text []byte) (int, error) {
	limit := maxBytes
	if level == zerolog.ErrorLevel {
		limit *= 2
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.bytes >= limit {
		q.dropped++
		q.unreported++
		return len(text), nil
	}
	q.lines = append(q.lines, line{text: bytes.Clone(text), level: level, queued: time.Now()})
	q.bytes += len(text)
	if q.emptied == nil {
		q.emptied = make(chan struct{})
		go q.drain()
	}
	return len(text), nil
}

// Dropped returns how many lines have found the queue full, or could not be written.
func (q *Queue) Dropped() uint64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.dropped
}

// Flush waits until the queue is empty, but for at most a second. It does not wait
// again for a writer that has not caught up since.
func (q *Queue) Flush() {
	q.mu.Lock()
	emptied := q.emptied
	stalled := q.stalled
	q.mu.Unlock()
	if emptied == nil || stalled {
		return
	}
	select {
	case <-emptied:
	case <-time.After(flushTime):
		q.mu.Lock()
		q.stalled = q.emptied == emptied
		q.mu.Unlock()
	}
}

// drain delivers the lines in batches. After each it reports the drops, if the writer works.
func (q *Queue) drain() {
	for batch := q.take(); batch != nil; batch = q.take() {
		var err error
		for _, l := range batch {
			err = recovering(func() error { return q.deliver(l) })
			q.release(l, err)
		}
		if err == nil {
			_ = recovering(q.reportDrops) // there is nowhere left to report that
		}
	}
}

// take returns the waiting lines. If there are none, the goroutine must end.
func (q *Queue) take() []line {
	q.mu.Lock()
	defer q.mu.Unlock()
	batch := q.lines
	q.lines = nil
	if batch == nil {
		close(q.emptied)
		q.emptied = nil
		q.stalled = false
	}
	return batch
}

func (q *Queue) release(l line, failure error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.bytes -= len(l.text)
	if failure != nil {
		q.dropped++
		q.unreported++
	}
}

func (q *Queue) reportDrops() error {
	q.mu.Lock()
	count := q.unreported
	q.unreported = 0
	q.mu.Unlock()
	if count > 0 {
		q.notices.Error().Uint64("dropped", count).Msg("log lines were dropped, because the log was not being read")
	}
	return nil
}

// recovering turns a panic in a program's writer or hook into an error.
func recovering(write func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return write()
}
