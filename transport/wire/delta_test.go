package wire

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestARowIsWrittenAsItsChanges(t *testing.T) {
	const top = math.MaxInt32
	l := layout{busy: 1, rare: 3, orders: []int{1, 0, 2, 0, 0}}
	base := []int32{5, 10, top, 30, 40}
	for _, c := range []struct {
		name string
		row  []int32
		want string
	}{
		{"no change", base, "10 0 0 0"},
		{"a busy field", []int32{6, 10, top, 30, 40}, "0100 0 0 0"},
		{"down by one", []int32{5, 9, top, 30, 40}, "10 1-1 0 0"},
		{"up by one", []int32{5, 11, top, 30, 40}, "10 1-010 0 0"},
		{"up by one, and round", []int32{5, 10, math.MinInt32, 30, 40}, "10 0 1-101 0"},
		{"the second rare field", []int32{5, 10, top, 30, 38}, "10 0 0 1-010-011 0"},
		{"both rare fields", []int32{5, 10, top, 29, 38}, "10 0 0 1-1-1 1-1-011 0"},
		{"the largest change", []int32{5, math.MinInt32 + 10, top, 30, 40}, "10 1-" + strings.Repeat("0", 31) + strings.Repeat("1", 32) + " 0 0"},
	} {
		write := func(w *bitWriter) { l.write(w, c.row, base) }
		if got := bitsOf(write); got != strings.NewReplacer(" ", "", "-", "").Replace(c.want) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
		var w bitWriter
		write(&w)
		got := slices.Clone(base)
		r := newBitReader(w.finish())
		l.read(&r, got)
		equal(t, c.row, got)
	}
}

func TestARareFieldBeyondItsRowFails(t *testing.T) {
	l := layout{orders: []int{0, 0, 0}}
	for _, c := range []struct {
		skips []uint32
		fails bool
	}{{[]uint32{2}, false}, {[]uint32{3}, true}, {[]uint32{1, 0}, false}, {[]uint32{2, 0}, true}, {[]uint32{0, math.MaxUint32}, true}} {
		var w bitWriter
		for _, skip := range c.skips {
			w.flag(true)
			w.golomb(skip, 0)
			w.golomb(0, 0)
		}
		w.flag(false)
		r := newBitReader(w.finish())
		l.read(&r, make([]int32, 3))
		if r.failed() != c.fails {
			t.Errorf("skipping %v: failed is %v", c.skips, r.failed())
		}
	}
}
