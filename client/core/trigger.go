package core

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// triggerPull is the trigger during the time that the last frame was on screen.
// Each shot that falls due in that time is fired at its own moment, into that
// frame. The zero value fires nothing.
type triggerPull struct {
	down       bool
	aim        geom.Aim
	start, end sim.Time // on the client's clock
}

// newTriggerPull returns the pull from the last frame up to the client's clock.
func (c *Client) newTriggerPull(down bool, aim geom.Aim) triggerPull {
	p := &c.self
	rate := c.game.TickRate
	pull := triggerPull{down: down, aim: aim, start: p.drawnAt(), end: c.clock.now}
	switch {
	case pull.end-pull.start > rate.Time(message.MaxShotDelay):
		pull.end = pull.start // a stall is not made up for
	case down && !c.trigger.Down():
		// The press came at some time in the frame. Rounding its shots to the nearest
		// number keeps a click to one, unless the frame lasts 1.5 intervals.
		afterFirst := min(p.gun().Due()+1, pull.end)
		pull.end = max(pull.end-rate.Time(p.gun().Spec.Interval)/2, afterFirst)
	}
	// A shot whose delay would take it past the rewind cap waits for the next frame, if the rate allows.
	capped := (c.frame.View.Time() + rate.Time(c.game.MaxRewind)).Tick().Time()
	pull.end = min(pull.end, max(capped, c.clock.now-p.gun().Grace()))
	pull.end = max(pull.end, pull.start+1)
	return pull
}

// fireDue fires the shots of a pull that fall in the tick whose input is made next.
func (c *Client) fireDue(pull triggerPull) {
	if pull == (triggerPull{}) {
		return
	}
	p := &c.self
	gun := p.gun()
	start := max(pull.start, p.predicted.Time())
	end := min(pull.end, (p.predicted + 1).Time())
	c.trigger.Set(gun.Spec, pull.down)
	for {
		at, wanted := c.trigger.Next(gun, start, end)
		if !wanted {
			return
		}
		_, result := c.fire(pull.aim, at)
		c.trigger.Tried(gun.Spec, result)
		if result.Refused() {
			return
		}
	}
}
