package core

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// jitterBuffer is an offset between two clocks that must cover a need which varies:
// how early to send inputs, or how late to draw snapshots. It covers the worst
// need of the recent past rather than a mean and some deviations, because loss
// comes in runs. It moves by stretching time, too gently to notice.
type jitterBuffer struct {
	jitterSpec
	rate sim.Rate

	scaled   sim.Time // the offset times stretch
	adjusted sim.Time // the local time of the last move
	started  sim.Time

	peaks  history.Ring[sim.Time] // the worst need of each bucket of local time
	bucket sim.Tick               // the last with a need in it
}

type jitterSpec struct {
	memory   time.Duration // how long a bad moment is remembered
	margin   sim.Time      // added to the worst need
	maxDepth sim.Time      // the most cover beyond the steady need
	warmUp   sim.Time      // the least such cover while there is little to go by
}

const (
	// stretch is how gently a cushion moves: one part in 64 of elapsed time. Two
	// cushions growing together are just as fast as the server's estimate of lag.
	stretch = 64

	bucketTime     = 200 * time.Millisecond
	steadyBuckets  = 3 // a need is steady once this many buckets in a row have it
	warmUpTime     = 10 * time.Second
	fastShedExcess = 100 * time.Millisecond // an excess that is shed 16 times as fast
)

func newJitterBuffer(rate sim.Rate, spec jitterSpec) jitterBuffer {
	return jitterBuffer{jitterSpec: spec, rate: rate, peaks: history.NewRing[sim.Time](sim.Tick(spec.memory / bucketTime))}
}

func (c *jitterBuffer) offset() sim.Time { return c.scaled / stretch }

// start sets the offset and forgets every need.
func (c *jitterBuffer) start(local, offset sim.Time) {
	c.scaled = offset * stretch
	c.adjusted = local
	c.started = local
	c.peaks.Clear()
}

// shift moves the offset and every need, when one of the two clocks has jumped.
func (c *jitterBuffer) shift(by sim.Time) {
	c.scaled += by * stretch
	for age := range c.peaks.Span() {
		if peak := c.peaks.Get(c.bucket - age); peak != nil {
			*peak += by
		}
	}
}

// observe records that an offset of at least n was needed.
func (c *jitterBuffer) observe(local, n sim.Time) {
	c.bucket = sim.Tick(local / c.rate.Time(bucketTime))
	if peak := c.peaks.Get(c.bucket); peak == nil || n > *peak {
		*c.peaks.Put(c.bucket) = n
	}
}

// adjust brings the offset toward what the needs call for. It jumps only when the
// link has become slower for good, so that everything would otherwise be late.
// It gives up cover, down to that of the warm-up, if that keeps it under a ceiling.
func (c *jitterBuffer) adjust(local, ceiling sim.Time) {
	step := max(local-c.adjusted, 0)
	c.adjusted = local
	steady, worst, buckets := c.recentPeaks()
	if buckets == 0 {
		return
	}
	if local-c.started < c.rate.Time(warmUpTime) {
		worst = max(worst, steady+c.warmUp)
	}
	depth := c.maxDepth
	if room := ceiling - steady - c.margin; room >= 0 {
		depth = min(depth, max(room, c.warmUp))
	}
	target := (min(worst, steady+depth) + c.margin) * stretch
	switch {
	case steady > c.offset()+sim.OneTick:
		c.scaled = target
	case target > c.scaled:
		c.scaled = min(c.scaled+step, target)
	case c.scaled-target > c.rate.Time(fastShedExcess)*stretch:
		c.scaled = max(c.scaled-16*step, target)
	default:
		c.scaled = max(c.scaled-step, target)
	}
}

// recentPeaks returns the least peak of the last few buckets, and the worst of all.
func (c *jitterBuffer) recentPeaks() (steady, worst sim.Time, buckets int) {
	for age := range sim.Tick(c.memory / bucketTime) {
		peak := c.peaks.Get(c.bucket - age)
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
