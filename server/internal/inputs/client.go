// Package inputs holds one client's inputs and fire requests from their arrival until
// their tick runs. It decides which of them count, and when. It moves and fires nothing.
package inputs

import (
	"cmp"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// frameLag is the lag that a client at 30 frames a second adds by itself: a
// frame each to read a snapshot, draw it, and send an input.
const frameLag = 100 * time.Millisecond

// Client is what one connection has sent for its body.
type Client struct {
	// Bounds knows what the client can have seen, and holds its shots to that.
	Bounds *history.ViewBounds

	rate      sim.Rate
	maxRewind sim.Time
	budget    budget
	queue     queue
	requests  requests
}

// NewClient returns a client that has sent nothing yet.
func NewClient(game *message.Game, past *history.Buffer) *Client {
	rate := game.TickRate
	limits := history.ViewLimits{
		MaxRewind: rate.Time(game.MaxRewind),
		MaxSpan:   game.MaxSpan(),
		MaxDelay:  game.MaxViewDelay() + (game.PublishEvery + 1).Time() + rate.Time(game.Send.MinInterval+frameLag),
		Far:       game.FarTiming(),
	}
	c := &Client{Bounds: history.NewViewBounds(past, limits), rate: rate, queue: newQueue(rate, rate.Ticks(game.InputTimeout))}
	c.maxRewind = limits.MaxRewind
	c.budget = newBudget(rate)
	c.queue.stateButtons = game.StateButtons()
	return c
}

// Succeed takes over from the same player's last connection. Its body keeps its aim
// and weapon, a player who may not fire late shots still may not, and its budget is no fuller.
func (c *Client) Succeed(last *Client) {
	c.queue.current.Input = last.queue.current.Neutral()
	c.budget = last.budget
	c.requests.punctualUntil = last.requests.punctualUntil
}

// KeepBudget leaves the budget as full as the same player's was in another match, whose tick rate may differ.
func (c *Client) KeepBudget(last *Client) {
	c.budget.left = last.budget.left * c.budget.capacity / last.budget.capacity
	c.budget.now = last.budget.now
}

// Add takes in the input for a tick. The first copy to arrive is final.
// It comes before Bounds is told what the same datagram acknowledges.
func (c *Client) Add(tick sim.Tick, in *message.Input, now sim.Tick) (why refusal.Reason, refused bool) {
	return c.queue.add(tick, in, c.Bounds.ClampToSent(in.View), c.Bounds.NewestAck(), now)
}

// Repeats returns how many inputs in a row, from that of a tick on, Add would ignore as copies.
func (c *Client) Repeats(first, now sim.Tick) int {
	if first <= now-c.queue.memory || first < c.queue.unbroken {
		return 0
	}
	return int(max(c.queue.newest+1-first, 0))
}

// Run starts a tick, and returns the input that moves the body in it.
func (c *Client) Run(now sim.Tick, link history.Link) sim.Input {
	c.budget.advance(now)
	c.Bounds.Begin(now, link)
	if own := c.queue.run(now); own != nil {
		c.Bounds.Observe(now, own.Early, own.seen())
	}
	return c.queue.current.Input
}

// Current returns the input that the running tick uses.
func (c *Client) Current() message.Input { return c.queue.current }

// Arrival returns the input that came for a tick, or nil.
func (c *Client) Arrival(tick sim.Tick) *Arrival { return c.queue.arrivals.Get(tick) }

// Newest returns the latest tick for which an input has come in this life, or 0.
func (c *Client) Newest() sim.Tick { return c.queue.newest }

// Mispredicted returns the first and the last of some ticks that ran another input than the one that came for them later, or 0 and 0.
func (c *Client) Mispredicted(from, to sim.Tick) (first, last sim.Tick) {
	for tick := from; tick <= to; tick++ {
		if input := c.Arrival(tick); input != nil && input.mispredicted {
			first = cmp.Or(first, tick)
			last = tick
		}
	}
	return first, last
}

// Clear forgets every input. The given one runs until the next arrives.
func (c *Client) Clear(neutral sim.Input) { c.queue.reset(neutral) }

// StartLife is Clear for a spawn, after which the shots that were announced before are not expected.
func (c *Client) StartLife(neutral sim.Input) {
	c.requests.counting = false
	c.Clear(neutral)
}

// Timing returns a snapshot's Ahead and Margin, and starts a new margin.
func (c *Client) Timing(now sim.Tick) (ahead, margin int8) { return c.queue.timing(now) }

// DropTicks takes out some ticks that a stall of the server has lost, from one on, and moves up
// the inputs and requests behind them. It returns the requests of the lost ticks.
func (c *Client) DropTicks(from, lost sim.Tick) (dropped []Request) {
	c.queue.dropTicks(from, lost)
	kept := c.requests.waiting[:0]
	for _, request := range c.requests.waiting {
		request.Tick -= lost
		if request.Tick >= from {
			kept = append(kept, request)
		} else {
			dropped = append(dropped, request)
		}
	}
	c.requests.waiting = kept
	return dropped
}
