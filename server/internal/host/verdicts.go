package host

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/verdict"
)

// MaxVerdicts is how many a room keeps for the admin routes. One more pushes out the oldest.
const MaxVerdicts = 1024

// VerdictQuery picks some of a room's recent verdicts.
type VerdictQuery struct {
	Filter verdict.Filter
	After  int64 // only verdicts with a greater number
	Limit  int   // only so many of the latest
}

// verdictLog has a room's recent verdicts, and figures over all of them.
type verdictLog struct {
	recent *replay.RecentVerdicts
	ledger verdict.Ledger

	// Scratch space.
	brief  verdict.Verdict
	target [1]history.Body
}

// add keeps a verdict, with only its target's pose: all would take 7 kB in a full room.
func (l *verdictLog) add(v *verdict.Verdict) {
	l.ledger.Add(v)
	l.brief = *v
	l.brief.Blended = false
	l.brief.Bodies = nil
	if target := v.TargetBody(); target != nil {
		l.target[0] = *target
		l.brief.Bodies = l.target[:]
	}
	l.recent.Add(&l.brief)
}

// latest returns copies of the last verdicts that a query picks, oldest first.
func (l *verdictLog) latest(query *VerdictQuery) (picked []verdict.Verdict) {
	for v := range l.recent.Backward() {
		if v.Number <= query.After || len(picked) >= query.Limit {
			break
		}
		if query.Filter.Match(v) {
			picked = append(picked, *v)
		}
	}
	slices.Reverse(picked)
	return picked
}
