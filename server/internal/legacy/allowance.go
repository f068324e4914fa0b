package legacy

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/jsonwire"
)

// This file makes allowance for a link that stalls, loses packets or gets slower. The dialect has no inputs or
// acknowledgements, so the evidence is in the poses. It is paid for from the same budget as a binary client's.

const (
	// A link is lossy while the transport loses more than leastLoss, and for lossMemory after a pose is lost.
	leastLoss  = 0.001
	lossMemory = 10 * time.Second
	// backlogTime is how long, besides a round trip, shots can show a silence after it has ended.
	backlogTime = 100 * time.Millisecond
	// longestStall is the longest silence that is put down to the link, and not to a client that sends no poses.
	longestStall = time.Second
)

// linkEvidence is what a client's datagrams show of its link.
type linkEvidence struct {
	lossyUntil sim.Tick

	heard    sim.Tick // when the last pose came
	interval sim.Time // the usual time between poses
	// The last silence: how long it was, and when it ended.
	silence      sim.Time
	silenceEnded sim.Tick
	// setback is how much of it the client may still show as more lag, if its clock stopped for want of syncs.
	setback sim.Time

	drawn sim.Time // in the last pose that said

	// The last shot that has come, and since when the poses have told of a later one, or 0.
	received, announced int64
	awaitedSince        sim.Tick
}

// noteLostPose notes a gap in the seq of the client's datagrams.
func (c *client) noteLostPose() {
	c.evidence.lossyUntil = c.match.Now() + c.match.Rate().Ticks(lossMemory)
}

// notePose takes in the arrival of a pose.
func (c *client) notePose(m *jsonwire.Upd) {
	e := &c.evidence
	now := c.match.Now()
	if overdue := c.overdue(); overdue > 0 {
		e.silence = overdue
		e.silenceEnded = now
		e.setback = overdue
	}
	switch gap := (now - e.heard).Time(); {
	case e.heard == 0 || gap > c.match.Rate().Time(longestStall):
	case e.interval == 0:
		e.interval = gap
	default:
		e.interval += (gap - e.interval) / 16
	}
	e.heard = now

	e.announced = m.Fired
	if m.Fired > e.received && e.awaitedSince == 0 {
		e.awaitedSince = now
	}
	if m.Drawn > 0 {
		e.drawn = min(momentOf(jsonwire.View{m.Drawn}), now.Time())
		c.namesViews = true
		c.seat.Inputs.Bounds.Observe(now, 0, viewOf(e.drawn))
	}
}

// noteShot takes in the arrival of a shot, once its view is bounded.
func (c *client) noteShot(id int64) {
	e := &c.evidence
	e.received = id
	if id >= e.announced {
		e.awaitedSince = 0
	}
}

// overdue returns for how long the poses have been silent, or 0 if frames and jitter explain that.
func (c *client) overdue() sim.Time {
	e := &c.evidence
	silence := (c.match.Now() - e.heard).Time()
	usual := e.interval*3/2 + sim.OneTick + c.conn.Link().Time.Jitter
	if e.interval == 0 || silence <= usual || silence > c.match.Rate().Time(longestStall) {
		return 0
	}
	return silence
}

// stalledFor returns the length of a silence that the client's shots can still show, or 0.
func (c *client) stalledFor() sim.Time {
	e := &c.evidence
	if c.match.Now()-e.silenceEnded > c.match.Rate().Ticks(backlogTime+c.conn.Link().RTT) {
		return c.overdue()
	}
	return max(c.overdue(), e.silence)
}

// heldUpFor returns the longest that the link can have held up a shot that has just arrived.
func (c *client) heldUpFor(id int64) sim.Time {
	e := &c.evidence
	now := c.match.Now()
	if c.conn.Loss() > leastLoss || now < e.lossyUntil {
		return math.MaxInt64
	}
	longest := c.stalledFor()
	if e.awaitedSince != 0 && id <= e.announced && now > e.awaitedSince+1 {
		longest = max(longest, (now-e.awaitedSince).Time()+e.interval)
	}
	return longest
}

// allow returns how much of a view's excess over the bound on lag the link explains, if the budget can pay for that.
// The dead get nothing, so that no stall lengthens the time for a trade. A stall of the server costs nothing.
func (c *client) allow(excess, seen sim.Time, rec *verdict.Record) sim.Time {
	switch {
	case excess <= 0 || !c.alive():
		return 0
	case c.match.Recovering(c.seat.Player):
		return excess
	}
	e := &c.evidence
	now := c.match.Now()
	bounds := c.seat.Inputs.Bounds
	byShots := c.namesViews && !c.posesSay()
	headroom := bounds.Headroom()
	if byShots && now-e.silenceEnded < c.match.Rate().Ticks(lossMemory) {
		headroom = max(headroom, e.setback)
	}
	slower := min(excess, headroom)
	allowed := max(min(excess, c.heldUpFor(rec.Shot)), slower)
	if c.onSync(seen) && seen == e.drawn { // its poses said so too
		allowed = excess
	}
	if allowed == 0 || !c.seat.Inputs.Pay(now-(allowed-1).Tick(), now, &rec.Allowance) {
		return 0
	}

	granted := c.match.Rate().Duration(allowed).Round(time.Microsecond)
	switch {
	case allowed == slower:
		rec.Allowance.Slower = granted
		e.setback = max(e.setback-allowed, 0)
	case c.onSync(seen):
		rec.Allowance.Starved = granted
	default:
		rec.Allowance.Late = granted
	}
	// Only its next shot can show whether such a client has stayed behind. If not, the estimate falls again.
	if allowed == slower || byShots {
		bounds.RaiseEstimate(allowed)
	}
	return allowed
}
