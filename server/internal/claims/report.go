package claims

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/transport/message"
)

const (
	// speedingPoses beyond the top speed are no accident of the network.
	speedingPoses = 10
	// Advice takes adviceClaims, and is "safe" from safeAgreement up.
	adviceClaims  = 100
	safeAgreement = 0.99
	// maxDeparted is how many players who have left keep a row of their own.
	maxDeparted = 64
)

// Report is how a room's claims have fared. It counts from the last switch to the
// shadow judge, or else from the room's start. docs/judges.md explains it.
type Report struct {
	Judge message.Judge `json:"judge"`
	// Advice is "safe", "unsafe" or "too_few_claims": whether the players who are not
	// suspects would keep their hits under the server's judgement. Reason says why.
	Advice string `json:"advice"`
	Reason string `json:"reason"`
	Tally
	Players []PlayerReport `json:"players"` // those in the room, and the last 64 to leave
}

// PlayerReport is one player's part of a Report.
type PlayerReport struct {
	ID      string `json:"id"` // as the admin routes have it
	Name    string `json:"name"`
	Left    bool   `json:"left"`
	Suspect bool   `json:"suspect"` // of claiming what it cannot have seen
	Tally
}

// Row returns the part of the report that belongs to the log's player.
func (l *Log) Row(id, name string) PlayerReport {
	return PlayerReport{ID: id, Name: name, Suspect: l.Tally.suspect(), Tally: l.Tally}
}

// Report returns the report as it stands, given the rows of those who are in the room.
func (j *Judge) Report(present []PlayerReport) Report {
	report := Report{Judge: j.current, Players: []PlayerReport{}}
	report.Players = append(report.Players, j.departed.rows...)
	report.Players = append(report.Players, present...)
	all := j.departed.earlier
	for i := range report.Players {
		all.add(&report.Players[i].Tally)
	}
	report.Tally = all.honest
	report.add(&all.suspect)
	report.Advice, report.Reason = all.advise()
	return report
}

// departed keeps those who have left in the report, so that leaving hides no liar.
type departed struct {
	rows    []PlayerReport
	earlier totals
}

// AddDeparted keeps the row of a player who leaves.
func (j *Judge) AddDeparted(row PlayerReport) {
	if row.Tally == (Tally{}) {
		return
	}
	d := &j.departed
	if len(d.rows) == maxDeparted {
		d.earlier.add(&d.rows[0].Tally)
		d.rows = slices.Delete(d.rows, 0, 1)
	}
	row.Left = true
	d.rows = append(d.rows, row)
}

// KeepDeparted takes over those who have left from the judge of the room's last match.
func (j *Judge) KeepDeparted(last *Judge) { j.departed = last.departed }

// ClearDeparted forgets those who have left, for a new report.
func (j *Judge) ClearDeparted() { j.departed = departed{} }

// totals adds up players' tallies, the suspects' apart.
type totals struct {
	honest, suspect               Tally
	claimants, suspects, speeders int
}

func (s *totals) add(t *Tally) {
	if t.Weighed() > 0 {
		s.claimants++
		if t.RefusedPoses >= speedingPoses {
			s.speeders++
		}
	}
	if t.suspect() {
		s.suspect.add(t)
		s.suspects++
	} else {
		s.honest.add(t)
	}
}

func (s *totals) advise() (advice, reason string) {
	weighed := s.honest.Weighed()
	switch {
	case s.suspects > s.claimants/2 && s.suspects > 1:
		const why = "%d of %d players look like liars, so the game file probably differs from the client"
		return "unsafe", fmt.Sprintf(why, s.suspects, s.claimants)
	case s.speeders > s.claimants/2:
		const why = "%d of %d players move faster than the game file's top_speed, and the server would drop their poses"
		return "unsafe", fmt.Sprintf(why, s.speeders, s.claimants)
	case weighed < adviceClaims:
		const why = "%d of the %d claims needed have been weighed under the shadow judge, leaving suspects aside"
		return "too_few_claims", fmt.Sprintf(why, weighed, adviceClaims)
	}
	share := s.honest.Agreement()
	percent := math.Floor(1e4*share) / 100
	reason = fmt.Sprintf("the server confirms %.2f%% of %d claims, leaving suspects aside; %v%% is safe", percent, weighed, 100*safeAgreement)
	if unclaimed := s.honest.Unclaimed; unclaimed > 0 {
		const more = "; it would also add hits that nobody claimed: %d, or %.1f for each 100 claims"
		reason += fmt.Sprintf(more, unclaimed, 100*float64(unclaimed)/float64(weighed))
	}
	if share >= safeAgreement {
		return "safe", reason
	}
	return "unsafe", reason
}
