package core

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// A server that stalls gives up the ticks that it has lost, and its clients are then that
// far ahead of it. It renumbers their inputs, so that each still runs when it was meant to.
// The client does the same to all that it keeps by tick.

// stalls is what the client knows of the server's stalls.
type stalls struct {
	reported message.Stall // the last event
	applied  sim.Tick      // the snapshot at which the client last went back
}

// detectStall looks for lost ticks in a snapshot that is about to be confirmed. Within
// one life, its sequence number has then gone further than its tick.
func (c *Client) detectStall(tick sim.Tick, self *wire.Self) {
	p := &c.self
	s := &c.stalls
	lost := sim.Tick(int16(self.Seq - p.seq(tick)))
	if self.Life != p.state.Life {
		lost = 0
	}
	// If a new life began with the stall, only the event tells of it.
	if lost == 0 && s.applied < s.reported.Tick && s.reported.Tick <= tick {
		lost = s.reported.Lost
	}
	switch {
	case p.confirmed == 0:
		s.applied = tick
	case lost > 0:
		s.applied = tick
		c.shiftBack(lost)
		// The server counts the inputs of the lost ticks as arrived, whether or not their shots did.
		c.shots.resendReliably(tick+1, c.peer)
	}
}

// shiftBack moves the client's clock and prediction back by the ticks that the server lost.
func (c *Client) shiftBack(lost sim.Tick) {
	c.clock.shift(-lost.Time())
	c.interp.restart()

	p := &c.self
	p.steps.Shift(-lost)
	p.predicted -= lost
	p.voidUpTo -= lost
	p.drawnTick -= lost
	p.arms.Shift(-lost.Time())
	p.blasts.forget(func(ownBullet) bool { return true })

	c.outbox.lastChange -= lost
	c.outbox.sent -= lost
	c.outbox.received -= lost
	for i := range c.shots.unacked {
		c.shots.unacked[i].tick -= lost
	}
	c.projectiles.restart()
}
