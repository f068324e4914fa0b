package match

import (
	"github.com/hindsight/hindsight/server/internal/inputs"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// This file makes the requests of a unit that holds the fire button: an NPC, or a client that
// leaves the timing of its shots to the server.

// appendButtonShots appends what a unit's fire button fires in this tick.
func (m *Match) appendButtonShots(due []inputs.Request, u *Unit) []inputs.Request {
	p := u.player
	in := message.Input{Input: u.input}
	var click sim.Tick
	var clickUsable bool
	if p != nil {
		in = p.Inputs.Current()
		click, clickUsable = p.Inputs.TakeLateClick(m.now)
	}
	down := in.Buttons.Has(sim.Fire) && !u.disarmedAt(m.now)
	gun := u.Arms.Gun(u.Arms.Slot())
	idle := !down && click == 0 && !u.trigger.Wants()
	if idle || !m.World.Alive().Has(u.Body) {
		u.trigger.Set(gun.Spec, false)
		return due
	}

	// The shots are tried on a copy of the gun: a button with nothing to fire is no
	// shot, and earns no ack.
	trial := *gun
	if clickUsable {
		u.trigger.Set(gun.Spec, true)
		first := len(due)
		due = m.appendShotsOfTick(due, u, &trial, click, &p.Inputs.Arrival(click).Input)
		if len(due) > first {
			p.Inputs.SpaceAfter(&due[first], m.now, &u.Arms)
		}
	}
	u.trigger.Set(gun.Spec, down)
	if p != nil && p.Inputs.Spacing(m.now) {
		return due
	}
	return m.appendShotsOfTick(due, u, &trial, m.now, &in)
}

func (m *Match) appendShotsOfTick(due []inputs.Request, u *Unit, gun *weapons.Gun, tick sim.Tick, in *message.Input) []inputs.Request {
	start := message.FiredAt(tick, 0)
	for {
		at, wanted := u.trigger.Next(gun, start, tick.Time())
		if !wanted {
			return due
		}
		result := weapons.Switching
		if u.Arms.Drawn(u.Arms.Slot(), tick) {
			_, result = gun.Fire(tick, at)
		}
		u.trigger.Tried(gun.Spec, result)
		if result.Refused() {
			return due
		}

		aimed := tick
		if u.player != nil {
			aimed = u.player.Inputs.AimedTick(tick, u.Born)
		}
		u.heldShots++
		fire := message.Fire{
			Shot:   u.heldShots,
			Life:   m.World.Status(u.Body).Life,
			Round:  m.round,
			Slot:   u.Arms.Slot(),
			Moment: sim.Fraction(at - start),
			Delay:  (tick - aimed).Time(),
			Sight:  weapons.Sight{Aim: in.Aim},
			View:   in.View,
		}
		due = append(due, inputs.Request{Fire: fire, Shooter: u.Body, Tick: aimed, Held: true})
	}
}
