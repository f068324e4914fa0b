package core

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// StateTimers is one state of the client's own body, as it is predicted.
type StateTimers struct {
	Active   bool
	Left     time.Duration // until it ends; 0 if it is not active, or has no set end
	Cooldown time.Duration // until it can start again
	AirUses  int           // how often it has started since the body left the ground
}

// Timers returns one of the own body's states as of the last frame. It is zero if the body's kind has no such state.
func (c *Client) Timers(state string) StateTimers {
	f := &c.frame
	if !f.Ready || !f.Self.Alive() {
		return StateTimers{}
	}
	i := c.game.Kinds[f.Self.Kind].StateIndex(state)
	if i < 0 {
		return StateTimers{}
	}
	effects := &f.Body.Effects
	rate := c.game.TickRate
	timers := StateTimers{
		Active:   effects.Left[i] > 0,
		Cooldown: rate.Duration(sim.Tick(effects.Cooldown[i]).Time()),
		AirUses:  int(effects.AirUses[i]),
	}
	if effects.Left[i] != sim.Endless {
		timers.Left = rate.Duration(sim.Tick(effects.Left[i]).Time())
	}
	return timers
}

// InState reports whether a living body of a frame, the client's own or another, is in the state with a name.
func (c *Client) InState(body *history.Body, state string) bool {
	return body.Alive() && body.States.Has(c.game.Kinds[body.Kind].StateIndex(state))
}
