package core

import (
	"errors"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// maxCatchUp is the longest gap between frames whose ticks all get input. After
// a longer one, as in a hidden tab, they are skipped.
const maxCatchUp = 250 * time.Millisecond

// SetSendPolicy replaces the game's send policy for this client, within the same
// bounds. It needs the welcome.
func (c *Client) SetSendPolicy(policy message.SendPolicy) error {
	if c.welcome == nil {
		return errors.New("the server has not welcomed this client yet")
	}
	game := *c.game
	game.Send = policy
	if err := game.Check(); err != nil {
		return err
	}
	batch := game.TickRate.Time(policy.MinInterval)
	c.outbox.policy = policy
	c.clock.initialLead += batch - c.clock.batch
	c.clock.batch = batch
	return nil
}

// outbox is the state of the send policy.
type outbox struct {
	policy        message.SendPolicy
	down, pressed sim.Buttons // in the last frame; and newly, since the last input

	urgent     bool     // an input that is not yet sent must go at once
	lastChange sim.Tick // the last input that differs from the one before it
	sent       sim.Tick // the last input that has really left
	sentAt     sim.Time
	aim        geom.Aim // of that input
	received   sim.Tick // the last input that the server has

	upd wire.Upd
	buf []byte
}

// makeInputs makes and predicts the input of each tick that has come due. As on
// the server, each tick's shots come before its step.
func (c *Client) makeInputs(local sim.Time, controls sim.Input, pull triggerPull) {
	o, p := &c.outbox, &c.self
	o.pressed |= controls.Buttons &^ o.down
	o.down = controls.Buttons

	counted := c.shots.lastID
	c.fireDue(pull)
	due := min(c.clock.now.Tick(), p.confirmed+wire.MaxInputLead)
	if due-p.predicted > c.game.TickRate.Ticks(maxCatchUp) { // the clock has jumped
		p.skipTo(due - 1)
	}
	first := p.predicted + 1
	for controls = controls.Legal(); p.predicted < due; controls = controls.Held() {
		in := wire.Input{Input: controls, View: c.frame.View}
		in.Buttons = in.Buttons | o.pressed
		o.pressed = 0
		c.applyPolicy(local, &in.Input)
		p.predictNext(step{input: in, due: local - (c.clock.now - (p.predicted + 1).Time())})
		c.fireDue(pull)
	}

	// Every shot into the last frame belongs to the first of these inputs, whichever tick fires it.
	for tick := first; tick <= p.predicted; tick++ {
		p.steps.Get(tick).input.Shots = c.shots.lastID
	}
	if first <= p.predicted && c.shots.lastID != counted {
		o.urgent = true
		o.lastChange = max(o.lastChange, first)
	}
}

// applyPolicy notes how soon the next input must go, and holds its aim back if
// the turn is too small to send. What is predicted is what is sent.
func (c *Client) applyPolicy(local sim.Time, in *sim.Input) {
	o, p := &c.outbox, &c.self
	previous := p.steps.Get(p.predicted).input.Held()
	same := previous
	same.Aim = in.Aim
	urgent := *in != same || p.nextShots != (shotCounts{}) || p.predicted == p.voidUpTo
	if !urgent && in.Aim.Apart(o.aim) < c.outbox.policy.AimThreshold && !c.maxSilenceOver(local) {
		in.Aim = o.aim
	}
	if urgent || in.Aim != previous.Aim {
		o.lastChange = p.predicted + 1
	}
	o.urgent = o.urgent || urgent
}

func (c *Client) maxSilenceOver(local sim.Time) bool {
	return local-c.outbox.sentAt >= c.game.TickRate.Time(c.outbox.policy.MaxSilence)
}

// sendInputs sends the inputs and shots that the server does not have yet, if the
// send policy says that it is time.
func (c *Client) sendInputs(local sim.Time) {
	o, p := &c.outbox, &c.self
	oldest := max(o.received, p.voidUpTo, p.predicted-wire.MaxUpdInputs) + 1
	c.shots.resendReliably(oldest, c.peer)

	// A change is repeated until it has arrived, so that losing it costs an
	// interval and not a whole silence.
	rested := local-o.sentAt >= c.game.TickRate.Time(c.outbox.policy.MinInterval)
	if p.predicted <= max(o.sent, p.voidUpTo) || !o.urgent && !c.maxSilenceOver(local) && (!rested || o.lastChange < oldest) {
		return
	}

	u := &o.upd
	u.Life = p.state.Life
	u.Round = p.state.Round
	u.First = p.seq(oldest)
	u.Ack = c.interp.newest
	u.Inputs, u.Shots = u.Inputs[:0], c.shots.appendRequests(u.Shots[:0], p.predicted)
	for tick := oldest; tick <= p.predicted; tick++ {
		u.Inputs = append(u.Inputs, p.steps.Get(tick).input)
	}
	o.buf = wire.AppendUpd(o.buf[:0], u)
	if !c.peer.SendDatagram(o.buf) {
		return
	}
	c.stats.UpdBytes.add(float64(len(o.buf)))
	for tick := max(o.sent+1, oldest); tick <= p.predicted; tick++ {
		p.steps.Get(tick).sent = local
	}
	o.urgent = false
	o.sent = p.predicted
	o.sentAt = local
	o.aim = p.steps.Get(p.predicted).input.Aim
}

// handleInputAck takes in what the snapshot of a tick says of the client's inputs.
func (c *Client) handleInputAck(local sim.Time, tick sim.Tick, self *wire.Self) {
	o := &c.outbox
	p := &c.self
	rate := c.game.TickRate
	if self.Ahead == wire.Unknown || self.Life != p.state.Life || self.Round != p.state.Round {
		return
	}
	sentStep := func(tick sim.Tick) *step {
		if s := p.steps.Get(tick); s != nil && tick > p.voidUpTo && tick <= o.sent && s.sent != 0 {
			return s
		}
		return nil
	}

	received := min(tick+sim.Tick(self.Ahead), o.sent)
	progress := received > o.received && self.Ahead != wire.LongAgo
	if s := sentStep(received); progress && s != nil {
		c.stats.RTT.add(rate.Duration(local - s.sent).Seconds())
	}
	if progress {
		o.received = received
		c.shots.markDelivered(received)
	}

	if self.Margin < 0 && self.Margin != wire.Unknown {
		c.stats.Missed++
	}
	switch margin := sim.Tick(self.Margin); {
	case self.Margin == wire.Unknown:
	case margin >= 0:
		if s := sentStep(tick); s != nil {
			c.clock.measure(local, s.due, s.sent, tick-margin)
			c.stats.InputAge.add(rate.Duration(local-s.due).Seconds() - float64(c.stats.RTT.Mean()/2))
		}
	case progress || -margin.Time() <= c.clock.lead.maxDepth: // an outage says nothing of the link
		if s := sentStep(tick + margin + 1); s != nil {
			c.clock.measure(local, s.due, s.sent, tick+1)
		}
	}
}
