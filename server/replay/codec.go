package replay

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// codec writes or reads a run of varints. One function describes each
// thing for both, so the two cannot differ. Writing leaves the values as they are.
// Once reading has failed it gives zeros.
type codec struct {
	bytes   []byte // written so far, or left to read
	reading bool
	failed  bool
	// trusting says that the bytes were written by this process, and are read with no check.
	trusting bool
}

type integer interface {
	~uint8 | ~uint16 | ~uint32 | ~int | ~int32 | ~int64
}

func (c *codec) uvarint(n uint64) uint64 {
	if !c.reading {
		c.bytes = binary.AppendUvarint(c.bytes, n)
		return n
	}
	n, size := binary.Uvarint(c.bytes)
	c.require(size > 0)
	if c.failed {
		return 0
	}
	c.bytes = c.bytes[size:]
	return n
}

// require fails a reading codec unless ok. A writing or trusting one never fails.
func (c *codec) require(ok bool) { c.failed = c.failed || c.reading && !ok && !c.trusting }

// upTo is a number from 0 to most.
func upTo[T integer](c *codec, v *T, most T) {
	n := c.uvarint(uint64(*v))
	c.require(n <= uint64(most))
	if c.reading && !c.failed {
		*v = T(n)
	}
}

func uint8Value[T ~uint8](c *codec, v *T) { upTo(c, v, math.MaxUint8) }

// delta is any number, as its zigzagged difference from a guess. That wraps as T does.
func delta[T integer](c *codec, v *T, guess T) {
	d := int64(*v - guess)
	n := c.uvarint(uint64(d<<1 ^ d>>63))
	if c.reading {
		*v = guess + T(int64(n>>1)^-int64(n&1))
	}
}

func (c *codec) flags(flags ...*bool) {
	var n uint64
	for i, flag := range flags {
		if *flag {
			n |= 1 << i
		}
	}
	n = c.uvarint(n)
	if c.reading {
		for i, flag := range flags {
			*flag = n>>i&1 != 0
		}
	}
}

// floats are finite and exact. Their bytes are reversed, which makes a round number short.
func (c *codec) floats(values ...*float64) {
	for _, v := range values {
		n := c.uvarint(bits.ReverseBytes64(math.Float64bits(*v)))
		if c.reading {
			*v = math.Float64frombits(bits.ReverseBytes64(n))
			c.require(!math.IsNaN(*v) && !math.IsInf(*v, 0))
		}
	}
}

func (c *codec) vec(v *geom.Vec3) { c.floats(&v.X, &v.Y, &v.Z) }

func (c *codec) aim(a *geom.Aim, guess geom.Aim) {
	delta(c, &a.Yaw, guess.Yaw)
	delta(c, &a.Pitch, guess.Pitch)
}

// blob is a length, up to most, and that many bytes. What it reads is part of the codec's bytes.
func (c *codec) blob(b *[]byte, most int) {
	size := len(*b)
	upTo(c, &size, most)
	if !c.reading {
		c.bytes = append(c.bytes, *b...)
		return
	}
	c.require(size <= len(c.bytes))
	if !c.failed {
		*b = c.bytes[:size]
		c.bytes = c.bytes[size:]
	}
}

// text is a blob, which is cut to fit.
func (c *codec) text(s *string) {
	if !c.reading {
		size := c.uvarint(uint64(min(len(*s), maxText)))
		c.bytes = append(c.bytes, (*s)[:size]...)
		return
	}
	var raw []byte
	c.blob(&raw, maxText)
	*s = string(raw)
}

// listLength is how many items follow. Reading makes room for them.
func listLength[T any](c *codec, items *[]T, most int) {
	n := len(*items)
	upTo(c, &n, min(most, len(c.bytes)))
	if c.reading {
		*items = slices.Grow(*items, n)[:n]
	}
}
