package shaper

import (
	"math/rand/v2"
	"time"

	"github.com/hindsight/hindsight/transport/link"
)

// longestPauseInRun is the silence that ends a run of loss. What causes a run passes with time, so it
// must not wait for a sender that has backed off, as in a handshake.
const longestPauseInRun = 150 * time.Millisecond

// A direction decides the fate of the packets that go one way along a path.
type direction struct {
	conditions link.Conditions
	random     *rand.Rand
	lossRun    int // packets left in the current run, with the survivor that ends it
	lastSent   time.Duration
}

// outward and inward return the two directions of a path. They stall, queue and
// change their route together, and draw all else apart.
func outward(c link.Conditions) *direction {
	return &direction{conditions: c, random: rand.New(rand.NewPCG(c.Seed, 0))}
}

func inward(c link.Conditions) *direction {
	return &direction{conditions: c, random: rand.New(rand.NewPCG(^c.Seed, 0))}
}

// loses decides whether a packet that is sent now is lost.
func (d *direction) loses(now time.Duration) bool {
	if now-d.lastSent > longestPauseInRun {
		d.lossRun = 0
	}
	d.lastSent = now
	if d.lossRun > 0 {
		d.lossRun--
		return d.lossRun > 0
	}
	c := &d.conditions
	least := max(c.LossRun.Min, 1)
	most := max(c.LossRun.Max, least)
	mean := float64(least+most) / 2
	// One packet survives each run, so such runs cannot lose a share above mean in mean+1.
	if c.LossRun == (link.Run{}) || c.Loss > mean/(mean+1) {
		return d.random.Float64() < c.Loss
	}
	starts := d.random.Float64() < c.Loss/(mean*(1-c.Loss))
	if starts {
		d.lossRun = least + d.random.IntN(most-least+1)
	}
	return starts
}

// duplicates decides whether a packet that survives arrives twice.
func (d *direction) duplicates() bool { return d.random.Float64() < d.conditions.Duplicate }

// arrival draws when a packet that is sent now arrives.
func (d *direction) arrival(now time.Duration) time.Duration {
	c := &d.conditions
	arrival := now + (c.RTT+queueDelay(c, now)+rerouteDelay(c, now))/2
	if c.Jitter > 0 {
		arrival += time.Duration(d.random.Int64N(int64(c.Jitter)))
	}
	return afterStall(c, arrival)
}
