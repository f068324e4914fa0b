package wire

// layout says how a row of whole numbers is written as its changes from another. The first fields each
// have a bit for whether they changed. The rare ones are named only if they did.
type layout struct {
	rare   int   // the first field that is
	orders []int // each field's Golomb order: about the bits of a usual change
	// busyOrders are those of the first fields while they are busy.
	busyOrders [maxBusy]int
}

// busyFields has a bit for each field that both ends expect to change. It has its change written, with no bit before that.
type busyFields uint8

const maxBusy = 8

// coding returns a field's order, and 1 if it has a bit for whether it changed.
func (l *layout) coding(i int, busy busyFields) (order int, flagged uint32) {
	order = l.orders[i]
	flagged = ^uint32(busy) >> (i & 31) & 1
	if whileBusy := l.busyOrders[i&(maxBusy-1)]; flagged == 0 {
		order = whileBusy
	}
	return order, flagged
}

// A later release may add rare fields to the end of any row. They all have one order, so that this one can skip them.
const (
	laterOrder   = 3
	maxRowFields = 256
)

// write writes a row that has no busy fields.
func (l *layout) write(w *bitWriter, row, base []int32) { l.writeBusy(w, row, base, 0) }

func (l *layout) writeBusy(w *bitWriter, row, base []int32, busy busyFields) {
	for i := 0; i < l.rare; {
		word, size, next := l.gather(row, base, i, busy)
		w.write(word, size)
		if next == i { // a change so large that its code outgrows a word
			order, flagged := l.coding(i, busy)
			w.write(uint64(flagged), int(flagged))
			w.golomb(zigzag(row[i]-base[i])-flagged, order)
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
func (l *layout) gather(row, base []int32, i int, busy busyFields) (word uint64, used, next int) {
	orders := l.orders[:l.rare]
	row = row[:len(orders)]
	base = base[:len(orders)]
	for ; uint(i) < uint(len(orders)); i++ {
		var code uint64
		var size int
		switch change := zigzag(row[i] - base[i]); {
		case uint32(busy)>>(i&31)&1 != 0:
			code, size = golombCode(change, l.busyOrders[i&(maxBusy-1)])
		case change == 0:
			size = 1
		default:
			code, size = golombCode(change-1, orders[i])
			code |= 1 << (size & 63)
			size++
		}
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

// read turns row from the base into the row that was written, which has no busy fields.
func (l *layout) read(r *bitReader, row []int32) { l.readBusy(r, row, 0) }

func (l *layout) readBusy(r *bitReader, row []int32, busy busyFields) {
	for i := range row[:l.rare] {
		if order, flagged := l.coding(i, busy); flagged == 0 || r.flag() {
			row[i] += unzigzag(r.golomb(order) + flagged)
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
