package bench

import (
	"time"

	"github.com/hindsight/hindsight/server/room"
)

// timedEvery is in one of how many ticks the phases are timed, since reading the clock so often costs
// time itself. It is a prime, so that what a room does in every few ticks gets its true share.
const timedEvery = 11

// phaseTimer finds how the time of a tick is divided among its phases.
type phaseTimer struct {
	spent map[room.Phase]time.Duration
	ticks int

	timing bool // the running tick
	phase  room.Phase
	since  time.Time
}

func newPhaseTimer() *phaseTimer {
	const mostPhases = 16 // so that no measured tick grows the map

	return &phaseTimer{spent: make(map[room.Phase]time.Duration, mostPhases)}
}

// beginTick comes before a tick's messages are delivered.
func (t *phaseTimer) beginTick() {
	t.timing = t.ticks%timedEvery == 0
	t.ticks++
	if t.timing {
		t.phase = "receive"
		t.since = time.Now()
	}
}

func (t *phaseTimer) enter(next room.Phase) {
	if t.timing {
		t.spent[t.phase] += time.Since(t.since)
		t.phase = next
		t.since = time.Now()
	}
}

func (t *phaseTimer) endTick() {
	t.enter("")
	t.timing = false
}

// shares divides the cost of a tick among the phases.
func (t *phaseTimer) shares(tick float64) map[string]float64 {
	var total time.Duration
	for _, spent := range t.spent {
		total += spent
	}
	shares := map[string]float64{}
	for phase, spent := range t.spent {
		shares[string(phase)] = tick * float64(spent) / float64(max(total, 1))
	}
	return shares
}
