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
	c.ownPolicy = &policy
	c.outbox.policy = policy
	c.clock.initialLead += batch - c.clock.batch
	c.clock.batch = batch
	return nil
}

// outbox is the state of the send policy.
type outbox struct {
	policy        message.SendPolicy
	down, pressed sim.Buttons // in the last frame; and newly, since the last input
	stateButtons  sim.Buttons // the game's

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
	o := &c.outbox
	p := &c.self
	o.pressed |= controls.Buttons &^ o.down
	o.down = controls.Buttons

	lastShotBefore := c.shots.lastID
	c.fireDue(pull)
	due := min(c.clock.now.Tick(), p.confirmed+message.MaxInputLead)
	if due-p.predicted > c.game.TickRate.Ticks(maxCatchUp) { // the clock has jumped
		p.skipTo(due - 1)
	}
	first := p.predicted + 1
	controls = controls.Legal()
	for p.predicted < due {
		in := message.Input{Input: controls, View: c.frame.View}
		in.Buttons |= o.pressed
		o.pressed = 0
		c.applyPolicy(local, &in.Input)
		overdue := c.clock.now - (p.predicted + 1).Time()
		p.predictNext(step{input: in, due: local - overdue})
		c.fireDue(pull)
		controls = controls.Repeated(o.stateButtons)
	}

	// Every shot into the last frame belongs to the first of these inputs, whichever tick fires it.
	for tick := first; tick <= p.predicted; tick++ {
		p.steps.Get(tick).input.Shots = c.shots.lastID
	}
	if first <= p.predicted && c.shots.lastID != lastShotBefore {
		o.urgent = true
		o.lastChange = max(o.lastChange, first)
	}
}

// applyPolicy notes how soon the next input must go, and holds its aim back if
// the turn is too small to send. What is predicted is what is sent.
func (c *Client) applyPolicy(local sim.Time, in *sim.Input) {
	o := &c.outbox
	p := &c.self
	previous := p.steps.Get(p.predicted).input.Repeated(o.stateButtons)
	onlyTurned := previous
	onlyTurned.Aim = in.Aim
	fired := p.nextShots != (shotCounts{})
	first := p.predicted == p.voidUpTo
	urgent := *in != onlyTurned || fired || first
	if !urgent && in.Aim.Apart(o.aim) < o.policy.AimThreshold && !c.maxSilenceOver(local) {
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
	o := &c.outbox
	p := &c.self
	oldest := max(o.received, p.voidUpTo, p.predicted-wire.MaxUpdInputs) + 1
	c.shots.resendReliably(oldest, c.peer)
	if !c.updDue(local, oldest) {
		return
	}
	o.buf = wire.AppendUpd(o.buf[:0], c.buildUpd(oldest))
	sent := c.sendDatagram(o.buf)
	if !sent {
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

// updDue reports whether the send policy calls for an upd, which would start at the input for oldest.
func (c *Client) updDue(local sim.Time, oldest sim.Tick) bool {
	o := &c.outbox
	if c.self.predicted <= max(o.sent, c.self.voidUpTo) {
		return false // no new input
	}
	if o.urgent || c.maxSilenceOver(local) {
		return true
	}
	// A change is repeated until it has arrived, so that losing it costs an
	// interval and not a whole silence.
	minIntervalOver := local-o.sentAt >= c.game.TickRate.Time(o.policy.MinInterval)
	return minIntervalOver && o.lastChange >= oldest
}

// buildUpd returns an upd with the inputs from oldest on, and the fire requests that go with them.
// It is valid until the next call.
func (c *Client) buildUpd(oldest sim.Tick) *wire.Upd {
	p := &c.self
	u := &c.outbox.upd
	u.Life = p.state.Life
	u.Round = p.state.Round
	u.First = p.seq(oldest)
	u.Ack = c.interp.baseline()
	u.Batches = c.entities.takeAck()
	u.Shots = c.shots.appendRequests(u.Shots[:0], p.predicted)
	u.Inputs = u.Inputs[:0]
	for tick := oldest; tick <= p.predicted; tick++ {
		u.Inputs = append(u.Inputs, p.steps.Get(tick).input)
	}
	return u
}

// handleInputAck takes in what the snapshot of a tick says of the client's inputs: up to
// which the server has them, and how early or late that tick's own arrived.
func (c *Client) handleInputAck(local sim.Time, tick sim.Tick, self *wire.Self) {
	o := &c.outbox
	if self.Ahead == message.NoTiming || self.Life != c.self.state.Life || self.Round != c.self.state.Round {
		return
	}
	received := min(tick+sim.Tick(self.Ahead), o.sent)
	progress := received > o.received && self.Ahead != message.LongAgo
	if progress {
		if s := c.sentStep(received); s != nil {
			c.stats.RTT.add(c.game.TickRate.Duration(local - s.sent).Seconds())
		}
		o.received = received
		c.shots.markDelivered(received)
	}
	if self.Margin != message.NoTiming {
		c.measureMargin(local, tick, sim.Tick(self.Margin), progress)
	}
}

// measureMargin tells the clock by how many ticks the input for a tick was early. If the margin is
// negative, that tick ran without it. progress is whether the server has had new inputs at all.
func (c *Client) measureMargin(local sim.Time, tick, margin sim.Tick, progress bool) {
	if margin >= 0 {
		if s := c.sentStep(tick); s != nil {
			c.measureArrival(local, tick, margin)
			c.stats.InputAge.add(c.game.TickRate.Duration(local-s.due).Seconds() - float64(c.stats.RTT.Mean()/2))
		}
		return
	}
	c.stats.Missed++
	outage := !progress && -margin.Time() > c.clock.lead.maxDepth+3*sim.OneTick
	if outage { // whose start has been measured; the rest says nothing of the link's latency
		return
	}
	if s := c.sentStep(tick + margin + 1); s != nil {
		c.clock.measureMiss(local, s, tick+1)
	}
}

// measureArrival tells the clock of an input that was in time. Where snapshots skip ticks, the margin is the
// worst since the last one. That is taken to be the margin of the input that waited longest to be sent.
func (c *Client) measureArrival(local sim.Time, tick, margin sim.Tick) {
	latest := tick
	input := c.sentStep(tick)
	for earlier := tick - c.game.PublishEvery + 1; earlier < tick; earlier++ {
		if s := c.sentStep(earlier); s != nil && s.sent-s.due > input.sent-input.due {
			latest = earlier
			input = s
		}
	}
	c.clock.measureArrival(local, input, latest-margin)
}

// sentStep returns the step of a tick if its input has been sent, and otherwise nil.
func (c *Client) sentStep(tick sim.Tick) *step {
	s := c.self.steps.Get(tick)
	if s == nil || tick <= c.self.voidUpTo || tick > c.outbox.sent || s.sent == 0 {
		return nil
	}
	return s
}
