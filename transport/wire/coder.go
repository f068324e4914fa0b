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
type coder struct {
	buf     []byte // written so far, or left to read
	reading bool
	failed  bool
	now     sim.Tick // when reading, the tick that short ticks are nearest to
}

// take consumes n bytes.
func (c *coder) take(n uint64) []byte {
	if n > uint64(len(c.buf)) {
		c.buf, c.failed = nil, true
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

// fixed is a big-endian integer of size bytes.
func fixed[T ~uint8 | ~uint16 | ~uint32 | ~int32 | ~uint64](c *coder, v *T, size int) {
	if !c.reading {
		for shift := 8 * (size - 1); shift >= 0; shift -= 8 {
			c.buf = append(c.buf, byte(uint64(*v)>>shift))
		}
		return
	}
	var n uint64
	for _, b := range c.take(uint64(size)) {
		n = n<<8 | uint64(b)
	}
	*v = T(n)
}

func u8[T ~uint8](c *coder, v *T) { fixed(c, v, 1) }

func u16[T ~uint16](c *coder, v *T) { fixed(c, v, 2) }

func u32[T ~uint32 | ~int32](c *coder, v *T) { fixed(c, v, 4) }

// uvar is a number that is never negative, seven bits a byte, the lowest first.
func uvar[T ~int | ~int64](c *coder, v *T) {
	if !c.reading {
		c.buf = binary.AppendUvarint(c.buf, uint64(*v))
		return
	}
	n, size := binary.Uvarint(c.buf)
	if size <= 0 || T(n) < 0 || uint64(T(n)) != n {
		c.buf, c.failed, *v = nil, true, 0
		return
	}
	c.buf, *v = c.buf[size:], T(n)
}

func (c *coder) flag(v *bool) {
	n := uint8(bit(*v))
	if u8(c, &n); c.reading {
		*v = n != 0
	}
}

func (c *coder) f32(v *float64) {
	n := math.Float32bits(float32(*v))
	if u32(c, &n); c.reading {
		*v = float64(math.Float32frombits(n))
	}
}

func (c *coder) f64(v *float64) {
	n := math.Float64bits(*v)
	if fixed(c, &n, 8); c.reading {
		*v = math.Float64frombits(n)
	}
}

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
	if u8(c, &count); c.reading && !c.failed && count > 0 {
		*items = make([]T, count)
	}
	for i := range *items {
		item(&(*items)[i])
	}
}
