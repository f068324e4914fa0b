package history

import (
	"testing"

	"github.com/hindsight/hindsight/sim"
)

// pacedBounds returns a client that has been sent every snapshot up to tick 100, and a far body in every fourth.
func pacedBounds() *ViewBounds {
	paced := limits
	paced.Far = FarTiming{Period: 4, Delay: 7}
	bounds := NewViewBounds(NewBuffer(64, precision), paced)
	for tick := sim.Tick(1); tick <= 100; tick++ {
		bounds.buffer.Record(tick, sim.SetOf(1))
		bounds.Sent(tick)
		bounds.SentShare(tick, &Share{Detail: Detail{Paced: true, Full: tick%4 == 0, Far: sim.SetOf(1)}, Shown: sim.SetOf(1)})
	}
	return bounds
}

func TestAMomentsMixLeavesOutTheFullSnapshotsThatAreKnownToBeLost(t *testing.T) {
	type upd struct{ ack, viewTo sim.Tick }
	for name, c := range map[string]struct {
		upds []upd
		want FarView
	}{
		"none lost":                {[]upd{{84, 85}, {88, 89}, {92, 93}}, FarView{88, 92}},
		"one lost":                 {[]upd{{84, 85}, {84, 89}, {92, 93}}, FarView{84, 92}},
		"not due yet":              {[]upd{{84, 87}}, FarView{88, 92}},
		"no upd in its period":     {[]upd{{84, 85}, {92, 93}}, FarView{88, 92}},
		"late":                     {[]upd{{84, 89}, {88, 90}}, FarView{88, 92}},
		"upds out of order":        {[]upd{{88, 90}, {84, 89}}, FarView{88, 92}},
		"more than a view can lie": {[]upd{{60, 80}, {60, 100}}, FarView{88, 92}},
	} {
		bounds := pacedBounds()
		for _, u := range c.upds {
			bounds.Acknowledged(u.ack, View{From: u.viewTo - 1, To: u.viewTo})
		}
		mix := bounds.MixAt(sim.Tick(96).Time())
		if got := (FarView{mix.View.From, mix.View.To}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
