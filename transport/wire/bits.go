package wire

import (
	"encoding/binary"
	"math/bits"
)

// wordBits is the most bits that are written or read at once: those of eight
// bytes, less a byte that may have been begun.
const wordBits = 56

// bitWriter appends bits to a buffer, the most significant first. It may
// overwrite the eight bytes of spare capacity that follow them.
type bitWriter struct {
	buf     []byte // the whole bytes
	pending uint64 // the latest bits
	count   int    // of them that are not in buf, under 8
}

// write appends v, which must fit n bits, as that many. n is at most wordBits.
// Storing a whole word each time is cheaper than deciding whether one is due.
func (w *bitWriter) write(v uint64, n int) {
	pending := w.pending<<(n&63) | v
	count := w.count + n
	w.buf = binary.BigEndian.AppendUint64(w.buf, pending<<(-count&63))[:len(w.buf)+count>>3]
	w.pending = pending
	w.count = count & 7
}

func (w *bitWriter) flag(on bool) { w.write(uint64(bit(on)), 1) }

// golomb appends v in the exponential Golomb code of an order: short for values
// below 2^order, and two bits longer for each doubling after that.
func (w *bitWriter) golomb(v uint32, order int) {
	code, size := golombCode(v, order)
	if size > wordBits {
		w.write(0, size-wordBits)
	}
	w.write(code, min(size, wordBits))
}

func golombCode(v uint32, order int) (code uint64, size int) {
	code = uint64(v) + 1<<(order&63)
	return code, 2*bits.Len64(code|1) - order - 1
}

// finish pads with zeros to a whole byte and returns the buffer.
func (w *bitWriter) finish() []byte {
	w.write(0, -w.count&7)
	return w.buf
}

// bitReader reads what a bitWriter wrote. Past the end it reads zeros and fails.
type bitReader struct {
	buf    []byte
	at     uint   // the bits read so far
	tail   uint64 // the last eight bytes, or all if there are fewer
	tailAt uint   // the bit at which they start
}

func newBitReader(buf []byte) bitReader {
	if start := len(buf) - 8; start >= 0 {
		return bitReader{buf: buf, tail: binary.BigEndian.Uint64(buf[start:]), tailAt: 8 * uint(start)}
	}
	var padded [8]byte
	copy(padded[:], buf)
	return bitReader{buf: buf, tail: binary.BigEndian.Uint64(padded[:])}
}

func (r *bitReader) failed() bool { return r.at > 8*uint(len(r.buf)) }

func (r *bitReader) fail() { r.at = 8*uint(len(r.buf)) + 1 }

// rest returns the whole bytes that a reader which has not failed has left.
func (r *bitReader) rest() []byte { return r.buf[(r.at+7)/8:] }

// peek returns a word that starts with the next wordBits bits.
func (r *bitReader) peek() uint64 {
	if r.at < r.tailAt {
		return binary.BigEndian.Uint64(r.buf[r.at/8:]) << (r.at % 8)
	}
	return r.tail << (r.at - r.tailAt)
}

// read returns the next n bits, from 1 to wordBits.
func (r *bitReader) read(n int) uint64 {
	v := r.peek() >> (-n & 63)
	r.at += uint(n)
	return v
}

func (r *bitReader) flag() bool { return r.read(1) != 0 }

func (r *bitReader) golomb(order int) uint32 {
	word := r.peek()
	zeros := bits.LeadingZeros64(word)
	switch size := 2*zeros + order + 1; {
	case zeros+order > 32:
		r.fail()
		return 0
	case size <= wordBits:
		r.at += uint(size)
		word >>= -size & 63
	default:
		r.at += uint(zeros)
		word = r.read(size - zeros)
	}
	return uint32(word - 1<<(order&63))
}

func bit(on bool) int32 {
	if on {
		return 1
	}
	return 0
}
