package logqueue

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"
)

// pipe is a writer that blocks until it is read, and fails while it is broken.
type pipe struct {
	strings.Builder
	read   chan struct{}
	broken bool
}

func (p *pipe) Write(text []byte) (int, error) {
	if p.read != nil {
		<-p.read
	}
	if p.broken {
		return 0, errors.New("broken pipe")
	}
	return p.Builder.Write(text)
}

func TestABlockedLogDropsCountsAndSaysSoLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const lines = 3000
		out := &pipe{read: make(chan struct{})}
		log, q := Wrap(zerolog.New(out))
		for i := range lines {
			log.Info().Int("n", i).Msg(strings.Repeat("x", 1000))
		}
		log.Error().Msg("a crash")
		dropped := int(q.Dropped())
		if kept := lines - dropped; kept < maxBytes/1100 || kept > maxBytes/1000 {
			t.Errorf("it keeps %d lines", kept)
		}

		start := time.Now()
		q.Flush()
		q.Flush()
		if waited := time.Since(start); waited != flushTime {
			t.Errorf("two flushes waited %v", waited)
		}

		close(out.read)
		synctest.Wait()
		text := out.String()
		for _, want := range []string{fmt.Sprintf(`"dropped":%d,`, dropped), `"delayed_ms":1000,"message":"a crash"`} {
			if strings.Count(text, want) != 1 {
				t.Errorf("the log does not have %s once", want)
			}
		}
		if written := strings.Count(text, `"n":`); written+dropped != lines {
			t.Errorf("%d lines were written and %d dropped, of %d", written, dropped, lines)
		}
	})
}

func TestAWrappedLoggerWritesTheSameLines(t *testing.T) {
	var direct, queued strings.Builder
	configure := func(out *strings.Builder) zerolog.Logger {
		hook := zerolog.HookFunc(func(e *zerolog.Event, _ zerolog.Level, message string) { e.Int("length", len(message)) })
		return zerolog.New(out).Level(zerolog.InfoLevel).With().Str("app", "mine").Logger().Hook(hook)
	}
	wrapped, q := Wrap(configure(&queued))
	for _, log := range []zerolog.Logger{configure(&direct), wrapped} {
		log = log.With().Str("room", "main").Logger()
		log.Debug().Msg("below the level")
		log.Warn().Str("name", `","x":"飞<`).Uint64("big", 1<<63+1).Dict("refused", zerolog.Dict().Int("a", 1)).Msg("two\nlines")
		log.Info().Send()
	}
	q.Flush()
	if direct.Len() == 0 || queued.String() != direct.String() {
		t.Errorf("got\n%swant\n%s", &queued, &direct)
	}
}

func TestALoggerGetsOnlyOneQueue(t *testing.T) {
	log, first := NewLogger(new(pipe))
	if _, second := Wrap(log.Level(zerolog.ErrorLevel).With().Str("a", "b").Logger()); second != first {
		t.Error("it has two")
	}
}

func TestFailedWritesAreCounted(t *testing.T) {
	out := &pipe{broken: true}
	log, q := NewLogger(out)
	log.Info().Msg("lost")
	q.Flush()
	out.broken = false
	log.Info().Msg("kept")
	q.Flush()
	if q.Dropped() != 1 || !strings.Contains(out.String(), `"dropped":1,`) {
		t.Errorf("%d dropped, and the log is %s", q.Dropped(), out)
	}

	log, q = Wrap(zerolog.New(out).Hook(zerolog.HookFunc(func(*zerolog.Event, zerolog.Level, string) { panic("a bug") })))
	log.Info().Msg("lost")
	q.Flush()
	if q.Dropped() != 1 {
		t.Errorf("a hook's panic counts as %d", q.Dropped())
	}
}
