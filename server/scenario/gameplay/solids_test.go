package gameplay

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Whatever comes down on a body or appears in it, the body stays in the level and can walk away.
func TestNoEntityTrapsABodyOrPushesItOutOfTheLevel(t *testing.T) {
	slab := sim.EntityKind{Name: "slab", Box: box(-2, -2, 0, 2, 2, 0.5), Blocks: level.Everything}
	create := func(r *room.Room, kind string, pos geom.Vec3) sim.EntityID {
		id, _ := r.Create(kind, pos)
		return id
	}
	for name, act := range map[string]func(r *room.Room){
		"a door shuts on it":            func(r *room.Room) { r.CloseDoor(first(r, "door").ID) },
		"a lift comes down on it":       func(r *room.Room) { r.MoveTo(create(r, "slab", v(0, 0, 4)), v(0, 0, 0), time.Second) },
		"a lift stops at its head":      func(r *room.Room) { r.MoveTo(create(r, "slab", v(0, 0, 4)), v(0, 0, 1), time.Second) },
		"a lift takes it into the roof": func(r *room.Room) { r.MoveTo(create(r, "slab", v(0, 0, -0.6)), v(0, 0, 7), time.Second) },
		"a crate appears round it":      func(r *room.Room) { create(r, "crate", v(0.1, 0.1, 0)) },
		"a crate pushes it into a wall": func(r *room.Room) { r.MoveTo(create(r, "crate", v(2, 0, 0)), v(-2.6, 0, 0), time.Second) },
		"a fast crate does":             func(r *room.Room) { r.MoveTo(create(r, "crate", v(2, 0, 0)), v(-2.6, 0, 0), 50*time.Millisecond) },
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard()
			y.Game.Entities = []sim.EntityKind{slab, crate}
			y.addDoor(t, 0, entity.Door{Travel: v(0, 0, 3), Move: 500 * time.Millisecond})
			y.addBlock(box(-3.1, -50, 0, -3, 50, 8))
			y.addBlock(box(-50, -50, 8, 50, 50, 8.1))
			r, npc := y.bare(t)
			r.OpenDoor(first(r, "door").ID)
			runTicks(r, time.Second)
			r.Teleport(npc, geom.Vec3{})

			act(r)
			for tick := range 6 * 64 {
				if tick >= 2*64 {
					r.Drive(npc, sim.Input{Forward: sim.FullAxis, Aim: geom.AimAlong(v(1, 1, 0))})
				}
				r.Tick()
				if pos := r.Body(npc).Pos; pos.Z < -0.01 || pos.Z > 7 || pos.X < -3 {
					t.Fatalf("at tick %d it is at %v", tick, pos)
				}
			}
			if pos := r.Body(npc).Pos; pos.Len() < 10 || pos.Z != 0 {
				t.Errorf("it has come no further than %v", pos)
			}
		})
	}
}

func TestAnEntityRidesOnALiftUntilThatIsGone(t *testing.T) {
	y := tokenYard()
	r, _ := y.bare(t)
	lift, _ := r.Create("token", v(5, 0, 0))
	rider, _ := r.Create("token", v(5, 1, 1))
	r.AttachToEntity(rider, lift)
	r.MoveTo(lift, v(5, 0, 8), 2*time.Second)
	runTicks(r, time.Second)
	below, _ := r.Entity(lift)
	above, _ := r.Entity(rider)
	if above.Pos != below.Pos.Add(v(0, 1, 1)) || below.Pos.Z < 3.9 {
		t.Errorf("the lift is at %v, and its rider at %v", below.Pos, above.Pos)
	}
	r.RemoveEntity(lift)
	runTicks(r, time.Second)
	if later, _ := r.Entity(rider); later.Moving || later.Pos.Dist(above.Pos) > 0.1 {
		t.Errorf("the rider went on from %v to %v", above.Pos, later.Pos)
	}
}

func TestRestoringPutsTheLevelsEntitiesBack(t *testing.T) {
	y := tokenYard()
	y.addDoor(t, 9, entity.Door{Travel: v(0, 0, 3), Move: time.Second})
	y.place(crate, entity.Placement{Pos: v(20, 0, 0)})
	y.place(token, entity.Placement{Pos: v(30, 0, 0), Fields: []entity.FieldValue{{Name: "open", Value: 3}}})
	r, npc := y.bare(t)
	door, carried := first(r, "door"), first(r, "token")
	r.OpenDoor(door.ID)
	r.DamageEntity(npc, first(r, "crate").ID, 1000)
	r.Attach(carried.ID, npc)
	r.SetField(carried.ID, "open", 9)
	runTicks(r, 500*time.Millisecond)

	r.RestoreEntities()
	r.Tick()
	if first(r, "door") != door || first(r, "token") != carried || r.Field(carried.ID, "open").Int() != 3 {
		t.Errorf("it has %+v and %+v", first(r, "door"), first(r, "token"))
	}
	if got := first(r, "crate"); got.Health != crate.Health || r.Carried(npc) != sim.NoEntity {
		t.Errorf("the crate is %+v, and the body carries %d", got, r.Carried(npc))
	}
}

func TestAnEntityThatIsDroppedOnALiftRidesOnIt(t *testing.T) {
	y := tokenYard()
	lift := sim.EntityKind{Name: "lift", Box: box(-2, -2, -0.5, 2, 2, 0), Blocks: level.Everything}
	y.place(lift, entity.Placement{Pos: v(10, 0, 1), Door: &entity.Door{Travel: v(0, 0, 8), Move: 2 * time.Second}})
	r, npc := y.bare(t)
	id, _ := r.Create("token", v(0, 0, 0))
	must(t, r.Attach(id, npc))
	must(t, r.Teleport(npc, v(10, 0, 1.2)))
	must(t, r.OpenDoor(first(r, "lift").ID))
	runTicks(r, time.Second)
	r.Damage(sim.Nobody, npc, 1000)
	runTicks(r, 2*time.Second)
	if pos := first(r, "token").Pos; pos.Dist(v(10, 0, 9)) > 0.1 {
		t.Errorf("it is at %v, and the lift's floor at a height of 9 m", pos)
	}
}
