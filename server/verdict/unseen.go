package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// HitUnseen reports whether the shot hurt a body that its shooter had not been sent.
func (v *Verdict) HitUnseen() bool {
	return slices.ContainsFunc(v.Wounds, func(w Wound) bool { return w.Unseen && w.Result == weapons.Hit && !w.Mending })
}

// UnseenSentence is the Sentence of a shot that has met a body which its shooter had not been sent,
// for that shooter. It has nothing of the bullets' ways.
func (v *Verdict) UnseenSentence(game *message.Game) string {
	s := sentence{v, game}
	var told []string
	for _, w := range v.Wounds {
		told = append(told, woundText(w, s.place(w.Victim, w.Kind, w.Hitbox), ""))
	}
	outcome := cmp.Or(strings.Join(told, ", and "), "met a body")
	return strings.ToUpper(outcome[:1]) + outcome[1:] + "; " + cmp.Or(s.unseen(), "the shooter could not see it") + "."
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
