package verdict

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// BeamClock tells which of one shooter's shots belong to one pull of a beam's trigger.
type BeamClock struct {
	weapon      uint8
	start, last sim.Time
}

// Note sets the BeamStart of a beam's shot.
func (c *BeamClock) Note(v *Verdict, game *message.Game) {
	if c.start == 0 || v.Weapon != c.weapon || v.Fired-c.last > beamGap(v.Weapon, game) {
		c.weapon = v.Weapon
		c.start = v.Fired
	}
	c.last = v.Fired
	v.BeamStart = c.start
}

// beamGap returns the longest time between two shots of a beam that is held. One may be lost between them.
func beamGap(weapon uint8, game *message.Game) sim.Time {
	return 2*game.TickRate.Time(game.Weapons[weapon].Interval) + 2*sim.OneTick
}

// BeamRun sums up the verdicts of one pull of a beam's trigger, which a list shows as one. The
// claims of those shots are a run of their own.
type BeamRun struct {
	// Shown is the verdict that stands for the run: its first kill, or else its first hit, or else its first.
	Shown Verdict
	Count int

	first, last sim.Time // when they were fired
	lastTick    sim.Tick
	landed      int // of them, that hurt or healed a body
	wounds      []Wound
}

// NewBeamRun returns a run of one verdict, whose BeamStart is set.
func NewBeamRun(v *Verdict) *BeamRun {
	r := &BeamRun{first: v.Fired}
	r.Shown.Set(v)
	r.Add(v)
	return r
}

// Has reports whether a verdict belongs to the run.
func (r *BeamRun) Has(v *Verdict) bool {
	return v.BeamStart == r.Shown.BeamStart && v.Shooter == r.Shown.Shooter && (v.Claim == nil) == (r.Shown.Claim == nil)
}

// Over reports whether the run can have no more verdicts from a tick on.
func (r *BeamRun) Over(now sim.Tick, game *message.Game) bool {
	return now > r.lastTick+game.TickRate.Ticks(2*game.Weapons[r.Shown.Weapon].Interval+game.MaxRewind+time.Second)
}

// Add takes in a later verdict of the run.
func (r *BeamRun) Add(v *Verdict) {
	r.Count++
	r.last = v.Fired
	r.lastTick = v.Tick
	if weight(v) > weight(&r.Shown) {
		r.Shown.Set(v)
	}
	if weight(v) > 0 {
		r.landed++
	}
	for _, w := range v.Wounds {
		i := slices.IndexFunc(r.wounds, func(same Wound) bool { return same.Victim == w.Victim })
		switch {
		case w.Damage == 0 && w.Healed == 0:
		case i < 0:
			r.wounds = append(r.wounds, w)
		default:
			r.wounds[i].add(&w)
		}
	}
}

// weight says how much a verdict has to tell: 0 if it neither hurt nor healed.
func weight(v *Verdict) (most int) {
	for i := range v.Wounds {
		switch w := &v.Wounds[i]; {
		case w.Fatal:
			return 3
		case w.Damage > 0:
			most = 2
		case w.Healed > 0:
			most = max(most, 1)
		}
	}
	return most
}

// Sentence tells the run to a person, as in "Held a beam for 1.2 s; 18 of its 24 shots hit Bob for 72."
func (r *BeamRun) Sentence(game *message.Game) string {
	if r.Count == 1 {
		return r.Shown.Sentence(game)
	}
	seconds := (game.TickRate.Duration(r.last-r.first) + game.Weapons[r.Shown.Weapon].Interval).Seconds()
	opening := fmt.Sprintf("Held a beam for %.1f s", seconds)
	counted := "shots"
	if r.Shown.Claim != nil {
		opening = fmt.Sprintf("Claimed a beam's hits for %.1f s", seconds)
		counted = "claims"
	}
	if r.landed == 0 {
		return fmt.Sprintf("%s; none of its %d %s hurt or healed a body.", opening, r.Count, counted)
	}
	var told []string
	for _, w := range r.wounds {
		told = append(told, woundText(w, w.Victim.String(), ""))
	}
	return fmt.Sprintf("%s; %d of its %d %s %s.", opening, r.landed, r.Count, counted, listOf(told, ", and "))
}
