package scenario

import (
	"fmt"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// shutDoors are doors across the X axis that shut on a player at the origin after 10 s, and stay shut as long.
func shutDoors() map[string][]func(*room.Config) {
	leaf := func(thickness, from, to, travel float64) sim.Cover {
		box := geom.Box{Min: at(-thickness/2, from), Max: at(thickness/2, to).Up(2.6)}
		return sim.Cover{Box: box, Travel: at(0, travel), Move: 100 * ms, Wait: 10 * time.Second}
	}
	frame := walls(at(-3, 0.4), at(3, 0.4))
	gate := leaf(0.6, -3, 3, 0)
	gate.Box = gate.Box.Shift(geom.Vec3{Z: 2.5})
	gate.Travel = geom.Vec3{Z: -2.5}
	return map[string][]func(*room.Config){
		"thin":   {frame, covers(leaf(0.2, -6, -1, 1.4))},
		"thick":  {frame, covers(leaf(2, -6, -1, 1.4))},
		"double": {covers(leaf(0.8, -6, -1, 1), leaf(0.8, 1, 6, -1))},
		"gate":   {covers(gate)},
	}
}

// damageOfShotAt returns the damage that one shot at a victim's torso does to it.
func (a *client) damageOfShotAt(victim *client) int {
	before := a.simulation.Status(victim.ID).Health
	torso := a.hitbox(victim, torso)
	a.fireAlong(geom.AimAlong(torso.A.Lerp(torso.B, 0.5).Sub(a.Frame.Camera)))
	a.simulation.run(time.Second)
	return before - a.simulation.Status(victim.ID).Health
}

func TestADoorThatShutsOnAPlayerNeitherHidesNorDisarmsIt(t *testing.T) {
	t.Parallel()
	slow := weapons.Projectile{Speed: 25, Lifetime: time.Second}
	guns := map[string]func(*room.Config){
		"rifle": unchanged,
		"muzzle": gun(func(w *weapons.Spec) {
			w.FromMuzzle = true
			w.Muzzle = geom.Vec3{X: 0.5, Z: -0.2}
		}),
		"projectile":  gun(func(w *weapons.Spec) { w.Projectile = slow }),
		"compensated": gun(func(w *weapons.Spec) { w.Projectile = slow; w.Projectile.Compensated = true }),
	}
	for doorName, door := range shutDoors() {
		for gunName, gun := range guns {
			for _, judge := range []message.Judge{message.ServerJudge, message.ClientJudge} {
				t.Run(fmt.Sprint(doorName, "/", gunName, "/", judge), func(t *testing.T) {
					s := newSimulation(t, link.Conditions{RTT: 100 * ms}, append(door, immortal, gun, judgedBy(judge))...)
					files := s.record()
					inside := s.join(at(0, 0), 0)
					east := s.join(at(8, -1), 180)
					west := s.join(at(-8, -4), 0)
					s.Reveal(west.ID, east.ID, true) // to be aimed at through the door
					s.run(11 * time.Second)
					for _, other := range []*client{east, west} {
						s.expect(inside.damageOfShotAt(other) > 0, "it cannot hit body %d", other.ID)
						s.expect(other.damageOfShotAt(inside) > 0, "body %d cannot hit it", other.ID)
						s.expect(s.InSight(other.Frame.Eye, inside.Frame.Eye), "the rules' body %d would not see it", other.ID)
					}
					s.expect(east.damageOfShotAt(west) == 0 && !s.InSight(east.Frame.Eye, west.Frame.Eye), "the door shields nobody else")
					s.expect(inside.Stats().Correction.Count == 0, "corrections: %+v", inside.Stats().Correction)
					s.run(3 * time.Second)
					checkRecorded(t, files(), s.verdicts)
				})
			}
		}
	}
}

func TestAThirdPersonPlayerShootsOutOfAShutDoor(t *testing.T) {
	play(t, func(s *simulation) {
		inside, other := s.join(at(0, 0), 0), s.join(at(8, -1), 180)
		s.run(11 * time.Second)
		s.expect(inside.damageOfShotAt(other) > 0, "it cannot hit")
	}, append(shutDoors()["thick"], immortal, thirdPerson)...)
}

func TestABlastReachesAPlayerInAShutDoor(t *testing.T) {
	play(t, func(s *simulation) {
		inside := s.join(at(0, 0), 0)
		behind := s.join(at(-1.5, -1.5), 0)
		shooter := s.join(at(8, -1.5), 180)
		s.run(11 * time.Second)
		shooter.fireAlong(geom.AimAlong(at(1, -1.5).Up(1).Sub(shooter.Frame.Eye)))()
		s.run(time.Second)
		s.expect(s.Status(inside.ID).Health < 100 && s.Status(behind.ID).Health == 100,
			"the player in the door has %d health, and the one behind it %d", s.Status(inside.ID).Health, s.Status(behind.ID).Health)
	}, append(shutDoors()["thick"], gun(func(w *weapons.Spec) { w.Splash = weapons.Splash{Radius: 5, Damage: 50} }))...)
}

func TestADoorShieldsAPlayerWhoLeansOnIt(t *testing.T) {
	play(t, func(s *simulation) {
		leaning, other := s.join(at(-1, -3), 0), s.join(at(8, -3), 180)
		leaning.Forward = sim.FullAxis
		s.run(11 * time.Second)
		s.expect(other.damageOfShotAt(leaning) == 0 && leaning.damageOfShotAt(other) == 0, "a shot passed the door")
	}, append(shutDoors()["thin"], immortal, withoutSight)...)
}

func TestABlastOnARisingLiftReachesItsRiderAndNobodyBelow(t *testing.T) {
	lift := sim.Cover{Box: geom.Box{Min: at(-5, -5).Up(3), Max: at(5, 5).Up(3.3)}, Travel: geom.Vec3{Z: 60}, Move: 20 * time.Second, Wait: 2 * time.Second}
	play(t, func(s *simulation) {
		shooter := s.join(at(0, 0).Up(3.3), 0)
		rider := s.join(at(3, 1).Up(3.3), 0)
		below := s.join(at(3, 0), 0)
		s.run(2 * time.Second)
		for i := range 20 {
			before := s.Status(rider.ID).Health
			shooter.fireAlong(aim(0, -20-float64(i)))()
			s.run(400 * ms)
			s.expect(s.Status(rider.ID).Health < before, "blast %d did not reach the rider", i)
		}
		s.expect(s.Status(below.ID).Health == 1_000_000, "a blast passed the lift's floor")
	}, immortal, covers(lift), gun(func(w *weapons.Spec) {
		w.Projectile = weapons.Projectile{Speed: 15, Lifetime: time.Second}
		w.Splash = weapons.Splash{Radius: 8, Damage: 50}
	}))
}

// A player in a shut door can edge back until the door is just in front of its eye.
func TestRulesSeeWhoeverCanShootThroughAShutDoor(t *testing.T) {
	play(t, func(s *simulation) {
		inside, other := s.join(at(0, 0), 0), s.join(at(8, -1), 180)
		s.run(11 * time.Second)
		s.must(s.Teleport(inside.ID, at(-0.2, 0)))
		s.run(time.Second)
		s.expect(inside.damageOfShotAt(other) > 0 && other.damageOfShotAt(inside) > 0, "a shot did not pass the door")
		s.expect(s.InSight(other.Frame.Eye, inside.Frame.Eye) && s.InSight(inside.Frame.Eye, other.Frame.Eye), "the door hides it from the rules")
	}, append(shutDoors()["thin"], immortal)...)
}

func TestAGateThatStopsAtEyeLevelDisarmsNobody(t *testing.T) {
	for _, gap := range []float64{1.55, 1.6, 1.64, 1.7} {
		gate := sim.Cover{Box: geom.Box{Min: at(-1, -3).Up(3), Max: at(1, 3).Up(5)}, Travel: geom.Vec3{Z: gap - 3}, Move: time.Second, Wait: 5 * time.Second}
		t.Run(fmt.Sprint(gap), func(t *testing.T) {
			s := newSimulation(t, link.Conditions{RTT: 60 * ms}, immortal, covers(gate))
			under, other := s.join(at(0, 0), 0), s.join(at(8, 0), 180)
			s.run(7 * time.Second)
			s.expect(under.damageOfShotAt(other) > 0, "it cannot hit")
		})
	}
}

func TestAThirdPersonPlayerShootsIntoAShutDoor(t *testing.T) {
	t.Parallel()
	for name, door := range shutDoors() {
		t.Run(name, func(t *testing.T) {
			s := newSimulation(t, link.Conditions{RTT: 100 * ms}, append(door, immortal, thirdPerson)...)
			inside, other := s.join(at(0, 0), 0), s.join(at(8, -1), 180)
			s.run(11 * time.Second)
			other.EachFrame = func() { other.Aim = geom.AimAlong(other.hitbox(inside, torso).B.Sub(other.Frame.Camera)) }
			s.run(time.Second)
			ack := other.fireAlong(other.Aim)().Ack
			s.expect(ack.Result == weapons.Hit, "it got %+v", ack)
		})
	}
}
