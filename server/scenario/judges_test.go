package scenario

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/weapontest"
)

func judgedBy(judge message.Judge) func(*room.Config) {
	return func(c *room.Config) { c.Judge = judge }
}

// weave makes a player strafe and jump without end, and track another with the
// trigger down while *firing is set.
func (a *client) weave(target *client, firing *bool) {
	a.EachFrame = func() {
		leg := int(a.simulation.now / (700*ms + time.Duration(a.ID)*130*ms))
		a.Right = int8(sim.FullAxis * (leg%2*2 - 1))
		a.Buttons = map[bool]sim.Buttons{true: sim.Jump}[leg%5 == 0]
		a.Trigger = *firing
		if a.Sees(target.ID) != nil {
			a.Aim = a.aimAt(target, leg%2)
		}
	}
}

// sendEvent sends an event that the client core did not.
func (a *client) sendEvent(event message.Event) { a.up.SendEvent(wire.AppendEvent(nil, event)) }

// claimOn returns a claim of a direct hit on another player, where it is drawn.
func (a *client) claimOn(other *client, shot weapons.ShotID, hitbox uint8) *message.Claim {
	body := a.Sees(other.ID)
	return &message.Claim{Shot: shot, Target: other.ID, Life: body.Life, Pos: body.Pose.Pos, Direct: true, Hitbox: hitbox, Distance: 20}
}

func weaponSorts() map[string]func(*weapons.Spec) {
	flying := func(compensated bool) weapons.Projectile {
		return weapons.Projectile{Speed: 200, Gravity: 5, Lifetime: time.Second, Compensated: compensated}
	}
	return map[string]func(*weapons.Spec){
		"rifle": func(w *weapons.Spec) { w.Spread = weapontest.Rifle().Spread },
		"pellets": func(w *weapons.Spec) {
			w.Spread = geom.Degrees(2)
			w.Pellets = 8
		},
		"bolts": func(w *weapons.Spec) {
			w.Spread = geom.Degrees(0.3)
			w.Projectile = flying(true)
		},
		"rockets": func(w *weapons.Spec) {
			w.Projectile = flying(true)
			w.Splash = weapons.Splash{Radius: 3, Damage: 20}
			w.Projectile.Fuse = 0.5
		},
	}
}

func TestTheShadowJudgeConfirmsHonestClaims(t *testing.T) {
	t.Parallel()
	for name, arm := range weaponSorts() {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *simulation) {
				a, b := s.duel()
				firing := true
				a.weave(b, &firing)
				b.weave(a, &firing)
				s.run(20 * time.Second)
				firing = false
				s.run(4 * time.Second)

				report := s.Report()
				claims := a.Stats().Claims + b.Stats().Claims
				s.expect(claims > 30 && report.Claims[message.Settled] == claims && report.Weighed() == claims, "of %d claims: %+v", claims, report.Tally)
				if s.clean() {
					s.expect(report.Confirmed == claims && report.Overclaimed == 0 && report.Unclaimed == 0, "of %d claims: %+v", claims, report.Tally)
				}
				s.expect(report.Agreement() > 0.98 && !report.Players[0].Suspect && !report.Players[1].Suspect, "the report is %+v", report)
				s.expect(len(received[*message.Hit](a)) == claims, "%d claims made %d hits", claims, len(received[*message.Hit](a)))
			}, judgedBy(message.ShadowJudge), immortal, gun(arm))
		})
	}
}

func TestAHundredSwitchesUnderFireLeaveTheBooksInBalance(t *testing.T) {
	t.Parallel()
	for name, projectile := range map[string]weapons.Projectile{"hitscan": {}, "projectiles": {Speed: 40, Lifetime: time.Second}} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *simulation) {
				// Nobody moves, so under every judge each shot hits for 1.
				a, b := s.duel()
				for shooter, target := range map[*client]*client{a: b, b: a} {
					shooter.Aim = shooter.aimAt(target, torso)
					shooter.Trigger = true
				}
				random := rand.New(rand.NewPCG(1, 2))
				for range 100 {
					s.run(time.Duration(random.IntN(600)) * ms)
					s.SetJudge((s.Judge() + 1 + message.Judge(random.IntN(2))) % 3)
				}
				a.Trigger = false
				b.Trigger = false
				s.run(4 * time.Second)

				for shooter, target := range map[*client]*client{a: b, b: a} {
					fired := len(s.shotsOf(shooter))
					claimed := shooter.Stats().Claims - shooter.Stats().Rejected
					s.expect(claimed > fired/3 && claimed < fired*5/6, "%d of %d shots were claimed", claimed, fired)
					s.expect(len(shooter.Settled) == shooter.fired && shooter.Unsettled() == 0, "%d shots got %d acks", shooter.fired, len(shooter.Settled))
					s.expect(s.Status(target.ID).Health == 1_000_000-fired && target.Frame.Self.Health == 1_000_000-fired,
						"%d shots left %d health, drawn as %d", fired, s.Status(target.ID).Health, target.Frame.Self.Health)
					s.expect(shooter.Frame.Arms.Rounds() == 1_000_000-fired && shooter.Frame.Confirmed.Rounds() == 1_000_000-fired, "%d shots left %+v", fired, shooter.Frame.Arms)
					s.expect(len(received[*message.Judging](shooter)) == 101 && shooter.Judge() == s.Judge(), "told of %d judges", len(received[*message.Judging](shooter)))
				}
			}, immortal, gun(func(w *weapons.Spec) {
				w.Projectile = projectile
				w.Recoil = nil
			}))
		})
	}
}

func TestAClientThatInventsClaimsStandsOutWithinTwentyShots(t *testing.T) {
	for name, lie := range map[string]func(liar, victim *client, n int){
		"for shots that miss": func(liar, victim *client, _ int) {
			if shot, ok := liar.Fire(aim(10, 0)); ok {
				liar.sendEvent(liar.claimOn(victim, shot.ID, torso))
			}
		},
		"for no shot": func(liar, victim *client, n int) { liar.sendEvent(liar.claimOn(victim, weapons.ShotID(1000+n), torso)) },
		"for the head": func(liar, victim *client, n int) {
			liar.sendEvent(liar.claimOn(victim, weapons.ShotID(1+n), head))
			liar.Fire(liar.aimAt(victim, torso))
		},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *simulation) {
				liar, honest := s.duel()
				honest.Aim = honest.aimAt(liar, torso)
				honest.Trigger = true
				for n := range 20 {
					lie(liar, honest, n)
					s.run(500 * ms)
				}
				rows := s.Report().Players
				s.expect(rows[liar.ID].Suspect && !rows[honest.ID].Suspect && rows[honest.ID].Confirmed > 20, "the players are %+v", rows)
				if miss := rows[liar.ID]; miss.Missed > 0 {
					s.expect(math.Abs(miss.MissMean-3.2) < 0.3, "10° at 20 m missed by %v m", miss.MissMean)
				}
			}, judgedBy(message.ShadowJudge), immortal, gun(func(w *weapons.Spec) { w.Damage = 10 }))
		})
	}
}

func TestEachCheckOfABinaryClaim(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*message.Claim)
		want   message.Outcome
	}{
		"as it was":           {func(*message.Claim) {}, message.Settled},
		"in another life":     {func(m *message.Claim) { m.Life++ }, message.TargetDead},
		"of nobody":           {func(m *message.Claim) { m.Target = 200 }, message.TargetDead},
		"3 m from the target": {func(m *message.Claim) { m.Pos.Y += 3 }, message.TooFar},
		"of no shot":          {func(m *message.Claim) { m.Shot += 50 }, message.NoShot},
		"of a second bullet":  {func(m *message.Claim) { m.Bullet = 1 }, message.NoShot},
		"of a blast":          {func(m *message.Claim) { m.Splash = 90 }, message.TooStrong},
		"of the shooter's own": {func(m *message.Claim) {
			m.Target = 0
			m.Pos = geom.Vec3{}
		}, message.NoShot},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *simulation) {
				a, b := s.duel()
				claim := a.claimOn(b, a.fireAlong(aim(90, 0))().ID, torso)
				c.change(claim)
				a.sendEvent(claim)
				s.run(4 * time.Second)
				var want message.Outcomes
				want[c.want]++
				s.expect(s.Report().Claims == want, "the outcomes are %v", s.Report().Claims)
				s.expect((s.Status(b.ID).Health < 100) == (c.want == message.Settled), "%d health is left", s.Status(b.ID).Health)
				rejected := received[*message.Rejected](a)
				s.expect(c.want.Rejected() == (len(rejected) == 1 && rejected[0].Outcome == c.want), "the client was told %+v", rejected)
			}, judgedBy(message.ClientJudge))
		})
	}
}

func TestABulletSettlesOnceAndTheServersShotsTakeNoClaims(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		c := s.join(at(20, 5), 180)
		s.run(time.Second)
		shot := a.fireAlong(a.aimAt(b, torso))()
		s.expect(shot.Claimed && shot.Ack.Result == weapons.Deferred && !shot.Surprise() && shot.Ack.Aim == shot.Aim, "the shot is %+v", shot)
		a.sendEvent(a.claimOn(b, shot.ID, head))
		a.sendEvent(a.claimOn(c, shot.ID, head))
		s.run(time.Second)
		s.expect(s.Report().Claims[message.Repeated] == 2, "the outcomes are %v", s.Report().Claims)

		s.SetJudge(message.ServerJudge)
		s.until("the client knows of the switch", func() bool { return a.Judge() == message.ServerJudge })
		a.sendEvent(a.claimOn(c, a.fireAlong(aim(90, 0))().ID, head))
		s.run(time.Second)
		s.expect(s.Report().Claims[message.Overruled] == 1 && len(received[*message.Hit](c)) == 1, "the outcomes are %v", s.Report().Claims)
	}, judgedBy(message.ClientJudge), gun(weaponSorts()["rifle"]))
}

func TestAClaimedBlastHurtsItsShooterAndNeverOutlastsItsRound(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.join(at(0, 0), 0), s.join(at(3, 1), 180)
		s.run(2 * time.Second)
		a.fireAlong(aim(0, -45))
		s.run(2 * time.Second)
		s.expect(s.Report().Confirmed == 2 && s.Status(a.ID).Health < 100 && s.Status(b.ID).Health < 100, "the report is %+v", s.Report())

		a.fireAlong(aim(0, 90))()
		s.NextRound()
		s.run(6 * time.Second)
		s.expect(a.Stats().Claims == 2 && len(a.Frame.Projectiles) == 0, "%d claims were sent", a.Stats().Claims)
	}, judgedBy(message.ShadowJudge), gun(func(w *weapons.Spec) {
		w.Projectile = weapons.Projectile{Speed: 20, Gravity: 10, Lifetime: 10 * time.Second}
		w.Splash = weapons.Splash{Radius: 5, Damage: 50}
	}))
}

func TestAHitscanMissIsMeasuredPastTheBodyThatStoppedTheServersBullet(t *testing.T) {
	play(t, func(s *simulation) {
		a, near := s.duel()
		far := s.join(at(30, 0), 180)
		s.run(time.Second)
		a.sendEvent(a.claimOn(far, 1, torso))
		a.fireAlong(a.aimAt(near, torso))
		s.run(2 * time.Second)
		report := s.Report()
		s.expect(report.Missed == 1 && report.Wild == 0 && report.MissMax < 0.1, "the report is %+v", report.Tally)
	}, judgedBy(message.ShadowJudge))
}
