package legacy_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/verdict"
)

func TestALegacyTargetThatDiesInAnyTickOfAFlightIsNeverToldAsMissed(t *testing.T) {
	for _, judge := range [][2]string{byServer, inShadow} {
		unreached := 0
		for ticks := range 40 {
			s, a, b := faceOff(t, "heli", 260, judge)
			a.fire(1, 0, 100, 260, `"dm":7`)
			s.run(s.timeOf(1) * time.Duration(ticks))
			died := s.Now()
			b.die()
			s.run(4 * time.Second)
			v := &s.verdicts[0]
			sentence := v.Sentence(s.Game())
			if v.Finding() == verdict.Miss || !(&verdict.Filter{Target: "B"}).Match(v) {
				t.Fatalf("a death after %d ticks gave %q", ticks, sentence)
			}
			if v.Target.Relation != verdict.Unreached {
				continue
			}
			unreached++
			left := 260 - 520*s.Rate().Duration(died.Time()-v.Launched).Seconds()
			if math.Abs(v.Target.Gap-left) > 10 || !strings.Contains(sentence, " B died") {
				t.Errorf("with %.0f m to go: %q", left, sentence)
			}
		}
		if unreached < 20 {
			t.Errorf("only %d of the deaths came before the bullet", unreached)
		}
	}
}

func TestAKillThatIsClaimedEarlyIsWeighedAsIfItsTargetHadLived(t *testing.T) {
	for name, c := range map[string]struct {
		x       float64 // of the target
		opinion verdict.Opinion
		wild    int
		words   string
	}{
		"in the line of fire": {0, verdict.Confirmed, 0, "a kill; the server's own trace agrees."},
		"far off it":          {35, verdict.Missed, 1, "(this shot's claim killed B before"},
	} {
		t.Run(name, func(t *testing.T) {
			s, a, b := faceOff(t, "heli", 260, inShadow, [2]string{"health = 100", "health = 1"})
			b.at(c.x, 100, 0)
			s.run(2 * time.Second)
			a.fire(1, 0, 100, 260, `"dm":7`)
			s.run(200 * time.Millisecond)
			a.claim(1, "b", "尾梁")
			s.run(4 * time.Second)
			for _, v := range s.verdicts {
				if v.Claim != nil && (v.Claim.Opinion != c.opinion || !strings.Contains(v.Sentence(s.Game()), c.words)) {
					t.Errorf("got %q", v.Sentence(s.Game()))
				}
			}
			if r := s.Report(); r.Weighed() != 1 || r.Wild != c.wild || math.Abs(r.MissMax-c.x) > 8 {
				t.Errorf("the report is %+v", r.Tally)
			}
		})
	}
}
