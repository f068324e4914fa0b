package replay

import (
	"time"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
)

// This file decides a recording's grade. Some games have no shots, so time in play counts too.

const (
	// matchAfter is how long players must be together for a match without a shot.
	matchAfter = 10 * time.Second
	// soloAfter is how long one must play for a solo recording without a shot.
	soloAfter = 2 * time.Minute
)

// playTime is for how many ticks of a recording players have been connected.
type playTime struct {
	countedTo sim.Tick
	anybody   sim.Tick
	several   sim.Tick
}

// connectedPlayers leaves out held seats, since a visitor who closes the tab leaves one.
func (rec *Recorder) connectedPlayers() int {
	return rec.room.Players().Without(rec.room.Away()).Len()
}

// countPlayTime counts the ticks since its last call, and raises the grade to fit.
func (rec *Recorder) countPlayTime(now sim.Tick) {
	a := &rec.playTime
	ticks := now - a.countedTo
	a.countedTo = now
	players := rec.connectedPlayers()
	if players > 0 {
		a.anybody += ticks
	}
	if players > 1 {
		a.several += ticks
	}
	rate := rec.room.Rate()
	switch {
	case a.several >= rate.Ticks(matchAfter):
		rec.raiseGrade(matchGrade)
	case a.anybody >= rate.Ticks(soloAfter):
		rec.raiseGrade(soloGrade)
	}
}

// gradeOfEnd returns the least grade of a recording whose match ends now.
func (rec *Recorder) gradeOfEnd() grade {
	switch rec.connectedPlayers() {
	case 0:
		return visitGrade
	case 1:
		return soloGrade
	}
	return matchGrade
}

// gradeOfShot returns the least grade of a recording that has this verdict.
func (rec *Recorder) gradeOfShot(v *verdict.Verdict) grade {
	if v.Shooter.ID == "" { // an NPC, which fires at visitors too
		return visitGrade
	}
	if rec.room.Everyone().Len() > 1 {
		return matchGrade
	}
	for i := range v.Wounds {
		if !v.Wounds[i].Own {
			return matchGrade
		}
	}
	return soloGrade
}

func (rec *Recorder) raiseGrade(g grade) {
	if rec.recording != nil && g > rec.recording.currentGrade() {
		rec.recording.grade.Store(int32(g))
	}
}
