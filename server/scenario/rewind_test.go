package scenario

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// rewoundAsDrawn fires a shot, and checks that the server tested the very pose
// that was on screen and came to the same result.
func (a *client) rewoundAsDrawn(target *client, toward geom.Aim) verdict.Verdict {
	s := a.simulation
	s.Helper()
	drawn := *a.Sees(target.ID)
	shot := a.fireAlong(toward)()
	v := s.verdicts[len(s.verdicts)-1]
	s.expect(v.Clamp == history.Unclamped && slices.Contains(v.Bodies, drawn), "drew %+v; the verdict is %+v", drawn, v)
	want := shot.Predicted
	got := v.Bullets[0]
	s.expect(got.Met == want.Result && got.Body == want.Target && got.Hitbox == want.Hitbox && got.Distance == float64(float32(want.Distance)) && !shot.Surprise(),
		"predicted %+v, and got %+v", want, got)
	return v
}

func TestEdgeShotsAtAFastTarget(t *testing.T) {
	t.Parallel()
	for name, publishing := range map[string]func(*room.Config){
		"every tick": unchanged,
		"coarse": func(c *room.Config) {
			c.Game.PublishEvery = 2
			c.Game.MaxRewind = 500 * ms
			c.Thresholds = room.Thresholds{Distance: 0.3, Angle: geom.Degrees(5), MaxInterval: 100 * ms}
		},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *simulation) {
				a, b := s.duel()
				every := s.cfg.Game.PublishEvery
				a.down.filter = func(datagram []byte) []byte {
					if s.Now()/every%4 == 0 {
						return nil
					}
					return datagram
				}
				b.Input = sim.Input{Forward: sim.FullAxis, Buttons: sim.Sprint | sim.Jump}
				b.EachFrame = func() { b.Aim.Yaw += geom.Degrees(0.5) }
				s.run(5 * time.Second)

				acrossLoss := 0
				for i := range 60 {
					box := a.hitbox(b, head)
					inside := i%2 == 0
					side := geom.Vec3{Z: 1}.Cross(box.B.Sub(a.Frame.Eye)).Unit()
					reach := box.Radius + map[bool]float64{true: -0.001, false: 0.001}[inside]
					v := a.rewoundAsDrawn(b, geom.AimAlong(box.B.AddScaled(side, reach).Sub(a.Frame.Eye)))
					s.expect((v.Bullets[0].Met == weapons.Hit) == inside, "1 mm from the edge, inside %v: %v", inside, v.Bullets[0].Met)
					if v.Used.To-v.Used.From > every {
						acrossLoss++
					}
					s.run(time.Duration(i) * ms)
				}
				s.expect(acrossLoss > 5, "only %d views spanned a lost snapshot", acrossLoss)
			}, immortal, publishing)
		})
	}
}

func TestAStrafingShooterFiresFromItsCamera(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		for i := range 40 {
			a.Right = int8(i/4%2*254 - 127)
			a.Buttons = sim.Buttons(i % 3)
			s.run(time.Duration(30+i) * ms)
			eye := a.Frame.Eye
			v := a.rewoundAsDrawn(b, a.aimAt(b, 0))
			s.expect(v.Origin == eye && v.Bullets[0].Met == weapons.Hit, "the camera was at %v: %+v", eye, v)
		}
	}, immortal, func(c *room.Config) {
		c.Game.Weapons[0].Multipliers = nil
		wire := geom.Segment{A: geom.Vec3{Z: 1}, B: geom.Vec3{Z: 1.01}}
		c.Game.Kinds[0].Shape.Hitboxes = []sim.Hitbox{{Part: "pin", Radius: 0.002, Standing: wire, Crouched: wire}}
	})
}

func TestThePartSeenIsThePartHit(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		b.Buttons = sim.Crouch
		s.until("the target is down", func() bool { return s.Body(b.ID).Crouch > 0.3 })
		s.expect(a.Sees(b.ID).Pose.Crouch == 0, "the shooter has seen the crouch")
		a.checkHit(b, head)

		b.Input = sim.Input{Aim: aim(150, 0)}
		s.run(time.Second)
		b.EachFrame = func() { b.Aim.Yaw += geom.Degrees(6) }
		s.until("the target is drawn at the wrap", func() bool { return a.Sees(b.ID).Pose.Aim.Yaw.Abs() > geom.Degrees(174) })
		a.checkHit(b, leftArm)
	}, immortal)
}

func TestALateShotDoesNotHurtTheNextLife(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		for _, pos := range []geom.Vec3{at(20, 0), at(40, 30)} { // on the same spot, and elsewhere
			settled := a.fireAlong(a.aimAt(b, torso))
			s.Damage(sim.Nobody, b.ID, 100)
			b.spawn(pos, 180)
			ack := settled().Ack
			s.expect(ack.Result == weapons.Gone && ack.Damage == 0 && s.Status(b.ID).Health == 100, "got %+v", ack)
			s.run(time.Second)
		}
		a.checkHit(b, torso)
	})
}

// corkscrew flies along +Y at 300 m/s, rolling once a second.
type corkscrew struct{}

func (corkscrew) Step(b sim.Body, in sim.Input, env *sim.Env) sim.Body {
	b.Aim = in.Aim
	if in.Forward > 0 {
		b.Pos.Y += float64(300 * env.Dt)
		b.Facing.Roll += geom.Degrees(360 * env.Dt)
	}
	return b
}

func flying(c *room.Config) {
	wing := geom.Segment{A: geom.Vec3{Y: 5}, B: geom.Vec3{Y: 6}}
	c.Movers = sim.Movers{"corkscrew": func([]float64) (sim.Mover, error) { return corkscrew{}, nil }}
	c.Game.Kinds[0].Mover = sim.MoverSpec{Name: "corkscrew"}
	c.Game.Kinds[0].Shape.Hitboxes = []sim.Hitbox{{Part: "wing tip", Radius: 0.2, Standing: wing, Crouched: wing}}
	c.Game.TickRate = 20
	c.Game.MaxRewind = 600 * ms
	c.Game.Precision.FacingBits = 12
	c.Game.Weapons[0].Range = 10_000
	c.Game.Weapons[0].Multipliers = nil
}

func TestARollingAircraftAtTwentyTicksIsRewindable(t *testing.T) {
	play(t, func(s *simulation) {
		a := s.join(at(0, 0).Up(100), 0)
		b := s.join(at(200, -2000).Up(100), 90)
		b.Forward = sim.FullAxis
		s.run(3 * time.Second)
		// The quaternion of a roll changes sign each time that it passes 180°.
		last := a.Sees(b.ID).Pose.Facing.Euler().Roll
		a.EachFrame = func() {
			roll := a.Sees(b.ID).Pose.Facing.Euler().Roll
			s.expect(roll-last > -geom.Degrees(0.01) && roll-last < geom.Degrees(60), "rolled from %v° to %v°", last.Degrees(), roll.Degrees())
			last = roll
		}
		for range 30 {
			v := a.rewoundAsDrawn(b, a.aimAt(b, 0))
			s.expect(v.Bullets[0].Met == weapons.Hit, "got %+v", v)
		}
	}, immortal, flying)
}

func TestATeleportIsNeverInterpolated(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		seen := map[geom.Vec3]bool{}
		a.EachFrame = func() { seen[a.Sees(b.ID).Pose.Pos] = true }
		b.EachFrame = func() { seen[b.Frame.Self.Pose.Pos] = true }
		for i := range 10 {
			settled := a.fireAlong(a.aimAt(b, torso))
			s.Teleport(b.ID, at(20, float64((i+1)%2)))
			s.expect(settled().Ack.Result == weapons.Gone, "a shot crossed a teleport")
			s.run(500*ms + time.Duration(i)*ms)
		}
		s.expect(len(seen) == 2 && b.Stats().Correction.Count == 0, "drawn at %v", seen)
	}, func(c *room.Config) {
		c.Game.TickRate = 20
		c.Game.MaxRewind = 600 * ms
	})
}

func TestMutualLethalShots(t *testing.T) {
	t.Parallel()
	for _, trades := range []bool{false, true} {
		t.Run(fmt.Sprint("trades ", trades), func(t *testing.T) {
			play(t, func(s *simulation) {
				quick := s.link
				quick.RTT = 20 * ms
				near := s.joinOver(quick, at(0, 0), 0)
				far := s.join(at(20, 0), 180)
				// A shot lands about half its shooter's RTT after it is fired.
				for _, c := range []struct {
					farLeads      time.Duration
					winner, loser *client
				}{{0, near, far}, {s.link.RTT/2 + 35*ms, far, near}} {
					near.spawn(at(0, 0), 0)
					far.spawn(at(20, 0), 180)
					s.run(2 * time.Second)
					shots := map[*client]func() core.Shot{far: far.fireAlong(far.aimAt(near, head))}
					s.run(c.farLeads)
					shots[near] = near.fireAlong(near.aimAt(far, head))

					first := shots[c.winner]().Ack
					second := shots[c.loser]().Ack
					s.expect(first.Fatal && first.Tick < second.Tick, "the first shot got %+v, the second %+v", first, second)
					s.expect(second.Fatal == trades && (trades || second.Result == weapons.Dead), "the second shot got %+v", second)
					s.expect(s.Status(c.winner.ID).Alive() != trades && !s.Status(c.loser.ID).Alive(), "the wrong players live")
				}
			}, func(c *room.Config) {
				c.Trades = trades
				c.Game.Weapons[0].Damage = 100
			})
		})
	}
}

func TestARunnersTradeStartsWhereItsPlayerWas(t *testing.T) {
	t.Parallel()
	for name, view := range map[string]func(*room.Config){"first person": unchanged, "third person": thirdPerson} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *simulation) {
				a, b := s.duel()
				a.Right = sim.FullAxis
				a.EachFrame = func() { a.Aim = geom.AimAlong(a.hitbox(b, torso).B.Sub(a.Frame.Camera)) }
				for _, unaware := range []time.Duration{0, 30 * ms} {
					a.spawn(at(0, 0), 0)
					s.run(time.Second)
					s.Damage(b.ID, a.ID, weapons.Fatal)
					s.run(unaware)
					shot := a.fireAlong(a.Aim)()
					s.expect(shot.Ack.Result == weapons.Hit && shot.Origin.Dist(shot.Ack.Origin) < 0.01, "%v after its death: %+v", unaware, shot)
				}
			}, view, func(c *room.Config) { c.Trades = true })
		})
	}
}

func TestAShotNeverStartsFromWithinATeleport(t *testing.T) {
	play(t, func(s *simulation) {
		a, _ := s.duel()
		a.Trigger = true
		for i := range 60 {
			s.Teleport(a.ID, at(0, float64(i%2*10)))
			s.run(5 * tick)
		}
		for _, v := range s.shotsOf(a) {
			s.expect(v.Origin.Y == 0 || v.Origin.Y == 10, "fired from %v", v.Origin)
		}
		s.expect(len(s.shotsOf(a)) > 30, "only %d shots", len(s.shotsOf(a)))
	}, immortal)
}
