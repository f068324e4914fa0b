package host

import (
	"github.com/hindsight/hindsight/server/internal/tally"
	"github.com/hindsight/hindsight/server/result"
	"github.com/hindsight/hindsight/sim"
)

// watchResults comes before the hook that fills h.seats is added, so that it runs after that.
func (h *Host) watchResults() {
	if h.cfg.ReportResult == nil {
		return
	}
	identify := func(id sim.BodyID) tally.Identity {
		return tally.Identity{Ticket: h.seats[id].player, Local: h.seats[id].local}
	}
	h.tally = tally.Watch(h.room, tally.Config{Identify: identify, Report: h.cfg.ReportResult})
}

// closeRoom reports a match that is under way, and says goodbye to everyone.
func (h *Host) closeRoom() {
	outcome := result.Closed
	switch h.closeReason {
	case "crashed":
		outcome = result.Crashed
	case "drained", "the server stopped":
		outcome = result.Stopped
	}
	func() {
		h.fence.Lock()
		defer h.fence.Unlock()
		h.closeTally(outcome)
	}()
	h.room.Close()
}

// closeTally needs the fence to be locked or shut.
func (h *Host) closeTally(outcome result.Outcome) {
	if h.tally != nil {
		h.tally.Close(outcome)
	}
}
