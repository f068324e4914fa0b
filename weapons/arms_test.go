package weapons

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/sim"
)

// newArms returns two guns that each draw in 5 ticks and reload in 10.
func newArms() *Arms {
	spec := Spec{Interval: 10 * time.Millisecond, Magazine: 3, Reserve: 50, Reload: 100 * time.Millisecond, Draw: 50 * time.Millisecond}
	a := &Arms{}
	a.Equip([]Spec{spec}, []Loadout{{Weapons: []uint8{0, 0}}}, 0, 100)
	return a
}

func TestOnlyADrawnGunFires(t *testing.T) {
	a := newArms()
	a.Step(100, sim.Input{Slot: 1})
	for _, c := range []struct {
		slot uint8
		tick sim.Tick
		want Result
	}{{0, 100, Accepted}, {0, 101, Switching}, {1, 100, Switching}, {1, 105, Switching}, {1, 106, Accepted}, {7, 106, Switching}} {
		if _, got := a.Fire(c.slot, c.tick, c.tick.Time()); got != c.want {
			t.Errorf("slot %d in tick %d: got %v, want %v", c.slot, c.tick, got, c.want)
		}
	}
}

func TestSwitchingAbandonsAReload(t *testing.T) {
	a := newArms()
	a.Fire(0, 99, 99*sim.OneTick)
	a.Step(100, sim.Input{Buttons: sim.Reload})
	for tick := sim.Tick(101); tick < 130; tick++ {
		a.Step(tick, sim.Input{Slot: uint8(min(max(103-tick, 0), 1))})
	}
	if state := a.State(129); state.Slot != 0 || state.Ammo[0] != (Ammo{Rounds: 2, Reserve: 50}) {
		t.Errorf("got %+v", state)
	}
}

func TestAmmoBalancesAndARestoredStateReplaysExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		server := newArms()
		client := newArms()
		spent := 0
		var in sim.Input
		for tick := sim.Tick(100); tick < 300; tick++ {
			action := rapid.IntRange(0, 9).Draw(t, "action")
			in.Buttons = 0
			switch action {
			case 0:
				in.Buttons = sim.Reload
			case 1:
				in.Slot = rapid.Uint8Max(2).Draw(t, "slot")
			}
			state := server.State(tick - 1)
			client.Restore(tick-1, &state)
			for _, a := range []*Arms{client, server} {
				if action > 5 {
					if _, result := a.Fire(a.Slot(), tick, tick.Time()); result == Accepted && a == server {
						spent++
					}
				}
				a.Step(tick, in)
			}
			state = server.State(tick)
			if left := state.Ammo[0].Rounds + state.Ammo[0].Reserve + state.Ammo[1].Rounds + state.Ammo[1].Reserve; client.State(tick) != state || left+spent != 106 {
				t.Fatalf("tick %d, %d spent: the server has %+v, the client %+v", tick, spent, state, client.State(tick))
			}
		}
	})
}
