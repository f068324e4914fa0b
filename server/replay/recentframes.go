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
func (p *recentFrames) span() sim.Tick {
	return p.game.TickRate.Ticks(p.game.MaxRewind) + p.game.MaxSpan() + 2
}

// addChunk takes in the next chunk, and gives its blended verdicts their bodies.
func (p *recentFrames) addChunk(c *Chunk) {
	p.frames = append(p.frames, c.Frames...)
	for i := range c.Verdicts {
		if v := &c.Verdicts[i]; v.Blended {
			from, hasFrom := p.find(v.Used.From)
			if to, hasTo := p.find(v.Used.To); hasFrom && hasTo {
				v.Bodies = history.Blend(make([]history.Body, 0, p.frames[from].Present.Len()), p.game.Precision, &p.frames[from], &p.frames[to], v.Used.Fraction)
			}
		}
	}
	// No tick has two frames, so these cover the span.
	p.frames = slices.Delete(p.frames, 0, max(len(p.frames)-int(p.span())-1, 0))
}

func (p *recentFrames) find(tick sim.Tick) (int, bool) {
	return slices.BinarySearchFunc(p.frames, tick, func(f history.Frame, tick sim.Tick) int { return cmp.Compare(f.Tick, tick) })
}
