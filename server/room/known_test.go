package room

import (
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/weapontest"
)

type nowhere struct{}

func (nowhere) SendDatagram([]byte) bool { return true }
func (nowhere) SendEvent([]byte)         {}
func (nowhere) Close()                   {}

func TestSkippingKnownInputsChangesNothing(t *testing.T) {
	arena := level.Arena()
	r, err := New(Config{Level: arena, Spawns: arena.Spawns(), Rules: func() Rules { return BaseRules{} }, Game: message.Game{
		TickRate: 64, PublishEvery: 1, Precision: sim.Precision{PosSteps: 256, AimBits: 12, FacingBits: 8}, InputTimeout: 1e9,
		Kinds:   []sim.Kind{{Health: 100, Mover: sim.DefaultWalker().Spec(), Shape: sim.Humanoid()}},
		Weapons: []weapons.Spec{weapontest.Rifle()}, Loadouts: []weapons.Loadout{{Weapons: []uint8{0}}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	quick, plain := r.Connect(nowhere{}), r.Connect(nowhere{})
	quick.greet(&message.Hello{})
	plain.greet(&message.Hello{})
	chance := rand.New(rand.NewPCG(1, 2))
	skipped := 0
	lead := 0
	for step := range 4000 {
		switch {
		case step%900 == 0:
			r.SpawnAs(0, Placement{Spawn: arena.Spawns()[0]})
			r.SpawnAs(1, Placement{Spawn: arena.Spawns()[0]})
		case step%700 == 0:
			r.NextRound()
		case step%40 == 0: // near each bound on an input's tick
			lead = []int{2, 2, -8, -int(inputMemory), int(wire.MaxInputLead)}[chance.IntN(5)]
		}
		u := &wire.Upd{Life: r.Status(0).Life - sim.Life(chance.IntN(20)/19), Round: r.round, Inputs: make([]wire.Input, chance.IntN(10))}
		u.First = message.Seq(int(r.now-quick.player.born) + lead - chance.IntN(12))
		for i := range u.Inputs {
			u.Inputs[i].Forward = int8(chance.Int())
		}
		skipped += min(quick.knownInputs(u.Life, u.Round, u.First), len(u.Inputs))
		quick.Datagram(wire.AppendUpd(nil, u))
		if err := wire.ParseUpd(u, wire.AppendUpd(nil, u), r.now, nil); err != nil {
			t.Fatal(err)
		}
		r.update(plain.player, u)

		for tick := r.now - inputMemory - 12; tick < r.now+wire.MaxInputLead+12; tick++ {
			if got, want := quick.player.inputs.arrivals.Get(tick), plain.player.inputs.arrivals.Get(tick); (got == nil) != (want == nil) || got != nil && *got != *want {
				t.Fatalf("step %d: the input for tick %d is %+v, want %+v", step, tick, got, want)
			}
		}
		if quick.refusals != plain.refusals {
			t.Fatalf("step %d: the refusals are %v, want %v", step, quick.refusals, plain.refusals)
		}
		if chance.IntN(3) > 0 {
			r.Tick()
		}
	}
	if skipped < 1000 {
		t.Errorf("only %d inputs were skipped", skipped)
	}
}
