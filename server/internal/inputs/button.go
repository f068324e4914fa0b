package inputs

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// This file serves clients that send only the fire button, and leave the timing of shots to the server.

// TakeLateClick returns, once, the tick of a press of the fire button that came after
// that tick had run, or else 0. usable says that it may still fire its one shot.
func (c *Client) TakeLateClick(now sim.Tick) (tick sim.Tick, usable bool) {
	tick = c.queue.lateClick
	c.queue.lateClick = 0
	return tick, tick != 0 && !c.tooLate(tick, now) && !c.Spacing(now)
}

// AimedTick returns the tick in which a held button's shot of a tick was aimed, in a life
// that began at born. The inputs that a client makes in one frame share a view, an aim and the
// button, and it is the first of those. A run that is longer than any frame is a frozen view instead.
func (c *Client) AimedTick(tick, born sim.Tick) sim.Tick {
	own := c.Arrival(tick)
	if own == nil {
		return tick
	}
	earliest := tick - c.rate.Time(message.MaxShotDelay).Tick()
	for first := tick; first >= earliest; first-- {
		before := c.Arrival(first - 1)
		if first-1 <= born || before == nil || before.Early < 0 || !sameFrame(&before.Input, &own.Input) {
			return first
		}
	}
	return tick
}

func sameFrame(a, b *message.Input) bool {
	return a.View == b.View && a.Aim == b.Aim && a.Buttons.Has(sim.Fire) == b.Buttons.Has(sim.Fire)
}
