package core

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/sim"
)

const (
	// leanMargin is how early the latest input is meant to arrive on a link whose delay does not vary.
	leanMargin = 3 * time.Millisecond
	// edgeMargin is by how much the earliest input is meant to arrive over a tick early.
	edgeMargin = 1500 * time.Microsecond
	// variationFactor multiplies the variation that has been seen, since the next delay may be worse.
	variationFactor = 3

	// steadyVariation is the variation below which a link needs no reserve while it is new.
	steadyVariation = time.Millisecond
	// proofTime is for how long inputs are measured before a link can count as steady. At 60 frames
	// and 64 ticks a second, frames take 250 ms to fall at every moment of a tick.
	proofTime = 300 * time.Millisecond
	// transitMemory is for how long the least transit is remembered, and inputMemory the worst.
	transitMemory = 500 * time.Millisecond
	inputMemory   = 30 * time.Second

	noLimit = math.MaxInt64 / (4 * stretch)
)

// steadyLink finds how little lead is enough on a link whose delay hardly varies.
//
// The server counts arrivals in whole ticks, so each measured transit is too long by up to a tick, and a
// buffer that is sized by the worst of them is too deep by as much. But frames fall at every moment of a tick. So
// now and then an input arrives just before one, and the least measured transit is the true one.
type steadyLink struct {
	rate  sim.Rate
	since sim.Time // the local time of the first measurement; 0 before it

	fastest   recentMax // the least transit, negated
	slowest   recentMax // the worst sum of a transit and the wait before it
	lossUntil sim.Time  // the local time up to which a lost snapshot is remembered

	// Snapshots are read once a frame, so the delay of each is known only to lie between two bounds.
	mostDelay  recentMax // the highest lower bound
	leastDelay recentMax // the lowest upper bound, negated
}

func newSteadyLink(rate sim.Rate) steadyLink {
	return steadyLink{
		rate:       rate,
		fastest:    recentMax{window: rate.Time(transitMemory)},
		slowest:    recentMax{window: rate.Time(inputMemory)},
		mostDelay:  recentMax{window: rate.Time(warmUpTime)},
		leastDelay: recentMax{window: rate.Time(warmUpTime)},
	}
}

// measure takes in an input's transit, rounded up to the tick that it arrived for, and for how long inputs then waited to be sent.
func (s *steadyLink) measure(local, transit, wait sim.Time) {
	if s.since == 0 {
		s.since = local
	}
	s.fastest.add(local, -transit)
	s.slowest.add(local, transit+wait)
}

// measureLate is measure for an input that had not arrived after a transit, which may have been any longer.
func (s *steadyLink) measureLate(local, transit, wait sim.Time) { s.slowest.add(local, transit+wait) }

// measureSnapshot takes in that the snapshot of a tick arrived between two local times.
func (s *steadyLink) measureSnapshot(tick sim.Tick, after, by sim.Time) {
	s.mostDelay.add(by, after-tick.Time())
	s.leastDelay.add(by, tick.Time()-by)
}

// snapshotVariation returns the least by which the delay of snapshots must have varied.
func (s *steadyLink) snapshotVariation() sim.Time { return s.mostDelay.value() + s.leastDelay.value() }

// noteLoss takes in that a snapshot is missing. A link that loses those loses inputs too.
func (s *steadyLink) noteLoss(local sim.Time) { s.lossUntil = local + s.rate.Time(inputMemory) }

// lead returns the lead that is enough if inputs wait for so long to be sent, and by how much their delay has varied
// beyond what rounding explains. Both are noLimit while the link is new or loses packets.
func (s *steadyLink) lead(local, wait sim.Time) (enough, variation sim.Time) {
	if s.since == 0 || local-s.since < s.rate.Time(proofTime) || local < s.lossUntil {
		return noLimit, noLimit
	}
	transit := -s.fastest.value()
	variation = max(s.slowest.value()-sim.OneTick-(transit+wait), 0)
	// Unless some inputs arrive over a tick early, all are rounded alike, and the least transit is not the true one.
	early := max(wait+s.rate.Time(leanMargin), sim.OneTick+s.rate.Time(edgeMargin))
	return transit + early + variationFactor*variation, variation
}

// recentMax is the greatest value of this window of time and of the one before.
type recentMax struct {
	window          sim.Time
	end             sim.Time // of this window; 0 before the first value
	current, before sim.Time
}

func (m *recentMax) add(local, value sim.Time) {
	if m.end == 0 {
		m.current = value
	}
	if local >= m.end {
		m.end = local + m.window
		m.before = m.current
		m.current = value
	}
	m.current = max(m.current, value)
}

func (m *recentMax) value() sim.Time { return max(m.current, m.before) }
