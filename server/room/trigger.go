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
	late := r.now + 1 - s.tick
	switch {
	case !r.current(p, s.Life, s.Round) || s.tick <= p.born:
		r.refuseShot(&s, weapons.Stale)
	case late > r.Rate().Ticks(message.MaxShotLateness) || late > 0 && r.now < t.punctualTil:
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

	in := &p.inputs.current
	if !in.Buttons.Has(sim.Fire) || !r.world.Alive().Has(p.id) {
		return due
	}
	// Try the shots on a copy of the gun: a held button with nothing to fire is
	// no shot, and earns no ack.
	for gun, start := p.gun, message.FiredAt(r.now, 0); gun.Due() < r.now.Time(); {
		at := max(gun.Due(), start)
		if _, ok := gun.Fire(r.now, at); !ok {
			break
		}
		t.held++
		due = append(due, shot{shooter: p, tick: r.now, held: true, Fire: message.Fire{
			Shot: t.held, Life: r.world.Status(p.id).Life, Round: r.round,
			Moment: sim.Fraction(at - start), Aim: in.Aim, View: in.View,
		}})
	}
	return due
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
