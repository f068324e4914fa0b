package replay

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim/geom"
)

func TestARecordingKeepsThatTheShooterCouldNotSeeItsVictim(t *testing.T) {
	withRange(t, rangeSetup{targets: []geom.Vec3{{X: 10}}, pitch: chestAtTen}, func(r *shootingRange) {
		f, seen := r.fireOnce()
		f = tampered(t, f, inVerdict(func(v *verdict.Verdict) { v.Wounds[0].Unseen = true }))
		verdicts := all(t, f.Verdicts())
		unseen := verdicts[len(verdicts)-1]

		filter := verdict.Filter{Results: []string{"unseen"}}
		check(t, filter.Check())
		text, err := json.Marshal(verdict.Explain(unseen, &f.Game))
		check(t, err)
		if filter.Match(seen) || !filter.Match(unseen) || !strings.Contains(string(text), `"unseen":true`) {
			t.Errorf("got %s", text)
		}
	})
}
