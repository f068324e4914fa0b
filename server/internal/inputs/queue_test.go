package inputs

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func TestAPressInALateInputCountsOnceInTheNextTick(t *testing.T) {
	const (
		dash    = sim.GameButton
		timeout = 8
	)
	for name, c := range map[string]struct {
		sent    map[sim.Tick]sim.Buttons
		arrives sim.Tick // after this tick come the inputs from tick 2 on
		want    map[sim.Tick]sim.Buttons
	}{
		"in time":                    {map[sim.Tick]sim.Buttons{3: dash}, 1, map[sim.Tick]sim.Buttons{3: dash}},
		"a late dash":                {map[sim.Tick]sim.Buttons{3: dash, 4: dash}, 5, map[sim.Tick]sim.Buttons{6: dash}},
		"a late jump":                {map[sim.Tick]sim.Buttons{2: sim.Jump}, 2, map[sim.Tick]sim.Buttons{3: sim.Jump}},
		"a late crouch":              {map[sim.Tick]sim.Buttons{3: sim.Crouch}, 5, nil},
		"held from before":           {map[sim.Tick]sim.Buttons{1: dash, 2: dash}, 2, map[sim.Tick]sim.Buttons{1: dash, 2: dash}},
		"a reload after the timeout": {map[sim.Tick]sim.Buttons{2: sim.Reload}, 2 + timeout, map[sim.Tick]sim.Buttons{11: sim.Reload}},
		"far too late":               {map[sim.Tick]sim.Buttons{2: dash}, 2 + timeout, nil},
	} {
		q := newQueue(64, timeout)
		q.stateButtons = dash
		send := func(tick, now sim.Tick) {
			q.add(tick, &message.Input{Input: sim.Input{Buttons: c.sent[tick]}}, history.View{}, 0, now)
		}
		send(1, 0)
		var got, want []sim.Buttons
		for now := sim.Tick(1); now <= 14; now++ {
			q.run(now)
			got = append(got, q.current.Buttons)
			want = append(want, c.want[now])
			for tick := sim.Tick(2); now == c.arrives && tick <= 14; tick++ {
				send(tick, now)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: the ticks ran %v, want %v", name, got, want)
		}
	}
}

func TestAnInputFarAheadPushesOutNoOther(t *testing.T) {
	const now sim.Tick = 1000
	for _, rate := range []sim.Rate{20, 64, 128} {
		q := newQueue(rate, 16)
		for tick := now - q.memory + 1; tick <= now+message.MaxInputLead; tick++ {
			q.add(tick, &message.Input{Shots: weapons.ShotID(tick)}, history.View{}, 0, now)
		}
		for tick := now - q.memory + 1; tick <= now+message.MaxInputLead; tick++ {
			if kept := q.arrivals.Get(tick); kept == nil || kept.Shots != weapons.ShotID(tick) {
				t.Fatalf("at %d ticks a second, the input for %d is %+v", rate, tick, kept)
			}
		}
	}
}
