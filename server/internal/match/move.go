package match

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// TickOf returns the tick that a sequence number belongs to. current is false if the
// message that has it is not from the player's present life and round.
func (m *Match) TickOf(p *Player, life sim.Life, round sim.Round, seq message.Seq) (tick sim.Tick, current bool) {
	zero := p.seqZeroTick()
	tick = zero + sim.Unwrap(seq, m.now-zero)
	return tick, m.inLifeAndRound(p.Unit, life, round) && tick > zero
}

// Seq returns the sequence number of a player's input for the running tick.
func (m *Match) Seq(p *Player) message.Seq { return message.Seq(m.now - p.seqZeroTick()) }

// seqZeroTick returns the tick that sequence number 0 of the current life belongs to.
func (u *Unit) seqZeroTick() sim.Tick { return u.Born - u.lostTicks }

func (m *Match) inLifeAndRound(u *Unit, life sim.Life, round sim.Round) bool {
	return life == m.World.Status(u.Body).Life && round == m.round
}

// Move steps each body with its input for this tick.
func (m *Match) Move() {
	m.env.Tick = m.now
	if newest := m.History.Newest(); newest != nil && m.env.Solid {
		m.env.Solids = newest.Solids(m.env.Solids[:0], m.Game.Precision, m.Game.Kinds)
	}
	for id := range m.seated.Or(m.npcs).All() {
		if m.cfg.Clients.Reported {
			m.recordStance(m.units[id], m.World.Body(id))
		} else {
			m.move(m.units[id])
		}
	}
}

func (m *Match) move(u *Unit) {
	if p := u.player; p != nil {
		u.input = p.Inputs.Run(m.now, p.Link.Time)
	}
	u.moved = geom.Vec3{}
	u.sighted = u.Arms.SlotAfter(u.input)
	m.env.Hands = u.Arms.Hands(m.now, u.input)
	body := m.World.Body(u.Body)
	if body.Animation.Rate != 0 && m.World.Present().Has(u.Body) && !m.World.Alive().Has(u.Body) {
		m.World.Put(u.Body, m.Shape(u.Body).StepDead(body))
	}
	switch {
	case m.World.Alive().Has(u.Body):
		if u.player != nil {
			m.replayLateInputs(u, &body)
		}
		if err := m.World.Step(u.Body, u.input); err != nil {
			m.emit(Failed{err})
		}
		after := m.World.Body(u.Body)
		u.moved = after.Pos.Sub(body.Pos)
		m.recordStance(u, after)
	case m.cfg.Trades && u.Died != 0 && m.now-u.Died <= RewindTicks(m.Game):
		// The corpse lies still, but a shot that trades comes from where its player ran on to.
		u.predicted = m.World.Try(u.Body, u.predicted, u.input)
		m.recordStance(u, u.predicted)
	default:
		m.recordStance(u, body)
	}
}
