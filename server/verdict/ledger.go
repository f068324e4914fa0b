package verdict

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

// Figures are what one player's verdicts add up to. docs/verdicts.md says how to read them.
type Figures struct {
	ID   string `json:"id"`
	Name string `json:"name"`

	// One pull of a beam's trigger is one shot, however long it is held.
	Shots    int            `json:"shots"`    // refused ones included
	Hits     int            `json:"hits"`     // the shots that hurt another body, themselves or by their claims
	Heals    int            `json:"heals"`    // those that gave health
	Healed   int            `json:"healed"`   // the health that they gave
	Refusals map[string]int `json:"refusals"` // by reason

	UnseenHits int `json:"unseen_hits"` // the hits on a body that the player had not been sent

	// These are of the shots that were not refused. All but Fired count each verdict of a beam.
	Fired      int            `json:"fired"`
	Clamps     map[string]int `json:"clamps"` // by reason
	ClampRate  float64        `json:"clamp_rate"`
	RTTMean    float64        `json:"rtt_ms_mean"`
	AimGapMean float64        `json:"aim_gap_deg_mean"`
	AimGapMax  float64        `json:"aim_gap_deg_max"`

	// Allowances counts the shots that were granted an [Allowance] for a bad link, and AllowanceSpent is what they
	// took from the player's budget. OverBudget counts those that needed more than was left, refused ones included.
	Allowances     int     `json:"allowances"`
	AllowanceSpent float64 `json:"allowance_spent_ms"`
	OverBudget     int     `json:"over_budget"`

	Claims     int            `json:"claims"`
	Rejections map[string]int `json:"rejections"` // by reason, dropped claims included
	// Of the claims that the shadow judge weighed, it found Disputed missed or baseless.
	Weighed      int     `json:"shadow_weighed"`
	Disputed     int     `json:"shadow_disputed"`
	Disagreement float64 `json:"shadow_disagreement"`

	judged  int // verdicts of shots that were not refused
	clamped int
	beam    beamFigures
	latest  int64 // the number of its last verdict
	// claimedHits are the last shots that their claims have made hits. A shot has a claim
	// for each pellet and victim, and counts once.
	claimedHits []shotKey
}

// beamFigures is how the latest pull of a beam's trigger has been counted.
type beamFigures struct {
	start       sim.Time
	hit, healed bool
	unseen      bool
}

// shotKey tells a player's shots apart, even after its client's numbers have started again.
type shotKey struct {
	shot  int64
	fired sim.Time
}

// keyOf returns the key of a verdict's shot. All the shots of one beam have the same.
func keyOf(v *Verdict) shotKey {
	if v.BeamStart != 0 {
		return shotKey{fired: v.BeamStart}
	}
	return shotKey{v.Shot, v.Fired}
}

const (
	maxLedger      = 1024
	maxClaimedHits = 256
)

// Ledger adds up verdicts for each player. One who comes back under the same id and
// name keeps its figures. It holds 1,024, and one more pushes out the one who has gone
// longest without a verdict. The zero value is empty, and ready to use.
type Ledger struct {
	rows  []*Figures // in the order of their first verdicts
	index map[[2]string]*Figures
}

// Add counts a verdict, unless its shooter is a body of the server's or the server had stalled.
func (l *Ledger) Add(v *Verdict) {
	if v.Shooter.ID == "" || v.Stalled {
		return
	}
	f := l.row(v.Shooter)
	f.latest = v.Number
	if v.Claim != nil {
		f.addClaim(v)
	} else {
		f.addShot(v)
	}
}

// Players returns a copy of each player's figures, in the order of their first verdicts.
func (l *Ledger) Players() []Figures {
	players := make([]Figures, len(l.rows))
	for i, row := range l.rows {
		f := *row
		f.Refusals = clone(f.Refusals)
		f.Clamps = clone(f.Clamps)
		f.Rejections = clone(f.Rejections)
		f.claimedHits = nil
		players[i] = f
	}
	return players
}

func (l *Ledger) row(p Player) *Figures {
	key := [2]string{p.ID, p.Name}
	if f := l.index[key]; f != nil {
		return f
	}
	if len(l.rows) == maxLedger {
		idlest := slices.MinFunc(l.rows, func(a, b *Figures) int { return int(a.latest - b.latest) })
		l.rows = slices.DeleteFunc(l.rows, func(f *Figures) bool { return f == idlest })
		delete(l.index, [2]string{idlest.ID, idlest.Name})
	} else if l.index == nil {
		l.index = map[[2]string]*Figures{}
	}
	f := &Figures{ID: p.ID, Name: p.Name, Refusals: map[string]int{}, Clamps: map[string]int{}, Rejections: map[string]int{}}
	l.rows = append(l.rows, f)
	l.index[key] = f
	return f
}

func (f *Figures) addShot(v *Verdict) {
	f.addAllowance(&v.Allowance)
	if v.Refusal.Refused() {
		f.Shots++
		f.Refusals[v.Reason()]++
		return
	}
	f.addFired(v)
	f.judged++
	if v.Clamp != history.Unclamped {
		f.clamped++
		f.Clamps[v.Clamp.String()]++
	}
	judged := float64(f.judged)
	gap := v.AimGap.Degrees()
	f.ClampRate = float64(f.clamped) / judged
	f.RTTMean += (float64(float64(v.RTT.Microseconds())/1000) - f.RTTMean) / judged
	f.AimGapMean += (gap - f.AimGapMean) / judged
	f.AimGapMax = max(f.AimGapMax, gap)
}

func (f *Figures) addAllowance(a *Allowance) {
	f.AllowanceSpent += durationMS(a.Spent)
	if a.Granted() {
		f.Allowances++
	}
	if a.OverBudget {
		f.OverBudget++
	}
}

// addFired counts a shot, and its hit or healing, unless an earlier verdict of the same beam has.
func (f *Figures) addFired(v *Verdict) {
	counted := f.beam
	if v.BeamStart == 0 || v.BeamStart != counted.start {
		counted = beamFigures{start: v.BeamStart}
		f.Shots++
		f.Fired++
	}
	if v.Result() == Hit && !counted.hit {
		counted.hit = true
		f.Hits++
	}
	if v.HitUnseen() && !counted.unseen {
		counted.unseen = true
		f.UnseenHits++
	}
	if v.HitUnseen() && v.Result() == Deferred { // the server has judged that much, and claims may add to it
		f.addClaimedHit(keyOf(v))
	}
	if v.Healed() > 0 && !counted.healed {
		counted.healed = true
		f.Heals++
	}
	f.Healed += v.Healed()
	if v.BeamStart != 0 {
		f.beam = counted
	}
}

func (f *Figures) addClaim(v *Verdict) {
	f.Claims++
	if v.Result() != Settled {
		f.Rejections[v.Reason()]++
	}
	if slices.ContainsFunc(v.Wounds, func(w Wound) bool { return w.Result == weapons.Hit && !w.Own && !w.Mending }) {
		f.addClaimedHit(keyOf(v))
	}
	if opinion := v.Claim.Opinion; opinion != Unweighed {
		f.Weighed++
		if v.Finding() == Disputed {
			f.Disputed++
		}
		f.Disagreement = float64(f.Disputed) / float64(f.Weighed)
	}
}

func (f *Figures) addClaimedHit(shot shotKey) {
	if slices.Contains(f.claimedHits, shot) {
		return
	}
	f.Hits++
	if len(f.claimedHits) == maxClaimedHits {
		f.claimedHits = slices.Delete(f.claimedHits, 0, 1)
	}
	f.claimedHits = append(f.claimedHits, shot)
}

// clone copies counts. A room may not import package maps, whose iterators have no fixed order.
func clone(counts map[string]int) map[string]int {
	copied := make(map[string]int, len(counts))
	for reason, count := range counts {
		copied[reason] = count
	}
	return copied
}
