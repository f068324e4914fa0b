package core

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// jitterBuffer is an offset between two clocks that absorbs a varying delay: how early to
// send inputs, or how late to draw snapshots. It is sized for the worst recent delay, not the
// average, because packets are lost in bursts. It changes by stretching time, too slowly to notice.
//
// The steady delay is what the link has needed throughout the last few buckets of time.
// The depth is how far the offset exceeds that.
type jitterBuffer struct {
	jitterSpec
	rate sim.Rate

	scaled   sim.Time // the offset times stretch
	adjusted sim.Time // the local time of the last adjustment
	started  sim.Time

	peaks  history.Ring[sim.Time] // the worst delay of each bucket of local time
	bucket sim.Tick               // the last with a delay in it
}

type jitterSpec struct {
	memory   time.Duration // how long a delay is remembered
	margin   sim.Time      // added to the worst delay
	maxDepth sim.Time
	warmUp   sim.Time // the least depth during warmUpTime, when there are few measurements
}

const (
	// stretch is how slowly an offset changes: by one part in 64 of elapsed time. The client's
	// two jitter buffers, growing together, are just as fast as the server's estimate of lag.
	stretch = 64

	bucketTime    = 200 * time.Millisecond
	steadyBuckets = 3 // a delay is steady once this many buckets in a row have it
	warmUpTime    = 10 * time.Second

	// An offset that is over fastShedExcess too large shrinks fastShedFactor times as fast.
	fastShedExcess = 100 * time.Millisecond
	fastShedFactor = 16
)

func newJitterBuffer(rate sim.Rate, spec jitterSpec) jitterBuffer {
	return jitterBuffer{jitterSpec: spec, rate: rate, peaks: history.NewRing[sim.Time](sim.Tick(spec.memory / bucketTime))}
}

func (b *jitterBuffer) offset() sim.Time { return b.scaled / stretch }

// start sets the offset and forgets every delay.
func (b *jitterBuffer) start(local, offset sim.Time) {
	b.scaled = offset * stretch
	b.adjusted = local
	b.started = local
	b.peaks.Clear()
}

// shift moves the offset and every delay, when one of the two clocks has jumped.
func (b *jitterBuffer) shift(by sim.Time) {
	b.scaled += by * stretch
	for age := range b.peaks.Span() {
		if peak := b.peaks.Get(b.bucket - age); peak != nil {
			*peak += by
		}
	}
}

// observe records a delay: the least offset that would have been enough at a local time.
func (b *jitterBuffer) observe(local, delay sim.Time) {
	b.bucket = sim.Tick(local / b.rate.Time(bucketTime))
	if peak := b.peaks.Get(b.bucket); peak == nil || delay > *peak {
		*b.peaks.Put(b.bucket) = delay
	}
}

// adjust brings the offset toward what the delays call for. It jumps only when the
// link has become slower for good, so that everything would otherwise be late.
// It gives up depth, down to that of the warm-up, if that keeps it under a ceiling.
func (b *jitterBuffer) adjust(local, ceiling sim.Time) {
	step := max(local-b.adjusted, 0)
	b.adjusted = local
	steady, worst, buckets := b.recentPeaks()
	if buckets == 0 {
		return
	}
	if local-b.started < b.rate.Time(warmUpTime) {
		worst = max(worst, steady+b.warmUp)
	}
	depth := b.maxDepth
	if room := ceiling - steady - b.margin; room >= 0 {
		depth = min(depth, max(room, b.warmUp))
	}
	target := (min(worst, steady+depth) + b.margin) * stretch
	switch {
	case steady > b.offset()+sim.OneTick:
		b.scaled = target
	case target > b.scaled:
		b.scaled = min(b.scaled+step, target)
	case b.scaled-target > b.rate.Time(fastShedExcess)*stretch:
		b.scaled = max(b.scaled-fastShedFactor*step, target)
	default:
		b.scaled = max(b.scaled-step, target)
	}
}

// recentPeaks returns the least peak of the last few buckets, and the worst of all.
func (b *jitterBuffer) recentPeaks() (steady, worst sim.Time, buckets int) {
	for age := range sim.Tick(b.memory / bucketTime) {
		peak := b.peaks.Get(b.bucket - age)
		if peak == nil {
			continue
		}
		buckets++
		if buckets == 1 {
			steady = *peak
			worst = *peak
		} else if buckets <= steadyBuckets {
			steady = min(steady, *peak)
		}
		worst = max(worst, *peak)
	}
	return steady, worst, buckets
}
