package history

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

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
	f.Tick = tick
	f.Present = present
	f.Changes = f.Changes[:0]
	b.newest = tick
	f.Fit()
	return f
}

// Frame returns the frame of a tick, or nil if it has none.
func (b *Buffer) Frame(tick sim.Tick) *Frame { return b.frames.Get(tick) }

// Newest returns the last frame recorded, or nil if there is none.
func (b *Buffer) Newest() *Frame { return b.frames.Get(b.newest) }

// ViewAt returns the view of a moment among the frames recorded.
func (b *Buffer) ViewAt(t sim.Time, maxSpan sim.Tick) View {
	return ViewAt(t, b.newest, maxSpan, func(tick sim.Tick) bool { return b.frames.Get(tick) != nil })
}

// Rewind appends to dst the bodies as a client with this view drew them. It
// appends none if the view's frames are not in the buffer.
func (b *Buffer) Rewind(dst []Body, view View) []Body {
	from, to := b.frames.Get(view.From), b.frames.Get(view.To)
	if from == nil || to == nil {
		return dst
	}
	return Blend(dst, b.precision, from, to, view.Fraction)
}

// WasNear reports whether a body has been within a distance of a point, in one
// stint and in no frame before a tick.
func (b *Buffer) WasNear(id sim.BodyID, stint sim.Stint, point geom.Vec3, distance float64, since sim.Tick) bool {
	var path geom.Segment // between two frames in a row
	started := false
	for tick := b.newest; tick >= max(since, b.newest-b.Span()); tick-- {
		frame := b.frames.Get(tick)
		if frame == nil {
			continue
		}
		if !frame.Present.Has(id) || frame.Samples[id].Stint != stint {
			break
		}
		path.B = path.A
		path.A = b.precision.UnpackPos(&frame.Samples[id].Pose)
		if !started {
			path.B = path.A
			started = true
		}
		if path.Nearest(point).Dist(point) <= distance {
			return true
		}
	}
	return false
}

// Span returns how many ticks the buffer holds.
func (b *Buffer) Span() sim.Tick { return b.frames.Span() }
