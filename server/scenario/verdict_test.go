package scenario

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

func (s *simulation) figuresOf(a *client) verdict.Figures {
	var ledger verdict.Ledger
	for i := range s.verdicts {
		if s.verdicts[i].Shooter.Body == a.ID {
			ledger.Add(&s.verdicts[i])
		}
	}
	return ledger.Players()[0]
}

func TestShotsThatLeaveTheViewAimShowInTheFigures(t *testing.T) {
	play(t, func(s *simulation) {
		honest, cheat := s.duel()
		honest.EachFrame = func() { honest.Aim.Yaw += geom.Degrees(4) } // 240° a second
		cheat.tamper(func(u *wire.Upd) bool {
			for i := range u.Shots {
				u.Shots[i].Aim.Yaw += geom.Degrees(20)
			}
			return true
		})
		honest.Trigger = true
		cheat.Trigger = true
		s.run(5 * time.Second)
		fair, unfair := s.figuresOf(honest), s.figuresOf(cheat)
		s.expect(fair.Fired > 40 && fair.AimGapMean < 0.2 && math.Abs(unfair.AimGapMean-20) < 0.1, "the honest player has %+v, and the other %+v", fair, unfair)
	}, immortal)
}

func TestAClampIsToldWithItsReason(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		s.run(time.Second)
		a.checkHit(b, torso)
		a.tamper(func(u *wire.Upd) bool {
			for i := range u.Shots {
				u.Shots[i].View = history.View{From: s.Now() + 50, To: s.Now() + 50}
			}
			return true
		})
		s.run(200 * ms)
		a.fireAlong(a.aimAt(b, torso))()
		v := &s.verdicts[1]
		figures := s.figuresOf(a)
		s.expect(v.Asked.Time() > v.Used.Time() && strings.HasSuffix(v.Sentence(s.Game()), "and not to the future that was asked for, as the client cannot have had that view yet."), "got %q", v.Sentence(s.Game()))
		s.expect(figures.ClampRate == 0.5 && figures.Clamps["future"] == 1, "got %+v", figures)
	})
}

func TestSpreadAndRecoilAreToldApart(t *testing.T) {
	play(t, func(s *simulation) {
		a, _ := s.duel()
		a.fireAlong(aim(90, 0))()
		v := &s.verdicts[0]
		e := verdict.Explain(v, s.Game())
		turned := v.Bullets[0].Aim.Dir().Angle(aim(90, 2).Dir()).Degrees()
		s.expect(math.Abs(e.Recoil-2) < 0.01 && math.Abs(e.Bullets[0].Spread-turned) < 0.01 && turned > 0.05, "it is %v° from the gun's line: %+v", turned, e)
		s.expect(strings.Contains(e.Sentence, "; recoil turned the gun 2.0°; spread moved the shot "), "got %q", e.Sentence)
	}, gun(func(w *weapons.Spec) {
		w.Spread = geom.Degrees(5)
		w.Recoil = []geom.Aim{aim(0, 2)}
		w.RecoilReset = time.Second
	}))
}

func TestWhatIsOpenWhenEveryoneLeavesStillGetsItsVerdict(t *testing.T) {
	play(t, func(s *simulation) {
		a := s.join(at(0, 0), 0)
		s.run(2 * time.Second)
		a.fireAlong(aim(0, 10))()
		s.run(200 * ms)
		a.fireAlong(aim(0, 10))
		waiting := false
		a.tamper(func(u *wire.Upd) bool { // the shot arrives at once, and so before its tick
			a.conn.Datagram(wire.AppendUpd(nil, u))
			waiting = waiting || len(u.Shots) > 0
			return false
		})
		s.until("the shot is sent", func() bool { return waiting })
		s.expect(len(s.verdicts) == 0, "got %+v", s.verdicts)
		s.leave(a)
		s.expect(len(s.verdicts) == 2 && s.verdicts[0].Refusal == weapons.Stale && strings.HasPrefix(s.verdicts[1].Sentence(s.Game()), "Was still flying"), "got %+v", s.verdicts)
	}, gun(func(w *weapons.Spec) { w.Projectile = weapons.Projectile{Speed: 5, Lifetime: time.Minute} }))
}

func rocket(w *weapons.Spec) { w.Projectile = weapons.Projectile{Speed: 10, Lifetime: 5 * time.Second} }

func TestAVerdictTellsApartTwoOwnersOfOneId(t *testing.T) {
	t.Run("the shooter's", func(t *testing.T) {
		play(t, func(s *simulation) {
			a, _ := s.duel()
			a.fireAlong(aim(90, 0))()
			s.leave(a)
			c := s.join(at(0, 20), 0)
			s.run(3 * time.Second)
			s.expect(c.ID == a.ID && s.verdicts[0].Result() == verdict.Hit, "got %+v", s.verdicts)
		}, gun(rocket))
	})
	t.Run("the target's", func(t *testing.T) {
		play(t, func(s *simulation) {
			s.SetJudge(message.ShadowJudge)
			a, b := s.duel()
			a.fireAlong(a.aimAt(b, torso))
			s.leave(b)
			s.connect(link.Conditions{}, core.Config{Name: "Cy"}) // who is there before the shot
			s.run(3 * time.Second)
			s.expect(len(s.verdicts) == 2, "got %+v", s.verdicts)
			for _, v := range s.verdicts {
				s.expect(strings.Contains(v.Sentence(s.Game()), "former player 1"), "got %q", v.Sentence(s.Game()))
			}
		})
	})
}

func TestAMissIsAboutAnEnemyAhead(t *testing.T) {
	play(t, func(s *simulation) {
		files := s.record()
		a := s.join(at(0, 5), 0)
		mate := s.join(at(12, 5), 0)
		ahead := s.join(at(6, 7), 0)
		s.join(at(-1.2, 5), 0)
		s.SetTeam(a.ID, 1)
		s.SetTeam(mate.ID, 1)
		s.run(2 * time.Second)
		a.fireAlong(aim(0, -1))()
		v := s.verdicts[0]
		s.expect(v.Result() == verdict.Miss && v.Target.Body == ahead.ID, "got %q", v.Sentence(s.Game()))

		// A body of the server's fires through the wall and its ally, at a player.
		s.Teleport(ahead.ID, at(14, 5))
		s.Remove(a.ID)
		gunner, _ := s.Add(1, room.Placement{Spawn: level.Spawn{Pos: at(2, 5)}})
		s.Drive(gunner, sim.Input{Aim: aim(0, -1), Buttons: sim.Fire})
		s.run(200 * ms)
		v = s.verdicts[1]
		s.expect(v.Result() == verdict.Blocked && v.Target.Body == ahead.ID && !v.Blended && checkRecorded(s.TB, files(), s.verdicts) > 1, "got %q", v.Sentence(s.Game()))
	}, yard)
}

func TestAShotInTheAirEndsWithItsMatch(t *testing.T) {
	play(t, func(s *simulation) {
		files := s.record()
		a, _ := s.duel()
		a.fireAlong(aim(0, 45))()
		s.NextMatch()
		s.run(time.Second)
		both := files()
		s.expect(len(both) == 2 && checkRecorded(s.TB, both[:1], s.verdicts) == 0 && len(s.verdicts) == 1, "%d files, and %+v", len(both), s.verdicts)
	}, gun(rocket))
}

func TestATurnRateThatHoldsTheGunBackIsTold(t *testing.T) {
	play(t, func(s *simulation) {
		a, _ := s.duel()
		a.tamper(func(u *wire.Upd) bool {
			for i := range u.Shots {
				u.Shots[i].Aim = aim(90, 0)
			}
			return true
		})
		a.fireAlong(a.Aim)()
		s.expect(strings.HasSuffix(s.verdicts[0].Sentence(s.Game()), "turn rate held the gun back."), "got %q", s.verdicts[0].Sentence(s.Game()))
	}, func(c *room.Config) { c.Game.Physics.TurnRate = 1 })
}
