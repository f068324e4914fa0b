package history

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/sim"
)

func TestRingKeepsItsSpanAndNeverMistakesATick(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		span := sim.Tick(rapid.IntRange(1, 100).Draw(t, "span"))
		start := sim.Tick(rapid.Int64Range(-200, 1<<40).Draw(t, "start"))
		ring := NewRing[sim.Tick](span)
		put := map[sim.Tick]bool{}
		newest := start
		for _, step := range rapid.SliceOfN(rapid.IntRange(1, 9), 1, 80).Draw(t, "steps") {
			newest += sim.Tick(step)
			*ring.Put(newest) = newest
			put[newest] = true
		}
		for tick := start - 300; tick < newest+300; tick++ {
			switch got := ring.Get(tick); {
			case got == nil && put[tick] && tick > newest-span:
				t.Fatalf("tick %d is gone, with %d the newest", tick, newest)
			case got != nil && (!put[tick] || *got != tick):
				t.Fatalf("tick %d has the value of %d", tick, *got)
			}
		}
	})
}

func TestNewRingIsEmptyEvenAtTickZero(t *testing.T) {
	for _, span := range []sim.Tick{0, 1, 64} {
		if NewRing[int](span).Get(0) != nil {
			t.Errorf("a new ring of %d ticks has a value", span)
		}
	}
}

func TestPutHandsOverTheValueThatItEvicts(t *testing.T) {
	ring := NewRing[string](4)
	*ring.Put(1) = "old"
	if got := *ring.Put(5); got != "old" {
		t.Errorf("the slot holds %q, want the old value", got)
	}
	if ring.Get(1) != nil {
		t.Error("the evicted tick is still there")
	}
}

func TestClearForgetsEveryTick(t *testing.T) {
	ring := NewRing[int](4)
	for tick := range sim.Tick(4) {
		ring.Put(tick)
	}
	ring.Clear()
	for tick := range sim.Tick(4) {
		if ring.Get(tick) != nil {
			t.Errorf("tick %d is still there", tick)
		}
	}
}

func TestShiftMovesEveryValue(t *testing.T) {
	for _, by := range []sim.Tick{0, 3, -5, -8, -1001} {
		ring := NewRing[sim.Tick](8)
		for tick := sim.Tick(100); tick < 108; tick++ {
			*ring.Put(tick) = tick
		}
		ring.Delete(104)
		ring.Delete(97) // whose slot another tick has
		ring.Shift(by)
		for tick := sim.Tick(90); tick < 120; tick++ {
			got := ring.Get(tick + by)
			want := tick >= 100 && tick < 108 && tick != 104
			if (got != nil) != want || want && *got != tick {
				t.Errorf("after a shift by %d, tick %d has %v", by, tick+by, got)
			}
		}
	}
}
