package wire

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestARowIsWrittenAsItsChanges(t *testing.T) {
	const top = math.MaxInt32
	l := layout{rare: 3, orders: []int{9, 0, 2, 0, 0}, busyOrders: [maxBusy]int{1, 9, 9}}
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
		write := func(w *bitWriter) { l.writeBusy(w, c.row, base, 1) }
		if got := bitsOf(write); got != strings.NewReplacer(" ", "", "-", "").Replace(c.want) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
		var w bitWriter
		write(&w)
		got := slices.Clone(base)
		r := newBitReader(w.finish())
		l.readBusy(&r, got, 1)
		equal(t, c.row, got)
	}
}

func TestAFieldThatALaterReleaseAddsToARowIsSkipped(t *testing.T) {
	known := layout{rare: 1, orders: []int{5, 0, 0}}
	for fields, fails := range map[int]bool{4: false, 40: false, maxRowFields: false, maxRowFields + 1: true} {
		later := layout{rare: 1, orders: slices.Concat(known.orders, slices.Repeat([]int{laterOrder}, fields-3))}
		row := make([]int32, fields)
		copy(row, []int32{7, 0, -9, 1000})
		row[fields-1] = math.MinInt32
		var w bitWriter
		later.write(&w, row, make([]int32, fields))
		w.write(0xab, 8)

		r := newBitReader(w.finish())
		got := make([]int32, 3)
		known.read(&r, got)
		equal(t, fails, r.failed())
		if !fails {
			equal(t, row[:3], got)
			equal(t, uint64(0xab), r.read(8))
		}
	}
}

func TestASkipDoesNotWrapRoundToAKnownField(t *testing.T) {
	var w bitWriter
	for _, skip := range []uint32{0, math.MaxUint32} {
		w.flag(true)
		w.golomb(skip, 0)
		w.golomb(0, 0)
	}
	w.flag(false)
	r := newBitReader(w.finish())
	(&layout{orders: []int{0, 0, 0}}).read(&r, make([]int32, 3))
	equal(t, true, r.failed())
}
