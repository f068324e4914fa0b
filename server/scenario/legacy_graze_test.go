package scenario

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/legacybot"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/link"
)

// gunHits compares the direct hits of guns that clients claim with those that take health.
type gunHits struct{ seen, lost, unseen int }

// countGunHits has aircraft that cannot die fight under the judge server, at a round trip of 100 ms. It goes by their messages alone.
func countGunHits(t *testing.T, form legacyForm, claims bool, maxRewind time.Duration) (n gunHits) {
	s := newLegacySimulation(t, "air", twoASide, func(c *room.Config, rules *modes.Elimination) {
		c.Game.Kinds[0].Health = 1_000_000
		c.Game.MaxRewind = maxRewind
		rules.RoundTime = 0
	})
	claimed := map[legacyHit]bool{}
	hurt := map[legacyHit]bool{}
	for _, fps := range []float64{59.94, 60.1, 90.1, 143.9} {
		a := s.join(link.Conditions{RTT: 100 * ms}, legacybot.Config{Ease: form == noViews}, time.Duration(float64(time.Second)/fps))
		a.armed = true
		bullets := map[float64]bool{}
		direct := func(m legacyMessage) bool { return bullets[m.number("fid")] && m.number("splash") == 0 }
		a.sending = func(m legacyMessage) {
			switch {
			case m["t"] == "fire":
				bullets[m.number("fid")] = true
			case m["t"] == "hitRep" && direct(m):
				claimed[legacyHit{a.id, m["id"].(string), int64(m.number("fid"))}] = true
			}
			if m["t"] == "hitRep" && !claims {
				m["t"] = "unknown"
			}
		}
		a.told = func(m legacyMessage) {
			if m["t"] == "hit" && m["s"] == a.id && direct(m) {
				hurt[legacyHit{a.id, m["v"].(string), int64(m.number("fid"))}] = true
			}
		}
	}
	s.run(time.Minute)
	for _, a := range s.bots {
		a.armed = false
	}
	s.run(5 * time.Second)

	n.seen = len(claimed)
	for hit := range claimed {
		if !hurt[hit] {
			n.lost++
		}
	}
	n.unseen = len(hurt) - (n.seen - n.lost)
	return n
}

func TestTheJudgeServerTakesHealthForTheHitsThatLegacyShootersSee(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		form                 legacyForm
		claims               bool
		mostLost, mostUnseen int // of each 100
	}{
		"with the adapter":         {withAdapter, true, 1, 3},
		"with no views":            {noViews, true, 1, 5},
		"with the adapter, silent": {withAdapter, false, 5, 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := countGunHits(t, c.form, c.claims, 400*ms)
			t.Logf("%+v", n)
			if n.seen < 80 || 100*n.lost > c.mostLost*n.seen || 100*n.unseen > c.mostUnseen*n.seen {
				t.Fail()
			}
		})
	}
}

func TestALegacyClientTooSlowToClaimAGrazeIsJudgedByTheLikeliestPlace(t *testing.T) {
	t.Parallel()
	const belowItsLag = 100 * ms
	claiming := countGunHits(t, noViews, true, belowItsLag)
	silent := countGunHits(t, noViews, false, belowItsLag)
	if claiming.seen < 80 || claiming.lost > silent.lost {
		t.Errorf("with claims %+v, and without %+v", claiming, silent)
	}
}
