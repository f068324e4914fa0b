package server

import (
	"context"
	"time"

	"github.com/hindsight/hindsight/server/internal/observe"
	"github.com/hindsight/hindsight/sim"
)

// This file says when a room ticks.

const (
	// maxBehind is how far a room catches up after a stall. Beyond it the lost
	// time is written off, so that a slow machine never spirals.
	maxBehind = 250 * time.Millisecond
	// stallTicks is how late a tick must start for clients' shots to show it.
	stallTicks sim.Tick = 2
	// backlogTime is how long a room waits after a stall. If the whole process stood still,
	// the inputs that it is about to need are still in the socket.
	backlogTime = 2 * time.Millisecond
	// sleepAfter is for how long an empty room ticks on, which lets its recording end.
	sleepAfter = 6 * time.Second
)

// loop ticks the room while anybody is there.
func (h *host) loop(ctx context.Context) {
	defer h.stop()
	timer := time.NewTimer(0)
	defer timer.Stop()
	for h.lastLeave = time.Now(); h.closeReason == ""; h.sleep(ctx, timer) {
		h.tickUntilIdle(ctx, timer)
	}
	h.runGameCode(time.Now(), h.room.Close)
}

// tickUntilIdle ticks until the room is to sleep or close.
func (h *host) tickUntilIdle(ctx context.Context, timer *time.Timer) {
	rate := h.room.Rate()
	metrics := h.server.metrics
	// Each deadline comes from the count of ticks, so that rounding never adds up.
	epoch := time.Now()
	warned := time.Time{}
	wasStalled := false
	for ticks := sim.Tick(0); ; ticks++ {
		due := epoch.Add(rate.Duration(ticks.Time()))
		timer.Reset(time.Until(due))
		for ready := false; !ready; {
			ready = h.closeReason == "" && h.await(ctx, timer.C, nil)
			if h.closeReason != "" {
				return
			}
		}
		start := time.Now()
		behind := start.Sub(due)
		var lost sim.Tick
		if behind > maxBehind {
			lost = rate.Time(behind).Tick()
			ticks += lost
			if start.Sub(warned) > 10*time.Second {
				warned = start
				h.log.Warn().Stringer("lost", behind).Msg("the room fell behind")
			}
		}
		stalled := behind >= rate.Duration(stallTicks.Time())
		if stalled && !wasStalled {
			time.Sleep(backlogTime)
		}
		wasStalled = stalled
		late := behind >= rate.Duration(sim.OneTick)
		h.lateTicks.record(start, late, int(lost))
		h.server.lateTicks.record(start, late, int(lost))
		shedTotal := h.room.Shed(late)
		h.runGameCode(start, func() {
			if stalled {
				h.room.Stall(lost)
			}
			h.tick(start)
		})
		h.stats.Took = time.Since(start)
		h.stats.Late = late
		h.stats.ShedSnapshots = shedTotal - h.shedTotal
		metrics.Ticked(h.stats)
		h.stats = observe.TickStats{}
		h.shedTotal = shedTotal

		h.checkDrain()
		if len(h.clients) == 0 && h.players.Load() == 0 && start.Sub(h.lastLeave) >= sleepAfter || h.expired(start) {
			return
		}
	}
}

// sleep waits for a session, and costs nothing meanwhile.
func (h *host) sleep(ctx context.Context, timer *time.Timer) {
	timer.Stop()
	if !h.permanent {
		timer.Reset(time.Until(h.lastLeave.Add(h.server.limits.RoomIdle)))
	}
	for h.checkDrain(); h.closeReason == "" && !h.expired(time.Now()); h.checkDrain() {
		if h.await(ctx, timer.C, h.arrived) && !h.expired(time.Now()) {
			return
		}
	}
}

// await reports true once a time or a session has come. It may serve one call instead.
func (h *host) await(ctx context.Context, due <-chan time.Time, arrived <-chan struct{}) bool {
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

// expired marks a room for closing if it has been empty for too long. Strangers who
// knock do not keep it open.
func (h *host) expired(now time.Time) bool {
	if h.permanent || h.players.Load() > 0 || now.Sub(h.lastLeave) < h.server.limits.RoomIdle {
		return false
	}
	h.closeReason = "empty"
	return true
}

// checkDrain marks a room for closing if the server is waiting for nobody in it.
func (h *host) checkDrain() {
	if h.server.draining.Load() && h.remotePlayers.Load() == 0 {
		h.closeReason = "drained"
	}
}
