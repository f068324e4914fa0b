package core_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

var safeFields = []sim.Field{{Name: "code", Min: 1000, Max: 9999, SeenBy: sim.SeenByOwner}}

var safeID = sim.NextEntityID(sim.FirstEntitySlot, sim.NoEntity)

// safeViewer is a client, with body 0, of a game whose one entity has a secret field.
type safeViewer struct {
	*core.Client
	tick sim.Tick
}

func newSafeViewer(t *testing.T) *safeViewer {
	c, _ := welcomed(t, level.Arena(), func(w *message.Welcome) {
		w.Game.Entities = []sim.EntityKind{{Name: "safe", Fields: safeFields}}
	})
	return &safeViewer{Client: c, tick: 100}
}

func safe(since sim.Tick, owner sim.BodyID, code int32) sim.Entity {
	return sim.Entity{ID: safeID, Since: since, Owner: owner, Carrier: sim.Nobody, Fields: sim.FieldValues{code}}
}

// batchOf returns the datagram that has a state at a tick.
func batchOf(tick sim.Tick, e sim.Entity) []byte {
	var w wire.BatchWriter
	w.Begin(uint16(tick), tick, 0)
	w.Add(&e, safeFields, e.AccessOf(0, sim.NoTeam))
	return w.AppendDatagram(nil)
}

// step plays one tick. It returns the tick that is drawn, and the code there: 0 if that is not known, and -1 if there is no safe.
func (v *safeViewer) step() (drawn sim.Tick, code int) {
	v.tick++
	now := time.Duration(v.tick-100) * time.Second / 64
	v.Datagram(now, snapshot(v.tick, sim.Status{Health: 100}))
	frame := v.Step(now, core.Controls{})
	e := frame.Entity(safeID)
	switch {
	case e == nil:
		return frame.View.From, -1
	case !e.Field("code").Known():
		return frame.View.From, 0
	}
	return frame.View.From, max(e.Field("code").Int(), 1)
}

func TestEachTickShowsItsOwnStateAndSecretsInWhateverOrderBatchesCome(t *testing.T) {
	batches := [][]byte{
		batchOf(90, safe(90, 5, 1111)),
		batchOf(120, safe(120, 0, 2222)),
		batchOf(121, safe(120, 0, 3333)), // a secret changes with no new Since
		batchOf(130, safe(130, 5, 4444)),
		batchOf(140, sim.Entity{ID: safeID, Since: 140, Removed: true}),
		batchOf(150, safe(150, 0, 5555)), // as after it was withheld
	}
	codeAt := func(tick sim.Tick) int {
		switch {
		case tick >= 150:
			return 5555
		case tick >= 140:
			return -1
		case tick >= 120 && tick < 130:
			return 3333
		}
		return 0
	}
	for seed := range uint64(20) {
		v := newSafeViewer(t)
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(2 * len(batches)) {
			v.Datagram(0, batches[i/2])
		}
		drawn := sim.Tick(0)
		for range 80 {
			var code int
			drawn, code = v.step()
			if drawn >= 100 && code != codeAt(drawn) {
				t.Fatalf("seed %d: tick %d shows the code %d, want %d", seed, drawn, code, codeAt(drawn))
			}
		}
		if drawn < 150 {
			t.Fatalf("the view has only reached tick %d", drawn)
		}
	}
}

func TestALateBatchDoesNotBringBackAnEntityThatIsLongGone(t *testing.T) {
	v := newSafeViewer(t)
	v.Datagram(0, batchOf(110, sim.Entity{ID: safeID, Since: 110, Removed: true}))
	for range 300 {
		v.step()
	}
	v.Datagram(0, batchOf(105, safe(105, 0, 1111)))
	if drawn, code := v.step(); drawn < 300 || code != -1 {
		t.Errorf("tick %d shows the code %d", drawn, code)
	}
}
