package claims

import (
	"github.com/hindsight/hindsight/transport/message"
)

const (
	// A suspect has at least suspectClaims that no lag explains, and they are suspectShare of all.
	suspectClaims = 4
	suspectShare  = 0.1
	// Or it names a better part than the server at least so often. Lag alone blurs parts.
	suspectParts     = 8
	suspectPartShare = 0.5
)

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

func (t *Tally) suspect() bool {
	wild := t.Wild + t.Baseless
	inventsHits := wild >= suspectClaims && float64(wild) >= suspectShare*float64(t.Weighed())
	improvesParts := t.Overclaimed >= suspectParts && float64(t.Overclaimed) >= suspectPartShare*float64(t.Confirmed)
	return inventsHits || improvesParts
}

func (t *Tally) addMiss(gap float64, wild bool) {
	one := Tally{Missed: 1, MissMean: gap, MissMax: gap}
	if wild {
		one.Wild = 1
	}
	t.add(&one)
}

func (t *Tally) add(other *Tally) {
	for outcome, count := range other.Claims {
		t.Claims[outcome] += count
	}
	t.Confirmed += other.Confirmed
	t.Overclaimed += other.Overclaimed
	t.Missed += other.Missed
	t.Wild += other.Wild
	t.Baseless += other.Baseless
	t.Unclaimed += other.Unclaimed
	t.RefusedShots += other.RefusedShots
	t.RefusedPoses += other.RefusedPoses
	t.MissMean += (other.MissMean - t.MissMean) * float64(other.Missed) / float64(max(t.Missed, 1))
	t.MissMax = max(t.MissMax, other.MissMax)
}
