package core

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// clock says which tick the client is making input for. It runs ahead of the
// server by the one-way latency and a jitter buffer, so that each input arrives in time.
type clock struct {
	now sim.Time

	lead        jitterBuffer // from local time to now
	initialLead sim.Time     // how far to run ahead of a fresh snapshot, before any measurement
	batch       sim.Time     // for which the send policy may hold an input back
	frames      frameWait
	link        steadyLink
	starved     recentMax // for how long the view has stood still, for want of snapshots
	steady      bool      // the link and the frames have been measured, and hardly vary
	maxLag      sim.Time  // from the view to a shot's firing, at which that is still within the rewind cap
	seen        sim.Tick  // the newest snapshot at the last advance
}

func newClock(game *message.Game, rtt sim.Time) clock {
	rate := game.TickRate
	batch := rate.Time(game.Send.MinInterval)
	return clock{
		lead: newJitterBuffer(rate, jitterSpec{
			memory:      inputMemory,
			margin:      sim.OneTick,
			quickGrowth: sim.OneTick,
			maxDepth:    rate.Time(stallDelay),
			warmUp:      rate.Time(30 * time.Millisecond),
		}),
		initialLead: rtt + batch + rate.Time(history.StartingBuffer),
		batch:       batch,
		starved:     recentMax{window: rate.Time(inputMemory)},
		frames:      newFrameWait(rate),
		link:        newSteadyLink(rate),
		maxLag:      rate.Time(game.MaxRewind) - sim.OneTick,
	}
}

// advance brings now up to a local time. newest is the newest snapshot's tick, and
// delay is the interpolation delay: how far behind local time the others are drawn.
func (c *clock) advance(local sim.Time, newest sim.Tick, delay sim.Time) {
	// A frame's last shot is fired up to a frame after it was aimed.
	ceiling := c.maxLag - delay - c.frames.longest()
	// The lead never gives up its warm-up depth, so the wait for a frame may grow only while there is room for that.
	mayGrow := c.lead.offset()+c.lead.warmUp < ceiling
	c.frames.advance(local, mayGrow)
	enough, variation := c.link.lead(local, c.longestWait())
	c.steady = max(variation, c.link.snapshotVariation()) < c.lead.rate.Time(steadyVariation)
	if !c.steady && c.lead.warmingUp(local) {
		enough = noLimit
	}
	c.starved.add(local, local-delay-newest.Time())
	c.lead.adjust(local, ceiling, c.reserve(), enough)

	// Start over if a snapshot proves the clock wrong, as after a sleep of either machine.
	ahead := (local + c.lead.offset()).Tick() - newest
	wrong := newest > c.seen && (ahead < 0 || ahead > message.MaxInputLead)
	if c.seen == 0 || wrong {
		c.lead.start(local, newest.Time()+c.initialLead-local)
		c.link = newSteadyLink(c.lead.rate)
	}
	c.seen = newest
	c.now = local + c.lead.offset()
}

// reserve returns the room to leave under the rewind cap. A shot at a view that stands still is rewound by that time and by
// the lead together. So where outages are too long for the buffers to hide, depth costs hits.
func (c *clock) reserve() sim.Time {
	if c.starved.value() <= c.lead.rate.Time(stallDelay) {
		return 0
	}
	return c.starved.value()
}

// longestWait returns for how long an input may now wait to be sent.
func (c *clock) longestWait() sim.Time { return c.batch + c.frames.recentWait() }

// measureArrival takes in that an input arrived in time for the tick arrival, and no sooner.
func (c *clock) measureArrival(local sim.Time, input *step, arrival sim.Tick) {
	transit := arrival.Time() - input.sent
	c.link.measure(local, transit, c.longestWait())
	c.lead.observe(local, transit+c.waitOf(input))
}

// measureMiss takes in that an input was not at the server before the tick arrival.
func (c *clock) measureMiss(local sim.Time, input *step, arrival sim.Tick) {
	transit := arrival.Time() - input.sent
	c.link.measureLate(local, transit, c.longestWait())
	c.lead.observe(local, transit+c.waitOf(input))
}

// waitOf returns for how long an input waited to be sent, as far as that is allowed for.
func (c *clock) waitOf(input *step) sim.Time {
	return min(input.sent-input.due, c.batch+c.frames.allowed())
}

// shift moves the clock, when the server's has jumped.
func (c *clock) shift(by sim.Time) {
	c.now += by
	c.lead.shift(by)
	c.link = newSteadyLink(c.lead.rate)
}
