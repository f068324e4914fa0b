package inspector

import (
	"cmp"
	"slices"
	"sync"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/sim"
)

// poseReader reads poses from a recording. It keeps the stretch that it read last, since
// a page that plays asks for one moment after another.
type poseReader struct {
	file *replay.File
	end  sim.Tick // nothing later can be read

	mu       sync.Mutex
	from, to sim.Tick
	frames   frames // replaced, and never changed
}

// at returns the bodies as they stood at a moment, or none if no frame is near it.
func (r *poseReader) at(t sim.Time) ([]history.Body, error) {
	nearby, err := r.around(t.Tick())
	if len(nearby) == 0 {
		return nil, err
	}
	has := func(tick sim.Tick) bool { return nearby.find(tick) != nil }
	return r.atView(history.ViewAt(t, nearby[len(nearby)-1].Tick, r.file.Game.MaxSpan(), has), &history.Mix{})
}

// atView returns the bodies as a view and a mix show them, or none if it names a frame that
// the recording lacks.
func (r *poseReader) atView(view history.View, mix *history.Mix) ([]history.Body, error) {
	nearby, err := r.around(view.From)
	return mix.Blend(nil, r.file.Game.Precision, view, nearby.find), err
}

// around returns the frames that a view of a tick can name.
func (r *poseReader) around(tick sim.Tick) (frames, error) {
	span := r.file.Game.MaxSpan() + r.file.Game.FarTiming().Reach()
	second := sim.Tick(r.file.Game.TickRate)
	r.mu.Lock()
	defer r.mu.Unlock()
	if tick-span < r.from || tick+span > r.to {
		from := tick - span - second
		to := tick + span + 2*second
		var read frames
		for c, err := range r.file.Chunks(min(from, r.end)) {
			if err != nil {
				return nil, err
			}
			read = append(read, c.Frames...)
			if c.End >= min(to, r.end) {
				break
			}
		}
		r.from = from
		r.to = to
		r.frames = read
	}
	first, _ := r.frames.search(tick - span)
	end, _ := r.frames.search(tick + span + 1)
	return r.frames[first:max(first, end)], nil
}

// frames are in the order of their ticks.
type frames []history.Frame

func (fs frames) search(tick sim.Tick) (int, bool) {
	return slices.BinarySearchFunc(fs, tick, func(f history.Frame, tick sim.Tick) int { return cmp.Compare(f.Tick, tick) })
}

func (fs frames) find(tick sim.Tick) *history.Frame {
	if i, found := fs.search(tick); found {
		return &fs[i]
	}
	return nil
}
