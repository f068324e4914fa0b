package server

import (
	"sync"
	"time"
)

const (
	// strainWindow is for how long a tick counts: from one of these to two.
	strainWindow = 4 * time.Second
	// fewestTicks is how many it takes to tell overload from one stall.
	fewestTicks = 64
)

// strain is how many of the latest ticks started late. Its methods are safe for concurrent use.
type strain struct {
	mu          sync.Mutex
	turn        time.Time // when the newer window becomes the older
	ticks, late [2]int
}

// note counts a tick, and as late the ticks that were written off before it.
func (s *strain) note(now time.Time, late bool, writtenOff int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.age(now)
	ticks := 1 + min(writtenOff, fewestTicks/3) // however long one stall is, it is one
	s.ticks[0] += ticks
	if late {
		s.late[0] += ticks
	}
}

// overloaded reports whether most did. A room that keeps up by shedding has fewer.
func (s *strain) overloaded() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.age(time.Now())
	ticks := s.ticks[0] + s.ticks[1]
	return ticks >= fewestTicks && 2*(s.late[0]+s.late[1]) > ticks
}

func (s *strain) age(now time.Time) {
	if now.Before(s.turn) {
		return
	}
	if now.Sub(s.turn) >= strainWindow {
		s.ticks[0] = 0
		s.late[0] = 0
	}
	s.turn = now.Add(strainWindow)
	s.ticks = [2]int{0, s.ticks[0]}
	s.late = [2]int{0, s.late[0]}
}
