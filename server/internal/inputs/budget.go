package inputs

import (
	"time"

	"github.com/hindsight/hindsight/sim"
)

// The size of a player's budget. docs/threats.md states it.
const (
	budgetCapacity = 1500 * time.Millisecond
	budgetRefill   = sim.OneTick / 8 // in a tick
)

// paidSpan is for how many ticks a budget remembers what it has paid for. That is 2 s at the highest tick rate.
const paidSpan = 256

// budget is a token bucket of time. A shot that needs more than a steady link would get pays for the
// ticks by which its client was behind. A tick is paid for once, so a stall costs its length,
// however many shots were fired in it, and one without a shot costs nothing.
type budget struct {
	left, capacity sim.Time
	now            sim.Tick
	paid           [paidSpan / 64]uint64 // a bit for each of the latest ticks
}

func newBudget(rate sim.Rate) budget {
	capacity := rate.Time(budgetCapacity)
	return budget{left: capacity, capacity: capacity}
}

// advance refills the budget up to a tick.
func (b *budget) advance(now sim.Tick) {
	for tick := max(b.now, now-paidSpan) + 1; tick <= now; tick++ {
		word, bit := b.bitOf(tick)
		*word &^= bit
	}
	b.left = min(b.left+sim.Time(now-b.now)*budgetRefill, b.capacity)
	b.now = now
}

// pay pays for the ticks from first to last, or for none of them if it has too little left.
func (b *budget) pay(first, last sim.Tick) (cost sim.Time, paid bool) {
	if first <= b.now-paidSpan {
		return 0, false
	}
	last = min(last, b.now)
	for tick := first; tick <= last; tick++ {
		word, bit := b.bitOf(tick)
		if *word&bit == 0 {
			cost += sim.OneTick
		}
	}
	if cost > b.left {
		return 0, false
	}
	b.left -= cost
	for tick := first; tick <= last; tick++ {
		word, bit := b.bitOf(tick)
		*word |= bit
	}
	return cost, true
}

func (b *budget) bitOf(tick sim.Tick) (word *uint64, bit uint64) {
	index := tick & (paidSpan - 1)
	return &b.paid[index/64], 1 << (index % 64)
}
