package core

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// cushion is an offset between two clocks that must cover a need which varies:
// how early to send inputs, or how late to draw snapshots. It covers the worst
// need of the recent past rather than a mean and some deviations, because loss
// comes in runs. It moves by stretching time, too gently to notice.
type cushion struct {
	cushionSpec
	rate sim.Rate

	fine    sim.Time // the offset times stretch
	moved   sim.Time // the local time of the last move
	started sim.Time

	peaks  history.Ring[sim.Time] // the worst need of each bucket of local time
	bucket sim.Tick               // the last with a need in it
}

type cushionSpec struct {
	memory   time.Duration // how long a bad moment is remembered
	spare    sim.Time      // added to the worst need
	maxDepth sim.Time      // the most cover beyond the steady need
	warmUp   sim.Time      // the least such cover while there is little to go by
}

const (
	// stretch is how gently a cushion moves: one part in 64 of elapsed time. Two
	// cushions growing together are just as fast as the server's estimate of lag.
	stretch = 64

	bucketTime    = 200 * time.Millisecond
	steadyBuckets = 3 // a need is steady once this many buckets in a row have it
	warmUpTime    = 10 * time.Second
	farTooDeep    = 100 * time.Millisecond // an excess that is shed 16 times as fast
)

func newCushion(rate sim.Rate, spec cushionSpec) cushion {
	return cushion{cushionSpec: spec, rate: rate, peaks: history.NewRing[sim.Time](sim.Tick(spec.memory / bucketTime))}
}

func (c *cushion) offset() sim.Time { return c.fine / stretch }

// start sets the offset and forgets every need.
func (c *cushion) start(local, offset sim.Time) {
	c.fine = offset * stretch
	c.moved = local
	c.started = local
	c.peaks.Clear()
}

// shift moves the offset and every need, when one of the two clocks has jumped.
func (c *cushion) shift(by sim.Time) {
	c.fine += by * stretch
	for age := range c.peaks.Span() {
		if peak := c.peaks.Get(c.bucket - age); peak != nil {
			*peak += by
		}
	}
}

// need records that an offset of at least n was needed.
func (c *cushion) need(local, n sim.Time) {
	c.bucket = sim.Tick(local / c.rate.Time(bucketTime))
	if peak := c.peaks.Get(c.bucket); peak == nil || n > *peak {
		*c.peaks.Put(c.bucket) = n
	}
}

// move brings the offset toward what the needs call for. It jumps only when the
// link has become slower for good, so that everything would otherwise be late.
// It gives up cover, down to that of the warm-up, if that keeps it under a ceiling.
func (c *cushion) move(local, ceiling sim.Time) {
	step := max(local-c.moved, 0)
	c.moved = local
	steady, worst, buckets := c.survey()
	if buckets == 0 {
		return
	}
	if local-c.started < c.rate.Time(warmUpTime) {
		worst = max(worst, steady+c.warmUp)
	}
	depth := c.maxDepth
	if room := ceiling - steady - c.spare; room >= 0 {
		depth = min(depth, max(room, c.warmUp))
	}
	target := (min(worst, steady+depth) + c.spare) * stretch
	switch {
	case steady > c.offset()+sim.OneTick:
		c.fine = target
	case target > c.fine:
		c.fine = min(c.fine+step, target)
	case c.fine-target > c.rate.Time(farTooDeep)*stretch:
		c.fine = max(c.fine-16*step, target)
	default:
		c.fine = max(c.fine-step, target)
	}
}

// survey returns the least peak of the last few buckets, and the worst of all.
func (c *cushion) survey() (steady, worst sim.Time, buckets int) {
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
