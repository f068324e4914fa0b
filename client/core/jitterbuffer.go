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
	spent    sim.Time // of quickGrowth, times stretch

	peaks  history.Ring[sim.Time] // the worst delay of each bucket of local time
	bucket sim.Tick               // the last with a delay in it
	worst  sim.Time               // of the delays that counted at the last adjustment

	lostRunUntil sim.Time // the local time up to which a run of lost packets is remembered
}

type jitterSpec struct {
	memory   time.Duration // how long a delay is remembered
	margin   sim.Time      // added to the worst delay
	maxDepth sim.Time
	// quickGrowth is how much the offset may grow fastFactor times as fast. That is earned back
	// while it rests at what a steady link has shown to be enough.
	quickGrowth sim.Time
	warmUp      sim.Time // the least depth during warmUpTime, when there are few measurements
}

const (
	// stretch is how slowly an offset changes: by one part in 64 of elapsed time. The client's
	// two jitter buffers, growing together, are just as fast as the server's estimate of lag.
	stretch = 64

	// stallDelay is the most delay, beyond the steady one, that a buffer tries to absorb.
	stallDelay = 80 * time.Millisecond

	bucketTime    = 200 * time.Millisecond
	steadyBuckets = 3 // a delay is steady once this many buckets in a row have it
	warmUpTime    = 10 * time.Second

	// An offset that is over fastShedExcess too large shrinks fastFactor times as fast. So does one
	// that a steady link shows to be too large within settleTime, since it started as a guess.
	fastShedExcess = 100 * time.Millisecond
	settleTime     = 2 * time.Second
	fastFactor     = 16
)

func newJitterBuffer(rate sim.Rate, spec jitterSpec) jitterBuffer {
	return jitterBuffer{jitterSpec: spec, rate: rate, peaks: history.NewRing[sim.Time](sim.Tick(spec.memory / bucketTime))}
}

func (b *jitterBuffer) offset() sim.Time { return b.scaled / stretch }

func (b *jitterBuffer) warmingUp(local sim.Time) bool {
	return local-b.started < b.rate.Time(warmUpTime)
}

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

// observeLostRun records that several packets in a row were lost.
func (b *jitterBuffer) observeLostRun(local sim.Time) { b.lostRunUntil = local + b.rate.Time(b.memory) }

// adjust brings the offset toward what the delays call for. It jumps only when the
// link has become slower for good, so that everything would otherwise be late.
// It gives up depth, down to that of the warm-up, if that keeps it under a ceiling, and to stay some reserve below that.
// It aims no higher than enough, which a steady link may have shown to be so.
func (b *jitterBuffer) adjust(local, ceiling, reserve, enough sim.Time) {
	step := max(local-b.adjusted, 0)
	b.adjusted = local
	steady, measured := b.steadyDelay()
	if !measured {
		return
	}
	worst := b.worstDelay(local, steady)
	b.worst = worst
	if b.warmingUp(local) {
		worst = max(worst, steady+b.warmUp)
	}
	depth := b.maxDepth
	if room := ceiling - steady - b.margin; room >= 0 {
		depth = min(depth, max(room-reserve, b.warmUp))
	}
	target := min(min(worst, steady+depth)+b.margin, enough) * stretch
	lean := target == enough*stretch
	if lean && target <= b.scaled {
		b.spent = max(b.spent-step, 0)
	}
	switch {
	case steady > b.offset()+sim.OneTick:
		b.scaled = max(target, steady*stretch)
	case target > b.scaled:
		b.scaled = min(b.scaled+step, target)
		quick := min((fastFactor-1)*step, target-b.scaled, b.quickGrowth*stretch-b.spent)
		b.scaled += quick
		b.spent += quick
	case b.scaled-target > b.rate.Time(fastShedExcess)*stretch, lean && local-b.started < b.rate.Time(settleTime):
		b.scaled = max(b.scaled-fastFactor*step, target)
	default:
		b.scaled = max(b.scaled-step, target)
	}
}

// steadyDelay returns the least peak of the last few buckets that have one.
func (b *jitterBuffer) steadyDelay() (steady sim.Time, measured bool) {
	steady = noLimit
	buckets := 0
	for age := sim.Tick(0); age < sim.Tick(b.memory/bucketTime) && buckets < steadyBuckets; age++ {
		if peak := b.peaks.Get(b.bucket - age); peak != nil {
			steady = min(steady, *peak)
			buckets++
		}
	}
	return steady, buckets > 0
}

// worstDelay returns the worst peak that is remembered. It leaves out stalls, with the buckets in which they
// began and ended: depth would not have hidden them, and those who are shot at pay for it all the time.
// Runs of loss come in many lengths, of which depth hides some, so a link that has them keeps every peak.
func (b *jitterBuffer) worstDelay(local, steady sim.Time) sim.Time {
	limit := steady + b.rate.Time(stallDelay)
	if local < b.lostRunUntil {
		limit = noLimit
	}
	stalled := func(bucket sim.Tick) bool {
		peak := b.peaks.Get(bucket)
		return peak != nil && *peak > limit && b.sudden(bucket, *peak)
	}
	worst := steady
	for age := range sim.Tick(b.memory / bucketTime) {
		bucket := b.bucket - age
		peak := b.peaks.Get(bucket)
		if peak != nil && *peak > worst && !stalled(bucket-1) && !stalled(bucket) && !stalled(bucket+1) {
			worst = *peak
		}
	}
	return worst
}

// sudden reports whether a bucket's peak is far above a delay of shortly before. It looks at
// several buckets, since any one of them may have been raised by another stall.
func (b *jitterBuffer) sudden(bucket sim.Tick, peak sim.Time) bool {
	for age := sim.Tick(steadyBuckets); age <= 2*steadyBuckets; age++ {
		before := b.peaks.Get(bucket - age)
		if before == nil || peak > *before+b.rate.Time(stallDelay) {
			return true
		}
	}
	return false
}
