// Package archive keeps more of a match's past than its history does, in memory of a bounded size: for
// killcams, and for spectators who watch late. Nothing in it allocates while the number of bodies is steady.
package archive

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// Rows keeps a row of values, one for each body id, for each of the latest published ticks.
type Rows[T any] struct {
	every sim.Tick
	count int
	rows  []row[T] // nil until the first is put
	// memory has room for every row at the present width. Rows from before it grew keep the older memory until their turn comes.
	memory []T
	width  int
}

type row[T any] struct {
	tick   sim.Tick
	ids    sim.BodySet
	values []T
}

// NewRows returns rows that span at least some ticks, of which one in every so many is published.
func NewRows[T any](span, every sim.Tick) Rows[T] {
	return Rows[T]{every: every, count: int(span/every + 2)}
}

// Put returns the row of a tick, by id, for the caller to fill in for some ids.
func (r *Rows[T]) Put(tick sim.Tick, ids sim.BodySet) []T {
	if r.rows == nil {
		r.rows = make([]row[T], r.count)
	}
	if ids.End() > r.width {
		r.width = min(ids.End()+ids.End()/8, sim.MaxBodies) // so that a large room does not grow for each player
		r.memory = make([]T, len(r.rows)*r.width)
	}
	i := r.index(tick)
	r.rows[i] = row[T]{tick: tick, ids: ids, values: r.memory[i*r.width:][:ids.End()]}
	return r.rows[i].values
}

// Get returns the row of a tick, and the ids that it has. ok is false if it is not kept.
func (r *Rows[T]) Get(tick sim.Tick) (values []T, ids sim.BodySet, ok bool) {
	if tick <= 0 || r.rows == nil {
		return nil, ids, false
	}
	kept := &r.rows[r.index(tick)]
	if kept.tick != tick {
		return nil, ids, false
	}
	return kept.values, kept.ids, true
}

func (r *Rows[T]) index(tick sim.Tick) int { return int(tick / r.every % sim.Tick(len(r.rows))) }

// Frames keeps the bodies of the latest published frames.
type Frames struct{ samples Rows[history.Sample] }

// NewFrames is as [NewRows].
func NewFrames(span, every sim.Tick) Frames { return Frames{NewRows[history.Sample](span, every)} }

// Add keeps a copy of a frame's bodies.
func (f *Frames) Add(frame *history.Frame) {
	samples := f.samples.Put(frame.Tick, frame.Present)
	for id := range frame.Present.All() {
		samples[id] = frame.Samples[id]
	}
}

// Get returns the frame of a tick, whose samples are valid for as long as it is kept.
func (f *Frames) Get(tick sim.Tick) (frame history.Frame, ok bool) {
	frame.Tick = tick
	frame.Samples, frame.Present, ok = f.samples.Get(tick)
	return frame, ok
}
