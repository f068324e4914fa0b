package wire

import "math/bits"

// bitWriter appends bits to a buffer, the most significant first.
type bitWriter struct {
	buf     []byte
	pending uint64
	count   int // of bits in pending, under 8 between calls
}

// write appends the low n bits of v. n is at most 56.
func (w *bitWriter) write(v uint64, n int) {
	w.pending, w.count = w.pending<<n|v&(1<<n-1), w.count+n
	for w.count >= 8 {
		w.count -= 8
		w.buf = append(w.buf, byte(w.pending>>w.count))
	}
}

func (w *bitWriter) flag(on bool) bool {
	w.write(uint64(bit(on)), 1)
	return on
}

// golomb appends v in the exponential Golomb code of an order: short for values
// below 2^order, and two bits longer for each doubling after that.
func (w *bitWriter) golomb(v uint32, order int) {
	biased := uint64(v) + 1<<order
	width := bits.Len64(biased)
	w.write(0, width-order-1)
	w.write(biased, width)
}

// finish pads with zeros to a whole byte and returns the buffer.
func (w *bitWriter) finish() []byte {
	w.write(0, -w.count&7)
	return w.buf
}

// bitReader reads what a bitWriter wrote. Past the end it reads zeros and fails.
type bitReader struct {
	buf     []byte // the whole bytes not yet touched
	pending uint64
	count   int
	failed  bool
}

func (r *bitReader) read(n int) uint64 {
	for r.count < n {
		if len(r.buf) == 0 {
			r.failed = true
			return 0
		}
		r.pending, r.count, r.buf = r.pending<<8|uint64(r.buf[0]), r.count+8, r.buf[1:]
	}
	r.count -= n
	return r.pending >> r.count & (1<<n - 1)
}

func (r *bitReader) flag() bool { return r.read(1) != 0 }

func (r *bitReader) golomb(order int) uint32 {
	width := order
	for !r.flag() {
		if width++; width > 32 || r.failed {
			r.failed = true
			return 0
		}
	}
	return uint32(1<<width + r.read(width) - 1<<order)
}

func bit(on bool) int32 {
	if on {
		return 1
	}
	return 0
}
