package room

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/transport/message"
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
	ID      string `json:"id"` // as [Room.PlayerID] gives it
	Name    string `json:"name"`
	Left    bool   `json:"left"`
	Suspect bool   `json:"suspect"` // of claiming what it cannot have seen
	Tally
}

// Tally counts claims. All but Claims count only under the shadow judge.
type Tally struct {
	Claims message.Outcomes `json:"claims"`

	Confirmed   int `json:"confirmed"`   // the server's bullet hurt the same body
	Overclaimed int `json:"overclaimed"` // of those, it met a part that is worth less
	Missed      int `json:"missed"`      // the server's bullet did not
	Wild        int `json:"wild"`        // of those, by more than the target's size
	Baseless    int `json:"baseless"`    // the server accepted no such shot, or the body was not there
	Unclaimed   int `json:"unclaimed"`   // the server's hits that nobody claimed

	MissMean float64 `json:"miss_mean_m"`
	MissMax  float64 `json:"miss_max_m"`

	RefusedShots int `json:"refused_shots"` // that the server would not have fired
	RefusedPoses int `json:"refused_poses"` // that a legacy unit reported beyond its top speed
}

// Weighed returns how many claims the server has an answer to.
func (t *Tally) Weighed() int { return t.Confirmed + t.Missed + t.Baseless }

// Agreement returns the share of those that it confirmed, or 0 if there is none.
func (t *Tally) Agreement() float64 { return float64(t.Confirmed) / float64(max(t.Weighed(), 1)) }

const (
	// A suspect has at least this many claims that no lag explains, and this share of all.
	suspectClaims, suspectShare = 4, 0.1
	// Or it names a better part than the server at least so often. Lag alone blurs parts.
	suspectParts, suspectPartShare = 8, 0.5

	// So many poses beyond the top speed are no accident of the network.
	speedingPoses = 10

	adviceClaims, safeAgreement = 100, 0.99
)

// Report returns the report as it stands.
func (r *Room) Report() Report {
	report := Report{Judge: r.bench.judge, Players: append([]PlayerReport{}, r.departed.rows...)}
	for id := range r.players.All() {
		report.Players = append(report.Players, r.units[id].player.row(false))
	}
	all := r.departed.earlier
	for i := range report.Players {
		all.add(&report.Players[i].Tally)
	}
	report.Tally = all.honest
	report.add(&all.suspect)

	switch share := all.honest.Agreement(); {
	case all.suspects > all.claimants/2 && all.suspects > 1:
		report.Advice = "unsafe"
		report.Reason = fmt.Sprintf("%d of %d players look like liars, so the game file probably differs from the client", all.suspects, all.claimants)
	case all.speeders > all.claimants/2:
		report.Advice = "unsafe"
		report.Reason = fmt.Sprintf("%d of %d players move faster than the game file's top_speed, and the server would drop their poses", all.speeders, all.claimants)
	case all.honest.Weighed() < adviceClaims:
		report.Advice = "too_few_claims"
		report.Reason = fmt.Sprintf("%d of the %d claims needed have been weighed under the shadow judge, leaving suspects aside", all.honest.Weighed(), adviceClaims)
	default:
		report.Advice = "unsafe"
		if share >= safeAgreement {
			report.Advice = "safe"
		}
		report.Reason = fmt.Sprintf("the server confirms %.2f%% of %d claims, leaving suspects aside; %v%% is safe", math.Floor(1e4*share)/100, all.honest.Weighed(), 100*safeAgreement)
		if t := &all.honest; t.Unclaimed > 0 {
			report.Reason += fmt.Sprintf("; it would also add hits that nobody claimed: %d, or %.1f for each 100 claims", t.Unclaimed, 100*float64(t.Unclaimed)/float64(t.Weighed()))
		}
	}
	return report
}

func (p *player) row(left bool) PlayerReport {
	return PlayerReport{ID: p.playerID, Name: p.name, Left: left, Suspect: p.docket.tally.suspect(), Tally: p.docket.tally}
}

func (t *Tally) suspect() bool {
	wild := t.Wild + t.Baseless
	return wild >= suspectClaims && float64(wild) >= suspectShare*float64(t.Weighed()) ||
		t.Overclaimed >= suspectParts && float64(t.Overclaimed) >= suspectPartShare*float64(t.Confirmed)
}

func (t *Tally) miss(gap float64, wild bool) {
	one := Tally{Missed: 1, MissMean: gap, MissMax: gap}
	if wild {
		one.Wild = 1
	}
	t.add(&one)
}

func (t *Tally) add(u *Tally) {
	for outcome, count := range u.Claims {
		t.Claims[outcome] += count
	}
	t.Confirmed = t.Confirmed + u.Confirmed
	t.Overclaimed = t.Overclaimed + u.Overclaimed
	t.Missed = t.Missed + u.Missed
	t.Wild = t.Wild + u.Wild
	t.Baseless = t.Baseless + u.Baseless
	t.Unclaimed = t.Unclaimed + u.Unclaimed
	t.RefusedShots = t.RefusedShots + u.RefusedShots
	t.RefusedPoses += u.RefusedPoses
	t.MissMean += (u.MissMean - t.MissMean) * float64(u.Missed) / float64(max(t.Missed, 1))
	t.MissMax = max(t.MissMax, u.MissMax)
}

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

// departed keeps those who have left in the report, so that leaving hides no liar.
type departed struct {
	rows    []PlayerReport
	earlier totals
}

func (d *departed) add(row PlayerReport) {
	if row.Tally == (Tally{}) {
		return
	}
	if len(d.rows) == MaxPlayers {
		d.earlier.add(&d.rows[0].Tally)
		d.rows = slices.Delete(d.rows, 0, 1)
	}
	d.rows = append(d.rows, row)
}

func (r *Room) clearReport() {
	r.departed = departed{}
	for id := range r.seated.All() {
		r.units[id].player.docket.tally = Tally{}
	}
}
