package gameplay

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// everything describes all that the calls below could change.
func everything(r *room.Room, npc sim.BodyID) string {
	ammo, _ := r.Ammo(npc, "rifle")
	text := fmt.Sprint(r.Body(npc), r.Status(npc), r.Armour(npc), ammo)
	for e := range r.Entities("") {
		text += fmt.Sprint(e)
		for _, field := range r.Game().Entities[r.Game().EntityKind(e.Kind)].Fields {
			text += fmt.Sprint(r.Field(e.ID, field.Name))
		}
	}
	return text
}

func TestABadCallSaysWhyAndChangesNothing(t *testing.T) {
	y := tokenYard()
	y.Game.Loadouts[0].Weapons = []uint8{rifle}
	y.addState(dash)
	y.addDoor(t, 20, entity.Door{Travel: v(0, 0, 3), Move: time.Second})
	y.place(crate, entity.Placement{Pos: v(30, 0, 0)})
	links := []sim.Field{{Name: "holder", Type: sim.BodyField}, {Name: "next", Type: sim.EntityField}}
	y.place(sim.EntityKind{Name: "chain", Fields: links}, entity.Placement{})
	var reported error
	y.Hooks.Failed = func(err error) { reported = err }
	r, npc := y.bare(t)
	gone, _ := r.Create("token", geom.Vec3{})
	r.RemoveEntity(gone)
	id, _ := r.Create("token", geom.Vec3{}) // in the same slot
	door, wood := first(r, "door").ID, first(r, "crate").ID
	chain := first(r, "chain").ID
	nan := v(math.NaN(), 0, 0)
	create := func(kind string, pos geom.Vec3) error {
		_, err := r.Create(kind, pos)
		return err
	}

	before := everything(r, npc)
	for i, c := range []struct {
		call func() error
		want string
	}{
		{func() error { return create("tokn", geom.Vec3{}) }, `"tokn": there are ["token"`},
		{func() error { return create("token", nan) }, "NaN"},
		{func() error { return r.RemoveEntity(gone) }, "it was removed"},
		{func() error { return r.RemoveEntity(sim.NoEntity) }, "no entity 0"},
		{func() error { return r.Place(math.MaxUint32, geom.Vec3{}) }, "no entity"},
		{func() error { return r.Place(id, v(1e9, 0, 0)) }, "1e+09"},
		{func() error { return r.MoveTo(id, v(1, 0, 0), -time.Second) }, "-1s"},
		{func() error { return r.MoveTo(door, v(1, 0, 0), 0) }, "it is a door"},
		{func() error { return r.OpenDoor(id) }, "not a door"},
		{func() error { return r.Attach(id, 9) }, "9"},
		{func() error { return r.AttachToEntity(id, id) }, "itself"},
		{func() error { return r.SetOwner(id, 9) }, "no player or NPC 9"},
		{func() error { return r.SetField(id, "opn", 1) }, `"opn"`},
		{func() error { return r.SetField(id, "open", 1001) }, "1001"},
		{func() error { return r.SetField(id, "open", 1.5) }, "1.5"},
		{func() error { return r.SetField(id, "open", "1") }, "whole number"},
		{func() error { return r.SetField(id, "open", nil) }, "whole number"},
		{func() error { return r.SetField(chain, "holder", sim.BodyID(9)) }, "no player or NPC 9"},
		{func() error { return r.SetField(chain, "next", gone) }, "it was removed"},
		{func() error { return r.SetPlayerField(npc, "open", 1) }, "player"},
		{func() error { return r.DamageEntity(npc, id, 1) }, "health"},
		{func() error { return r.DamageEntity(npc, wood, -1) }, "-1"},
		{func() error { return r.SetEntityHealth(wood, 41) }, "41"},
		{func() error { return r.Push(npc, nan) }, "NaN"},
		{func() error { return r.Push(sim.Nobody, v(1, 0, 0)) }, "255"},
		{func() error { return r.ScaleSpeed(npc, -1, time.Second) }, "-1"},
		{func() error { return r.ScaleSpeed(npc, math.NaN(), time.Second) }, "NaN"},
		{func() error { return r.Stun(npc, time.Hour) }, "1h"},
		{func() error { return r.StartState(npc, "dsh", 0) }, `["dash"]`},
		{func() error { return r.Give(npc, "bow") }, `"bow"`},
		{func() error { return r.Take(npc, "rifle") }, "last"},
		{func() error { return r.SetAmmo(npc, "rifle", weapons.Ammo{Rounds: 31}) }, "31"},
		{func() error { return r.AddAmmo(npc, "rocket launcher", 1) }, "rocket launcher"},
		{func() error { return r.SetArmour(npc, 101) }, "101"},
		{func() error { return r.Overheal(npc, -5) }, "-5"},
		{func() error { return r.Blast(sim.Nobody, v(0, 0, 0), weapons.Splash{Damage: 50}) }, "Radius"},
		{func() error { return r.Blast(sim.Nobody, nan, weapons.Splash{Radius: 5, Damage: 50}) }, "NaN"},
		{func() error { return r.Blast(40, v(0, 0, 0), weapons.Splash{Radius: 5, Damage: 50}) }, "no player or NPC 40"},
		{func() error { return r.Blast(npc, v(0, 0, 0), weapons.Splash{Radius: 5, Damage: -1}) }, "-1"},
		{func() error { return r.Blast(npc, v(0, 0, 0), weapons.Splash{Radius: 5, Push: math.NaN()}) }, "Push"},
	} {
		reported = nil
		if err := c.call(); err == nil || !strings.Contains(err.Error(), c.want) || fmt.Sprint(reported) != err.Error() {
			t.Errorf("call %d: got %v, and the hook %v; want %q in both", i, err, reported, c.want)
		}
		if after := everything(r, npc); after != before {
			t.Fatalf("call %d changed\n%s\nto\n%s", i, before, after)
		}
	}
}
