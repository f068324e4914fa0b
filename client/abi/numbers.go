package abi

import "slices"

// Numbers is an [Encoder] that lays values out flat, so that a host needs no parser.
// A flag is 0 or 1. A list is its length and then its items, a text is a list of its
// bytes, and an optional value is a flag and then the value, if it is present.
type Numbers struct{ Values []float64 }

// Reset empties n. It keeps the memory that a frame needs, and not that of a level.
func (n *Numbers) Reset() {
	const kept = 1 << 18
	n.Values = n.Values[:0]
	if cap(n.Values) > kept {
		n.Values = nil
	}
}

// Number implements [Encoder].
func (n *Numbers) Number(value float64) { n.Values = append(n.Values, value) }

// Integer implements [Encoder].
func (n *Numbers) Integer(value int) { n.Number(float64(value)) }

// Flag implements [Encoder].
func (n *Numbers) Flag(value bool) {
	if value {
		n.Number(1)
	} else {
		n.Number(0)
	}
}

// Text implements [Encoder].
func (n *Numbers) Text(value string) { n.Bytes([]byte(value)) }

// Bytes implements [Encoder].
func (n *Numbers) Bytes(value []byte) {
	n.BeginList(len(value))
	for _, b := range value {
		n.Number(float64(b))
	}
}

// Optional implements [Encoder].
func (n *Numbers) Optional(present bool) { n.Flag(present) }

// BeginList implements [Encoder].
func (n *Numbers) BeginList(length int) {
	n.Integer(length)
	n.Values = slices.Grow(n.Values, length)
}

// EndList implements [Encoder].
func (*Numbers) EndList() {}

// BeginRecord implements [Encoder].
func (*Numbers) BeginRecord() {}

// Key implements [Encoder].
func (*Numbers) Key(string) {}

// EndRecord implements [Encoder].
func (*Numbers) EndRecord() {}
