package wire

import (
	"iter"
	"math/bits"

	"github.com/hindsight/hindsight/sim"
)

// partBytes is the size at which a part is closed. The largest row and its
// marks still fit a datagram after it.
const partBytes = maxDatagram - 191

// gapOrder is the Golomb order of the ticks between a baseline and its prior.
const gapOrder = 1

// SyncWriter writes the syncs of one room, and codes a body's row once for all who share a
// baseline. So all the snapshots of a tick that it is given must have the same sample for a
// body that they show. The zero value is ready to use, by one goroutine.
type SyncWriter struct{ rows rowCache }

// Append appends one part of a snapshot: the bodies from the id first, for as long as they
// fit a datagram. It returns the first of the next part, or sim.MaxBodies if there is none.
//
// base is a snapshot that the receiver has acknowledged, and prior an earlier one that it
// has too. Each may be nil, and is used only if it is at most MaxBaselineAge ticks older than s.
func (sw *SyncWriter) Append(dst []byte, s, base, prior *Snapshot, first int) (out []byte, next int) {
	w := bitWriter{buf: append(dst, typeSync)}
	if s.Detail.Paced {
		w.buf[len(dst)] = typePacedSync
	}
	b := baselineOf(s.Tick, base, prior)
	if b.age == 0 {
		w.write(uint64(s.Tick)%(1<<48), 6+48)
	} else {
		w.write(uint64(b.age)<<16|uint64(uint16(s.Tick)), 6+16)
		w.golomb(uint32(b.gap), gapOrder)
	}
	w.golomb(uint32(first), 0)
	if s.Detail.Paced {
		writeDetail(&w, &s.Detail, &b.Detail)
		b.Present = b.Present.Without(omitted(&s.Detail))
	}
	if first == 0 {
		writeSelf(&w, s, &b)
	}
	next = sw.writeBodies(&w, s, &b, first, len(dst)+partBytes)
	return w.finish(), next
}

func writeSelf(w *bitWriter, s *Snapshot, base *baseline) {
	var self, baseSelf selfRow
	self.set(&s.Self, s.Tick)
	base.self(&baseSelf)
	selfLayout.write(w, self[:], baseSelf[:])
	if animation := s.Self.Body.Animation.Published(s.Tick); animation.Rate != 0 {
		against := base.selfAnimation(s.Tick)
		against.write(w, &animation)
	}

	// A row with no busy fields is a single zero bit if nothing has changed, as is usual.
	if s.Self.Arms == base.Self.Arms && base.age != 0 {
		w.flag(false)
	} else {
		var arms, baseArms armsRow
		arms.set(&s.Self.Arms)
		base.arms(&baseArms)
		armsLayout.write(w, arms[:], baseArms[:])
	}
	if s.Self.Body.Effects == base.Self.Body.Effects {
		w.flag(false)
		return
	}
	var effects, baseEffects effectsRow
	effects.set(&s.Self.Body.Effects)
	baseEffects.set(&base.Self.Body.Effects)
	effectsLayout.write(w, effects[:], baseEffects[:])
}

// writeBodies marks the ids from next on, until the buffer is full. It returns the first that it has left out.
func (sw *SyncWriter) writeBodies(w *bitWriter, s *Snapshot, base *baseline, next, full int) int {
	rows := sw.rows.against(s.Tick, base)
	passedBody := false                           // an unchanged one lies after next, in an earlier word
	for k := next / 64; k < len(s.Present); k++ { // each word of the sets
		shared := s.Present[k] & base.shared(k)
		sw.rows.encodeMissing(rows, k, shared, s, base)
		changed := shared&^rows.unchanged[k] | (s.Present[k] ^ base.Present[k]) | (s.Hidden[k] ^ base.Hidden[k])
		for id := range ids(k, s.Present[k]&base.Present[k]&^shared) {
			changed |= uint64(bit(s.Samples[id] != base.Samples[id])) << (id % 64)
		}
		unwritten := ^uint64(1<<max(next-64*k, 0) - 1)
		unchanged := base.Present[k] &^ changed & unwritten
		for id := range ids(k, changed&unwritten) {
			if len(w.buf) >= full {
				w.mark(endOfPart)
				return next
			}
			if skipped := int(id) - next; skipped > 0 {
				own := uint64(1) << (id % 64)
				isNextBody := s.Present[k]&base.Present[k]&own != 0 && unchanged&(own-1) == 0 && !passedBody
				if !isNextBody {
					w.mark(bodiesUnchanged)
					w.golomb(uint32(skipped-1), 0)
				}
				unchanged &^= own - 1
				passedBody = false
			}
			next = int(id) + 1
			switch {
			case shared>>(id%64)&1 != 0:
				sw.rows.copy(w, rows.rows[id])
			case s.Present.Has(id):
				writeBody(w, id, s, base)
			case s.Hidden.Has(id):
				w.mark(bodyHidden)
			default:
				w.mark(bodyRemoved)
			}
		}
		passedBody = passedBody || unchanged != 0
	}
	w.mark(endOfSnapshot)
	return sim.MaxBodies
}

// writeBody writes the mark and row of a body that is present.
func writeBody(w *bitWriter, id sim.BodyID, s *Snapshot, base *baseline) {
	var row, before bodyRow
	row.set(&s.Samples[id])
	layout, busy := base.body(&before, id)
	if base.Present.Has(id) {
		w.mark(nextBody)
	} else {
		w.mark(bodyNew)
	}
	layout.writeBusy(w, row[:], before[:], busy)
	if animation := &s.Samples[id].Animation; animation.Rate != 0 {
		against := base.animation(id, s.Tick)
		against.write(w, animation)
	}
}

// ids yields the bodies in the word k of a set. Words stay in registers, and whole sets do not.
func ids(k int, word uint64) iter.Seq[sim.BodyID] {
	return func(yield func(sim.BodyID) bool) {
		for word != 0 && yield(sim.BodyID(64*k+bits.TrailingZeros64(word))) {
			word &= word - 1
		}
	}
}
