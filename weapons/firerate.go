package weapons

import "github.com/hindsight/hindsight/sim"

// fireRate holds shots to a rate of fire. A shot that comes a little after it was
// due keeps its run's schedule, for a client that times each shot by its frames; no
// run of shots ever gets ahead of that schedule.
type fireRate struct {
	interval    sim.Time
	grace       sim.Time // how late a shot may be and still keep the schedule
	burst       int      // shots before a pause; 0 for never
	pause       sim.Time
	recoilReset sim.Time // a gap that starts the recoil over

	schedule
	notBefore sim.Time // no shot comes before this either

	// recent is the last shots admitted, oldest first, for fitting in an overtaken one. It
	// holds all that the fastest gun fires while a shot may be late.
	recent [24]pastShot
	count  int
}

// schedule is what the shots so far mean for the next.
type schedule struct {
	last, due    sim.Time
	inBurst, run int // shots so far
}

type pastShot struct {
	fired  sim.Time
	before schedule
}

// tryInsert adds a shot if the shots so far, with this one in its place among them,
// all keep the rate. It returns how many came before it in its run.
func (c *fireRate) tryInsert(fired sim.Time) (run int, ok bool) {
	place := c.count
	for place > 0 && c.recent[place-1].fired > fired {
		place--
	}
	trial := *c
	if place < c.count {
		trial.count = place
		trial.schedule = c.recent[place].before
	}
	run = trial.runAt(fired)
	ok = trial.tryAppend(fired)
	for _, later := range c.recent[place:c.count] {
		ok = ok && trial.tryAppend(later.fired)
	}
	if ok {
		*c = trial
	}
	return run, ok
}

// shift moves every moment that it remembers.
func (c *fireRate) shift(by sim.Time) {
	c.last += by
	c.due += by
	c.notBefore += by
	for i := range c.recent[:c.count] {
		shot := &c.recent[i]
		shot.fired += by
		shot.before.last += by
		shot.before.due += by
	}
}

// runAt returns how many shots would come before one fired now in its run.
func (c *fireRate) runAt(now sim.Time) int {
	if now-c.last > c.recoilReset {
		return 0
	}
	return c.run
}

// tryAppend is admit for a shot that is the latest.
func (c *fireRate) tryAppend(fired sim.Time) bool {
	if fired < max(c.due, c.notBefore) {
		return false
	}
	if c.count == len(c.recent) {
		c.count = copy(c.recent[:], c.recent[1:])
	}
	c.recent[c.count] = pastShot{fired, c.schedule}
	c.count++

	if fired-c.due > c.grace {
		c.due = fired
	}
	if fired-c.last >= c.pause {
		c.inBurst = 0
	}
	c.run = c.runAt(fired) + 1
	c.last = fired
	c.inBurst++
	if c.inBurst == c.burst {
		c.inBurst = 0
		c.due = c.due + c.pause
	} else {
		c.due += c.interval
	}
	return true
}
