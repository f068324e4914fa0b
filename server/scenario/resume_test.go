package scenario

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// joinResumable adds a client that wants its seat held, and may have a token for one.
func (s *simulation) joinResumable(token string) *client {
	return s.joinUnspawned(s.link, core.Config{Resumable: true, Resume: token})
}

func TestAPlayerWhoDropsGetsSeatScoreAndBodyBack(t *testing.T) {
	play(t, func(s *simulation) {
		a := s.joinResumable("")
		b := s.join(at(20, 0), 180)
		a.spawn(at(0, 0), 0)
		s.run(2 * time.Second)
		s.Damage(a.ID, b.ID, 100)
		b.spawn(at(20, 0), 180)
		s.run(time.Second)
		a.checkHit(b, torso)
		a.Right = sim.FullAxis
		a.Aim = aim(30, 0)
		s.run(500 * ms)
		s.leave(a) // with no goodbye
		s.run(2 * time.Second)
		rest := s.Body(a.ID).Pos
		life := s.Status(a.ID).Life
		b.checkHit(a, torso) // leaving is no way to dodge

		thief := s.joinResumable(a.Welcome().Token[1:] + "x")
		s.expect(thief.ID != a.ID && !thief.Welcome().Resumed && s.Away().Has(a.ID) && s.Refusals()[refusal.BadResume] == 1, "a wrong token got %+v", thief.Welcome())

		s.run(20 * time.Second)
		back := s.joinResumable(a.Welcome().Token)
		s.run(2 * time.Second)
		kills, _ := s.Score(back.ID)
		s.expect(back.ID == a.ID && back.Welcome().Resumed && kills == 1 && s.Body(a.ID).Pos == rest && s.Status(a.ID).Life == life, "it came back as %d, with %d kills", back.ID, kills)
		s.expect(back.Frame.Self.Health == 78 && back.Frame.Arms.Rounds() == 29 && received[*message.Spawn](back)[0].Yaw.Degrees() > 29.9, "it sees %+v", back.Frame.Self)
		s.expect(len(received[*message.Left](b)) == 0, "the others saw it leave")
		back.checkConverged()
		back.checkHit(b, torso) // with the number that its first shot had
		back.Right = sim.FullAxis
		s.run(time.Second)
		s.expect(s.Body(a.ID).Pos.Dist(rest) > 2 && s.Away().Len() == 0, "it stays at %v", s.Body(a.ID).Pos)
	})
}

func TestAReloadTakesOverAConnectionThatIsNotKnownToBeDead(t *testing.T) {
	play(t, func(s *simulation) {
		old := s.joinResumable("")
		old.mayFail = true
		fresh := s.joinResumable(old.Welcome().Token)
		s.run(time.Second)
		old.conn.Close()
		goodbye, _ := errors.AsType[*core.GoodbyeError](old.Err())
		s.expect(fresh.ID == old.ID && goodbye != nil && goodbye.Reason == message.Replaced && s.Players().Len() == 1 && s.Away().Len() == 0, "the old client got %v", old.Err())
	})
}

func TestASeatIsHeldOnlyAsLongAsAllAgree(t *testing.T) {
	for name, c := range map[string]struct {
		grace, held time.Duration
		end         func(s *simulation, a *client)
	}{
		"a drop":               {3 * time.Second, 3 * time.Second, (*simulation).leave},
		"a goodbye":            {3 * time.Second, 0, func(_ *simulation, a *client) { a.Leave() }},
		"a kick":               {3 * time.Second, 0, func(s *simulation, a *client) { s.Kick(a.ID, "") }},
		"a game that has none": {0, 0, (*simulation).leave},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *simulation) {
				a := s.joinResumable("")
				a.mayFail = true
				start := s.now
				c.end(s, a)
				s.until("the seat is free", func() bool { return s.Everyone().Len() == 0 })
				s.clients = slices.DeleteFunc(s.clients, func(other *client) bool { return other == a })
				s.expect(s.now-start >= c.held && s.now-start < c.held+time.Second, "it was held for %v", s.now-start)
				s.expect(!s.joinResumable(a.Welcome().Token).Welcome().Resumed, "it was resumed")
			}, func(cfg *room.Config) { cfg.Resume = c.grace })
		})
	}
}

func TestResumingBuysNoShotIntoThePast(t *testing.T) {
	s := newSimulation(t, link.Conditions{RTT: 20 * ms})
	old := s.joinResumable("")
	old.spawn(at(0, 0), 0)
	s.run(time.Second)
	s.leave(old)
	resumed := s.Now()
	a := s.joinResumable(old.Welcome().Token)
	a.Trigger = true
	s.run(time.Second)
	first := s.shotsOf(a)[0]
	s.expect(s.verdicts[0].Refusal == weapons.Switching && first.Used.From > resumed+s.Rate().Ticks(200*ms), "it resumed at tick %d, and fired %+v", resumed, first)
}
