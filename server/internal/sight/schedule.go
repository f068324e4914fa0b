package sight

import (
	"iter"
	"time"

	"github.com/hindsight/hindsight/sim"
)

const (
	// The more often a viewer looks, the less movement a look must allow for, and the more is withheld.
	shortestPeriod = 45 * time.Millisecond
	// The period grows up to relaxedPeriod to keep within viewerWork a second for each viewer.
	relaxedPeriod = 90 * time.Millisecond
	viewerWork    = 2600
	// It grows up to longestPeriod to keep within the room's budget of work a second, which is about a quarter of a core.
	longestPeriod = 250 * time.Millisecond
	roomWork      = 1_600_000
)

// Stats are a culler's counts since it was made.
type Stats struct {
	Pairs      int64 // of a viewer and a body, that have been decided
	FailedOpen int64 // that were shown untested, for want of budget
	Work       int64
}

// schedule says when each viewer looks, and keeps the updates within their budget.
type schedule struct {
	step                       sim.Tick // between two updates
	shortest, relaxed, longest int64    // period, in updates
	budget                     int64    // of one update: a tick's share of the room's
	viewerBudget               int64    // of one update

	pass   int64 // the work of a look of every viewer, smoothed
	period int64
	spread bool // viewers take turns; otherwise all look in one update, and share its outlines
	// hurried says that the room is so short of budget that no gaps are searched for.
	hurried bool
	limit   int64 // the count of work at which this update has spent its budget

	first  sim.BodyID // of the viewers in this update
	cutOff bool       // this update has failed open
	stats  Stats
}

func newSchedule(rate sim.Rate, step sim.Tick) schedule {
	s := schedule{
		step:         step,
		shortest:     max(int64(rate.Ticks(shortestPeriod)/step), 1),
		longest:      max(int64(rate.Ticks(longestPeriod)/step), 1),
		relaxed:      int64(rate.Ticks(relaxedPeriod) / step),
		budget:       roomWork / int64(rate),
		viewerBudget: viewerWork * int64(step) / int64(rate),
	}
	s.period = s.shortest
	return s
}

// Stats returns the counts so far.
func (s *schedule) Stats() Stats { return s.stats }

// startUpdate takes the count of work so far, what a look of every viewer takes, and how many
// bodies are in a new place. It aims at using three fifths of the budget, and leaves the rest for spawns, pushes and chance.
func (s *schedule) startUpdate(work, pass int64, viewers, jumped int) {
	const (
		smoothing = 8 // updates
		burst     = 3 // budgets, for the start of a round
	)

	s.pass += (pass - s.pass) / smoothing
	fits := func(period, percent int64) bool {
		share := s.pass * percent / 100 / period
		return 5*share <= 3*s.budget && (period >= s.relaxed || share <= s.viewerBudget*int64(viewers))
	}
	switch {
	case s.cutOff || !fits(s.period, 100):
		s.period = min(s.period+1, s.longest)
	case s.period > s.shortest && fits(s.period-1, 115):
		s.period--
	}
	s.spread = s.period > s.relaxed+1 || 2*s.pass > s.budget || s.spread && 3*s.pass > s.budget
	s.hurried = s.cutOff || s.period > s.relaxed+1 && (s.hurried || 4*s.period > 3*s.longest)
	s.limit = work + s.budget
	if 2*jumped > viewers {
		s.limit = work + burst*s.budget
	}
	s.cutOff = false
	s.stats.Work -= work
}

func (s *schedule) endUpdate(work int64) { s.stats.Work += work }

func (s *schedule) spent(work int64) bool { return work >= s.limit }

// missed counts the bodies that a viewer was shown untested. The viewers after the first that misses any go first next time.
func (s *schedule) missed(viewer sim.BodyID, bodies int) {
	if !s.cutOff {
		s.first = viewer + 1
	}
	s.cutOff = true
	s.stats.FailedOpen += int64(bodies)
}

// inTurn yields some viewers, starting with those that have waited longest.
func (s *schedule) inTurn(viewers sim.BodySet) iter.Seq[sim.BodyID] {
	first := s.first
	return func(yield func(sim.BodyID) bool) {
		for i := range sim.MaxBodies {
			if id := sim.BodyID((int(first) + i) % sim.MaxBodies); viewers.Has(id) && !yield(id) {
				return
			}
		}
	}
}

// nextLook returns the tick of a viewer's next look.
func (s *schedule) nextLook(now sim.Tick, viewer sim.BodyID) sim.Tick {
	turn := int64(now / s.step)
	if s.spread {
		turn += int64(viewer)
	}
	return now + sim.Tick(s.period-turn%s.period)*s.step
}

// outlineUntil returns the tick that an outline is made for, so that the viewers of the next few updates can use it too.
func (s *schedule) outlineUntil(now sim.Tick) sim.Tick {
	if !s.spread {
		return now
	}
	return now + sim.Tick(s.period+s.period/3)*s.step
}
