package bench

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

const (
	worstListed         = 10 // late sights
	lastSightsTake      = time.Second
	longestWithoutSight = 3 * time.Minute
)

// sightScore adds up what the clients of [Sight] find, and says when they have found enough.
type sightScore struct {
	wanted int // first sights

	mu        sync.Mutex
	report    SightReport
	withheld  int
	late      []LateSight
	lastSight time.Time
	aborted   bool
}

// begin counts a sight. It reports false once no more are wanted.
func (s *sightScore) begin(spawn bool, viewer *history.Body, uncovered bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &s.report
	if r.FirstSights == s.wanted {
		return false
	}
	r.FirstSights++
	s.lastSight = time.Now()
	r.Viewers.Spawning += count(spawn)
	r.Viewers.Airborne += count(!viewer.Grounded)
	r.Viewers.Crouched += count(isCrouched(&viewer.Pose))
	r.Viewers.Prone += count(isProne(&viewer.Pose))
	r.Viewers.Leaning += count(isLeaning(&viewer.Pose))
	r.Viewers.InState += count(viewer.States != 0)
	r.Viewers.Uncovered += count(uncovered)
	return true
}

func (s *sightScore) addLate(late LateSight) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.late = append(s.late, late)
}

func (s *sightScore) addHidden(positions, withheld int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.report.HiddenPositions += positions
	s.withheld += withheld
}

func (s *sightScore) firstSights() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.report.FirstSights
}

// abort tells every client to stop.
func (s *sightScore) abort() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.aborted = true
}

// isOver reports whether the clients should stop. They play on after the last sight, which may yet be late.
func (s *sightScore) isOver() (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lastSight.IsZero() {
		s.lastSight = time.Now()
	}
	quiet := time.Since(s.lastSight)
	if quiet > longestWithoutSight {
		return true, fmt.Errorf("no enemy came into anyone's sight in %v of play, after %d had: "+
			"the players have no enemies, never meet them, or never lose sight of them", longestWithoutSight, s.report.FirstSights)
	}
	return s.aborted || s.report.FirstSights == s.wanted && quiet > lastSightsTake, nil
}

func (s *sightScore) result() SightReport {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.report
	slices.SortFunc(s.late, func(a, b LateSight) int {
		return cmp.Or(cmp.Compare(b.Late, a.Late), cmp.Compare(a.Tick, b.Tick))
	})
	r.LateSights = len(s.late)
	r.Worst = s.late[:min(len(s.late), worstListed)]
	if len(s.late) > 0 {
		r.LateMax = s.late[0].Late
	}
	r.LatePercent = 100 * float64(r.LateSights) / float64(max(r.FirstSights, 1))
	r.WithheldPercent = 100 * float64(s.withheld) / float64(max(r.HiddenPositions, 1))
	return r
}

func isCrouched(pose *sim.Pose) bool { return pose.Crouch > 0.5 && !isProne(pose) }
func isProne(pose *sim.Pose) bool    { return pose.Prone > 0.5 }
func isLeaning(pose *sim.Pose) bool  { return math.Abs(pose.Lean) > 0.5 }
