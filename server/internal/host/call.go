package host

import (
	"context"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/server/room"
)

// This file lets other goroutines run a function on the room's, between two ticks.

// Do calls f between two ticks, and waits for it however long it takes. ctx bounds only
// the wait for f to start. The error is nil exactly if f has returned.
func (h *Host) Do(ctx context.Context, f func(*room.Room)) error {
	return h.callAndWait(ctx, func() { f(h.room) }, nil)
}

// Command is like Do, but also gives up if the room gets stuck within f, as when a rematch sets off
// rules that loop. After an error f may still be running, so the caller must not read what it writes.
func (h *Host) Command(ctx context.Context, f func(Control)) error {
	return h.call(ctx, func() { f(Control{h}) })
}

// call is Command for the functions of this package.
func (h *Host) call(ctx context.Context, f func()) error {
	return h.callAndWait(ctx, f, time.Tick(stuckCheckEvery))
}

// callAndWait looks whether the room is stuck in f at each of the stuckChecks, which may be nil.
func (h *Host) callAndWait(ctx context.Context, f func(), stuckChecks <-chan time.Time) error {
	returned := make(chan struct{})
	err := h.submit(ctx, func() {
		f()
		h.fence.exitIfShut()
		h.publishJudge()
		h.publishSeatsIfStale()
		close(returned)
	})
	for err == nil {
		select {
		case <-returned:
			return nil
		case <-h.ended:
			err = h.closedError()
		case <-stuckChecks:
			if h.Stuck() {
				err = h.stuckError()
			}
		}
	}
	select {
	case <-returned: // just before the room ended or got stuck
		return nil
	default:
		return err
	}
}

// submit waits until the room's goroutine has taken a call.
func (h *Host) submit(ctx context.Context, call func()) error {
	stuckChecks := time.Tick(stuckCheckEvery)
	for ctx.Err() == nil {
		select {
		case h.calls <- call:
			return nil
		case <-h.ended:
			return h.closedError()
		case <-ctx.Done():
		case <-stuckChecks:
			if h.Stuck() {
				h.missedCall.Store(true)
				return h.stuckError()
			}
		}
	}
	return ctx.Err()
}

func (h *Host) stuckError() error { return fmt.Errorf("the room %q: %w", h.Name(), ErrStuck) }

func (h *Host) closedError() error {
	return NoRoomError{fmt.Errorf("the room %q has closed", h.Name())}
}
