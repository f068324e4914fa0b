package sim

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim/level"
)

func TestWorldNumbersLivesAcrossBodies(t *testing.T) {
	w, err := NewWorld(NewEnv(floor().build(t), 64), []Kind{{Health: 100, Mover: DefaultWalker().Spec()}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	expect := func(step string, status Status, present, alive []BodyID) {
		t.Helper()
		gotPresent, gotAlive := slices.Collect(w.Present().All()), slices.Collect(w.Alive().All())
		if w.Status(100) != status || !slices.Equal(gotPresent, present) || !slices.Equal(gotAlive, alive) {
			t.Errorf("%s: %+v, present %v, alive %v", step, w.Status(100), gotPresent, gotAlive)
		}
	}
	w.Spawn(3, 0, level.Spawn{})
	w.Spawn(100, 0, level.Spawn{Pos: v(1, 2, 0)})
	expect("spawned", Status{Stint: Stint{Life: 1}, Health: 100}, []BodyID{3, 100}, []BodyID{3, 100})
	w.Teleport(100, v(4, 5, 0))
	if body := w.Step(100, Input{}); body != w.Body(100) || body.Pos != v(4, 5, 0) || !body.Grounded {
		t.Errorf("after a teleport and a step: %+v", body)
	}
	w.Hurt(100, 150)
	expect("killed", Status{Stint: Stint{Life: 1, Teleports: 1}}, []BodyID{3, 100}, []BodyID{3})
	w.Remove(100)
	expect("removed", Status{Stint: Stint{Life: 1, Teleports: 1}}, []BodyID{3}, []BodyID{3})
	w.Spawn(100, 0, level.Spawn{})
	expect("id used again", Status{Stint: Stint{Life: 2, Teleports: 1}, Health: 100}, []BodyID{3, 100}, []BodyID{3, 100})
}

func TestUnwrapCrossesTheWrapBothWays(t *testing.T) {
	for _, c := range []struct{ want, near Tick }{{65536, 65535}, {65535, 65537}, {1<<32 + 5, 1<<32 - 30000}, {-1, 0}} {
		if got := Unwrap(uint16(c.want), c.near); got != c.want {
			t.Errorf("near %d: got %d, want %d", c.near, got, c.want)
		}
	}
}

func TestRateConvertsYearsWithoutOverflow(t *testing.T) {
	const rate, decade = Rate(128), 10 * 365 * 24 * time.Hour
	if got := rate.Duration(rate.Time(decade)); got != decade {
		t.Errorf("a decade came back as %v", got)
	}
	if got := rate.Ticks(100 * time.Millisecond); got != 13 {
		t.Errorf("100 ms is %d ticks, want 13", got)
	}
}
