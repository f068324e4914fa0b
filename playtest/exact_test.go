package playtest_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
)

// skirmish plays a little of everything: bots, a bad link and none, shots, a call into the room, and leaving.
func skirmish(t *testing.T, seed uint64) (digest string) {
	playtest.TestExact(t, lane(), seed, func(_ *testing.T, s *playtest.Session) {
		s.InProcess = true
		s.FrameRate = 64 // so that frames fall due with the ticks
		ann := s.Join()
		s.InProcess = false
		s.Link = link.Conditions{RTT: 80 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.1, Duplicate: 0.05}
		bob := s.Join()
		ann.Shoot(bob.ID, "head")
		s.AddBots(2)
		s.Run(time.Second)
		s.Do(func(r *room.Room) { r.Spawn(bob.ID) })
		bob.Close()
		s.Run(time.Second / 2)
		s.StopBots()
		s.Run(time.Second / 2)
		digest = s.Digest()
	})
	return digest
}

func TestAnExactSessionRepeats(t *testing.T) {
	first := skirmish(t, 1)
	for run := 2; run <= 5; run++ {
		if again := skirmish(t, 1); again != first {
			t.Fatalf("run %d has the digest %s, and the first had %s", run, again, first)
		}
	}
	if other := skirmish(t, 2); other == first {
		t.Errorf("two seeds have the same digest %s", first)
	}
}

func TestAnExactLinkDeliversEventsOnceAndInOrderThoughItLosesPackets(t *testing.T) {
	playtest.TestExact(t, lane(), 1, func(t *testing.T, s *playtest.Session) {
		s.Link = link.Conditions{RTT: 100 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.3, Duplicate: 0.3}
		ann := s.Join()
		var sent, got []string
		for i := range 50 {
			sent = append(sent, strconv.Itoa(i))
			s.Do(func(r *room.Room) { _ = r.Send(r.Everyone(), "count", sent[i]) })
			s.Run(20 * time.Millisecond)
		}
		s.Run(3 * time.Second)
		for _, event := range playtest.Got[*message.Custom](ann) {
			got = append(got, event.Data)
		}
		if !slices.Equal(got, sent) {
			t.Errorf("ann got %q", got)
		}
		if stats := ann.Stats(); stats.Lost < stats.Snapshots/10 || stats.RTT.Mean() < 0.1 {
			t.Errorf("%d snapshots were lost and %d were not, at a round trip of %.3f s", stats.Lost, stats.Snapshots, stats.RTT.Mean())
		}
	})
}

func TestAnExactLinkCarriesAGoodbyeBeforeItEnds(t *testing.T) {
	playtest.TestExact(t, lane(), 1, func(t *testing.T, s *playtest.Session) {
		ann := s.Join()
		s.Do(func(r *room.Room) { r.Kick(ann.ID, "enough") })
		s.Until("ann is out", func() bool { return ann.Lost != nil })
		if goodbyes := playtest.Got[*message.Goodbye](ann); len(goodbyes) != 1 || goodbyes[0].Reason != message.Kicked {
			t.Errorf("ann got the goodbyes %+v, and lost its connection with %v", goodbyes, ann.Lost)
		}
	})
}
