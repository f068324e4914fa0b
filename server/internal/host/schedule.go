package host

import (
	"time"

	"github.com/hindsight/hindsight/sim"
)

const (
	// maxBehind is how far a room catches up after a stall. Beyond it the lost
	// time is skipped, so that a slow machine never spirals.
	maxBehind = 250 * time.Millisecond
	// stallTicks is how late a tick must start for clients' shots to show it.
	stallTicks sim.Tick = 2
)

// schedule says when each tick is due. Each deadline comes from the count of ticks,
// so that rounding never adds up.
type schedule struct {
	rate  sim.Rate
	epoch time.Time
	ticks sim.Tick // that have started or were skipped since the epoch
}

// tickTiming says how a tick's start compares with its deadline.
type tickTiming struct {
	start   time.Time
	behind  time.Duration
	late    bool     // by a whole tick or more
	stalled bool     // by stallTicks or more
	skipped sim.Tick // the ticks before it that will never run
}

func (s *schedule) nextDue() time.Time { return s.epoch.Add(s.rate.Duration(s.ticks.Time())) }

// startTick moves the schedule on by one tick, and by all that are overdue if it is too far behind.
func (s *schedule) startTick(now time.Time) tickTiming {
	behind := now.Sub(s.nextDue())
	timing := tickTiming{
		start:   now,
		behind:  behind,
		late:    behind >= s.rate.Duration(sim.OneTick),
		stalled: behind >= s.rate.Duration(stallTicks.Time()),
	}
	if behind > maxBehind {
		timing.skipped = s.rate.Time(behind).Tick()
	}
	s.ticks += 1 + timing.skipped
	return timing
}
