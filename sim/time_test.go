package sim

import (
	"testing"
	"time"
)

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
