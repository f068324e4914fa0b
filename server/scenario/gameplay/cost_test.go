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

func TestABusyTickAllocatesNothing(t *testing.T) {
	y := tokenYard()
	y.Rules = func() room.Rules { return room.BaseRules{} }
	y.addState(dash)
	y.addDoor(t, 4, entity.Door{Travel: v(0, 0, 3), Move: 200 * time.Millisecond, Wait: 100 * time.Millisecond, Near: true})
	y.addVolume(box(6, -1, 0, 7, 1, 0.2), level.Volume{Launch: v(0, 0, 5), Damage: 4})
	y.addPickup("kit", v(1, 0, 0), entity.Gift{Overheal: 1, Armour: 1, Speed: 1.1, SpeedFor: time.Second}, time.Second)
	r, npc := y.bare(t)
	fill(r, 100)
	id := first(r, "token").ID

	lap := func() {
		r.Teleport(npc, geom.Vec3{})
		r.MoveTo(id, v(1, 2, 3), time.Second)
		r.Attach(id, npc)
		for i := range 200 {
			r.Drive(npc, sim.Input{Forward: sim.FullAxis, Buttons: dashButton * sim.Buttons(i/150)})
			r.SetField(id, "open", i)
			r.Tick()
		}
		r.Detach(id)
	}
	for range 3 {
		lap()
	}
	if allocs := testing.AllocsPerRun(10, lap); allocs > 0 || r.Body(npc).Pos.X < 10 || r.Armour(npc) == 0 {
		t.Errorf("a lap to %v with %d armour allocates %v times", r.Body(npc).Pos, r.Armour(npc), allocs)
	}
}
