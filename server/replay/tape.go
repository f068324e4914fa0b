package replay

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/hindsight/hindsight/sim/geom"
)

// tape is a run of varints that is being written or read. One function describes each
// thing for both, so the two cannot differ. Writing leaves the values as they are.
// Once reading has failed it gives zeros.
type tape struct {
	bytes   []byte // written so far, or left to read
	reading bool
	failed  bool
}

type integer interface {
	~uint8 | ~int | ~int32 | ~int64
}

func (t *tape) word(n uint64) uint64 {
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

func (t *tape) require(ok bool) { t.failed = t.failed || t.reading && !ok }

// count is a number from 0 to most.
func count[T integer](t *tape, v *T, most T) {
	n := t.word(uint64(*v))
	t.require(n <= uint64(most))
	if t.reading && !t.failed {
		*v = T(n)
	}
}

func small[T ~uint8](t *tape, v *T) { count(t, v, math.MaxUint8) }

// near is any number, as its difference from a guess. That wraps as T does.
func near[T integer](t *tape, v *T, guess T) {
	d := int64(*v - guess)
	if n := t.word(uint64(d<<1 ^ d>>63)); t.reading {
		*v = guess + T(int64(n>>1)^-int64(n&1))
	}
}

func (t *tape) flags(flags ...*bool) {
	var n uint64
	for i, flag := range flags {
		if *flag {
			n |= 1 << i
		}
	}
	n = t.word(n)
	if t.reading {
		for i, flag := range flags {
			*flag = n>>i&1 != 0
		}
	}
}

// floats are finite and exact. Their bytes are reversed, which makes a round number short.
func (t *tape) floats(values ...*float64) {
	for _, v := range values {
		if n := t.word(bits.ReverseBytes64(math.Float64bits(*v))); t.reading {
			*v = math.Float64frombits(bits.ReverseBytes64(n))
			t.require(*v-*v == 0)
		}
	}
}

func (t *tape) vec(v *geom.Vec3) { t.floats(&v.X, &v.Y, &v.Z) }

func (t *tape) aim(a *geom.Aim, guess geom.Aim) {
	near(t, &a.Yaw, guess.Yaw)
	near(t, &a.Pitch, guess.Pitch)
}

// blob is a length, up to most, and that many bytes. What it reads is part of the tape.
func (t *tape) blob(b *[]byte, most int) {
	size := len(*b)
	count(t, &size, most)
	if !t.reading {
		t.bytes = append(t.bytes, *b...)
	} else if t.require(size <= len(t.bytes)); !t.failed {
		*b = t.bytes[:size]
		t.bytes = t.bytes[size:]
	}
}

// text is a blob. Read, it is safe to print, whoever wrote the file.
func (t *tape) text(s *string) {
	if !t.reading {
		size := t.word(uint64(min(len(*s), maxText)))
		t.bytes = append(t.bytes, (*s)[:size]...)
		return
	}
	var raw []byte
	t.blob(&raw, maxText)
	*s = printable(string(raw))
}

func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// length is how many items follow. Reading makes room for them.
func length[T any](t *tape, items *[]T, most int) {
	n := len(*items)
	count(t, &n, min(most, len(t.bytes)))
	if t.reading {
		*items = slices.Grow(*items, n)[:n]
	}
}
