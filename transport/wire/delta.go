package wire

// layout says how a row of whole numbers is written as its changes from another.
// The busy fields come first, and each has its change written. Each of the next
// has a bit for whether it changed. The rare ones are named only if they did.
type layout struct {
	busy   int   // how many fields are
	rare   int   // the first field that is
	orders []int // each field's Golomb order: about the bits of a usual change
}

// A later release may add rare fields to the end of any row. They all have one order, so that this one can skip them.
const (
	laterOrder   = 3
	maxRowFields = 256
)

func (l *layout) write(w *bitWriter, row, base []int32) {
	for i := 0; i < l.rare; {
		word, size, next := l.gather(row, base, i)
		w.write(word, size)
		if next == i { // a change so large that its code outgrows a word
			flagged := bit(i >= l.busy)
			w.write(uint64(flagged), int(flagged))
			w.golomb(zigzag(row[i]-base[i])-uint32(flagged), l.orders[i])
			next++
		}
		i = next
	}
	for i := l.rare; ; i++ {
		skipped := alike(row[i:], base[i:])
		i += skipped
		if i == len(row) {
			w.flag(false)
			return
		}
		code, size := golombCode(uint32(skipped), 0)
		w.write(1<<(size&63)|code, 1+size)
		w.golomb(zigzag(row[i]-base[i])-1, l.orders[i])
	}
}

// gather returns the codes of the fields from i up to next: as many of those that are not
// rare as fit a word. It calls nothing, and so works in registers.
func (l *layout) gather(row, base []int32, i int) (word uint64, used, next int) {
	orders := l.orders[:l.rare]
	row = row[:len(orders)]
	base = base[:len(orders)]
	for ; i < l.busy; i++ {
		code, size := golombCode(zigzag(row[i]-base[i]), orders[i])
		if used+size > wordBits {
			return word, used, i
		}
		word = word<<(size&63) | code
		used += size
	}
	for ; i < len(orders); i++ {
		change := zigzag(row[i] - base[i])
		code, size := golombCode(change-1, orders[i])
		code |= 1 << (size & 63)
		if change == 0 {
			code, size = 0, 0
		}
		size++
		if used+size > wordBits {
			break
		}
		word = word<<(size&63) | code
		used += size
	}
	return word, used, i
}

// alike returns how many fields two rows start with that are the same.
func alike(row, base []int32) int {
	for i, n := range base[:len(row)] {
		if row[i] != n {
			return i
		}
	}
	return len(row)
}

// read turns row from the base into the row that was written.
func (l *layout) read(r *bitReader, row []int32) {
	for i, order := range l.orders[:l.rare] {
		if i < l.busy {
			row[i] += unzigzag(r.golomb(order))
		} else if r.flag() {
			row[i] += unzigzag(r.golomb(order) + 1)
		}
	}
	for i := l.rare; r.flag(); i++ {
		skipped := r.golomb(0)
		if skipped >= uint32(maxRowFields-i) {
			r.fail()
			return
		}
		i += int(skipped)
		if i < len(row) {
			row[i] += unzigzag(r.golomb(l.orders[i]) + 1)
		} else {
			r.golomb(laterOrder)
		}
	}
}

// zigzag numbers 0, -1, 1, -2, 2... from 0.
func zigzag(n int32) uint32 { return uint32(n<<1 ^ n>>31) }

func unzigzag(n uint32) int32 { return int32(n>>1) ^ -int32(n&1) }
