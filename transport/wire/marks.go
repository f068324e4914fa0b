package wire

import (
	"math/bits"

	"github.com/hindsight/hindsight/sim"
)

// A sync goes through the body ids with these marks, each written as that many
// one bits and then, but for the last, a zero.
const (
	nextBody        = iota // the row follows of the first body from this id on that the baseline has; the ids before that are as there
	bodiesUnchanged        // a count follows, of the further ids that are also as in the baseline
	endOfSnapshot          // this id and the rest are as in the baseline
	bodyHidden
	bodyNew // a row follows, of a body that the baseline lacks
	bodyRemoved
	endOfPart // this id and the rest are in other datagrams
)

func (w *bitWriter) mark(mark int) {
	size := min(mark+1, endOfPart)
	w.write((1<<mark-1)<<(size-mark), size)
}

func (r *bitReader) mark() int {
	mark := min(bits.LeadingZeros64(^r.peek()), endOfPart)
	r.at += uint(min(mark+1, endOfPart))
	return mark
}

// span returns the ids from first up to, and without, end.
func span(first, end sim.BodyID) (set sim.BodySet) {
	below := func(id sim.BodyID, k int) uint64 { return 1<<max(int(id)-64*k, 0) - 1 }
	for k := range set {
		set[k] = below(end, k) &^ below(first, k)
	}
	return set
}
