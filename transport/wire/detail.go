package wire

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// writeDetail writes that of a paced snapshot against its baseline's.
func writeDetail(w *bitWriter, detail, base *history.Detail) {
	w.flag(detail.Full)
	writeSet(w, detail.Far, base.Far)
	if detail.Full {
		for i := range detail.Farness {
			writeSet(w, detail.Farness[i], base.Farness[i])
		}
	}
}

func readDetail(r *bitReader, detail, base *history.Detail) (ok bool) {
	*detail = history.Detail{Paced: true, Full: r.read(1) != 0, Far: base.Far}
	ok = readSet(r, &detail.Far)
	if detail.Full {
		detail.Farness = base.Farness
		for i := range detail.Farness {
			ok = ok && readSet(r, &detail.Farness[i])
		}
	}
	return ok
}

// skipOrder is the Golomb order of how many ids lie between two that a set names.
const skipOrder = 1

// writeSet writes the ids in which a set differs from a base.
func writeSet(w *bitWriter, set, base sim.BodySet) {
	changed := set.Without(base).Or(base.Without(set))
	w.golomb(uint32(changed.Len()), 0)
	next := sim.BodyID(0)
	for id := range changed.All() {
		w.golomb(uint32(id-next), skipOrder)
		next = id + 1
	}
}

// readSet changes a base into the set.
func readSet(r *bitReader, set *sim.BodySet) (ok bool) {
	next := uint64(0)
	for range r.golomb(0) {
		id := next + uint64(r.golomb(skipOrder))
		if id >= sim.MaxBodies || r.failed() {
			return false
		}
		set.Put(sim.BodyID(id), !set.Has(sim.BodyID(id)))
		next = id + 1
	}
	return true
}

// omitted returns the bodies that are in the room and not withheld, but have no row in a snapshot.
func omitted(detail *history.Detail) sim.BodySet {
	if detail.Full {
		return sim.BodySet{}
	}
	return detail.Far
}

// packFarView returns the two bytes of a view's FarView: the low bits of its earlier tick, and one more than its span.
func packFarView(far history.FarView) (from, span uint8) {
	if far == (history.FarView{}) {
		return 0, 0
	}
	return uint8(far.From), uint8(far.To - far.From + 1)
}

// unpackFarView takes the earlier tick to be the last with those bits that is not after the view's To.
func unpackFarView(from, span uint8, to sim.Tick) history.FarView {
	if span == 0 {
		return history.FarView{}
	}
	first := to - sim.Tick(uint8(to)-from)
	return history.FarView{From: first, To: first + sim.Tick(span) - 1}
}
