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
	maxLag      sim.Time // from the view to a shot's firing, at which that is still within the rewind cap
	seen        sim.Tick // the newest snapshot at the last advance
}

func newClock(game *message.Game, rtt sim.Time) clock {
	rate := game.TickRate
	batch := rate.Time(game.Send.MinInterval)
	return clock{
		lead: newJitterBuffer(rate, jitterSpec{
			memory:   30 * time.Second,
			margin:   sim.OneTick,
			maxDepth: rate.Time(80 * time.Millisecond),
			warmUp:   rate.Time(30 * time.Millisecond),
		}),
		initialLead: rtt + batch + rate.Time(history.StartingBuffer) + sim.OneTick,
		batch:       batch,
		frames:      newFrameWait(rate),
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
	c.lead.adjust(local, ceiling)

	// Start over if a snapshot proves the clock wrong, as after a sleep of either machine.
	ahead := (local + c.lead.offset()).Tick() - newest
	wrong := newest > c.seen && (ahead < 0 || ahead > message.MaxInputLead)
	if c.seen == 0 || wrong {
		c.lead.start(local, newest.Time()+c.initialLead-local)
	}
	c.seen = newest
	c.now = local + c.lead.offset()
}

// measure takes in that an input, which fell due and was sent at these local
// times, was not at the server before the tick arrival.
func (c *clock) measure(local, due, sent sim.Time, arrival sim.Tick) {
	transit := arrival.Time() - sent
	waited := min(sent-due, c.batch+c.frames.allowed())
	c.lead.observe(local, transit+waited)
}
