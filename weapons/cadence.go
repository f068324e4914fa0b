package weapons

import "github.com/hindsight/hindsight/sim"

// cadence holds shots to a rate of fire. A shot that comes a little after it was
// due keeps its burst's schedule, so the rate is the same at every frame rate;
// no run of shots ever gets ahead of that schedule.
type cadence struct {
	interval sim.Time
	carry    sim.Time // how late a shot may be and still keep the schedule
	due      sim.Time
	rest     sim.Time // no shot comes before this either

	recent [8]beat // the last shots admitted, oldest first, for fitting in an overtaken one
	count  int
}

type beat struct{ fired, dueBefore sim.Time }

// admit adds a shot if the shots so far, with this one in its place among them,
// all keep the rate.
func (c *cadence) admit(fired sim.Time) bool {
	place := c.count
	for place > 0 && c.recent[place-1].fired > fired {
		place--
	}
	trial := *c
	if place < c.count {
		trial.count, trial.due = place, c.recent[place].dueBefore
	}
	ok := trial.extend(fired)
	for _, later := range c.recent[place:c.count] {
		ok = ok && trial.extend(later.fired)
	}
	if ok {
		*c = trial
	}
	return ok
}

// extend is admit for a shot that is the latest.
func (c *cadence) extend(fired sim.Time) bool {
	if fired < max(c.due, c.rest) {
		return false
	}
	if c.count == len(c.recent) {
		c.count = copy(c.recent[:], c.recent[1:])
	}
	c.recent[c.count] = beat{fired, c.due}
	c.count++
	if fired-c.due > c.carry {
		c.due = fired
	}
	c.due += c.interval
	return true
}
