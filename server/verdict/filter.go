package verdict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Filter picks verdicts. The zero value picks all.
type Filter struct {
	// Player is the shooter's id or name, and Target that of the verdict's target or
	// of a victim. Names match in any case.
	Player, Target string
	// Results are what one of which the verdict must have: its [Verdict.Result], its
	// [Verdict.Finding], its [Verdict.Reason], a claim's [Opinion], "kill", "clamped", "stalled",
	// "pierced", "bounced", "unseen" or "allowance".
	Results []string
}

// Check returns an error if the filter has a result that no verdict can have.
func (f *Filter) Check() error {
	words := []string{"kill", "clamped", "stalled", "pierced", "bounced", "unseen", "allowance"}
	results := []Result{Hit, Healed, Miss, Blocked, Gone, Spared, Deferred, Refused, Settled, Rejected, Dropped, Disputed, Exaggerated}
	for _, result := range results {
		words = append(words, string(result))
	}
	words = append(words, Confirmed.String())
	reasons := []string{Unweighed.String(), Missed.String(), Baseless.String()}
	for why := weapons.TooFast; why <= weapons.Disabled; why++ {
		reasons = append(reasons, why.String())
	}
	for why := message.RoundOver; why <= message.TooStrong; why++ {
		reasons = append(reasons, why.String())
	}
	for _, word := range f.Results {
		if !slices.ContainsFunc(slices.Concat(words, reasons), func(known string) bool { return same(word, known) }) {
			return fmt.Errorf("no result is called %.40q: there are %s, and reasons such as too_late", word, strings.Join(words, ", "))
		}
	}
	return nil
}

// Match reports whether the filter picks a verdict.
func (f *Filter) Match(v *Verdict) bool {
	return (f.Player == "" || v.Shooter.is(f.Player)) &&
		(f.Target == "" || v.concerns(f.Target)) &&
		(len(f.Results) == 0 || slices.ContainsFunc(f.Results, v.has))
}

// concerns reports whether a player is the verdict's target, or one of its victims.
func (v *Verdict) concerns(idOrName string) bool {
	wounded := slices.ContainsFunc(v.Wounds, func(w Wound) bool { return w.Victim.is(idOrName) })
	return wounded || v.Target.intended() && v.Target.is(idOrName)
}

// intended reports whether a shot or claim can have been meant for its target.
func (t *Target) intended() bool {
	return t.Relation != NoTarget && (t.Relation != Passed || t.Gap <= maxNearMiss)
}

func (p Player) is(idOrName string) bool { return p.ID == idOrName || same(idOrName, p.String()) }

func (v *Verdict) has(word string) bool {
	return same(word, string(v.Result())) || same(word, string(v.Finding())) || same(word, v.Reason()) ||
		v.Claim != nil && same(word, v.Claim.Opinion.String()) ||
		same(word, "clamped") && v.Claim == nil && v.Clamp != history.Unclamped ||
		same(word, "stalled") && v.Stalled ||
		same(word, "pierced") && v.hasSegment(weapons.Pierced) ||
		same(word, "bounced") && v.hasSegment(weapons.Bounced) ||
		same(word, "unseen") && v.HitUnseen() ||
		same(word, "allowance") && v.Claim == nil && v.Allowance != Allowance{} ||
		same(word, "kill") && slices.ContainsFunc(v.Wounds, func(w Wound) bool { return w.Fatal })
}

func (v *Verdict) hasSegment(effect weapons.Effect) bool {
	return slices.ContainsFunc(v.Bullets, func(b Bullet) bool {
		return slices.ContainsFunc(b.Segments, func(s weapons.Segment) bool { return s.Effect == effect })
	})
}

func same(typed, known string) bool { return strings.EqualFold(strings.TrimSpace(typed), known) }
