package replay

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// recentFrames is the frames that the verdicts being read can refer to.
type recentFrames struct {
	game   *message.Game
	frames []history.Frame
}

// span is how many ticks before its chunk a verdict's view can begin.
func (r *recentFrames) span() sim.Tick {
	return r.game.TickRate.Ticks(r.game.MaxRewind) + r.game.MaxSpan() + r.game.FarTiming().Reach() + 2
}

// addChunk takes in the next chunk, and gives its blended verdicts their bodies.
func (r *recentFrames) addChunk(c *Chunk) {
	r.frames = append(r.frames, c.Frames...)
	for i := range c.Verdicts {
		if v := &c.Verdicts[i]; v.Blended {
			v.Bodies = v.Mix.Blend(nil, r.game.Precision, v.Used, r.frame)
		}
	}
	// No tick has two frames, so these cover the span.
	keep := int(r.span()) + 1
	r.frames = slices.Delete(r.frames, 0, max(len(r.frames)-keep, 0))
}

// frame returns the frame of a tick, or nil if it is missing.
func (r *recentFrames) frame(tick sim.Tick) *history.Frame {
	i, found := slices.BinarySearchFunc(r.frames, tick, func(f history.Frame, tick sim.Tick) int { return cmp.Compare(f.Tick, tick) })
	if !found {
		return nil
	}
	return &r.frames[i]
}
