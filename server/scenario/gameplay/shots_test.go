package gameplay

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

var crate = sim.EntityKind{Name: "crate", Box: box(-0.5, -1, 0, 0.5, 1, 3), Blocks: level.Everything, Health: 40}

// faceOff puts the second player 10 m ahead of the first.
func faceOff(s *playtest.Session, target *playtest.Player) {
	s.Do(func(r *room.Room) { r.Teleport(target.ID, v(10, 0, 0)) })
	s.Run(500 * time.Millisecond)
}

func TestACrateShieldsUntilItBreaksAndComesBack(t *testing.T) {
	for _, judge := range []message.Judge{message.ServerJudge, message.ClientJudge, message.ShadowJudge} {
		t.Run(judge.String(), func(t *testing.T) { breakACrate(t, judge) })
	}
}

func breakACrate(t *testing.T, judge message.Judge) {
	y := newYard()
	y.Judge = judge
	y.place(crate, entity.Placement{Pos: v(5, 0, 0)})
	y.Entities.Behaviours = []entity.Behaviour{{Kind: "crate", Respawn: 3 * time.Second}}
	y.play(t, 2, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p, target := players[0], players[1]
		faceOff(s, target)
		id := seen(p, "crate").ID
		for i, want := range []sim.EntityID{id, id, sim.NoEntity} {
			shot := p.Shoot(target.ID, "torso")
			s.Run(300 * time.Millisecond)
			acked := shot.Ack.Entity == want || shot.Claimed
			if hurt := target.Frame.Self.Health < 100; !acked || shot.Predicted.Entity != want || hurt != (want == sim.NoEntity) {
				t.Errorf("shot %d is %+v; hurt: %v", i, shot, hurt)
			}
		}
		if hits := playtest.Got[*message.EntityHit](p); len(hits) != 2 || hits[0].Health != 18 || hits[1].Health != 0 {
			t.Errorf("the shooter heard of %+v", hits)
		}
		s.Run(3 * time.Second)
		if e := seen(target, "crate"); e.Inactive || e.Health != crate.Health {
			t.Errorf("it is back as %+v", e)
		}
	})
	y.rules.expect(t, "0 breaks crate")
}

func TestACrateDoesNotComeBackAroundAPlayer(t *testing.T) {
	y := newYard()
	y.place(crate, entity.Placement{Pos: v(5, 0, 0)})
	y.Entities.Behaviours = []entity.Behaviour{{Kind: "crate", Respawn: time.Second}}
	y.play(t, 1, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p := players[0]
		id := seen(p, "crate").ID
		s.Do(func(r *room.Room) {
			r.DamageEntity(sim.Nobody, id, crate.Health)
			r.Teleport(p.ID, v(5, 0, 0))
		})
		s.Run(3 * time.Second)
		if pos := p.Frame.Body.Pos; !seen(p, "crate").Inactive || pos.Dist(v(5, 0, 0)) > 0.01 {
			t.Errorf("the crate is back, or has moved the player to %v", pos)
		}
		s.Do(func(r *room.Room) { r.Teleport(p.ID, v(4, 0, 0)) })
		s.Run(500 * time.Millisecond)
		if seen(p, "crate").Inactive {
			t.Error("the crate still waits, with the player beside it")
		}
	})
}

func TestShotsMeetADoorWhereTheShooterSawIt(t *testing.T) {
	y := newYard()
	y.Game.Kinds[0].Health = 100_000
	y.Game.Weapons[rifle].Magazine = 1000
	y.Game.Weapons[rifle].Interval = 30 * time.Millisecond
	y.addDoor(t, 5, entity.Door{Travel: v(0, 4, 0), Move: 300 * time.Millisecond})
	playtest.Test(t, y.config(t), func(t *testing.T, s *playtest.Session) {
		s.Link = link.Conditions{RTT: 150 * time.Millisecond, Jitter: 10 * time.Millisecond, Seed: 3}
		p, target := s.Join(), s.Join()
		faceOff(s, target)
		s.Run(time.Second)
		p.AimAt(target.ID, "torso")
		p.Trigger = true
		for i := range 24 {
			s.Do(func(r *room.Room) {
				if door := first(r, "door"); door.Open {
					r.CloseDoor(door.ID)
				} else {
					r.OpenDoor(door.ID)
				}
			})
			s.Run(time.Duration(170+i*13) * time.Millisecond)
		}
		p.Trigger = false
		s.Run(time.Second)
		results := map[weapons.Result]int{}
		for _, shot := range p.Settled {
			results[shot.Ack.Result]++
			if shot.Ack.Result != shot.Predicted.Result || shot.Ack.Entity != shot.Predicted.Entity {
				t.Errorf("the shooter saw %v, and the server says %v", shot.Predicted.Result, shot.Ack.Result)
			}
		}
		if results[weapons.Hit] < 50 || results[weapons.Wall] < 50 {
			t.Errorf("the results are %v", results)
		}
	})
}

func TestAShutDoorBlocksBlastsAndSight(t *testing.T) {
	y := rocketYard()
	y.addDoor(t, 9, entity.Door{Travel: v(0, 0, 4), Move: 200 * time.Millisecond})
	y.play(t, 2, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p, target := players[0], players[1]
		p.Slot = launcher
		faceOff(s, target)
		for _, open := range []bool{false, true} {
			s.Run(time.Second)
			p.Fire(geom.AimAlong(v(8.3, 0, 0).Sub(p.Frame.Eye)))
			s.Run(time.Second)
			s.Do(func(r *room.Room) {
				hurt := r.Status(target.ID).Health < 100
				moved := r.Body(target.ID).Pos.X > 10
				if inSight := r.InSight(v(0, 0, 1), v(10, 0, 1)); hurt != open || moved != open || inSight != open {
					t.Errorf("open: %v; hurt: %v; moved: %v; in sight: %v", open, hurt, moved, inSight)
				}
				r.OpenDoor(first(r, "door").ID)
			})
		}
	})
}

func TestEachSurfaceBlocksWhatItSays(t *testing.T) {
	for blocks := range level.Everything + 1 {
		for _, asEntity := range []bool{false, true} {
			y := newYard()
			wall := box(-0.1, -3, 0, 0.1, 3, 3)
			if asEntity {
				y.place(sim.EntityKind{Name: "wall", Box: wall, Blocks: blocks}, entity.Placement{Pos: v(3, 0, 0)})
			} else {
				y.content.Groups = []level.Group{{Surface: level.Surface{Name: "wall", Blocks: blocks}, Triangles: faces(wall.Shift(v(3, 0, 0)))}}
			}
			y.play(t, 2, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
				p, target := players[0], players[1]
				faceOff(s, target)
				var blocked level.Blocks
				if shot := p.Shoot(target.ID, "torso"); shot.Ack.Result == weapons.Wall && shot.Predicted.Result == weapons.Wall {
					blocked |= level.Shots
				}
				p.Input = forward
				s.Run(time.Second)
				s.Do(func(r *room.Room) {
					if r.Body(p.ID).Pos.X < 3 {
						blocked |= level.Bodies
					}
					if !r.InSight(v(0, 0, 1), v(10, 0, 1)) {
						blocked |= level.Sight
					}
				})
				if corrections := p.Stats().Correction.Count; blocked != blocks || corrections > 0 {
					t.Errorf("a wall of %03b blocks %03b, with %d corrections; as an entity: %v", blocks, blocked, corrections, asEntity)
				}
			})
		}
	}
}

func TestArmourTakesItsShare(t *testing.T) {
	y := newYard()
	y.Game.Kinds[0].Vitals.Absorbs = 0.5
	y.play(t, 2, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p, target := players[0], players[1]
		s.Do(func(r *room.Room) { r.SetArmour(target.ID, 15) })
		faceOff(s, target)
		for _, want := range [][2]int{{89, 4}, {71, 0}, {49, 0}} {
			p.Shoot(target.ID, "torso")
			s.Run(200 * time.Millisecond)
			if got := [2]int{target.Frame.Self.Health, target.Frame.Armour}; got != want {
				t.Errorf("it has the health and armour %v, want %v", got, want)
			}
		}
	})
}

func TestARocketBreaksWhatItHitsAndHurtsWhatIsNear(t *testing.T) {
	for _, judge := range []message.Judge{message.ServerJudge, message.ClientJudge, message.ShadowJudge} {
		y := newYard()
		y.Judge = judge
		y.Game.Weapons[launcher].Splash.Damage = 40
		for _, pos := range []geom.Vec3{v(10, 0, 0), v(9, 3, 0), v(9, 9, 0)} {
			y.place(crate, entity.Placement{Pos: pos})
		}
		y.play(t, 1, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
			p := players[0]
			p.Slot = launcher
			s.Run(time.Second)
			p.Fire(geom.Aim{})
			s.Run(time.Second)
			left := p.Frame.Entities
			if len(left) != 2 || left[0].Health < 10 || left[0].Health > 30 || left[1].Health != crate.Health {
				t.Errorf("under the judge %v, what is left is %+v", judge, left)
			}
		})
	}
}
