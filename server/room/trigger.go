package room

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// appendDueShots appends a unit's shots for this tick to due: its requests, and what its
// held button fires.
func (r *Room) appendDueShots(due []request, u *unit) []request {
	in := wire.Input{Input: u.input}
	click := sim.Tick(0)
	p := u.player
	if p != nil {
		due = r.release(due, p)
		in = p.inputs.current
		click = p.inputs.lateClick
		p.inputs.lateClick = 0
	}
	down := in.Buttons.Has(sim.Fire)
	gun := u.arms.Gun(u.arms.Slot())
	if !down && click == 0 && !u.button.Wants() || !r.world.Alive().Has(u.id) {
		u.button.Set(gun.Spec, false)
		return due
	}

	// The shots are tried on a copy of the gun: a button with nothing to fire is no
	// shot, and earns no ack.
	trial := *gun
	if click != 0 && !r.tooLate(p, click, r.now) && r.now >= p.requests.spacedUntil {
		u.button.Set(gun.Spec, true)
		before := len(due)
		due = r.appendHeldShots(due, u, &trial, click, &p.inputs.arrivals.Get(click).Input)
		if len(due) > before {
			r.space(p, &due[before])
		}
	}
	u.button.Set(gun.Spec, down)
	if p != nil && r.now < p.requests.spacedUntil {
		return due
	}
	return r.appendHeldShots(due, u, &trial, r.now, &in)
}

// appendHeldShots appends the shots that the held button fires in one tick.
func (r *Room) appendHeldShots(due []request, u *unit, gun *weapons.Gun, tick sim.Tick, in *wire.Input) []request {
	start := wire.FiredAt(tick, 0)
	for {
		at, wanted := u.button.Next(gun, start, tick.Time())
		if !wanted {
			return due
		}
		result := weapons.Switching
		if u.arms.Drawn(u.arms.Slot(), tick) {
			_, result = gun.Fire(tick, at)
		}
		u.button.Tried(gun.Spec, result)
		if result.Refused() {
			return due
		}
		aimed := r.aimedTick(u, tick)
		u.heldShots++
		due = append(due, request{shooter: u, tick: aimed, held: true, Fire: message.Fire{
			Shot: u.heldShots, Life: r.world.Status(u.id).Life, Round: r.round, Slot: u.arms.Slot(),
			Moment: sim.Fraction(at - start), Delay: (tick - aimed).Time(), Sight: weapons.Sight{Aim: in.Aim}, View: in.View,
		}})
	}
}

// aimedTick returns the tick in which a held button's shot of a tick was aimed. The
// inputs that a client makes in one frame share a view, an aim and the button, and
// it is the first of those. A run that is longer than any frame is a frozen view instead.
func (r *Room) aimedTick(u *unit, tick sim.Tick) sim.Tick {
	if u.player == nil {
		return tick
	}
	arrivals := &u.player.inputs.arrivals
	own := arrivals.Get(tick)
	if own == nil {
		return tick
	}
	earliest := tick - r.Rate().Time(wire.MaxShotDelay).Tick()
	for first := tick; first >= earliest; first-- {
		before := arrivals.Get(first - 1)
		if first-1 <= u.born || before == nil || before.early < 0 || !sameFrame(&before.Input, &own.Input) {
			return first
		}
	}
	return tick
}

func sameFrame(a, b *wire.Input) bool {
	return a.View == b.View && a.Aim == b.Aim && a.Buttons.Has(sim.Fire) == b.Buttons.Has(sim.Fire)
}
