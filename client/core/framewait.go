package core

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// usualFrame is the frame time that the input buffer always allows for: 30 frames a second.
const usualFrame = 34 * time.Millisecond

// frameWait is how long the input buffer lets an input wait for the next frame.
// It follows a low frame rate, so that a slow client's inputs still reach their
// ticks. It changes as slowly as a jitter buffer, so a hitch hardly adds to it, and
// the client's lag grows no faster than the server's estimate of it.
type frameWait struct {
	usual, stall sim.Time // a frame longer than stall is not allowed for at all

	recent [16]sim.Time // the lengths of the last frames
	count  int
	last   sim.Time // the local time of the last frame
	extra  sim.Time // the wait beyond usual, times stretch
}

func newFrameWait(rate sim.Rate) frameWait {
	return frameWait{usual: rate.Time(usualFrame), stall: rate.Time(message.MaxShotDelay)}
}

// allowed returns the longest wait to allow for.
func (f *frameWait) allowed() sim.Time { return f.usual + f.extra/stretch }

// recentWait returns the longest of the last frames, as far as it is allowed for.
func (f *frameWait) recentWait() sim.Time { return min(slices.Max(f.recent[:]), f.allowed()) }

// longest returns the longest of the last frames, and at least the usual one.
func (f *frameWait) longest() sim.Time { return max(slices.Max(f.recent[:]), f.usual) }

// advance takes in a frame at a local time.
func (f *frameWait) advance(local sim.Time, mayGrow bool) {
	length := local - f.last
	first := f.last == 0
	f.last = local
	if first || length < 0 || length > f.stall {
		return
	}
	f.recent[f.count%len(f.recent)] = length
	f.count++

	wanted := (f.longest() - f.usual) * stretch
	switch {
	case wanted < f.extra:
		f.extra = max(f.extra-length, wanted)
	case mayGrow:
		f.extra = min(f.extra+length, wanted)
	}
}
