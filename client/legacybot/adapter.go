package legacybot

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
)

// This file does what the TypeScript adapter does for a page, with its default options.
// bench/testdata/adapter.jsonl holds the two to the same messages.

// The constants of the adapter's poses.ts and frames.ts. Times are in ms.
const (
	adapterDelay = 100
	syncWindow   = 20
	adapterSlew  = 0.1
	snapBeyond   = 250

	frameWindow  = 128
	fewestFrames = 8
	sameFrame    = 2
	pauseBeyond  = 100
)

// drawClock chooses the tick to draw: a steady delay behind the syncs, never backwards, and never past the newest.
type drawClock struct {
	tickMs  float64
	offsets []float64 // for recent syncs, the bot's time at their arrival less the server's at their tick
	offset  float64
	readAt  float64
	newest  float64
	tick    float64
}

func newDrawClock(rate sim.Rate) drawClock {
	return drawClock{tickMs: 1000 / float64(rate), offset: math.Inf(-1)}
}

func (c *drawClock) recordSync(tick sim.Tick, now float64) {
	if float64(tick) <= c.newest {
		return
	}
	c.newest = float64(tick)
	offset := now - float64(c.newest*c.tickMs)
	if len(c.offsets) > 0 && offset-slices.Min(c.offsets) > snapBeyond {
		c.offsets = nil
	}
	c.offsets = appendWithin(c.offsets, offset, syncWindow)
}

// read returns the tick to draw, which is not before earliest. A sync must have been recorded.
func (c *drawClock) read(now, earliest float64) float64 {
	target := slices.Min(c.offsets)
	step := float64(adapterSlew * (now - c.readAt))
	if off := target - c.offset; math.Abs(off) > snapBeyond {
		c.offset = target
	} else {
		c.offset += min(max(off, -step), step)
	}
	c.readAt = now
	due := min((now-c.offset-adapterDelay)/c.tickMs, c.newest)
	c.tick = max(c.tick, due, earliest)
	return c.tick
}

// frameTimer measures the time between frames.
type frameTimer struct {
	intervals []float64
	frameAt   float64
}

func newFrameTimer() frameTimer { return frameTimer{frameAt: math.Inf(-1)} }

func (f *frameTimer) record(now float64) {
	interval := now - f.frameAt
	if interval < sameFrame {
		return
	}
	f.frameAt = now
	if interval <= pauseBeyond {
		f.intervals = appendWithin(f.intervals, interval, frameWindow)
	}
}

// interval returns 0 until there have been enough frames.
func (f *frameTimer) interval() float64 {
	if len(f.intervals) < fewestFrames {
		return 0
	}
	median := slices.Sorted(slices.Values(f.intervals))[len(f.intervals)/2]
	var total, frames float64
	for _, interval := range f.intervals {
		total += interval
		frames += max(math.Round(interval/median), 1)
	}
	return math.Round(total/frames*1e4) / 1e4
}

// appendWithin appends a value, and drops the oldest beyond a length.
func appendWithin(values []float64, value float64, length int) []float64 {
	values = append(values, value)
	return values[max(len(values)-length, 0):]
}
