package server

import (
	"context"
	"runtime/pprof"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/internal/observe"
	"github.com/hindsight/hindsight/transport"
)

// This file says how a room ends: in order, by a panic, or abandoned in rules that do not return.

const (
	// closeTime is how long a room has to close, once it is asked to. It is then abandoned.
	closeTime = 2 * time.Second
	// reopenAfter is how long after its end a lasting room is back, which also paces its log.
	reopenAfter = 5 * time.Second
)

// run runs a room until it closes or ctx ends. A lasting one that has ended early is opened afresh.
// It returns even if the room's own goroutine does not.
func (h *host) run(ctx context.Context) {
	go pprof.Do(ctx, pprof.Labels(roomLabel, h.name), h.loop)
	h.supervise(ctx)
	if !h.permanent {
		return
	}
	select {
	case <-time.After(reopenAfter):
		if err := h.server.openRecovering(h.name, h.cfg, roomKind{permanent: true}); err != nil {
			h.log.Error().Err(err).Msg("the room could not be opened again")
		}
	case <-h.server.drain:
	case <-ctx.Done():
	}
}

// supervise returns once the room has ended. It abandons a stuck room only when that is to
// close anyway: rules that loop keep their core, so each room opened in its place could cost another.
func (h *host) supervise(ctx context.Context) {
	drain := h.server.drain
	var checks <-chan time.Time
	for closing := false; !closing; {
		select {
		case <-h.ended:
			return
		case <-ctx.Done():
			closing = true
		case <-h.closeAsked:
			closing = true
		case <-drain:
			drain = nil
			checks = time.Tick(stuckCheckEvery)
		case <-checks:
			// The whole process may just have stood still, so the room gets a moment to go on.
			if h.stuck() && !h.endsWithin(stuckCheckEvery) && h.stuck() {
				h.abandon()
			}
		}
	}
	patience := closeTime
	if h.stuck() {
		patience = stuckCheckEvery
	}
	if !h.endsWithin(patience) {
		h.abandon()
	}
	<-h.ended
}

func (h *host) endsWithin(d time.Duration) bool {
	select {
	case <-h.ended:
		return true
	case <-time.After(d):
		return false
	}
}

// stop is the last thing that the room's goroutine does. A panic ends only its own room.
func (h *host) stop() {
	cause := recover()
	if h.fence.isShut() {
		return
	}
	if cause == nil && h.closeReason == "" {
		cause = "runtime.Goexit was called"
	}
	if cause != nil {
		h.server.log.ReportPanic("the room crashed", h.name, cause)
		h.closeReason = "crashed"
		h.sayGoodbye()
	}
	if h.fence.shut() {
		h.release(nil, h.log.Info().Str("why", h.closeReason).Dict("refused", refusalCounts(h.room.Refusals())))
	}
}

// sayGoodbye closes a room that has crashed. Its goodbyes leave before any hook
// runs, so a second panic loses nothing.
func (h *host) sayGoodbye() {
	defer func() { _ = recover() }()
	h.runGameCode(time.Now(), h.room.Close)
}

// abandon ends a room without the help of its goroutine, which Go cannot stop.
func (h *host) abandon() {
	stack := h.stack()
	if h.fence.shut() {
		h.server.log.ReportFault(observe.Fault{Message: "the room is stuck, and has been abandoned", Room: h.name, Stack: stack})
		h.release(h.room.ClosingEvent(), h.log.Info().Str("why", "stuck"))
	}
}

// release frees all that the room has of the server, and logs a line. Each session
// gets the goodbye first, if there is one. Only whoever has shut the fence may call it.
func (h *host) release(goodbye []byte, line *zerolog.Event) {
	if h.recorder != nil {
		h.recorder.Close()
	}
	h.server.rooms.remove(h)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.stopped = true
	for g := range h.connected {
		if goodbye != nil {
			_ = g.session.Send(transport.Event, goodbye) // it fails only if the client has gone
		}
		g.session.Close()
	}
	line.Msg("room closed")
	close(h.ended)
}
