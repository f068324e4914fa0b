package core

import (
	"errors"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// firstNPC is the lowest id of a body that is on no roster.
const firstNPC = 128

// handleEffectsDatagram takes in effects for which their snapshot had no room.
func (c *Client) handleEffectsDatagram(payload []byte) {
	c.stats.EventBytes.add(float64(len(payload)))
	err := c.effects.AddDatagram(payload, c.snapshots)
	if errors.Is(err, wire.ErrMalformed) {
		c.stats.Skipped++
	}
	c.handleEffects()
}

// handleEffects takes in the effects whose snapshots are whole. The stream may have overtaken them,
// so each goes before the events that the next frame has and that happened after it.
func (c *Client) handleEffects() {
	effects, err := c.effects.Take(nil, c.snapshots, c.game)
	if err != nil {
		c.stats.Skipped++
	}
	at := 0
	for _, effect := range effects {
		tick, body := tickAndBody(effect)
		at = min(at, len(c.pending.events))
		for at < len(c.pending.events) && !follows(c.pending.events[at], effect, tick, body) {
			at++
		}
		if at == len(c.pending.events) && c.tooLate(effect, body) || c.handleMatchEvent(effect) {
			continue
		}
		appendPending(&c.pending.events, effect)
		events := c.pending.events
		at = min(at, len(events)-1)
		copy(events[at+1:], events[at:])
		events[at] = effect
		at++
	}
}

// tickAndBody returns the tick of an event that effects are ordered with, or else 0, and the body that it shows, or Nobody.
func tickAndBody(event message.Event) (sim.Tick, sim.BodyID) {
	switch e := event.(type) {
	case *message.Fired:
		return e.Time.Tick() + 1, e.Shooter
	case *message.Hit:
		return e.Tick, e.Victim
	case *message.Heal:
		return e.Tick, e.Target
	case *message.Kill:
		return e.Tick, e.Victim
	case *message.Sound:
		return e.Tick, sim.Nobody
	case *message.EntityHit:
		return e.Tick, sim.Nobody
	}
	return 0, sim.Nobody
}

// follows reports whether an event belongs after an effect, which is of a tick and shows a body.
func follows(event, effect message.Event, tick sim.Tick, body sim.BodyID) bool {
	if left, ok := event.(*message.Left); ok {
		return left.Player == body
	}
	eventTick, eventBody := tickAndBody(event)
	if eventTick != tick {
		return eventTick > tick
	}
	hit, isHit := event.(*message.Hit)
	switch e := effect.(type) {
	case *message.Fired:
		return isHit && hit.Attacker == body
	case *message.Hit:
		return isHit && eventBody == body && hit.Health < e.Health
	}
	return false
}

// tooLate reports whether an effect is of a player who has left, or is a hit on one who has since died.
func (c *Client) tooLate(effect message.Event, body sim.BodyID) bool {
	if body >= sim.MaxBodies {
		return false
	}
	player := &c.roster.players[body]
	if hit, ok := effect.(*message.Hit); ok && hit.Life == player.Life && player.Health == 0 {
		return true
	}
	return body < firstNPC && !c.roster.seated.Has(body)
}
