package host

import (
	"context"
	"time"

	"github.com/hindsight/hindsight/server/internal/observe"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
)

// This file says when a room ticks.

const (
	// backlogTime is how long a room waits after a stall. If the whole process stood still,
	// the inputs that it is about to need are still in the socket.
	backlogTime = 2 * time.Millisecond
	// warnBehindEvery paces the warning that a room has skipped ticks.
	warnBehindEvery = 10 * time.Second
	// sleepAfter is for how long an empty room ticks on, which lets its recording end.
	sleepAfter = 6 * time.Second
)

// loop is the room's goroutine. It ticks while anybody is there, and sleeps while nobody is.
func (h *Host) loop(ctx context.Context) {
	defer h.finish()
	timer := time.NewTimer(0)
	defer timer.Stop()
	h.lastLeave = time.Now()
	for h.closeReason == "" {
		h.tickUntilIdle(ctx, timer)
		h.sleep(ctx, timer)
	}
	h.runGameCode(time.Now(), h.closeRoom)
}

// tickUntilIdle ticks until the room is to sleep or close.
func (h *Host) tickUntilIdle(ctx context.Context, timer *time.Timer) {
	clock := schedule{rate: h.room.Rate(), epoch: time.Now()}
	var warnedAt time.Time
	wasStalled := false
	for {
		h.waitUntil(ctx, timer, clock.nextDue())
		if h.closeReason != "" {
			return
		}
		if rate := h.room.Rate(); rate != clock.rate {
			clock = schedule{rate: rate, epoch: clock.nextDue()}
		}
		timing := clock.startTick(time.Now())
		if timing.behind > maxBehind && timing.start.Sub(warnedAt) > warnBehindEvery {
			warnedAt = timing.start
			h.log.Warn().Stringer("lost", timing.behind).Msg("the room fell behind")
		}
		if timing.stalled && !wasStalled {
			time.Sleep(backlogTime)
		}
		wasStalled = timing.stalled
		h.runTick(timing)

		h.closeIfDrained()
		if h.idle(timing.start) {
			return
		}
		h.closeIfExpired(timing.start)
	}
}

// runTick runs one tick, and tells the room and the metrics how late it is.
func (h *Host) runTick(timing tickTiming) {
	h.lateTicks.record(timing)
	h.serverLateTicks.record(timing)
	shedTotal := h.room.Shed(timing.late)
	h.runGameCode(timing.start, func() {
		if timing.stalled {
			h.room.Stall(timing.skipped)
		}
		h.tick(timing.start)
	})

	h.stats.Took = time.Since(timing.start)
	h.stats.Late = timing.late
	h.stats.ShedSnapshots = shedTotal - h.shedTotal
	excessTotal := h.room.ExcessBytes()
	h.stats.ExcessBytes = excessTotal - h.excessTotal
	sight := h.room.SightStats()
	h.stats.Sight = room.SightStats{Tested: sight.Tested - h.sightTotal.Tested, FailedOpen: sight.FailedOpen - h.sightTotal.FailedOpen}
	h.cfg.Metrics.Ticked(h.stats)
	h.stats = observe.TickStats{}
	h.shedTotal = shedTotal
	h.excessTotal = excessTotal
	h.sightTotal = sight
}

// waitUntil serves calls until a time has come, or the room is to close.
func (h *Host) waitUntil(ctx context.Context, timer *time.Timer, due time.Time) {
	timer.Reset(time.Until(due))
	for woken := false; !woken && h.closeReason == ""; {
		woken = h.await(ctx, timer.C, nil)
	}
}

// sleep serves calls until a session arrives, or the room is to close. It costs nothing meanwhile.
func (h *Host) sleep(ctx context.Context, timer *time.Timer) {
	timer.Stop()
	if !h.Permanent() {
		timer.Reset(time.Until(h.lastLeave.Add(h.cfg.RoomIdle)))
	}
	for {
		h.closeIfDrained()
		if h.closeReason == "" {
			h.closeIfExpired(time.Now())
		}
		if h.closeReason != "" {
			return
		}
		woken := h.await(ctx, timer.C, h.arrived)
		if h.room.HeldSeats() > 0 || woken && !h.expired(time.Now()) { // held seats time out by ticks
			return
		}
	}
}

// await waits for one thing, and reports whether that was the time or a session. It may
// instead serve a call, or learn that the room is to close.
func (h *Host) await(ctx context.Context, due <-chan time.Time, arrived <-chan struct{}) (woken bool) {
	select {
	case <-due:
		return true
	case <-arrived:
		return true
	case call := <-h.calls:
		h.runGameCode(time.Now(), call)
	case <-h.closeAsked:
		h.closeReason = "closed by the operator"
	case <-ctx.Done():
		h.closeReason = "the server stopped"
	}
	return false
}

// idle reports whether the room may sleep.
func (h *Host) idle(now time.Time) bool {
	empty := len(h.clients) == 0 && h.players.Load() == 0 && h.room.HeldSeats() == 0
	return empty && h.options.Bots == 0 && now.Sub(h.lastLeave) >= sleepAfter
}

// expired reports whether the room has had no player for too long. Clients without a seat do not count.
func (h *Host) expired(now time.Time) bool {
	return !h.Permanent() && h.players.Load() == 0 && h.room.HeldSeats() == 0 && now.Sub(h.lastLeave) >= h.cfg.RoomIdle
}

func (h *Host) closeIfExpired(now time.Time) {
	if h.expired(now) {
		h.closeReason = "empty"
	}
}

// closeIfDrained marks the room for closing if a draining server is waiting for nobody in it.
func (h *Host) closeIfDrained() {
	if h.cfg.draining() && h.remotePlayers.Load() == 0 {
		h.closeReason = "drained"
	}
}

// closeAfterMatchIfDraining is the hook for the end of a match.
func (h *Host) closeAfterMatchIfDraining(message.MatchEnd) {
	if h.cfg.draining() {
		h.closeReason = "drained"
	}
}
