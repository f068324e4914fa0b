package verdict

import (
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Result is a verdict in one word.
type Result string

// The results of a shot, and then those of a claim.
const (
	Hit      Result = "hit"      // it hurt a body other than its shooter's
	Healed   Result = "healed"   // it gave health, and hurt no such body
	Miss     Result = "miss"     // it met no body
	Blocked  Result = "blocked"  // by the level or cover, with a body in its line
	Gone     Result = "gone"     // the body that it met, or was headed for, had died, left or teleported
	Spared   Result = "spared"   // it met a body, and the rules let it do no damage
	Deferred Result = "deferred" // it was left to its shooter's claims
	Refused  Result = "refused"  // it was not fired

	Settled  Result = "settled"  // it passed its checks
	Rejected Result = "rejected" // it failed one, and its client was told
	Dropped  Result = "dropped"  // it was moot, and got no answer
)

// The findings of a claim with which the shadow judge disagrees.
const (
	Disputed    Result = "disputed"    // the server's own trace missed, or it has no such shot
	Exaggerated Result = "overclaimed" // the trace met the same body, in a part that is worth less
)

// Result returns the verdict in one word.
func (v *Verdict) Result() Result {
	switch c := v.Claim; {
	case c != nil && c.Outcome == message.Settled:
		return Settled
	case c != nil && c.Outcome.Rejected():
		return Rejected
	case c != nil:
		return Dropped
	case v.Refusal.Refused() && !v.Lenient:
		return Refused
	case v.Judge != message.ServerJudge:
		return Deferred
	}
	return v.traced()
}

// Finding returns what the server itself found, in one word. That is the Result, except
// for a deferred shot that the server traced or would have refused, and for a claim
// with which the shadow judge disagrees.
func (v *Verdict) Finding() Result {
	switch c := v.Claim; {
	case c != nil && (c.Opinion == Missed || c.Opinion == Baseless):
		return Disputed
	case c != nil && c.Opinion == Overclaimed:
		return Exaggerated
	case c == nil && v.Refusal.Refused():
		return Refused
	case c == nil && len(v.Bullets) > 0:
		return v.traced()
	}
	return v.Result()
}

// traced returns what the server's own bullets did, or would have done.
func (v *Verdict) traced() Result {
	result := Miss
	switch v.Target.Relation {
	case Shielded:
		result = Blocked
	case Unreached:
		result = Gone
	}
	healed := false
	for i := range v.Wounds {
		switch w := &v.Wounds[i]; {
		case w.Healed > 0:
			healed = true
		case w.Own:
		case !w.Mending && (w.Result == weapons.Hit || w.Result == weapons.Deferred):
			return Hit
		case w.Result == weapons.Gone:
			result = Gone
		default:
			result = Spared
		}
	}
	if healed {
		return Healed
	}
	return result
}

// Reason returns why a shot was refused or a claim did not settle, as the protocol
// names it, or else nothing.
func (v *Verdict) Reason() string {
	switch {
	case v.Claim != nil && v.Claim.Outcome != message.Settled:
		return v.Claim.Outcome.String()
	case v.Claim == nil && v.Refusal.Refused():
		return v.Refusal.String()
	}
	return ""
}

// Damage returns the health that the shot or claim took from all its victims.
func (v *Verdict) Damage() (damage int) {
	for i := range v.Wounds {
		if w := &v.Wounds[i]; w.Result == weapons.Hit {
			damage += w.Damage
		}
	}
	return damage
}

// Healed returns the health that the shot gave.
func (v *Verdict) Healed() (health int) {
	for i := range v.Wounds {
		if w := &v.Wounds[i]; w.Result != weapons.Deferred {
			health += w.Healed
		}
	}
	return health
}
