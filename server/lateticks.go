package server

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

// lateTicks is how many of the latest ticks started late. Its methods are safe for concurrent use.
type lateTicks struct {
	mu          sync.Mutex
	rotateAt    time.Time // when the newer window becomes the older
	ticks, late [2]int
}

// record counts a tick, and as late the ticks that were written off before it.
func (s *lateTicks) record(now time.Time, late bool, writtenOff int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rotate(now)
	ticks := 1 + min(writtenOff, minTicks/3) // however long one stall is, it is one
	s.ticks[0] += ticks
	if late {
		s.late[0] += ticks
	}
}

// overloaded reports whether most did. A room that keeps up by shedding has fewer.
func (s *lateTicks) overloaded() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rotate(time.Now())
	ticks := s.ticks[0] + s.ticks[1]
	return ticks >= minTicks && 2*(s.late[0]+s.late[1]) > ticks
}

func (s *lateTicks) rotate(now time.Time) {
	if now.Before(s.rotateAt) {
		return
	}
	if now.Sub(s.rotateAt) >= lateTicksWindow {
		s.ticks[0] = 0
		s.late[0] = 0
	}
	s.rotateAt = now.Add(lateTicksWindow)
	s.ticks = [2]int{0, s.ticks[0]}
	s.late = [2]int{0, s.late[0]}
}
