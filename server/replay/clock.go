package replay

import (
	"iter"
	"sort"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// A recording's clock is the server's real one. The room's ticks fall behind that by
// each stall, in which the match stood still.

// stall is where the room's ticks stood still: between tick and the one before.
type stall struct {
	tick sim.Tick
	lost sim.Tick // by this stall and all before it
}

// Elapsed returns how far into the recording a moment of the room is.
func (h *Header) Elapsed(t sim.Time) time.Duration {
	before := sort.Search(len(h.stalls), func(i int) bool { return h.stalls[i].tick.Time() > t })
	return h.Game.TickRate.Duration(t - h.Start.Time() + h.lostIn(before).Time())
}

// TimeAt is the inverse of Elapsed. During a stall it gives the last moment before that.
func (h *Header) TimeAt(elapsed time.Duration) sim.Time {
	rate := h.Game.TickRate
	t := h.Start.Time() + rate.Time(elapsed+rate.Duration(1)/2) // to the nearest
	over := sort.Search(len(h.stalls), func(i int) bool { return (h.stalls[i].tick + h.stalls[i].lost).Time() > t })
	t -= h.lostIn(over).Time()
	if over < len(h.stalls) && t >= h.stalls[over].tick.Time() {
		return h.stalls[over].tick.Time() - 1
	}
	return t
}

// Stalls yields the stalls of the server, in order.
func (h *Header) Stalls() iter.Seq[message.Stall] {
	return func(yield func(message.Stall) bool) {
		for i, s := range h.stalls {
			if !yield(message.Stall{Tick: s.tick, Lost: s.lost - h.lostIn(i)}) {
				return
			}
		}
	}
}

// lostIn returns the ticks that the first so many stalls lost.
func (h *Header) lostIn(count int) sim.Tick {
	if count == 0 {
		return 0
	}
	return h.stalls[count-1].lost
}

// readStalls reads the chunks that are labelled as having a stall, up to any damage.
func (f *File) readStalls() {
	// maxLost is the most ticks that a file may say it lost, so that its clock cannot overflow.
	const maxLost = 1 << 32

	for b, err := range f.blocks(f.firstChunk) {
		if err != nil {
			return
		}
		if b.kind != stallBlock {
			continue
		}
		c, err := f.chunk(b)
		if err != nil {
			return
		}
		for _, e := range c.Events {
			s, ok := e.Event.(*message.Stall)
			if !ok {
				continue
			}
			count := len(f.stalls)
			inOrder := count == 0 || s.Tick > f.stalls[count-1].tick
			if !inOrder || s.Tick > maxTick || s.Lost < 0 || s.Lost > maxLost-f.lostIn(count) {
				return
			}
			f.stalls = append(f.stalls, stall{s.Tick, f.lostIn(count) + s.Lost})
		}
	}
}
