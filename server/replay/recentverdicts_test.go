package replay

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
)

func TestRecentVerdictsOfEveryWeaponAreAsTheyWereGiven(t *testing.T) {
	withRange(t, brawlSetup(func(*room.Config) {}), func(r *shootingRange) {
		const limit = 1000
		recent := NewRecentVerdicts(r.Game(), limit)
		var given []*verdict.Verdict
		r.Watch(room.Hooks{Judged: func(v *verdict.Verdict) {
			kept := new(verdict.Verdict)
			kept.Set(v)
			kept.Blended = false
			given = append(given, kept)
			recent.Add(kept)
		}})
		r.brawl(2)
		if len(given) < 3*verdictsInBlock || len(given) > limit {
			t.Fatalf("there were %d verdicts", len(given))
		}
		slices.Reverse(given)
		if diff := cmp.Diff(given, slices.Collect(recent.Backward()), cmpopts.EquateEmpty()); diff != "" {
			t.Error(diff)
		}
	})
}

func TestOneMoreRecentVerdictPushesOutTheOldest(t *testing.T) {
	game := gametest.Deathmatch().Game
	for _, limit := range []int{1, verdictsInBlock, 2*verdictsInBlock + 5} {
		recent := NewRecentVerdicts(&game, limit)
		var want []int64
		for number := range int64(5 * verdictsInBlock) {
			// A recording with this claim would not be read. Here it must cost no verdict.
			recent.Add(&verdict.Verdict{Number: number, Claim: &verdict.Claim{Miss: math.Inf(1)}})
			want = slices.Insert(want, 0, number)[:min(len(want)+1, limit)]
			var got []int64
			for v := range recent.Backward() {
				got = append(got, v.Number)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("with room for %d: got %v, want %v", limit, got, want)
			}
		}
	}
}
