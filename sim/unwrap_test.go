package sim

import "testing"

func TestUnwrapCrossesTheWrapBothWays(t *testing.T) {
	for _, c := range []struct{ want, near int64 }{{65536, 65535}, {65535, 65537}, {1<<32 + 5, 1<<32 - 30000}, {-1, 0}} {
		if got := Unwrap(uint16(c.want), c.near); got != c.want {
			t.Errorf("near %d: got %d, want %d", c.near, got, c.want)
		}
	}
}
