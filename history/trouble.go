package history

import (
	"math"

	"github.com/hindsight/hindsight/sim"
)

const (
	// troubleLasts is for how many ticks trouble can explain a lag above the estimate, which gains 8 ticks in that time.
	troubleLasts = 256
	// steadyInputs is how many inputs in a row must show a lag for it to count as the client's own.
	steadyInputs = 4
)

// trouble is the evidence that a link is not steady. Its client may then set its clocks anew, and so change its lag in one step.
type trouble struct {
	until    sim.Tick // for which the last evidence counts
	usualRTT sim.Time // falls at once and rises slowly
	earliest sim.Time // the most by which inputs have lately been early
}

// acknowledge takes in an acknowledgement and the one before. A gap over usualGap shows a run of loss or a stall, in either direction.
func (t *trouble) acknowledge(before, ack, usualGap sim.Tick) {
	if before != 0 && ack-before > usualGap {
		t.until = max(t.until, ack+troubleLasts)
	}
}

// measure takes in the link of a tick.
func (t *trouble) measure(now sim.Tick, link Link) {
	if t.usualRTT == 0 {
		t.usualRTT = link.RTT
	}
	t.usualRTT = max(min(t.usualRTT+lagDrift/4, link.RTT), 1)
	if link.RTT-t.usualRTT > link.Jitter+sim.OneTick {
		t.until = max(t.until, now+troubleLasts)
	}
}

// arrived takes in by how many ticks an input was early.
func (t *trouble) arrived(early sim.Tick) { t.earliest = max(t.earliest-lagDrift/2, early.Time()) }

// Shortfall returns by how much the estimate is below the lag of the inputs just before a tick. It is 0
// unless the link has lately been in trouble and their views move on, so a frozen view has none.
func (v *ViewBounds) Shortfall(tick sim.Tick) sim.Time {
	if tick > v.trouble.until || v.observed == 0 {
		return 0
	}
	lag := v.ceiling(v.trouble.earliest.Tick())
	var newest, oldest sim.Time
	inputs := 0
	for at := tick; at > tick-4*steadyInputs && inputs < steadyInputs; at-- {
		if w := v.windows.Get(at); w != nil && w.latest != math.MaxInt64 {
			inputs++
			newest = max(newest, w.latest)
			oldest = w.latest
			lag = min(lag, at.Time()-w.latest)
		}
	}
	if newest-oldest < sim.OneTick {
		return 0
	}
	return max(lag-v.lag, 0)
}
