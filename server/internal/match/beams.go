package match

import (
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// beamGrace is how late a beam's next shot may arrive before clients are told that the beam is off.
const beamGrace = 100 * time.Millisecond

// beams are those that clients have been told are on.
type beams struct {
	on  sim.BodySet
	all []beam // by id; nil until one is fired
}

type beam struct {
	weapon     uint8
	until      sim.Time // when its next shot is due
	giveUp     sim.Tick // after which that is no longer waited for
	remind     sim.Tick
	told       sim.BodySet // the seats that have been told that it is on
	witnesses  sim.BodySet // those of them that were last known to see its shooter
	nextUnseen sim.Tick    // the first in which it is shown again to those from whom its shooter is withheld
}

// holdBeam takes in a shot of a beam, of which clients hear only if it is the first.
func (m *Match) holdBeam(shot *Shot) {
	rate := m.Rate()
	interval := m.Game.Weapons[shot.Weapon].Interval
	if m.beams.all == nil {
		m.beams.all = make([]beam, sim.MaxBodies)
	}
	b := &m.beams.all[shot.Shooter]
	if !m.beams.on.Has(shot.Shooter) || b.weapon != shot.Weapon {
		*b = beam{weapon: shot.Weapon}
		m.beams.on.Put(shot.Shooter, true)
		m.tellBeam(shot.Shooter, shot.Time)
	}
	b.until = max(b.until, shot.Time+rate.Time(interval))
	b.giveUp = m.now + rate.Ticks(interval+beamGrace)
}

// endBeams ends the beams that are no longer fired, and reminds clients of the others.
func (m *Match) endBeams() {
	for id := range m.beams.on.All() {
		switch b := &m.beams.all[id]; {
		case m.now > b.giveUp || !m.World.Alive().Has(id):
			m.beams.on.Put(id, false)
			m.tellBeam(id, min(b.until, m.now.Time()))
		case m.now >= b.remind:
			m.tellBeam(id, m.now.Time())
		}
	}
}

func (m *Match) tellBeam(shooter sim.BodyID, at sim.Time) {
	b := &m.beams.all[shooter]
	b.remind = m.now + m.Rate().Ticks(message.BeamReminder)
	m.outbox.beam = message.Beam{Time: at, Shooter: shooter, Weapon: b.weapon, On: m.beams.on.Has(shooter)}
	witnesses := m.Witnesses(shooter)
	if m.outbox.beam.On {
		b.told = b.told.Or(witnesses)
		b.witnesses = witnesses
		m.notify(witnesses, &m.outbox.beam)
	} else {
		m.notify(b.told, &m.outbox.beam)
	}
}

// showBeamsToNewWitnesses tells of the beams whose shooters have come into sight.
func (m *Match) showBeamsToNewWitnesses() {
	for id := range m.beams.on.All() {
		b := &m.beams.all[id]
		witnesses := m.Witnesses(id)
		if newcomers := witnesses.Without(b.witnesses); !newcomers.Empty() {
			m.outbox.beam = message.Beam{Time: m.now.Time(), Shooter: id, Weapon: b.weapon, On: true}
			m.repeat(newcomers, &m.outbox.beam)
		}
		b.told = b.told.Or(witnesses)
		b.witnesses = witnesses
	}
}
