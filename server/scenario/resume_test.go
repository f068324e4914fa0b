package scenario

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// comeWith adds a client that wants its seat held, and may have a token for one.
func (s *stage) comeWith(token string) *actor {
	a := s.connect(s.link, core.Config{Resumable: true, Resume: token})
	s.until("the welcome", func() bool { return a.Welcome() != nil })
	a.id = a.Welcome().You
	return a
}

func TestAPlayerWhoDropsGetsSeatScoreAndBodyBack(t *testing.T) {
	play(t, func(s *stage) {
		a := s.comeWith("")
		b := s.join(at(20, 0), 180)
		a.spawn(at(0, 0), 0)
		s.run(2 * time.Second)
		s.Damage(a.id, b.id, 100)
		b.spawn(at(20, 0), 180)
		s.run(time.Second)
		a.hits(b, torso)
		a.Right = sim.FullAxis
		a.Aim = aim(30, 0)
		s.run(500 * ms)
		s.leave(a) // with no goodbye
		s.run(2 * time.Second)
		rest := s.Body(a.id).Pos
		life := s.Status(a.id).Life
		b.hits(a, torso) // leaving is no way to dodge

		thief := s.comeWith(a.Welcome().Token[1:] + "x")
		s.expect(thief.id != a.id && !thief.Welcome().Resumed && s.Away().Has(a.id) && s.Refusals()[room.BadResume] == 1, "a wrong token got %+v", thief.Welcome())

		s.run(20 * time.Second)
		back := s.comeWith(a.Welcome().Token)
		s.run(2 * time.Second)
		kills, _ := s.Score(back.id)
		s.expect(back.id == a.id && back.Welcome().Resumed && kills == 1 && s.Body(a.id).Pos == rest && s.Status(a.id).Life == life, "it came back as %d, with %d kills", back.id, kills)
		s.expect(back.drawn.Self.Health == 78 && back.drawn.Arms.Rounds() == 29 && eventsOf[*message.Spawn](back)[0].Yaw.Degrees() > 29.9, "it sees %+v", back.drawn.Self)
		s.expect(len(eventsOf[*message.Left](b)) == 0, "the others saw it leave")
		back.converged()
		back.hits(b, torso) // with the number that its first shot had
		back.Right = sim.FullAxis
		s.run(time.Second)
		s.expect(s.Body(a.id).Pos.Dist(rest) > 2 && s.Away().Len() == 0, "it stays at %v", s.Body(a.id).Pos)
	})
}

func TestAReloadTakesOverAConnectionThatIsNotKnownToBeDead(t *testing.T) {
	play(t, func(s *stage) {
		old := s.comeWith("")
		old.mayFail = true
		fresh := s.comeWith(old.Welcome().Token)
		s.run(time.Second)
		old.conn.Close()
		goodbye, _ := errors.AsType[*core.GoodbyeError](old.Err())
		s.expect(fresh.id == old.id && goodbye != nil && goodbye.Reason == message.Replaced && s.Players().Len() == 1 && s.Away().Len() == 0, "the old client got %v", old.Err())
	})
}

func TestASeatIsHeldOnlyAsLongAsAllAgree(t *testing.T) {
	for name, c := range map[string]struct {
		grace, held time.Duration
		end         func(s *stage, a *actor)
	}{
		"a drop":               {3 * time.Second, 3 * time.Second, (*stage).leave},
		"a goodbye":            {3 * time.Second, 0, func(_ *stage, a *actor) { a.Leave() }},
		"a kick":               {3 * time.Second, 0, func(s *stage, a *actor) { s.Kick(a.id, "") }},
		"a game that has none": {0, 0, (*stage).leave},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *stage) {
				a := s.comeWith("")
				a.mayFail = true
				start := s.now
				c.end(s, a)
				s.until("the seat is free", func() bool { return s.Everyone().Len() == 0 })
				s.actors = slices.DeleteFunc(s.actors, func(other *actor) bool { return other == a })
				s.expect(s.now-start >= c.held && s.now-start < c.held+time.Second, "it was held for %v", s.now-start)
				s.expect(!s.comeWith(a.Welcome().Token).Welcome().Resumed, "it was resumed")
			}, func(cfg *room.Config) { cfg.Resume = c.grace })
		})
	}
}

func TestResumingBuysNoShotIntoThePast(t *testing.T) {
	s := newStage(t, link.Conditions{RTT: 20 * ms})
	old := s.comeWith("")
	old.spawn(at(0, 0), 0)
	s.run(time.Second)
	s.leave(old)
	resumed := s.Now()
	a := s.comeWith(old.Welcome().Token)
	a.Trigger = true
	s.run(time.Second)
	first := s.shotsOf(a)[0]
	s.expect(s.verdicts[0].Refusal == weapons.Switching && first.Used.From > resumed+s.Rate().Ticks(200*ms), "it resumed at tick %d, and fired %+v", resumed, first)
}
