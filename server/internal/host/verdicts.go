package host

import (
	"slices"

	"github.com/hindsight/hindsight/history"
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
	recent []verdict.Verdict // a ring
	oldest int
	ledger verdict.Ledger
}

// add keeps a verdict, with only its target's pose: all would take 7 kB in a full room.
func (l *verdictLog) add(v *verdict.Verdict) {
	l.ledger.Add(v)
	slot := l.oldest
	if len(l.recent) < MaxVerdicts {
		slot = len(l.recent)
		l.recent = append(l.recent, verdict.Verdict{})
	} else {
		l.oldest = (l.oldest + 1) % MaxVerdicts
	}
	brief := *v
	brief.Blended = false
	var bodies [1]history.Body
	brief.Bodies = bodies[:0]
	if target := v.TargetBody(); target != nil {
		bodies[0] = *target
		brief.Bodies = bodies[:]
	}
	l.recent[slot].Set(&brief)
}

// latest returns copies of the last verdicts that a query picks, oldest first.
func (l *verdictLog) latest(query *VerdictQuery) (picked []verdict.Verdict) {
	for i := len(l.recent) - 1; i >= 0 && len(picked) < query.Limit; i-- {
		v := &l.recent[(l.oldest+i)%len(l.recent)]
		if v.Number > query.After && query.Filter.Match(v) {
			picked = append(picked, verdict.Verdict{})
			picked[len(picked)-1].Set(v)
		}
	}
	slices.Reverse(picked)
	return picked
}
