package host

import (
	"sync"
	"time"
)

const (
	// lateTicksWindow is for how long a tick counts: from one of these to two.
	lateTicksWindow = 4 * time.Second
	// minTicks is how many it takes to tell overload from one stall.
	minTicks = 64
)

// lateTicks counts how many of the latest ticks started late. Its methods are safe for concurrent use.
type lateTicks struct {
	mu           sync.Mutex
	rotateAt     time.Time // when the newer window becomes the older
	newer, older tickCount
}

type tickCount struct{ total, late int }

// record counts a tick, and with it the ticks that were skipped before it.
func (l *lateTicks) record(timing tickTiming) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.rotate(timing.start)
	ticks := 1 + min(int(timing.skipped), minTicks/3) // so that one stall, however long, is no overload
	l.newer.total += ticks
	if timing.late {
		l.newer.late += ticks
	}
}

// overloaded reports whether most started late. A room that keeps up by shedding snapshots has fewer.
func (l *lateTicks) overloaded() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.rotate(time.Now())
	total := l.newer.total + l.older.total
	late := l.newer.late + l.older.late
	return total >= minTicks && 2*late > total
}

func (l *lateTicks) rotate(now time.Time) {
	if now.Before(l.rotateAt) {
		return
	}
	l.older = l.newer
	if now.Sub(l.rotateAt) >= lateTicksWindow {
		l.older = tickCount{}
	}
	l.newer = tickCount{}
	l.rotateAt = now.Add(lateTicksWindow)
}
