package v1

import (
	"encoding/binary"
	"math"
	"math/bits"
	"time"
	"unicode/utf8"
)

// reader takes values from the front of some bytes. Once it has failed, it gives zeros.
//
// Go makes the calls in a composite literal from left to right, so a literal that is filled
// from a reader lists its fields in their stored order.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) require(ok bool) {
	if !ok {
		r.failed = true
		r.rest = nil
	}
}

// take returns the next n bytes, or nil.
func (r *reader) take(n int) []byte {
	r.require(n <= len(r.rest))
	if r.failed {
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// uvarint has seven bits a byte, the lowest first.
func (r *reader) uvarint() uint64 {
	n, size := binary.Uvarint(r.rest)
	r.require(size > 0)
	r.take(max(size, 0))
	return n
}

// upTo reads a uvarint from 0 to most.
func upTo[T ~uint8 | ~int | ~int64](r *reader, most T) T {
	n := r.uvarint()
	r.require(n <= uint64(most))
	if r.failed {
		return 0
	}
	return T(n)
}

func (r *reader) number() int { return upTo(r, math.MaxInt) }

func (r *reader) blob(most int) []byte { return r.take(upTo(r, most)) }

// These are the values of headers and chunks.

func (r *reader) small() uint8 { return upTo[uint8](r, math.MaxUint8) }

// delta reads a number as its zigzagged difference from a guess. The sum wraps as T does.
func delta[T ~uint8 | ~int32 | ~int64](r *reader, guess T) T {
	n := r.uvarint()
	return guess + T(int64(n>>1)^-int64(n&1))
}

// flags reads a uvarint whose lowest bit is the first flag.
func (r *reader) flags(flags ...*bool) {
	n := r.uvarint()
	for i, flag := range flags {
		*flag = n>>i&1 != 0
	}
}

// float is a finite double, with its bytes reversed, as a uvarint.
func (r *reader) float() float64 {
	v := math.Float64frombits(bits.ReverseBytes64(r.uvarint()))
	r.require(!math.IsNaN(v) && !math.IsInf(v, 0))
	return v
}

func (r *reader) vec() Vec { return Vec{r.float(), r.float(), r.float()} }

func (r *reader) aim(guess Aim) Aim { return Aim{delta(r, guess.Yaw), delta(r, guess.Pitch)} }

func (r *reader) name() string { return string(r.blob(maxTextBytes)) }

// list reads so many items, and stops at the first failure.
func list[T any](r *reader, count int, item func() T) []T {
	r.require(count <= len(r.rest)) // no item is empty
	if r.failed || count == 0 {
		return nil
	}
	items := make([]T, 0, count)
	for len(items) < count && !r.failed {
		items = append(items, item())
	}
	return items
}

// These are the values of version 1 of the binary protocol, in which events and the game are stored.

// bigEndian reads a number of so many bytes.
func (r *reader) bigEndian(size int) (n uint64) {
	for _, b := range r.take(size) {
		n = n<<8 | uint64(b)
	}
	return n
}

func (r *reader) u8() uint8 { return uint8(r.bigEndian(1)) }

// enum reads a byte from 0 to last.
func enum[T ~uint8](r *reader, last T) T {
	value := T(r.u8())
	r.require(value <= last)
	return value
}

func (r *reader) bodyID() BodyID { return BodyID(r.u8()) }

func (r *reader) flag() bool { return r.u8() != 0 }

func (r *reader) angle() Angle { return Angle(r.bigEndian(4)) }

func (r *reader) tick() int64 { return upTo[int64](r, math.MaxInt64) }

func (r *reader) duration() time.Duration { return upTo[time.Duration](r, math.MaxInt64) }

func (r *reader) f64() float64 { return math.Float64frombits(r.bigEndian(8)) }

func (r *reader) vec64() Vec { return Vec{r.f64(), r.f64(), r.f64()} }

func (r *reader) data() string { return string(r.blob(maxEventBytes)) }

func (r *reader) text() string {
	text := r.data()
	r.require(utf8.ValidString(text))
	return text
}

// record reads a length and then a value. It skips any bytes that the value leaves.
func record[T any](r *reader, value func(*reader) T) T {
	inner := reader{rest: r.blob(maxEventBytes)}
	v := value(&inner)
	r.require(!inner.failed)
	return v
}

// shortList reads a count in one byte, and so many items.
func shortList[T any](r *reader, item func() T) []T { return list(r, int(r.u8()), item) }

// records reads a short list whose items are records.
func records[T any](r *reader, value func(*reader) T) []T {
	return shortList(r, func() T { return record(r, value) })
}
