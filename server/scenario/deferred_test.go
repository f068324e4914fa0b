package scenario

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// At no range and on no link does a shot's own claim turn it into a miss, or into one whose target was gone.
func TestAProjectileWhoseClaimKillsIsFoundToHit(t *testing.T) {
	lethal := gun(func(w *weapons.Spec) { w.Damage = 1000 })
	for _, judge := range []message.Judge{message.ClientJudge, message.ShadowJudge} {
		for _, rtt := range []time.Duration{0, 100 * ms} {
			for _, compensated := range []bool{false, true} {
				t.Run(fmt.Sprint(judge, " ", rtt, " compensated ", compensated), func(t *testing.T) {
					t.Parallel()
					s := newSimulation(t, link.Conditions{RTT: rtt}, bolt(compensated), lethal, judgedBy(judge))
					files := s.record()
					a, b := s.duel()
					for i := range 12 {
						b.spawn(at(1.5+0.53*float64(i), 0), 180)
						s.run(time.Second)
						a.fireAlong(a.aimAt(b, torso))()
						s.run(2500 * ms)
					}
					for _, v := range s.shotsOf(a) {
						sentence := v.Sentence(s.Game())
						s.expect(v.Finding() == verdict.Hit && !strings.Contains(sentence, "died"), "got %s: %q", v.Finding(), sentence)
					}
					s.expect(s.figuresOf(a).Hits == 12, "got %+v", s.figuresOf(a))
					checkRecorded(t, files(), s.verdicts)
				})
			}
		}
	}
}

func TestEveryJudgeFindsTheSameOfAShotOnABodyThatHasDied(t *testing.T) {
	eachJudge(t, func(s *simulation) {
		a, b := s.duel()
		a.fireAlong(a.aimAt(b, torso))
		s.kill(b)
		s.run(time.Second)
		v, sentence := s.onlyShot(a)
		s.expect(v.Finding() == verdict.Gone && strings.Contains(sentence, "in a life that was over"), "got %s: %q", v.Finding(), sentence)
	}, gun(func(w *weapons.Spec) { w.Projectile = weapons.Projectile{} }))
}

func TestEveryJudgeFindsTheSameOfAShotOnAnAlly(t *testing.T) {
	eachJudge(t, func(s *simulation) {
		a, b := s.duel()
		s.SetTeam(a.ID, 1)
		s.SetTeam(b.ID, 1)
		a.fireAlong(a.aimAt(b, torso))
		s.run(3 * time.Second)
		v, sentence := s.onlyShot(a)
		s.expect(v.Finding() == verdict.Spared && s.figuresOf(a).Hits == 0, "got %s: %q", v.Finding(), sentence)
	})
}

func TestAShotCountsAsOneHitUnderEveryJudge(t *testing.T) {
	eachJudge(t, func(s *simulation) {
		a, b := s.duel()
		s.join(at(20, 1.5), 180) // in the blast
		s.run(time.Second)
		for _, aimed := range []geom.Aim{a.aimAt(b, torso), aim(0, -80), aim(90, 10), a.aimAt(b, torso)} { // the second hurts its shooter
			a.fireAlong(aimed)()
			s.run(3 * time.Second)
		}
		figures := s.figuresOf(a)
		s.expect(figures.Fired == 4 && figures.Hits == 2, "got %+v", figures)
	}, immortal, gun(func(w *weapons.Spec) {
		w.Pellets = 3
		w.Splash = weapons.Splash{Radius: 3, Damage: 10}
	}))
}

func TestAClaimWithoutAShotSaysWhyOnce(t *testing.T) {
	s := newSimulation(t, link.Conditions{RTT: 100 * ms}, judgedBy(message.ShadowJudge))
	a, b := s.duel()
	a.sendEvent(a.claimOn(b, 999, torso))
	s.run(3 * time.Second)
	a.fireAlong(a.aimAt(b, torso))
	s.kill(a)
	s.run(3 * time.Second)
	claims := s.claimsOf(a)
	s.expect(len(claims) == 2, "got %d claims", len(claims))
	for i, want := range []string{
		"Claimed a hit on client 1, rejected: the server accepted no such shot in this round.",
		"Claimed a hit on client 1, rejected: its shot was refused, as the shooter was already dead.",
	} {
		got := claims[i].Sentence(s.Game())
		s.expect(got == want, "got %q", got)
	}
}

func TestAShotAtOrFromAPlayerInAShutDoorIsToldAsInTheOpen(t *testing.T) {
	hitscan := gun(func(w *weapons.Spec) { w.Projectile = weapons.Projectile{} })
	for name, weapon := range map[string]func(*room.Config){"hitscan": hitscan, "projectile": unchanged} {
		t.Run(name, func(t *testing.T) {
			eachJudge(t, func(s *simulation) {
				files := s.record()
				inside, outside := s.join(at(0, 0), 0), s.join(at(8, -1), 180)
				gaps := map[bool]float64{}
				for _, shut := range []bool{false, true} {
					s.run(2 * time.Second)
					beside := s.Body(inside.ID).Pos.Add(at(0, -0.5)).Up(1.2)
					outside.fireAlong(geom.AimAlong(beside.Sub(outside.Frame.Eye)))()
					s.run(2 * time.Second)
					shots := s.shotsOf(outside)
					v := &shots[len(shots)-1]
					s.expect(v.Finding() == verdict.Miss && (v.Bullets[0].Cover > 0) == shut, "got %q", v.Sentence(s.Game()))
					gaps[shut] = v.Target.Gap
					if !shut {
						s.run(5 * time.Second)
					}
				}
				s.expect(math.Abs(gaps[true]-gaps[false]) < 0.01, "it missed by %.2f m in the open, and by %.2f m in the door", gaps[false], gaps[true])

				s.expect(inside.damageOfShotAt(outside) > 0 && outside.damageOfShotAt(inside) > 0, "the door stopped a shot")
				s.run(3 * time.Second)
				for _, v := range s.verdicts[2:] {
					s.expect(v.Finding() == verdict.Hit || v.Finding() == verdict.Settled, "got %s: %q", v.Finding(), v.Sentence(s.Game()))
				}
				checkRecorded(s.TB, files(), s.verdicts)
			}, append(shutDoors()["thick"], immortal, weapon)...)
		})
	}
}
