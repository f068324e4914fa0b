package room

import (
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

const (
	// maxWaiting is how many of a player's shots may wait for their tick. One
	// more is refused as too early.
	maxWaiting = 32
	// distrust is how long late shots are refused after a shot that was
	// announced and not fired.
	distrust = time.Second
)

// trigger turns a player's requests and held button into shots.
type trigger struct {
	requested weapons.ShotFilter
	waiting   []shot
	held      weapons.ShotID // the last shot that the server numbered

	// An input's shot count announces its shots, which may then arrive late. A
	// cheater could announce one in every input and later fire only those that
	// turn out well, so breaking that promise forfeits the right to be late.
	fired       weapons.ShotFilter
	announced   weapons.ShotID // the count of the last input that no shot can join any more
	counting    bool           // announced is set
	punctualTil sim.Tick
}

// shot is a request whose tick is known.
type shot struct {
	message.Fire
	shooter *player
	tick    sim.Tick
	held    bool
}

func (s *shot) firedAt() sim.Time { return message.FiredAt(s.tick, s.Moment) }

// request takes in a fire request, from either channel. The first copy of it
// gets an ack, now or when its tick runs.
func (r *Room) request(p *player, fire *message.Fire) {
	t := &p.trigger
	if !t.requested.First(fire.Shot) {
		return
	}
	s := shot{Fire: *fire, shooter: p, tick: p.tickOf(fire.Seq, r.now)}
	switch {
	case !r.current(p, s.Life, s.Round) || s.tick <= p.born:
		r.refuseShot(&s, weapons.Stale)
	case r.tooLate(p, s.tick, r.now+1):
		r.refuseShot(&s, weapons.TooLate)
	case s.tick > r.now+message.MaxInputLead || len(t.waiting) == maxWaiting:
		r.refuseShot(&s, weapons.TooEarly)
	case !p.inputs.counts(s.Shot, s.tick):
		r.refuseShot(&s, weapons.Uncounted)
	default:
		t.waiting = append(t.waiting, s)
	}
}

// pull appends a player's shots for this tick to due.
func (r *Room) pull(due []shot, p *player) []shot {
	t := &p.trigger
	waiting := t.waiting[:0]
	for _, s := range t.waiting {
		if s.tick <= r.now {
			due = append(due, s)
		} else {
			waiting = append(waiting, s)
		}
	}
	t.waiting = waiting
	r.audit(p)

	click := p.inputs.lateClick
	p.inputs.lateClick = 0
	if !r.world.Alive().Has(p.id) {
		return due
	}
	gun := p.gun
	if click != 0 && !r.tooLate(p, click, r.now) {
		due = r.hold(due, p, &gun, click, &p.inputs.arrivals.Get(click).Input)
	}
	if p.inputs.current.Buttons.Has(sim.Fire) {
		due = r.hold(due, p, &gun, r.now, &p.inputs.current)
	}
	return due
}

// hold appends the shots that the held button fires in one tick. They are tried
// on a copy of the gun: a button with nothing to fire is no shot, and earns no ack.
func (r *Room) hold(due []shot, p *player, gun *weapons.Gun, tick sim.Tick, in *message.Input) []shot {
	for start := message.FiredAt(tick, 0); gun.Due() < tick.Time(); {
		at := max(gun.Due(), start)
		if _, ok := gun.Fire(tick, at); !ok {
			break
		}
		p.trigger.held++
		due = append(due, shot{shooter: p, tick: tick, held: true, Fire: message.Fire{
			Shot: p.trigger.held, Life: r.world.Status(p.id).Life, Round: r.round,
			Moment: sim.Fraction(at - start), Aim: in.Aim, View: in.View,
		}})
	}
	return due
}

// tooLate reports whether a shot of the input for tick can no longer be judged
// at the tick judged.
func (r *Room) tooLate(p *player, tick, judged sim.Tick) bool {
	return judged-tick > r.Rate().Ticks(message.MaxShotLateness) || judged > tick && judged < p.trigger.punctualTil
}

// audit checks that the shots announced by the input that has just become too
// old for them were all fired.
func (r *Room) audit(p *player) {
	t := &p.trigger
	input := p.inputs.arrivals.Get(r.now - r.Rate().Ticks(message.MaxShotLateness) - 1)
	if input == nil {
		return
	}
	for id := t.announced; t.counting && id != input.Shots; {
		if id++; !t.fired.Has(id) {
			t.punctualTil = r.now + r.Rate().Ticks(distrust)
			break
		}
	}
	t.announced, t.counting = input.Shots, true
}
