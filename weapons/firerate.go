package weapons

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// fireRate limits a gun's shots to its rate of fire. A client times its shots by its frames,
// so one that comes a little after it was due keeps the schedule, and the next is due no later
// for that. No run of shots ever gets ahead of the schedule.
type fireRate struct {
	interval    sim.Time
	grace       sim.Time // how late a shot may be and still keep the schedule
	burst       int      // shots before a pause; 0 for never
	pause       sim.Time
	recoilReset sim.Time // a gap that starts the recoil over
	bloom       bloomRate

	schedule
	notBefore sim.Time // no shot comes before this either

	// recent is the last shots accepted, oldest first, for fitting in one that arrives out of order. It
	// holds all that the fastest gun fires while a shot may be late.
	recent [24]pastShot
	count  int
}

// schedule is what the shots so far mean for the next.
type schedule struct {
	last    sim.Time   // when the last shot was fired
	due     sim.Time   // the first moment for the next
	inBurst int        // shots so far in this burst
	run     int        // shots since the recoil started over
	bloomed geom.Angle // what they add to the spread of a shot that is fired when it is due
}

// pastShot is an accepted shot, with the schedule to go back to if an earlier one arrives.
type pastShot struct {
	fired   sim.Time
	before  schedule
	charged geom.Angle // the bloom that it was given
}

// tryInsert adds a shot if the shots so far, with this one in its place among them,
// all keep the rate. It returns how many came before it in its run.
func (r *fireRate) tryInsert(fired sim.Time) (run int, ok bool) {
	place := r.count
	for place > 0 && r.recent[place-1].fired > fired {
		place--
	}
	trial := *r
	if place < r.count {
		trial.count = place
		trial.schedule = r.recent[place].before
	}
	run = trial.runAt(fired)
	ok = trial.tryAppend(fired)
	for _, later := range r.recent[place:r.count] {
		if ok {
			ok = trial.tryAppend(later.fired)
			trial.recent[trial.count-1].charged = later.charged
		}
	}
	if ok {
		*r = trial
	}
	return run, ok
}

// shift moves every moment that it remembers.
func (r *fireRate) shift(by sim.Time) {
	r.last += by
	r.due += by
	r.notBefore += by
	for i := range r.recent[:r.count] {
		shot := &r.recent[i]
		shot.fired += by
		shot.before.last += by
		shot.before.due += by
	}
}

// runAt returns how many shots would come before one fired now in its run.
func (r *fireRate) runAt(now sim.Time) int {
	if now-r.last > r.recoilReset {
		return 0
	}
	return r.run
}

// tryAppend is tryInsert for a shot that is the latest.
func (r *fireRate) tryAppend(fired sim.Time) bool {
	if fired < max(r.due, r.notBefore) {
		return false
	}
	if r.count == len(r.recent) {
		r.count = copy(r.recent[:], r.recent[1:])
	}
	r.recent[r.count] = pastShot{fired: fired, before: r.schedule}
	r.count++
	r.bloomed = min(r.bloomAt(fired)+r.bloom.perShot, r.bloom.most)

	if fired-r.due > r.grace {
		r.due = fired
	}
	if fired-r.last >= r.pause {
		r.inBurst = 0
	}
	r.run = r.runAt(fired) + 1
	r.last = fired
	r.inBurst++
	if r.inBurst == r.burst {
		r.inBurst = 0
		r.due += r.pause
		r.bloomed = r.bloom.after(r.bloomed, r.pause-r.interval)
	} else {
		r.due += r.interval
	}
	return true
}
