package replay

import (
	"strings"
	"testing"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
)

func TestAnUntrueVerdictOnAProjectileFailsVerification(t *testing.T) {
	const rocket = 8 // of the fixture's verdicts
	for problem, change := range map[string]func(v *verdict.Verdict){
		"from where it now flies": func(v *verdict.Verdict) { v.Bullets[0].End.Z += 0.01 },
		"when that was gone, and now is": func(v *verdict.Verdict) {
			v.Target.Relation = verdict.Unreached
			v.Target.Gap = 262
		},
		"is last seen alive": func(v *verdict.Verdict) {
			v.Target.Ended = verdict.StintEnd{Cause: verdict.Died, Time: v.Target.Time - 2*sim.OneTick}
		},
	} {
		got, err := altered(t, func(_ *File, chunks []*Chunk) {
			for _, c := range chunks {
				for i := range c.Verdicts {
					if c.Verdicts[i].Number == rocket {
						change(&c.Verdicts[i])
					}
				}
			}
		}).Verify()
		if err != nil || got.Flown != 2 || got.Mismatches != 1 || !strings.Contains(got.First[0].Problem, problem) {
			t.Errorf("got %+v and %v, want a mismatch with %q", got, err, problem)
		}
	}
}
