package wire

import "slices"

// layout says how a row of whole numbers is written as its difference from
// another: for each field a bit for whether it changed and, if so, the change.
// The fields that seldom change share one more such bit.
type layout struct {
	often  int   // how many fields come before the ones that seldom change
	orders []int // each field's Golomb order: about the bits of a usual change
}

func (l layout) write(w *bitWriter, row, base []int32) {
	for i := range row {
		if i == l.often && !w.flag(!slices.Equal(row[i:], base[i:])) {
			return
		}
		if change := row[i] - base[i]; w.flag(change != 0) {
			w.golomb(uint32(change<<1^change>>31)-1, l.orders[i]) // -1, 1, -2, 2... become 0, 1, 2, 3...
		}
	}
}

// read turns row from the base into the row that was written.
func (l layout) read(r *bitReader, row []int32) {
	for i := range row {
		if i == l.often && !r.flag() {
			return
		}
		if r.flag() {
			zigzag := r.golomb(l.orders[i]) + 1
			row[i] += int32(zigzag>>1) ^ -int32(zigzag&1)
		}
	}
}
