package scenario

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
)

func TestAFilterFindsWhatTheServerFoundInAShadowRoom(t *testing.T) {
	s := newSimulation(t, link.Conditions{RTT: 100 * ms}, judgedBy(message.ShadowJudge), walls(at(10, 5), at(10, 15)), withoutSight)
	a := s.join(at(0, 0), 0)
	b := s.join(at(20, 0), 180)
	covered := s.join(at(20, 20), 0)
	s.run(2 * time.Second)
	pause := func() { s.run(500 * ms) }

	a.fireAlong(a.aimAt(b, torso)) // verdicts 1 and 2, an honest hit and its claim
	pause()
	a.fireAlong(aim(-2, 0)) // 3, an honest miss
	pause()
	lie := a.fireAlong(aim(-2, 0))() // 4 and 5, a miss that is claimed as a hit
	a.sendEvent(a.claimOn(b, lie.ID, torso))
	pause()
	a.fireAlong(a.aimAt(covered, torso)) // 6, into the wall
	pause()
	a.sendEvent(a.claimOn(b, 999, torso)) // 7, a claim with no shot
	s.run(3 * time.Second)

	for word, want := range map[string][]int64{
		"hit": {1}, "miss": {3, 4}, "blocked": {6}, "deferred": {1, 3, 4, 6},
		"confirmed": {2}, "disputed": {5, 7}, "missed": {5}, "baseless": {7}, "settled": {2, 5}, "rejected": {7}, "overclaimed": nil,
	} {
		filter := verdict.Filter{Results: []string{word}}
		s.must(filter.Check())
		var got []int64
		for i := range s.verdicts {
			if filter.Match(&s.verdicts[i]) {
				got = append(got, s.verdicts[i].Number)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s picks %v, want %v", word, got, want)
		}
	}
}
