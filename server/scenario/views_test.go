package scenario

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// walls adds walls 3 m high and of no thickness, one for each pair of points.
func walls(ends ...geom.Vec3) func(*room.Config) { return wallsOf(3, ends...) }

func wallsOf(height float64, ends ...geom.Vec3) func(*room.Config) {
	return func(c *room.Config) {
		triangles := slices.Collect(c.Level.Triangles())
		for i := 0; i < len(ends); i += 2 {
			p, q := ends[i], ends[i+1]
			triangles = append(triangles, geom.Triangle{A: p, B: q, C: q.Up(height)}, geom.Triangle{A: p, B: q.Up(height), C: p.Up(height)})
		}
		var err error
		c.Level, err = level.New(triangles, nil)
		if err != nil {
			panic(err)
		}
	}
}

func thirdPerson(c *room.Config) {
	c.Game.Physics.Perspective = sim.ThirdPerson
	c.Game.Camera = weapons.Camera{Boom: geom.Vec3{X: -3, Y: -0.9, Z: 0.3}, MaxBack: 4, MaxSide: 1.2}
	c.Game.Weapons[0].Muzzle = geom.Vec3{X: 0.5, Y: -0.15, Z: -0.25}
}

// lookAt turns the camera until its crosshair is on a hitbox, as a player does:
// the camera moves as it turns.
func (a *client) lookAt(other *client, index int) geom.Aim {
	for range 60 {
		box := a.hitbox(other, index)
		look := geom.AimAlong(box.A.Lerp(box.B, 0.5).Sub(a.Frame.Camera))
		a.Aim = geom.Aim{Yaw: look.Yaw - a.Look.Yaw, Pitch: look.Pitch - a.Look.Pitch}
		a.simulation.run(a.frameTime)
	}
	return a.Aim.Plus(a.Look)
}

func TestACornerThatOnlyTheCameraSeesPastBlocksTheShot(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.join(at(0, 0), 0), s.join(at(20, -1), 180)
		s.run(2 * time.Second)
		look := a.lookAt(b, torso)
		preview := a.Preview(look)
		shot := a.fireAlong(look)()
		s.expect(preview.Blocked && shot.Predicted.Result == weapons.Wall, "the client did not know: %+v", preview)
		s.expect(shot.Ack.Result == weapons.Wall && shot.Ack.Distance < 2 && s.Status(b.ID).Health == 100, "got %+v", shot.Ack)

		a.spawn(at(0, -0.8), 0) // a step out
		s.run(time.Second)
		look = a.lookAt(b, torso)
		s.expect(!a.Preview(look).Blocked && a.fireAlong(look)().Ack.Result == weapons.Hit, "still blocked")

		a.Aim = aim(0, -30) // what the crosshair is on blocks nothing
		s.run(time.Second)
		preview = a.Preview(a.Aim)
		s.expect(preview.Result == weapons.Wall && !preview.Blocked, "aiming at the floor: %+v", preview)
	}, thirdPerson, walls(at(2, -0.5), at(2, 5)))
}

func TestThirdPersonHitsWhatIsUnderTheCrosshair(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		for _, c := range []struct {
			name string
			from geom.Vec3
			boom geom.Vec3
			look geom.Aim
		}{
			{name: "right shoulder"},
			{name: "left shoulder", boom: geom.Vec3{X: -3, Y: 0.9, Z: 0.3}},
			{name: "zoomed in", boom: geom.Vec3{X: -0.5, Y: -0.4}},
			{name: "beyond the envelope", boom: geom.Vec3{X: -30, Y: 9}},
			{name: "free look", look: aim(80, -10)},
			{name: "back to a wall", from: at(-49.3, 0)},
		} {
			for _, distance := range []float64{2, 8, 150} {
				a.spawn(c.from, 0)
				b.spawn(c.from.Add(at(distance, 0.3)), 180)
				a.Boom = c.boom
				a.Look = c.look
				s.run(time.Second)
				shot := a.fireAlong(a.lookAt(b, head))()
				s.expect(shot.Ack.Result == weapons.Hit && shot.Ack.Hitbox == head && shot.Predicted.Hitbox == head, "%s at %v m: %+v", c.name, distance, shot)
				s.expect(shot.Ack.Origin.Dist(a.Frame.Eye) > 0.5 && shot.Ack.Origin.Dist(a.Frame.Eye) < 0.6, "%s: the shot left %v", c.name, shot.Ack.Origin)
				s.expect(a.Frame.Camera.X > -50 && a.Frame.Camera.Dist(a.Frame.Eye) < 4.2, "%s: the camera is at %v", c.name, a.Frame.Camera)
			}
		}
	}, thirdPerson, walls(at(-50, -9), at(-50, 9)))
}

// forgeSight puts a sight in each of a player's requests.
func (a *client) forgeSight(sight weapons.Sight) {
	a.tamper(func(u *wire.Upd) bool {
		for i := range u.Shots {
			u.Shots[i].Sight = sight
		}
		return true
	})
}

func TestAForgedCameraGainsNothing(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel() // with a wall between them
		target := a.hitbox(b, torso).A
		for name, c := range map[string]struct {
			camera geom.Vec3
			point  geom.Vec3
			want   weapons.Result
		}{
			"beyond the wall":           {at(10, 0).Up(1.5), target, weapons.BadCamera},
			"high above it":             {at(-1, 0).Up(20), target, weapons.BadCamera},
			"a point through it":        {at(-1, 0).Up(1.66), target, weapons.BadCamera},
			"behind a wall at the side": {at(-1, 1).Up(1.66), at(4, 1).Up(1.66), weapons.BadCamera},
			"not a number":              {geom.Vec3{X: math.NaN()}, target, weapons.BadCamera},
			"believable":                {at(-1, -1).Up(1.66), at(5, -1).Up(1.66), weapons.Wall},
		} {
			a.forgeSight(weapons.Sight{Aim: geom.AimAlong(c.point.Sub(c.camera)), Camera: c.camera, Distance: c.point.Dist(c.camera)})
			ack := a.fireAlong(a.Aim)().Ack
			s.expect(ack.Result == c.want && s.Status(b.ID).Health == 100, "%s: %+v", name, ack)
		}
	}, thirdPerson, walls(at(5, -9), at(5, 9), at(-9, 0.5), at(4, 0.5)))
}

func TestAForgedPointDoesNotLiftAShotOverALowWall(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		for _, distance := range []float64{0.1, 0.5, 0.9, 19} {
			a.forgeSight(weapons.Sight{Aim: a.aimAt(b, head), Camera: a.Frame.Eye, Distance: distance})
			ack := a.fireAlong(a.Aim)().Ack
			s.expect(ack.Result == weapons.Wall && ack.Distance < 1 && ack.Origin.Z < 1.5, "at %v m: %+v", distance, ack)
		}
	}, thirdPerson, wallsOf(1.58, at(1.2, -9), at(1.2, 9)))
}

func TestAForgedPointDoesNotBeatTheTurnRate(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.join(at(0, 0), 0), s.join(at(0, 0), 0)
		for _, pos := range []geom.Vec3{at(3, 20), at(15, 15), at(20, 4)} {
			b.spawn(pos, 0)
			s.run(2 * time.Second)
			muzzle := a.Frame.Eye.Add(s.cfg.Game.Weapons[0].Muzzle)
			for _, from := range []geom.Vec3{a.Frame.Eye, muzzle} {
				point := from.Add(a.hitbox(b, torso).B.Sub(from).Unit())
				a.forgeSight(weapons.Sight{Camera: point.Sub(at(2, 0)), Distance: 2})
				ack := a.fireAlong(a.Aim)().Ack
				s.expect(ack.Result == weapons.Miss && math.Abs(ack.Aim.Yaw.Degrees()) < 0.2, "toward %v: %+v", pos, ack)
			}
		}
	}, thirdPerson, func(c *room.Config) { c.Game.Physics.TurnRate = 0.5 })
}

func TestAHeadAt300MetresIsHitWithTheSendThresholdOn(t *testing.T) {
	t.Parallel()
	for name, fromMuzzle := range map[string]bool{"eye ray": false, "muzzle ray": true} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *simulation) {
				a, b := s.join(at(0, 0), 0), s.join(at(300, 1), 180)
				b.Right = 40
				s.run(2 * time.Second)
				for range 5 {
					a.Aim = a.aimAt(b, head)
					a.checkHit(b, head)
					s.expect((a.Settled[0].Ack.Origin.Z < 1.6) == fromMuzzle, "fired from %v", a.Settled[0].Ack.Origin)
				}
			}, immortal, withSendPolicy, func(c *room.Config) {
				c.Game.Weapons[0].Muzzle = geom.Vec3{X: 0.7, Y: -0.2, Z: -0.2}
				c.Game.Weapons[0].FromMuzzle = fromMuzzle
			})
		})
	}
}

func TestAMuzzlePushedThroughAWallDoesNotShootThroughIt(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*room.Config){
		"first person": unchanged, "third person": thirdPerson, "top-down": topDown,
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *simulation) {
				a, b := s.join(at(0, 0), 0), s.join(at(3, 0), 180)
				s.run(2 * time.Second)
				s.expect(a.Preview(a.Aim).Blocked, "the client did not know")
				a.Trigger = true
				s.run(2 * time.Second)
				s.expect(len(s.shotsOf(a)) > 10 && s.Status(b.ID).Health == 100, "%d shots left %d health", len(s.shotsOf(a)), s.Status(b.ID).Health)
			}, change, walls(at(0.4, -9), at(0.4, 9)), func(c *room.Config) {
				w := &c.Game.Weapons[0]
				w.Muzzle = geom.Vec3{X: 0.9, Z: -0.3}
				w.FromMuzzle = true
				w.Spread = geom.Degrees(1)
			})
		})
	}
}

func topDown(c *room.Config) {
	withSendPolicy(c)
	c.Game.Physics.Perspective = sim.TopDown
	c.Game.Weapons[0].Muzzle = geom.Vec3{X: 0.5, Z: -0.45}
	c.Game.Weapons[0].Projectile = weapons.Projectile{Speed: 900, Lifetime: time.Second}
}

func TestAFastBulletNeverTunnels(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		for i := range 30 { // a step is 14 m, and these fall all along it
			b.spawn(at(20+0.47*float64(i), 0), 180)
			s.run(500 * ms)
			for _, c := range []struct {
				toward geom.Aim
				want   weapons.Result
				x      float64
			}{{aim(0, 40), weapons.Hit, s.Body(b.ID).Pos.X}, {aim(180, 0), weapons.Wall, -33}} {
				a.Events = nil
				ack := a.fireAlong(c.toward)().Ack
				s.until("it lands", func() bool { return len(received[*message.Landed](a)) > 0 })
				landed := received[*message.Landed](a)[0]
				s.expect(ack.Result == weapons.Launched && ack.Aim.Pitch == 0, "got %+v", ack)
				s.expect(landed.Result == c.want && math.Abs(landed.Point.X-c.x) < 0.35, "landed %+v, want %v at %v", landed, c.want, c.x)
			}
		}
	}, immortal, topDown, walls(at(-33, -9), at(-33, 9)))
}

func TestTopDownMovesAlongTheWorldsAxes(t *testing.T) {
	play(t, func(s *simulation) {
		a, _ := s.duel()
		a.Right = sim.FullAxis
		a.EachFrame = func() { a.Aim = a.Aim.Plus(aim(3, 1)) }
		s.run(2 * time.Second)
		body := s.Body(a.ID)
		s.expect(body.Pos.X == 0 && body.Pos.Y < -9 && body.Aim.Pitch == 0 && a.Stats().Correction.Count == 0, "ended as %+v", body)
	}, topDown)
}
