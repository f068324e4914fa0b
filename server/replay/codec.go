package replay

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// codec is a run of varints that is being written or read. One function describes each
// thing for both, so the two cannot differ. Writing leaves the values as they are.
// Once reading has failed it gives zeros.
type codec struct {
	bytes   []byte // written so far, or left to read
	reading bool
	failed  bool
}

type integer interface {
	~uint8 | ~int | ~int32 | ~int64
}

func (t *codec) uvarint(n uint64) uint64 {
	if !t.reading {
		t.bytes = binary.AppendUvarint(t.bytes, n)
		return n
	}
	n, size := binary.Uvarint(t.bytes)
	t.require(size > 0)
	if t.failed {
		return 0
	}
	t.bytes = t.bytes[size:]
	return n
}

func (t *codec) require(ok bool) { t.failed = t.failed || t.reading && !ok }

// upTo is a number from 0 to most.
func upTo[T integer](t *codec, v *T, most T) {
	n := t.uvarint(uint64(*v))
	t.require(n <= uint64(most))
	if t.reading && !t.failed {
		*v = T(n)
	}
}

func uint8Value[T ~uint8](t *codec, v *T) { upTo(t, v, math.MaxUint8) }

// delta is any number, as its difference from a guess. That wraps as T does.
func delta[T integer](t *codec, v *T, guess T) {
	d := int64(*v - guess)
	if n := t.uvarint(uint64(d<<1 ^ d>>63)); t.reading {
		*v = guess + T(int64(n>>1)^-int64(n&1))
	}
}

func (t *codec) flags(flags ...*bool) {
	var n uint64
	for i, flag := range flags {
		if *flag {
			n |= 1 << i
		}
	}
	n = t.uvarint(n)
	if t.reading {
		for i, flag := range flags {
			*flag = n>>i&1 != 0
		}
	}
}

// floats are finite and exact. Their bytes are reversed, which makes a round number short.
func (t *codec) floats(values ...*float64) {
	for _, v := range values {
		if n := t.uvarint(bits.ReverseBytes64(math.Float64bits(*v))); t.reading {
			*v = math.Float64frombits(bits.ReverseBytes64(n))
			t.require(*v-*v == 0)
		}
	}
}

func (t *codec) vec(v *geom.Vec3) { t.floats(&v.X, &v.Y, &v.Z) }

func (t *codec) aim(a *geom.Aim, guess geom.Aim) {
	delta(t, &a.Yaw, guess.Yaw)
	delta(t, &a.Pitch, guess.Pitch)
}

// blob is a length, up to most, and that many bytes. What it reads is part of the tape.
func (t *codec) blob(b *[]byte, most int) {
	size := len(*b)
	upTo(t, &size, most)
	if !t.reading {
		t.bytes = append(t.bytes, *b...)
	} else if t.require(size <= len(t.bytes)); !t.failed {
		*b = t.bytes[:size]
		t.bytes = t.bytes[size:]
	}
}

// text is a blob, which is cut to fit.
func (t *codec) text(s *string) {
	if !t.reading {
		size := t.uvarint(uint64(min(len(*s), maxText)))
		t.bytes = append(t.bytes, (*s)[:size]...)
		return
	}
	var raw []byte
	t.blob(&raw, maxText)
	*s = string(raw)
}

// listLength is how many items follow. Reading makes room for them.
func listLength[T any](t *codec, items *[]T, most int) {
	n := len(*items)
	upTo(t, &n, min(most, len(t.bytes)))
	if t.reading {
		*items = slices.Grow(*items, n)[:n]
	}
}
