package history

import "github.com/hindsight/hindsight/sim"

// Buffer is a room's ring of published frames. It belongs to one goroutine.
type Buffer struct {
	precision sim.Precision
	frames    Ring[Frame]
	newest    sim.Tick
}

// NewBuffer returns a buffer that spans at least the given number of ticks.
func NewBuffer(ticks sim.Tick, precision sim.Precision) *Buffer {
	return &Buffer{precision: precision, frames: NewRing[Frame](ticks)}
}

// Record starts the frame of a tick, later than any before it. The caller fills
// in the sample of each present body.
func (b *Buffer) Record(tick sim.Tick, present sim.BodySet) *Frame {
	f := b.frames.Put(tick)
	f.Tick, f.Present, b.newest = tick, present, tick
	f.Fit()
	return f
}

// Newest returns the last frame recorded, or nil if there is none.
func (b *Buffer) Newest() *Frame { return b.frames.Get(b.newest) }

// ViewAt returns the view of a moment among the frames recorded.
func (b *Buffer) ViewAt(t sim.Time, maxSpan sim.Tick) View {
	return ViewAt(t, b.newest, maxSpan, func(tick sim.Tick) bool { return b.frames.Get(tick) != nil })
}

// Rewind appends to dst the bodies as a client with this view drew them. It
// appends none if the view's frames are not in the buffer, which cannot happen
// to a view that has been through [Viewer.Bound].
func (b *Buffer) Rewind(dst []Body, view View) []Body {
	from, to := b.frames.Get(view.From), b.frames.Get(view.To)
	if from == nil || to == nil {
		return dst
	}
	return Blend(dst, b.precision, from, to, view.Fraction)
}
