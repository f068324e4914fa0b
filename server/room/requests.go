package room

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

const (
	// maxWaiting is how many of a player's shots may wait for their tick. One
	// more is refused as too early. The fastest gun fires 100 a second, and a
	// slow frame's shots wait for the input buffer and then for their delay.
	maxWaiting = 48
	// distrust is how long late shots are refused after a shot that was
	// announced and not fired.
	distrust = time.Second
)

// requests are a player's fire requests, between arriving and being judged.
type requests struct {
	seen    weapons.ShotFilter
	waiting []request
	rate    rateLimit

	// After a late shot the next one waits its turn, so that shots which were held
	// back cannot land together. It is never made later than that one was.
	spacedUntil, lateness sim.Tick

	// An input's shot count announces its shots, which may then arrive late. A
	// cheater could announce one in every input and later fire only those that
	// turn out well, so breaking that promise forfeits the right to be late.
	fired         weapons.ShotFilter
	announced     weapons.ShotID // the count of the last input that no shot can join any more
	counting      bool           // announced is set
	punctualUntil sim.Tick
}

// requestShot takes in a fire request, from either channel. The first copy of it
// gets an ack, now or when its tick runs.
func (r *Room) requestShot(p *player, fire *message.Fire) {
	q := &p.requests
	if !q.seen.First(fire.Shot) {
		return
	}
	if !r.spend(&q.rate, 1, maxShotRate) {
		p.conn.refuse(OverLimit)
		return
	}
	s := request{Fire: *fire, shooter: p.unit, tick: p.tickOf(fire.Seq, r.now)}
	switch {
	case !r.current(p.unit, s.Life, s.Round) || s.tick <= p.seqZeroTick():
		r.refuseShot(r.beginShot(&s), &s, weapons.Stale)
	case s.tick < p.inputs.resumed && (r.recovering(p) || !r.tooLate(p, s.tick, r.now+1)):
		r.refuseShot(r.beginShot(&s), &s, weapons.Stalled)
	case r.tooLate(p, s.tick, r.now+1):
		r.refuseShot(r.beginShot(&s), &s, weapons.TooLate)
	case s.tick > r.now+wire.MaxInputLead || s.Delay > r.Rate().Time(wire.MaxShotDelay) || len(q.waiting) == maxWaiting:
		r.refuseShot(r.beginShot(&s), &s, weapons.TooEarly)
	case !p.inputs.counts(s.Shot, s.tick) || s.tick <= r.now && p.inputs.countedBefore(s.Shot, s.tick):
		r.refuseShot(r.beginShot(&s), &s, weapons.Uncounted)
	default:
		q.waiting = append(q.waiting, s)
	}
}

// dropRequests gives the verdicts on the shots and claims that a connection which has
// ended left waiting.
func (r *Room) dropRequests(p *player) {
	for i := range p.requests.waiting {
		s := &p.requests.waiting[i]
		r.refuseShot(r.beginShot(s), s, weapons.Stale)
	}
	for i := range p.docket.waiting {
		c := &p.docket.waiting[i].Claim
		f := p.docket.find(int64(c.Shot))
		r.dismiss(p, new(r.resolve(c, f)), f, message.RoundOver)
	}
}

// release appends to due the requests whose turn has come.
func (r *Room) release(due []request, p *player) []request {
	q := &p.requests
	slices.SortStableFunc(q.waiting, firstFired)
	ready := 0
	for _, s := range q.waiting {
		if r.now < s.firingTick() || r.now < min(q.spacedUntil, s.firingTick()+q.lateness) {
			break
		}
		if p.inputs.sawAfter(s.View, s.tick, s.firingTick()) {
			s.dropDelay()
		}
		due = append(due, s)
		ready++
		r.space(p, &s)
	}
	r.audit(p)
	q.waiting = slices.Delete(q.waiting, 0, ready)
	return due
}

// space makes the next shot wait, if this one is late. The wait is a tick less
// than the weapon's interval, so that an honest run of shots catches up.
func (r *Room) space(p *player, s *request) {
	if gun := p.arms.Gun(s.Slot); gun != nil && s.firingTick() < r.now {
		p.requests.lateness = r.now - s.firingTick()
		p.requests.spacedUntil = r.now + min(r.Rate().Time(gun.Spec.Interval).Tick()-1, r.Rate().Ticks(wire.MaxShotLateness))
	}
}

// tooLate reports whether a shot of the input for tick can no longer be judged
// at the tick judged.
func (r *Room) tooLate(p *player, tick, judged sim.Tick) bool {
	return judged-tick > r.Rate().Ticks(wire.MaxShotLateness) || judged > tick && judged < p.requests.punctualUntil
}

// audit checks that the shots announced by the input that has just become too
// old for them were all fired. One that still waits out its delay is checked again.
func (r *Room) audit(p *player) {
	q := &p.requests
	tick := r.now - r.Rate().Ticks(wire.MaxShotLateness) - 1
	input := p.inputs.arrivals.Get(tick)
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
			q.punctualUntil = r.now + r.Rate().Ticks(distrust)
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
	return slices.ContainsFunc(q.waiting, func(s request) bool { return s.Shot == id && s.tick <= tick })
}
