package inputs

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

// This file makes allowance for a link that stalls, loses a run of packets or gets slower. Each
// allowance needs evidence in what has arrived. A client can fake that, so each is also paid for from its budget.

// backlogTime is how long what a stall has held up may take to arrive, once the first of it has.
const backlogTime = 100 * time.Millisecond

// silence is a run of ticks in which no new input arrived.
type silence struct{ began, ended sim.Tick }

// Pay takes the ticks from first to last out of the player's budget, and notes the outcome in a shot's allowance.
func (c *Client) Pay(first, last sim.Tick, allowance *verdict.Allowance) bool {
	cost, paid := c.budget.pay(first, last)
	allowance.Spent += c.duration(cost)
	allowance.OverBudget = allowance.OverBudget || !paid
	return paid
}

// duration returns a time as a verdict has it.
func (c *Client) duration(t sim.Time) time.Duration {
	return c.rate.Duration(t).Round(time.Microsecond)
}

// allowLateness lets a request that has just arrived be as late as it is, if it was held up together with the inputs.
func (c *Client) allowLateness(request *Request, now sim.Tick) {
	judged := now + 1
	late := judged - request.FiringTick()
	withinCap := (judged - request.Tick).Time() < c.maxRewind
	if late <= 0 || !withinCap || !c.heldUp(request.Tick, now) {
		return
	}
	if c.Pay(now-late+1, now, &request.Allowance) {
		request.Allowance.Late = c.duration(late.Time())
	}
}

// heldUp reports whether the input for a tick has missed it in a silence that has only just ended.
func (c *Client) heldUp(tick, now sim.Tick) bool {
	input := c.Arrival(tick)
	last := c.queue.silence
	missed := input != nil && input.Early < 0
	return missed && tick > last.began && now-last.ended <= c.rate.Ticks(backlogTime)
}

// AllowLateSwitch counts a switch that came late from its own tick, if a request needs that for its gun to have been drawn.
func (c *Client) AllowLateSwitch(request *Request, arms *weapons.Arms, allowance *verdict.Allowance) {
	late := c.queue.lateSwitch
	gun := arms.Gun(request.Slot)
	firing := request.FiringTick()
	if late.asked == 0 || gun == nil || request.Slot != c.queue.current.Slot || arms.Drawn(request.Slot, firing) {
		return
	}
	switched := arms.EarliestSwitch(request.Slot, max(late.asked, late.applied-c.maxRewind.Tick()))
	draw := c.rate.Ticks(gun.Spec.Draw)
	helps := firing > switched+draw && firing <= late.applied+draw
	if helps && c.Pay(switched, late.applied-1, allowance) {
		arms.SwitchAsOf(request.Slot, switched)
		allowance.Late = max(allowance.Late, c.duration((late.applied - switched).Time()))
	}
}

// BoundView returns the view to judge a request by, with allowance for the link if that explains a view which is too old.
func (c *Client) BoundView(request *Request, now sim.Tick, allowance *verdict.Allowance) (history.View, history.Clamp) {
	aimed := request.AimedAt()
	excess := c.Bounds.Excess(request.View, request.Tick, aimed, now)
	starved := c.starved(request)
	if !starved && excess > 0 {
		// All of a shortfall is made up, or each of the next shots would need a little more.
		excess = max(c.Bounds.Shortfall(request.Tick), min(excess, c.Bounds.Headroom()))
	}
	var extraLag sim.Time
	switch {
	case excess == 0 || !c.Pay(request.Tick-1-(excess-1).Tick(), request.Tick-1, allowance):
	case starved:
		allowance.Starved = c.duration(excess)
		extraLag = excess
	default:
		allowance.Slower = c.duration(excess)
		c.Bounds.RaiseEstimate(excess)
	}
	return c.Bounds.BoundWith(extraLag, request.View, request.Tick, aimed, now)
}

// starved reports whether a request's view stands on a snapshot, and its client had acknowledged no later one.
func (c *Client) starved(request *Request) bool {
	input := c.Arrival(request.Tick)
	return input != nil && request.View.Stands() && input.ackedBefore <= request.View.To
}
