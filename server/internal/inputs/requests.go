package inputs

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

const (
	// maxWaiting is how many of a player's shots may wait for their tick. One
	// more is refused as too early. The fastest gun fires 100 a second, and a
	// slow frame's shots wait for the input buffer and then for their delay.
	maxWaiting = 48
	// latePenalty is how long late shots are refused after a shot that was announced and not fired.
	latePenalty = time.Second
)

// requests are a player's fire requests, between arriving and being judged.
type requests struct {
	seen    weapons.ShotFilter
	waiting []Request

	// After a late shot the next one waits its turn, so that shots which were held
	// back cannot land together. It is never made later than that one was.
	spacedUntil sim.Tick
	lateness    sim.Tick

	// An input's shot count announces its shots, which may then arrive late. A
	// cheater could announce one in every input and later fire only those that
	// turn out well, so breaking that promise forfeits the right to be late.
	fired         weapons.ShotFilter
	announced     weapons.ShotID // the count of the last input that no shot can join any more
	counting      bool           // announced is set
	punctualUntil sim.Tick
}

// FirstCopy reports whether a request is new, and notes it. A client sends each one several times.
func (c *Client) FirstCopy(shot weapons.ShotID) bool { return c.requests.seen.First(shot) }

// Enqueue keeps a request until its tick, or else returns why it cannot be fired.
// recovering says that the server has just stalled. Only a shooter who is alive gets an allowance.
func (c *Client) Enqueue(request *Request, now sim.Tick, recovering, alive bool) weapons.Result {
	if alive && !recovering {
		c.allowLateness(request, now)
	}
	tooLate := request.Allowance.Late == 0 && c.tooLate(request.Tick, now+1)
	tooEarly := request.Tick > now+message.MaxInputLead || request.Delay > c.rate.Time(message.MaxShotDelay)
	switch {
	case request.Tick < c.queue.resumed && (recovering || !tooLate):
		return weapons.Stalled
	case tooLate:
		return weapons.TooLate
	case tooEarly || len(c.requests.waiting) == maxWaiting:
		return weapons.TooEarly
	case !c.queue.counts(request.Shot, request.Tick):
		return weapons.Uncounted
	case request.Tick <= now && c.queue.countedBefore(request.Shot, request.Tick):
		return weapons.Uncounted
	}
	c.requests.waiting = append(c.requests.waiting, *request)
	return weapons.Accepted
}

// AppendDue takes out the requests whose turn has come, and appends them to due.
func (c *Client) AppendDue(due []Request, now sim.Tick, arms *weapons.Arms) []Request {
	q := &c.requests
	slices.SortStableFunc(q.waiting, FirstFired)
	ready := 0
	for _, request := range q.waiting {
		firing := request.FiringTick()
		heldUp := request.Allowance.Late > 0
		if now < firing || !heldUp && now < min(q.spacedUntil, firing+q.lateness) {
			break
		}
		if c.queue.sawAfter(request.View, request.Tick, firing) {
			request.dropDelay()
		}
		due = append(due, request)
		ready++
		if !heldUp {
			c.SpaceAfter(&request, now, arms)
		}
	}
	c.checkAnnounced(now)
	q.waiting = slices.Delete(q.waiting, 0, ready)
	return due
}

// Waiting returns the requests whose turn has not come.
func (c *Client) Waiting() []Request { return c.requests.waiting }

// Judged reports whether a request has arrived and no longer waits.
func (c *Client) Judged(shot weapons.ShotID) bool {
	return c.requests.seen.Has(shot) && !c.requests.waits(shot, math.MaxInt64)
}

// NoteFired notes that the client has not held back a shot that it announced.
func (c *Client) NoteFired(shot weapons.ShotID) { c.requests.fired.First(shot) }

// SpaceAfter makes the next shot wait, if this one is late. The wait is a tick less
// than the weapon's interval, so that an honest run of shots catches up.
func (c *Client) SpaceAfter(request *Request, now sim.Tick, arms *weapons.Arms) {
	gun := arms.Gun(request.Slot)
	if gun == nil || request.FiringTick() >= now {
		return
	}
	c.requests.lateness = now - request.FiringTick()
	c.requests.spacedUntil = now + min(c.rate.Time(gun.Spec.Interval).Tick()-1, c.rate.Ticks(message.MaxShotLateness))
}

// Spacing reports whether a late shot still makes the next one wait.
func (c *Client) Spacing(now sim.Tick) bool { return now < c.requests.spacedUntil }

// tooLate reports whether a shot of the input for tick can no longer be judged at the tick judged.
func (c *Client) tooLate(tick, judged sim.Tick) bool {
	if judged < c.requests.punctualUntil {
		return judged > tick
	}
	return judged-tick > c.rate.Ticks(message.MaxShotLateness)
}

// checkAnnounced checks that the shots announced by the input that has just become too
// old for them were all fired. One that still waits out its delay is checked again.
func (c *Client) checkAnnounced(now sim.Tick) {
	q := &c.requests
	tick := now - c.rate.Ticks(message.MaxShotLateness) - 1
	input := c.Arrival(tick)
	if input == nil {
		return
	}
	checked := input.Shots
	pending := false
	for id := q.announced; q.counting && id != input.Shots; {
		id++
		if q.fired.Has(id) {
			continue
		}
		if !q.waits(id, tick) {
			q.punctualUntil = now + c.rate.Ticks(latePenalty)
			checked = input.Shots
			break
		}
		if !pending {
			checked = id - 1
			pending = true
		}
	}
	q.announced = checked
	q.counting = true
}

// waits reports whether a shot of an input up to a tick is waiting to be judged.
func (q *requests) waits(id weapons.ShotID, tick sim.Tick) bool {
	return slices.ContainsFunc(q.waiting, func(r Request) bool { return r.Shot == id && r.Tick <= tick })
}
