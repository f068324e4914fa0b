package scenario

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

const boltSpeed = 20

// bolt makes the gun fire projectiles that take a second to cross a duel.
func bolt(compensated bool) func(*room.Config) {
	return gun(func(w *weapons.Spec) {
		w.Projectile = weapons.Projectile{Speed: boltSpeed, Lifetime: 2 * time.Second, Compensated: compensated}
	})
}

// eachJudge runs a scenario under each judge, with bolts that are compensated and that are not.
func eachJudge(t *testing.T, scenario func(s *simulation), changes ...func(*room.Config)) {
	for _, judge := range []message.Judge{message.ServerJudge, message.ClientJudge, message.ShadowJudge} {
		for _, compensated := range []bool{false, true} {
			t.Run(fmt.Sprint(judge, " compensated ", compensated), func(t *testing.T) {
				t.Parallel()
				scenario(newSimulation(t, link.Conditions{RTT: 100 * ms}, append([]func(*room.Config){bolt(compensated), judgedBy(judge)}, changes...)...))
			})
		}
	}
}

func (s *simulation) kill(a *client) { s.Damage(sim.Nobody, a.ID, weapons.Fatal) }

// onlyShot returns the verdict on a player's one shot, and its sentence.
func (s *simulation) onlyShot(a *client) (*verdict.Verdict, string) {
	s.Helper()
	shots := s.shotsOf(a)
	s.expect(len(shots) == 1, "got %d shots", len(shots))
	return &shots[0], shots[0].Sentence(s.Game())
}

func TestATargetThatIsGoneBeforeAProjectileArrivesIsTold(t *testing.T) {
	for name, c := range map[string]struct {
		happen func(s *simulation, b *client)
		cause  verdict.Cause
		words  string
	}{
		"dies":      {func(s *simulation, b *client) { s.kill(b) }, verdict.Died, "when client 1 died, "},
		"leaves":    {func(s *simulation, b *client) { s.leave(b) }, verdict.Left, "when client 1 left the room, "},
		"removed":   {func(s *simulation, b *client) { s.Remove(b.ID) }, verdict.Removed, "when client 1 was removed, "},
		"respawns":  {func(_ *simulation, b *client) { b.spawn(at(30, 8), 0) }, verdict.Respawned, "when client 1 respawned, "},
		"teleports": {func(s *simulation, b *client) { s.must(s.Teleport(b.ID, at(30, 8))) }, verdict.Teleported, "when client 1 teleported, "},
		"dies and is back at once": {func(s *simulation, b *client) {
			s.kill(b)
			b.spawn(at(30, 8), 0)
		}, verdict.Died, "when client 1 died, "},
		"leaves its id to another": {func(s *simulation, b *client) {
			s.leave(b)
			s.connect(s.link, core.Config{Name: "Cy"})
		}, verdict.Left, "when client 1 left the room, "},
		"dies, and the round ends": {func(s *simulation, b *client) {
			s.kill(b)
			s.NextRound()
		}, verdict.Died, "into the flight; it was still flying when its round ended"},
		"the round ends": {func(s *simulation, _ *client) { s.NextRound() }, verdict.RoundEnded, " from client 1, when its round ended"},
		"is spawned for the next match": {func(s *simulation, b *client) {
			b.spawn(at(30, 8), 0)
			s.NextMatch()
		}, verdict.RoundEnded, " from client 1, when its round ended"},
	} {
		t.Run(name, func(t *testing.T) {
			eachJudge(t, func(s *simulation) {
				files := s.record()
				a, b := s.join(at(0, 0), 0), s.join(at(20, 0), 180)
				s.join(at(12, 6), 180) // whom the bolt passes, and comes nearer to
				s.run(2 * time.Second)
				a.fireAlong(a.aimAt(b, torso))()
				s.run(100 * ms)
				happened := s.Now()
				c.happen(s, b)
				s.run(3 * time.Second)

				v, sentence := s.onlyShot(a)
				flown := boltSpeed * s.Rate().Duration(happened.Time()-v.Launched).Seconds()
				s.expect(v.Target.Relation == verdict.Unreached && v.Target.Ended == verdict.StintEnd{Cause: c.cause, Time: happened.Time()}, "got %+v", v.Target)
				s.expect(math.Abs(v.Target.Gap-(20-flown)) < 0.5, "after %.1f m of 20 it is said to be %.1f m away", flown, v.Target.Gap)
				s.expect(strings.Contains(sentence, c.words) && v.Finding() == verdict.Gone, "got %s: %q", v.Finding(), sentence)
				s.expect((&verdict.Filter{Target: "client 1"}).Match(v), "the target filter hides %q", sentence)
				told := verdict.Explain(v, s.Game()).Target
				s.expect(told.Relation == "unreached" && told.Ended == c.cause.String() && told.EndedTick == happened, "the JSON has %+v", told)
				report := s.Report()
				s.expect(s.figuresOf(a).Disputed == 0 && report.Weighed() == 0, "the report has %+v", report.Tally)
				checkRecorded(s.TB, files(), s.verdicts)
			})
		})
	}
}

func TestAShotThatLeadsARunnerWhoDiesIsAboutThatRunner(t *testing.T) {
	eachJudge(t, func(s *simulation) {
		a, b := s.duel()
		s.join(at(20, -12), 180)
		b.Right = sim.FullAxis
		s.run(time.Second)
		ahead := s.Body(b.ID).Pos.AddScaled(s.Body(b.ID).Vel, 1.1).Up(1.2)
		s.must(s.Teleport(s.clients[2].ID, at(ahead.X, ahead.Y+2.5)))
		a.fireAlong(geom.AimAlong(ahead.Sub(a.Frame.Eye)))()
		s.kill(b)
		s.run(3 * time.Second)
		v, sentence := s.onlyShot(a)
		s.expect(v.Target.Body == b.ID && v.Target.Relation == verdict.Unreached, "got %q", sentence)
	})
}

func TestADeathThatMadeNoDifferenceIsNoExcuse(t *testing.T) {
	for name, c := range map[string]struct {
		yaw   float64
		after time.Duration
		words string
	}{
		"after a miss":      {2, 1300 * ms, "issed client 1's "},
		"far off the line":  {50, 100 * ms, " from client 1, and not on course to hit, when client 1 died; it then met nothing in 40.0 m"},
		"behind the gunner": {180, 100 * ms, "et nothing in 40.0 m; "},
	} {
		t.Run(name, func(t *testing.T) {
			eachJudge(t, func(s *simulation) {
				a, b := s.duel()
				a.fireAlong(aim(c.yaw, 0))()
				s.run(c.after)
				s.kill(b)
				s.run(3 * time.Second)
				v, sentence := s.onlyShot(a)
				s.expect(v.Finding() == verdict.Miss && strings.Contains(sentence, c.words), "got %s: %q", v.Finding(), sentence)
			})
		})
	}
}

// At no moment of a flight does a death turn a shot that was on target into a miss.
func TestADeathInAnyTickOfAFlightIsNeverToldAsAMiss(t *testing.T) {
	for _, compensated := range []bool{false, true} {
		s := newSimulation(t, link.Conditions{RTT: 100 * ms}, bolt(compensated), immortal, func(c *room.Config) { c.Game.PublishEvery = 3 })
		files := s.record()
		a, b := s.join(at(0, 0), 0), s.join(at(4, 0), 180)
		results := map[verdict.Result]int{}
		for ticks := range 24 {
			b.spawn(at(4, 0), 180)
			s.run(time.Second)
			a.fireAlong(a.aimAt(b, torso))
			s.run(time.Duration(ticks) * tick)
			s.kill(b)
			s.run(2500 * ms)
			v := &s.verdicts[len(s.verdicts)-1]
			results[v.Result()]++
			s.expect(v.Target.Body == b.ID && v.Result() != verdict.Miss, "a death after %d ticks gave %q", ticks, v.Sentence(s.Game()))
		}
		s.expect(results[verdict.Gone] > 5 && results[verdict.Hit] > 2, "got %v", results)
		early := s.verdicts[0].Sentence(s.Game())
		s.expect(compensated || strings.HasPrefix(early, "Was fired ") && strings.Contains(early, " ms after client 1 died"), "got %q", early)
		checkRecorded(t, files(), s.verdicts)
	}
}

func TestARocketThatKillsIsNotToldThatItsTargetDiedFirst(t *testing.T) {
	s := newSimulation(t, link.Conditions{RTT: 100 * ms}, bolt(false), gun(func(w *weapons.Spec) { w.Splash = weapons.Splash{Radius: 5, Damage: 1000} }))
	a, _ := s.duel()
	a.fireAlong(geom.AimAlong(at(18.5, 0).Sub(a.Frame.Eye)))()
	s.run(2 * time.Second)
	v, sentence := s.onlyShot(a)
	s.expect(v.Target.Ended.Cause == verdict.NotEnded && strings.Contains(sentence, "a kill"), "got %q", sentence)
}

func (s *simulation) claimsOf(a *client) (claims []verdict.Verdict) {
	for _, v := range s.verdicts {
		if v.Shooter.Body == a.ID && v.Claim != nil {
			claims = append(claims, v)
		}
	}
	return claims
}

// A client flies its bolt ahead of the server, so its claim kills before the server's bolt is there.
func TestTheShadowJudgeConfirmsAClaimThatKillsBeforeItsOwnProjectileArrives(t *testing.T) {
	play(t, func(s *simulation) {
		files := s.record()
		a, b := s.duel()
		beside := s.join(at(20, 1.5), 180)
		for range 5 {
			b.spawn(at(20, 0), 180)
			beside.spawn(at(20, 1.5), 180)
			s.run(time.Second)
			a.fireAlong(a.aimAt(b, torso))()
			s.run(3 * time.Second)
		}
		report := s.Report()
		extrapolated := 0
		s.expect(report.Confirmed == 10 && report.Weighed() == 10 && s.figuresOf(a).Disputed == 0, "got %+v", report.Tally)
		for _, v := range s.verdicts {
			if v.Target.Extrapolated {
				extrapolated++
				sentence := v.Sentence(s.Game())
				words := "(this shot's claim killed client 1 before the server's copy of the projectile arrived, so the body is taken to have kept its course)"
				if v.Claim != nil {
					words = ", a kill; the server's own trace agrees."
				}
				s.expect(strings.Contains(sentence, words), "got %q", sentence)
			}
		}
		s.expect(extrapolated >= 2, "no claim came before the server's projectile")
		checkRecorded(s.TB, files(), s.verdicts)
	}, bolt(false), judgedBy(message.ShadowJudge), gun(func(w *weapons.Spec) {
		w.Damage = 1000
		w.Splash = weapons.Splash{Radius: 3, Damage: 10}
	}))
}

// Whatever becomes of a target or a round around the moment of an honest claim, that is no dispute.
func TestTheShadowJudgeDisputesNoHonestClaimOnATargetThatGoes(t *testing.T) {
	for name, happen := range map[string]func(s *simulation, b *client){
		"dies":           func(s *simulation, b *client) { s.kill(b) },
		"teleports":      func(s *simulation, b *client) { s.must(s.Teleport(b.ID, at(0, 50))) },
		"respawns":       func(_ *simulation, b *client) { b.spawn(at(0, 50), 0) },
		"is removed":     func(s *simulation, b *client) { s.Remove(b.ID) },
		"the round ends": func(s *simulation, _ *client) { s.NextRound() },
	} {
		for _, compensated := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " compensated ", compensated), func(t *testing.T) {
				t.Parallel()
				s := newSimulation(t, link.Conditions{RTT: 100 * ms}, bolt(compensated), immortal, judgedBy(message.ShadowJudge),
					gun(func(w *weapons.Spec) { w.Splash = weapons.Splash{Radius: 3, Damage: 10} }))
				a := s.join(at(0, 0), 0)
				b := s.join(at(6, 0), 180)
				beside := s.join(at(6, 1.5), 180)
				for ticks := 8; ticks < 32; ticks++ {
					b.spawn(at(6, 0), 180)
					s.run(time.Second)
					a.fireAlong(a.aimAt(b, torso))
					s.run(time.Duration(ticks) * tick)
					happen(s, b)
					s.run(time.Second)
				}
				s.run(8 * time.Second)
				claims := s.claimsOf(a)
				for _, v := range claims {
					s.expect(v.Finding() != verdict.Disputed, "got %q", v.Sentence(s.Game()))
				}
				report := s.Report()
				s.expect(len(claims) > 30 && report.Confirmed > 5 && report.Weighed() == report.Confirmed && s.Status(beside.ID).Alive(), "%d claims gave %+v", len(claims), report.Tally)
			})
		}
	}
}
