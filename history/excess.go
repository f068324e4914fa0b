package history

import "github.com/hindsight/hindsight/sim"

// This file finds what a link that stalls, loses a run of packets or gets slower adds to an honest client's lag.
// It only measures. Whether a shot may have that much more is for the caller to decide.

// headroomDecay is how fast headroom that no shot has needed is lost, in a tick.
const headroomDecay = lagDrift / 4

// headroom is by how much the estimate of lag may be too low: the round trip has grown faster
// than the estimate can, or the estimate fell because the view skipped a run of lost snapshots.
type headroom struct {
	amount sim.Time

	acked     sim.Tick // the newest snapshot that the client has acknowledged
	skippedTo sim.Tick // the last that it acknowledged after a gap too long to blend across
}

func (h *headroom) add(change sim.Time) { h.amount = max(h.amount+change, 0) }

func (h *headroom) acknowledge(ack, maxSpan sim.Tick) {
	if h.acked != 0 && ack-h.acked > maxSpan {
		h.skippedTo = ack
	}
	h.acked = max(h.acked, ack)
}

// follow takes in that an input with some view has moved the estimate.
func (h *headroom) follow(moved sim.Time, view View, maxSpan sim.Tick) {
	skipped := view.Stands() && view.From <= h.skippedTo && view.From > h.skippedTo-maxSpan
	if moved > 0 || skipped {
		h.add(-moved)
	}
}

// NewestAck returns the newest snapshot that the client has acknowledged.
func (v *ViewBounds) NewestAck() sim.Tick { return v.headroom.acked }

// Excess returns by how much the bound on lag, and no other, would move the view of a shot.
// Its arguments are those of [ViewBounds.Bound].
func (v *ViewBounds) Excess(view View, tick sim.Tick, fired sim.Time, now sim.Tick) sim.Time {
	moment := max(view.Time(), v.windowOf(tick).earliest, now.Time()-v.limits.MaxRewind)
	return max(min(v.oldestByLag(fired), v.newestSent.Time())-moment, 0)
}

// Headroom returns by how much the link shows that the estimate of lag may be too low.
// It is 0 while that is within the noise of a steady link.
func (v *ViewBounds) Headroom() sim.Time {
	if v.headroom.amount <= v.link.Jitter+sim.OneTick {
		return 0
	}
	return v.headroom.amount
}

// RaiseEstimate adds some of the headroom to the estimate of lag.
func (v *ViewBounds) RaiseEstimate(by sim.Time) {
	v.lag += by
	v.headroom.add(-by)
}
