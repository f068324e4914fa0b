package wire

import (
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/hindsight/hindsight/sim"
)

// coder writes or reads whole-byte fields. One function describes each message
// for both directions, so the two cannot drift apart. Writing never changes the
// message; reading past the end gives zeros and fails.
//
// The functions that code one field are not inlined, since a copy for each field would make the client core larger.
type coder struct {
	buf     []byte // written so far, or left to read
	reading bool
	failed  bool
	now     sim.Tick // when reading, the tick that short ticks are nearest to
}

// take consumes n bytes.
func (c *coder) take(n uint64) []byte {
	if n > uint64(len(c.buf)) {
		c.buf = nil
		c.failed = true
		return nil
	}
	taken := c.buf[:n]
	c.buf = c.buf[n:]
	return taken
}

// sized consumes a length and that many bytes.
func (c *coder) sized() []byte {
	var size int
	uvar(c, &size)
	return c.take(uint64(size))
}

// zeros is what a number past the end reads as.
var zeros [8]byte

// number consumes the n bytes of a number.
func (c *coder) number(n int) []byte {
	taken := c.buf
	if n > len(taken) {
		c.buf = nil
		c.failed = true
		return zeros[:]
	}
	c.buf = taken[n:]
	return taken
}

//go:noinline
func u8[T ~uint8](c *coder, v *T) {
	if c.reading {
		*v = T(c.number(1)[0])
	} else {
		c.buf = append(c.buf, byte(*v))
	}
}

//go:noinline
func u16[T ~uint16](c *coder, v *T) {
	if c.reading {
		*v = T(binary.BigEndian.Uint16(c.number(2)))
	} else {
		c.buf = binary.BigEndian.AppendUint16(c.buf, uint16(*v))
	}
}

//go:noinline
func u32[T ~uint32 | ~int32](c *coder, v *T) {
	if c.reading {
		*v = T(binary.BigEndian.Uint32(c.number(4)))
	} else {
		c.buf = binary.BigEndian.AppendUint32(c.buf, uint32(*v))
	}
}

// uvar is a number that is never negative, seven bits a byte, the lowest first.
func uvar[T ~int | ~int64](c *coder, v *T) {
	if !c.reading {
		c.buf = binary.AppendUvarint(c.buf, uint64(*v))
		return
	}
	n, size := binary.Uvarint(c.buf)
	if size <= 0 || T(n) < 0 || uint64(T(n)) != n {
		c.buf = nil
		c.failed = true
		*v = 0
		return
	}
	c.buf = c.buf[size:]
	*v = T(n)
}

//go:noinline
func (c *coder) flag(v *bool) {
	if c.reading {
		*v = c.number(1)[0] != 0
	} else {
		c.buf = append(c.buf, byte(bit(*v)))
	}
}

//go:noinline
func (c *coder) f32(v *float64) {
	if c.reading {
		*v = float64(math.Float32frombits(binary.BigEndian.Uint32(c.number(4))))
	} else {
		c.buf = binary.BigEndian.AppendUint32(c.buf, math.Float32bits(float32(*v)))
	}
}

//go:noinline
func (c *coder) f64(v *float64) {
	if c.reading {
		*v = math.Float64frombits(binary.BigEndian.Uint64(c.number(8)))
	} else {
		c.buf = binary.BigEndian.AppendUint64(c.buf, math.Float64bits(*v))
	}
}

//go:noinline
func (c *coder) bytes(v *string) {
	if c.reading {
		*v = string(c.sized())
	} else {
		c.buf = append(binary.AppendUvarint(c.buf, uint64(len(*v))), *v...)
	}
}

func (c *coder) text(v *string) {
	c.bytes(v)
	c.failed = c.failed || c.reading && !utf8.ValidString(*v)
}

// record is a length and then fields, so that a later version can add more.
func (c *coder) record(fields func()) {
	if !c.reading {
		start := len(c.buf)
		fields()
		var size [binary.MaxVarintLen64]byte
		c.buf = slices.Insert(c.buf, start, binary.AppendUvarint(size[:0], uint64(len(c.buf)-start))...)
		return
	}
	inside := c.sized()
	after := c.buf
	c.buf = inside
	fields()
	c.buf = after
}

// list is a count of at most 255, and then the items.
func list[T any](c *coder, items *[]T, item func(*T)) {
	count := uint8(len(*items))
	u8(c, &count)
	if c.reading && !c.failed && count > 0 {
		*items = make([]T, count)
	}
	for i := range *items {
		item(&(*items)[i])
	}
}
