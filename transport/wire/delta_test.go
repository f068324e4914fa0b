package wire

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestARowIsWrittenAsItsChanges(t *testing.T) {
	l, base := layout{often: 2, orders: []int{0, 2, 0, 0}}, []int32{10, math.MaxInt32, 30, 40}
	for _, c := range []struct {
		name string
		row  []int32
		want string
	}{
		{"no change", base, "0 0 0"},
		{"down by one", []int32{9, math.MaxInt32, 30, 40}, "1-1 0 0"},
		{"up by one", []int32{11, math.MaxInt32, 30, 40}, "1-010 0 0"},
		{"up by one, and round", []int32{10, math.MinInt32, 30, 40}, "0 1-101 0"},
		{"a field that seldom changes", []int32{10, math.MaxInt32, 30, 38}, "0 0 1 0 1-011"},
		{"the largest change", []int32{math.MinInt32 + 10, math.MaxInt32, 30, 40}, "1-" + strings.Repeat("0", 31) + strings.Repeat("1", 32) + " 0 0"},
	} {
		write := func(w *bitWriter) { l.write(w, c.row, base) }
		if got := bitsOf(write); got != strings.NewReplacer(" ", "", "-", "").Replace(c.want) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
		var w bitWriter
		write(&w)
		got := slices.Clone(base)
		l.read(&bitReader{buf: w.finish()}, got)
		equal(t, c.row, got)
	}
}
