package wire

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// bitsOf returns what write writes, as ones and zeros.
func bitsOf(write func(*bitWriter)) string {
	var w bitWriter
	write(&w)
	length := 8*len(w.buf) + w.count
	text := ""
	for _, b := range w.finish() {
		text += fmt.Sprintf("%08b", b)
	}
	return text[:length]
}

func TestGolombCodes(t *testing.T) {
	for _, c := range []struct {
		value uint32
		order int
		want  string
	}{
		{0, 0, "1"}, {1, 0, "010"}, {2, 0, "011"}, {3, 0, "00100"},
		{0, 2, "100"}, {3, 2, "111"}, {4, 2, "01000"}, {11, 2, "01111"}, {12, 2, "0010000"},
		{math.MaxUint32, 0, strings.Repeat("0", 32) + "1" + strings.Repeat("0", 32)},
	} {
		if got := bitsOf(func(w *bitWriter) { w.golomb(c.value, c.order) }); got != c.want {
			t.Errorf("%d at order %d is %s, want %s", c.value, c.order, got, c.want)
		}
	}
}

func TestBitsRoundTripAtAnyAlignment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plain := rapid.Uint64().Draw(t, "plain")
		width := rapid.IntRange(1, wordBits).Draw(t, "width")
		plain %= 1 << width
		coded := rapid.Uint32().Draw(t, "coded")
		order := rapid.IntRange(0, 14).Draw(t, "order")
		var w bitWriter
		for range 8 {
			w.write(plain, width)
			w.golomb(coded, order)
		}
		r := newBitReader(w.finish())
		for range 8 {
			p := r.read(width)
			c := r.golomb(order)
			if p != plain || c != coded || r.failed() {
				t.Fatalf("read %d and %d; failed is %v", p, c, r.failed())
			}
		}
		r.read(8)
		if !r.failed() {
			t.Fatalf("a whole byte is left over")
		}
	})
}

func TestAGolombCodeWiderThan33BitsFails(t *testing.T) {
	for _, order := range []int{0, 7} {
		var w bitWriter
		w.write(1, 33-order+1)
		w.write(0, 56)
		r := newBitReader(w.finish())
		r.golomb(order)
		if !r.failed() {
			t.Errorf("%d zeros pass at order %d", 33-order, order)
		}
	}
}
