package verdict

import (
	"fmt"
	"strings"
	"time"
)

// Allowance is what a shot was granted because its shooter's link had stalled, lost a run of
// packets or become slower. It is zero for a shot that needed nothing.
type Allowance struct {
	Late    time.Duration // for which the shot, or the switch to its weapon, was held up together with the inputs
	Starved time.Duration // by which its view was too old, while the client had no newer snapshot
	Slower  time.Duration // by which its view was too old, after the client's lag had grown with its link's
	Eye     float64       // from the server's eye to the one that it was fired from, after inputs had missed their ticks

	// Spent is what that took from the player's budget. The shots of one stall share its cost, so it may be 0.
	Spent time.Duration
	// OverBudget says that the shot needed an allowance which the budget could not pay for.
	OverBudget bool
	// Covered says that it was not fired from the eye that was drawn, because its target could not see the shooter's body.
	Covered bool
}

// Granted reports whether the shot was allowed anything.
func (a *Allowance) Granted() bool { return a.Late > 0 || a.Starved > 0 || a.Slower > 0 || a.Eye > 0 }

type allowanceJSON struct {
	Late       float64 `json:"late_ms"`
	Starved    float64 `json:"starved_ms"`
	Slower     float64 `json:"slower_ms"`
	Eye        float64 `json:"eye_m"`
	Spent      float64 `json:"spent_ms"`
	OverBudget bool    `json:"over_budget"`
	Covered    bool    `json:"covered"`
}

func allowanceOf(a *Allowance) allowanceJSON {
	return allowanceJSON{
		Late:       durationMS(a.Late),
		Starved:    durationMS(a.Starved),
		Slower:     durationMS(a.Slower),
		Eye:        a.Eye,
		Spent:      durationMS(a.Spent),
		OverBudget: a.OverBudget,
		Covered:    a.Covered,
	}
}

// allowance returns the clauses that say what a shot was allowed for its link, and what it was not.
func (s sentence) allowance() (clauses []string) {
	a := &s.Allowance
	var granted []string
	grant := func(extra time.Duration, reason string) {
		if extra > 0 {
			granted = append(granted, fmt.Sprintf("%.0f ms for %s", max(durationMS(extra), 1), reason))
		}
	}
	grant(a.Late, "a shot that was held up")
	grant(a.Starved, "snapshots that had not arrived")
	grant(a.Slower, "a link that had become slower")
	if a.Eye > 0 {
		granted = append(granted, length(a.Eye)+" at the eye for inputs that came late")
	}
	if len(granted) > 0 {
		clauses = append(clauses, "allowed "+strings.Join(granted, " and "))
	}
	if a.OverBudget {
		clauses = append(clauses, "the shooter's budget for stalls was used up")
	}
	if a.Covered {
		clauses = append(clauses, "fired from where the server had the shooter, whose late inputs had not taken its body out of cover")
	}
	return clauses
}
