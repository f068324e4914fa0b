package host

import (
	"context"
	"fmt"
	"runtime/pprof"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/internal/observe"
	"github.com/hindsight/hindsight/server/result"
	"github.com/hindsight/hindsight/transport"
)

// This file says how a room ends: in order, by a panic, or abandoned in rules that do not return.

// closeTime is how long a room has to close, once it is asked to. It is then abandoned.
const closeTime = 2 * time.Second

// Close says goodbye to everyone in the room, and returns once it has closed or has been abandoned.
func (h *Host) Close() {
	h.askToClose()
	<-h.ended
}

// run runs the room until it closes or ctx ends. It returns even if the room's own goroutine does not.
//
// It abandons a stuck room only when that is to close anyway: rules that loop keep their core,
// so each room opened in its place could cost another.
func (h *Host) run(ctx context.Context) {
	go pprof.Do(ctx, pprof.Labels(roomLabel, h.Name()), h.loop)
	drain := h.cfg.Drain
	var stuckChecks <-chan time.Time // only during a drain
	for {
		select {
		case <-h.ended:
			return
		case <-ctx.Done():
			h.awaitEndOrAbandon()
			return
		case <-h.closeAsked:
			h.awaitEndOrAbandon()
			return
		case <-drain:
			drain = nil
			stuckChecks = time.Tick(stuckCheckEvery)
		case <-stuckChecks:
			h.abandonIfStuck()
		}
	}
}

// awaitEndOrAbandon is for a room that has been asked to close.
func (h *Host) awaitEndOrAbandon() {
	timeout := closeTime
	if h.Stuck() {
		timeout = stuckCheckEvery
	}
	ended := h.endsWithin(timeout)
	if !ended {
		h.abandon()
	}
	<-h.ended
}

func (h *Host) abandonIfStuck() {
	if !h.Stuck() {
		return
	}
	// The whole process may just have been paused, so the room gets a moment to go on.
	ended := h.endsWithin(stuckCheckEvery)
	if !ended && h.Stuck() {
		h.abandon()
	}
}

func (h *Host) endsWithin(d time.Duration) bool {
	select {
	case <-h.ended:
		return true
	case <-time.After(d):
		return false
	}
}

// finish is the last thing that the room's goroutine does. A panic ends only its own room.
func (h *Host) finish() {
	cause := recover()
	if h.fence.isShut() {
		return
	}
	if cause == nil && h.closeReason == "" {
		cause = "runtime.Goexit was called"
	}
	if cause != nil {
		h.cfg.Log.ReportPanic("the room crashed", h.Name(), cause)
		h.noteProblem(fmt.Errorf("the room crashed: %v", cause))
		h.closeReason = "crashed"
		h.sayGoodbye()
	}
	wasOpen := h.fence.shut()
	if wasOpen {
		line := h.log.Info().Str("why", h.closeReason).Dict("refused", refusalCounts(h.room.Refusals()))
		h.release(nil, line)
	}
}

// sayGoodbye closes a room that has crashed. Its goodbyes leave before any hook
// runs, so a second panic loses nothing.
func (h *Host) sayGoodbye() {
	defer func() { _ = recover() }()
	h.runGameCode(time.Now(), h.closeRoom)
}

// abandon ends a room without the help of its goroutine, which Go cannot stop.
func (h *Host) abandon() {
	stack := h.stack()
	wasOpen := h.fence.shut()
	if wasOpen {
		h.cfg.Log.ReportFault(observe.Fault{Message: "the room is stuck, and has been abandoned", Room: h.Name(), Stack: stack})
		line := h.log.Info().Str("why", "stuck")
		h.release(h.room.ClosingEvent(), line)
	}
}

// release frees all that the room has of the server, and logs a line. Each session
// gets the goodbye first, if there is one. Only whoever has shut the fence may call it.
func (h *Host) release(goodbye []byte, line *zerolog.Event) {
	h.closeTally(result.Crashed) // unless closeRoom has run
	if h.recorder != nil {
		h.recorder.Close()
	}
	h.onEnd(h)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.stopped = true
	for c := range h.connected {
		if goodbye != nil {
			_ = c.session.Send(transport.Event, goodbye) // it fails only if the client has gone
		}
		c.session.Close()
	}
	line.Msg("room closed")
	close(h.ended)
}
