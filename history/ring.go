package history

import (
	"math"
	"math/bits"
	"slices"

	"github.com/hindsight/hindsight/sim"
)

// Ring keeps one value for each of the most recent ticks. Its size is fixed:
// a tick takes the slot of an older one.
type Ring[T any] struct{ slots []slot[T] }

type slot[T any] struct {
	value T
	key   sim.Tick // 0 if it is empty
}

// keyOf flips a tick's sign bit, so that no tick that occurs has the key 0.
func keyOf(tick sim.Tick) sim.Tick { return tick ^ math.MinInt64 }

// NewRing returns a ring that spans at least the given number of ticks.
func NewRing[T any](ticks sim.Tick) Ring[T] {
	return Ring[T]{make([]slot[T], 1<<bits.Len64(uint64(max(ticks, 1)-1)))}
}

// Put gives a slot to tick and returns it. It still holds its previous value,
// so that the caller can use that value's memory again.
func (r Ring[T]) Put(tick sim.Tick) *T {
	s := &r.slots[int(tick)&(len(r.slots)-1)]
	s.key = keyOf(tick)
	return &s.value
}

// Get returns the value of tick, or nil if it has none.
func (r Ring[T]) Get(tick sim.Tick) *T {
	if s := &r.slots[int(tick)&(len(r.slots)-1)]; s.key == keyOf(tick) {
		return &s.value
	}
	return nil
}

// Grown returns a ring with the same values that spans at least some ticks, and no fewer than r.
func (r Ring[T]) Grown(ticks sim.Tick) Ring[T] {
	grown := NewRing[T](max(ticks, r.Span()))
	for _, s := range r.slots {
		if s.key != 0 {
			grown.slots[int(s.key)&(len(grown.slots)-1)] = s
		}
	}
	return grown
}

// Shift moves every value to the tick that is some ticks later.
func (r Ring[T]) Shift(by sim.Tick) {
	for i := range r.slots {
		if s := &r.slots[i]; s.key != 0 {
			s.key += by
		}
	}
	turn := int(by) & (len(r.slots) - 1)
	slices.Reverse(r.slots)
	slices.Reverse(r.slots[:turn])
	slices.Reverse(r.slots[turn:])
}

// Delete forgets a tick.
func (r Ring[T]) Delete(tick sim.Tick) {
	if s := &r.slots[int(tick)&(len(r.slots)-1)]; s.key == keyOf(tick) {
		s.key = 0
	}
}

// Clear forgets every tick.
func (r Ring[T]) Clear() {
	for i := range r.slots {
		r.slots[i].key = 0
	}
}

// Span returns how many ticks the ring holds.
func (r Ring[T]) Span() sim.Tick { return sim.Tick(len(r.slots)) }
