package verdict

import (
	"slices"

	"github.com/hindsight/hindsight/weapons"
)

// HitUnseen reports whether the shot hurt a body that its shooter had not been sent.
func (v *Verdict) HitUnseen() bool {
	return slices.ContainsFunc(v.Wounds, func(w Wound) bool { return w.Unseen && w.Result == weapons.Hit && !w.Mending })
}

// unseen says whom the shot reached that its shooter had not been sent.
func (s sentence) unseen() string {
	var names []string
	for _, w := range s.Wounds {
		if name := w.Victim.String(); w.Unseen && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "the shooter could not see " + listOf(names, " or ")
}
