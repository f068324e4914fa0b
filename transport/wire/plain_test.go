package wire

import (
	"math/bits"

	"github.com/hindsight/hindsight/sim"
)

// plainWriter writes as docs/protocol.md reads: a bit at a time, with no shortcut.
type plainWriter struct {
	buf  []byte
	bits int
}

func (w *plainWriter) number(v uint64, width int) {
	for i := width - 1; i >= 0; i-- {
		if w.bits%8 == 0 {
			w.buf = append(w.buf, 0)
		}
		w.buf[w.bits/8] |= byte(v>>i&1) << (7 - w.bits%8)
		w.bits++
	}
}

func (w *plainWriter) literal(text string) {
	for _, digit := range text {
		w.number(uint64(digit-'0'), 1)
	}
}

func (w *plainWriter) golomb(v, order int) {
	x := uint64(v) + 1<<order
	w.number(0, bits.Len64(x)-order-1)
	w.number(x, bits.Len64(x))
}

func (w *plainWriter) row(l *layout, row, base []int32, busy ...bool) {
	skipped := 0
	for i, order := range l.orders {
		change := int(row[i] - base[i])
		switch n := max(2*change, -2*change-1); {
		case i < len(busy) && busy[i]:
			w.golomb(n, l.busyOrders[i])
		case i < l.rare && n == 0:
			w.literal("0")
		case n == 0:
			skipped++
		default:
			w.literal("1")
			if i >= l.rare {
				w.golomb(skipped, 0)
			}
			w.golomb(n-1, order)
			skipped = 0
		}
	}
	w.literal("0")
}

// plainSync is what [SyncWriter.Append] must return.
func plainSync(s *Snapshot, base baseline, first int) (part []byte, next int) {
	var w plainWriter
	w.number(typeSync, 8)
	w.number(uint64(base.age), 6)
	if base.age == 0 {
		w.number(uint64(s.Tick), 48)
	} else {
		w.number(uint64(s.Tick), 16)
		w.golomb(int(base.gap), 1)
	}
	w.golomb(first, 0)
	if first == 0 {
		var self, baseSelf selfRow
		var arms, baseArms armsRow
		var effects, baseEffects effectsRow
		self.set(&s.Self, s.Tick)
		arms.set(&s.Self.Arms)
		effects.set(&s.Self.Body.Effects)
		if base.age != 0 {
			base.self(&baseSelf)
			baseArms.set(&base.Self.Arms)
			baseEffects.set(&base.Self.Body.Effects)
		}
		w.row(&selfLayout, self[:], baseSelf[:])
		w.animation(s.Self.Body.Animation.Published(s.Tick), base.selfAnimation(s.Tick))
		w.row(&armsLayout, arms[:], baseArms[:])
		w.row(&effectsLayout, effects[:], baseEffects[:])
	}
	next = first
	for id := sim.BodyID(first); id < sim.MaxBodies; id++ {
		present := s.Present.Has(id)
		if present == base.Present.Has(id) && s.Hidden.Has(id) == base.Hidden.Has(id) && (!present || s.Samples[id] == base.Samples[id]) {
			continue
		}
		if w.bits/8 >= partBytes {
			w.literal("111111")
			return w.buf, next
		}
		passed := base.Present.And(span(sim.BodyID(next), id+1))
		if int(id) > next && (!present || passed != sim.SetOf(id)) {
			w.literal("10")
			w.golomb(int(id)-next-1, 0)
		}
		next = int(id) + 1
		switch {
		case present:
			var row, before bodyRow
			row.set(&s.Samples[id])
			base.body(&before, id)
			if base.Present.Has(id) {
				w.literal("0")
				w.row(&bodyLayout, row[:], before[:], plainBusy(base, id)...)
			} else {
				w.literal("11110")
				w.row(&newBodyLayout, row[:], before[:], true, true, true, true, true, true, true)
			}
			w.animation(s.Samples[id].Animation, base.animation(id, s.Tick))
		case s.Hidden.Has(id):
			w.literal("1110")
		default:
			w.literal("111110")
		}
	}
	w.literal("110")
	return w.buf, sim.MaxBodies
}

// plainBusy returns which of its first fields are busy, for a body that the baseline has.
func plainBusy(base baseline, id sim.BodyID) (busy []bool) {
	var row, prior bodyRow
	row.set(&base.Samples[id])
	if base.prior.Present.Has(id) {
		prior.set(&base.prior.Samples[id])
	}
	for i := range 6 {
		busy = append(busy, !base.prior.Present.Has(id) || row[i] != prior[i])
	}
	return busy
}

// flag writes a bit, and returns it.
func (w *plainWriter) flag(on bool) bool {
	w.number(uint64(bit(on)), 1)
	return on
}

func (w *plainWriter) animation(a sim.PublishedAnimation, base animationBase) {
	if a.Rate == 0 {
		return
	}
	if change := (int(a.Stride)-int(base.Stride)+2048+1024)%2048 - 1024; w.flag(change != 0) {
		w.golomb(int(zigzag(int32(change)))-1, 6)
	}
	base.Rate = a.Rate
	base.Stride = a.Stride
	if !w.flag(a != base.PublishedAnimation) {
		return
	}
	w.number(uint64(a.Motion), 5)
	w.golomb(int(uint32(base.tick)-uint32(a.Start)), 3)
	if w.flag(a.Previous != base.Motion) {
		w.number(uint64(a.Previous), 5)
	}
	if w.flag(a.Lasted != 0) && w.flag(a.Lasted != a.Start-base.Start) {
		w.golomb(int(uint32(a.Lasted)), 3)
	}
}
