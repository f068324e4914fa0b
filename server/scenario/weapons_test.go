package scenario

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func gun(change func(w *weapons.Spec)) func(*room.Config) {
	return func(c *room.Config) { change(&c.Game.Weapons[0]) }
}

func TestATargetCrossesThePathOfAProjectile(t *testing.T) {
	t.Parallel()
	for _, compensated := range []bool{true, false} {
		t.Run(fmt.Sprint("compensated ", compensated), func(t *testing.T) {
			play(t, func(s *simulation) {
				a, b := s.duel()
				// The nearer crossing is over by the time that the shot arrives; the further one is not.
				for _, distance := range []float64{3, 30} {
					for _, lead := range []bool{true, false} {
						b.spawn(at(distance, -20), 90)
						b.Input = sim.Input{Forward: sim.FullAxis, Aim: b.Aim, Buttons: sim.Sprint}
						s.run(time.Second)
						// The bullet flies along +X, fired when the target as drawn will meet it, or is in its path now.
						ahead := map[bool]float64{true: 8 * distance / 30}[lead]
						s.until("the moment", func() bool { return a.Sees(b.ID).Pose.Pos.Y > -ahead-0.07 })
						a.Events = nil
						a.fireAlong(geom.AimAlong(geom.Vec3{X: distance, Z: -0.5}))
						s.until("it lands", func() bool { return len(received[*message.Landed](a)) > 0 })
						hit := received[*message.Landed](a)[0].Result == weapons.Hit
						s.expect(hit == (lead && compensated), "at %v m, leading %v: hit %v", distance, lead, hit)
					}
				}
			}, gun(func(w *weapons.Spec) {
				w.Projectile = weapons.Projectile{Speed: 30, Lifetime: 2 * time.Second, Compensated: compensated}
			}))
		})
	}
}

func TestABombLandsOnOneSpotAndItsSplashHurtsEachOnce(t *testing.T) {
	play(t, func(s *simulation) {
		carrier := s.join(at(0, 0), 0)
		s.run(time.Second)
		carrier.Input = sim.Input{Forward: sim.FullAxis, Buttons: sim.Sprint}
		s.until("the moment", func() bool { return carrier.Frame.Eye.X > 10 })
		carrier.fireAlong(aim(0, 90))() // straight up: only the carrier's speed takes it anywhere
		carrier.Right = sim.FullAxis

		// These all join while it is in the air. It comes down near x = 42.7.
		near := s.join(at(42.7, 1), 0)
		middle := s.join(at(42.7, 5), 0)
		shielded := s.join(at(42.7, -3), 0)
		far := s.join(at(42.7, 12), 0)
		paths := map[*client][]geom.Vec3{}
		for _, a := range s.clients {
			a.EachFrame = func() {
				for _, p := range a.Frame.Projectiles {
					paths[a] = append(paths[a], p.Pos)
				}
			}
		}
		s.run(5 * time.Second)

		landed := received[*message.Landed](carrier)[0]
		s.expect(landed.Result == weapons.Wall && math.Abs(landed.Point.X-42.7) < 0.5 && math.Abs(landed.Point.Z) < 1e-6, "landed %+v", landed)
		for _, a := range s.clients {
			path := paths[a]
			s.expect(len(received[*message.Landed](a)) == 1 && *received[*message.Landed](a)[0] == *landed, "client %d was told %+v", a.ID, a.Events)
			s.expect(len(path) > 60 && path[len(path)-1].Dist(landed.Point) < 0.5 && path[len(path)-1].Z >= 0, "client %d drew it last at %v", a.ID, path[len(path)-1])
		}
		hits := received[*message.Hit](far)
		s.expect(len(hits) == 2 && !s.Status(near.ID).Alive(), "the hits are %+v", hits)
		s.expect(math.Abs(float64(s.Status(middle.ID).Health)-(100-80*(1-4.8/10))) < 2, "5 m away, %d health is left", s.Status(middle.ID).Health)
		s.expect(s.Status(shielded.ID).Health == 100 && s.Status(far.ID).Health == 100, "the blast went through a wall, or too far")
	}, walls(at(38, -2), at(48, -2)), gun(func(w *weapons.Spec) {
		w.Projectile = weapons.Projectile{Speed: 20, Inherit: 1, Gravity: 10, Lifetime: 10 * time.Second}
		w.Splash = weapons.Splash{Radius: 10, Damage: 80, Lethal: 2}
	}))
}

func TestATracerIsDrawnWhereTheBulletIsAndEndsWhereItHits(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.join(at(0, 0), 0), s.join(at(60, 0), 180)
		s.run(2 * time.Second)
		drawn := map[*client][]core.Projectile{}
		for _, c := range s.clients {
			c.EachFrame = func() {
				s.expect(len(c.Frame.Projectiles) <= 1, "one bullet is drawn as %+v", c.Frame.Projectiles)
				drawn[c] = append(drawn[c], c.Frame.Projectiles...)
			}
		}
		a.fireAlong(a.aimAt(b, torso))
		s.run(2 * time.Second)
		own, seen := drawn[a], drawn[b]
		s.expect(own[0].Pos.X < 1.5 && own[0].ShotRef == seen[0].ShotRef, "the shooter first drew %+v", own[0])
		s.expect(seen[0].Pos.X > 60*s.link.RTT.Seconds(), "the target first drew it at %v, where it was long before", seen[0].Pos)
		for _, path := range drawn {
			last := path[len(path)-1].Pos.X
			s.expect(last > 58.5 && last < 60 && slices.IsSortedFunc(path, func(p, q core.Projectile) int { return int(p.Pos.X - q.Pos.X) }), "drawn last at %v", last)
		}
		s.expect(len(received[*message.Fired](a)) == 0 && len(received[*message.Fired](b)) == 1 && s.Status(b.ID).Health == 78, "the shooter's events are %+v", a.Events)
	}, gun(func(w *weapons.Spec) { w.Projectile = weapons.Projectile{Speed: 60, Lifetime: 5 * time.Second} }))
}

func TestPelletsAddUpToOneHitAndOneAck(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.join(at(0, 0), 0), s.join(at(3, 0), 180)
		s.run(2 * time.Second)
		shot := a.fireAlong(a.aimAt(b, torso))()
		s.run(time.Second)
		hits := received[*message.Hit](a)
		shown := received[*message.Fired](b)
		s.expect(shot.Ack.Damage == 8*5 && len(hits) == 1 && hits[0].Damage == 40 && len(a.Settled) == 1, "got %+v and %+v", shot.Ack, hits)
		s.expect(len(shot.Bullets) == 8 && shot.Bullets[0] != shot.Bullets[1], "the pellets are %v", shot.Bullets)
		s.expect(math.Abs(shot.Ack.Origin.Add(shot.Bullets[0]).X-2.83) < 0.03, "a pellet ends at %v", shot.Ack.Origin.Add(shot.Bullets[0]))
		sameEnd := func(own, seen geom.Vec3) bool {
			return shot.Ack.Origin.Add(own).Dist(shown[0].Origin.Add(seen)) < 0.055
		}
		lost := len(shown) == 0 && s.link.Loss > 0
		s.expect(lost || len(shown) == 1 && slices.EqualFunc(shot.Bullets, shown[0].Bullets, sameEnd), "they were shown as %+v", shown)
	}, gun(func(w *weapons.Spec) {
		w.Pellets = 8
		w.Damage = 10
		w.Spread = geom.Degrees(1)
		w.Falloff = weapons.Falloff{From: 1, To: 2, Factor: 0.5}
	}))
}

func TestFireModesAndRecoil(t *testing.T) {
	t.Parallel()
	for mode, want := range map[weapons.FireMode][]float64{ // degrees of recoil, in a long pull and then a short one
		weapons.Semi:      {0, 0},
		weapons.Burst:     {0, 1, 2, 0, 1, 2},
		weapons.Automatic: {0, 1, 2, 2, 2, 0},
	} {
		t.Run(fmt.Sprint("mode ", mode), func(t *testing.T) {
			withEachTrigger(t, func(s *simulation, pull func(*client, bool)) {
				a, _ := s.duel()
				for _, length := range []time.Duration{450 * ms, 40 * ms} {
					pull(a, true)
					s.run(length)
					pull(a, false)
					s.run(time.Second)
				}
				var got []float64
				for _, shot := range a.Settled {
					s.expect(shot.Ack.Held || shot.Ack.Aim == shot.Aim, "predicted %v, and got %+v", shot.Aim, shot.Ack)
					got = append(got, math.Round(shot.Ack.Aim.Pitch.Degrees()))
				}
				s.expect(slices.Equal(got, want), "the shots rose by %v, want %v", got, want)
			}, immortal, gun(func(w *weapons.Spec) {
				w.Mode = mode
				w.Recoil = []geom.Aim{{}, aim(0, 1), aim(0, 2)}
				w.RecoilReset = 300 * ms
				if mode == weapons.Burst {
					w.Burst = 3
					w.BurstPause = 400 * ms
				}
			}))
		})
	}
}

func TestReloadSwitchAndFireRaceUnderLoss(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		r := rand.New(rand.NewPCG(5, 5))
		effects := map[weapons.ShotID]int{}
		a.EachFrame = func() {
			for _, shot := range a.Frame.Fired {
				effects[shot.ID]++
			}
			a.Buttons = 0
			if r.IntN(8) == 0 {
				a.Trigger = r.IntN(3) > 0
			}
			switch r.IntN(50) {
			case 0:
				a.Buttons = sim.Reload
			case 1:
				a.Slot = uint8(r.IntN(4)) // one of which it does not have
			}
		}
		for range 60 { // runs of loss that outlast the input buffer, and some the rewind cap
			s.run(850 * ms)
			a.up.filter = dropAll
			s.run(time.Duration(r.IntN(400)) * ms)
			a.up.filter = nil
		}
		a.EachFrame = nil
		a.Trigger = false
		a.Buttons = 0
		s.run(3 * time.Second)

		spent := make([]int, 3)
		refused := 0
		for _, shot := range a.Settled {
			s.expect(effects[shot.ID] == 1, "shot %d played %d times", shot.ID, effects[shot.ID])
			effects[shot.ID] = 0
			if shot.Ack.Result.Refused() {
				refused++
			} else {
				spent[shot.Weapon]++
			}
		}
		s.expect(len(a.Settled) == a.fired && refused > 0 && refused < a.fired/5, "%d shots, %d acks, %d refusals", a.fired, len(a.Settled), refused)
		unseen := a.fired - refused - len(received[*message.Fired](b)) // a tracer is lost with its snapshot
		s.expect(unseen >= 0 && unseen <= min(b.Stats().Lost, a.fired/4), "the other player missed %d shots", unseen)
		s.expect(a.Frame.Arms == a.Frame.Confirmed && b.Sees(a.ID).Weapon == a.Frame.Arms.Slot, "predicted %+v, confirmed %+v", a.Frame.Arms, a.Frame.Confirmed)
		for slot, ammo := range a.Frame.Confirmed.Ammo[:3] {
			s.expect(spent[slot] > 10 && spent[slot]+ammo.Rounds+ammo.Reserve == 6+500, "slot %d fired %d and has %+v", slot, spent[slot], ammo)
		}
	}, immortal, func(c *room.Config) {
		w := c.Game.Weapons[0]
		w.Magazine = 6
		w.Reserve = 500
		w.Reload = 400 * ms
		w.Draw = 150 * ms
		semi, burst := w, w
		semi.Name = "semi"
		semi.Mode = weapons.Semi
		burst.Name = "burst"
		burst.Mode = weapons.Burst
		burst.Burst = 3
		burst.BurstPause = 300 * ms
		c.Game.Weapons = []weapons.Spec{w, semi, burst}
		c.Game.Loadouts[0].Weapons = []uint8{0, 1, 2}
	})
}
