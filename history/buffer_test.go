package history

import (
	"testing"

	"github.com/hindsight/hindsight/sim"
)

// runner returns a buffer of 64 ticks that has recorded ticks 1 to last, with
// one body that is as many metres along X as the tick's number.
func runner(last sim.Tick) *Buffer {
	b := NewBuffer(64, precision)
	for tick := sim.Tick(1); tick <= last; tick++ {
		b.Record(tick, sim.BodySet{1}).Samples[0] = at(float64(tick))
	}
	return b
}

func TestRewindRebuildsAView(t *testing.T) {
	b := runner(100)
	for view, want := range map[View]float64{{100, 100, 0}: 100, {90, 91, 128}: 90.5, {90, 94, 64}: 91, {37, 38, 0}: 37} {
		if got := b.Rewind(nil, view); len(got) != 1 || got[0].Pose.Pos.X != want {
			t.Errorf("%+v shows %+v, want one body at %v", view, got, want)
		}
	}
}

func TestRewindShowsNothingOutsideTheBuffer(t *testing.T) {
	b := runner(100)
	for _, view := range []View{{36, 37, 0}, {100, 101, 0}, {-1, -1, 0}} {
		if got := b.Rewind(nil, view); len(got) != 0 {
			t.Errorf("%+v shows %+v", view, got)
		}
	}
}

func TestNewestIsTheLastFrameRecorded(t *testing.T) {
	if got := runner(0).Newest(); got != nil {
		t.Errorf("an empty buffer has the frame %+v", got)
	}
	if got := runner(100).Newest().Tick; got != 100 {
		t.Errorf("the newest frame is of tick %d, want 100", got)
	}
}

func TestAFullBufferAllocatesNothing(t *testing.T) {
	b, tick, bodies := runner(64), sim.Tick(64), make([]Body, 0, 1)
	allocs := testing.AllocsPerRun(100, func() {
		tick++
		b.Record(tick, sim.BodySet{1}).Samples[0] = at(float64(tick))
		bodies = b.Rewind(bodies[:0], View{tick - 9, tick - 8, 100})
	})
	if allocs != 0 || len(bodies) != 1 {
		t.Errorf("%v allocations a tick, for %d bodies", allocs, len(bodies))
	}
}
