package match

import (
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// This file keeps a stall of the server from being blamed on its clients.

// recoveryTime is how long, besides round trips, a client's messages can show a
// stall: it must draw a frame, and its inputs then wait in the input buffer.
const recoveryTime = 200 * time.Millisecond

// Stall notes that the next tick starts late for those who are connected, and that some ticks are lost, or none.
func (m *Match) Stall(connected sim.BodySet, lost sim.Tick) {
	m.lastLateTick = m.now + 1
	for id := range connected.All() {
		p := m.Player(id)
		p.recovered = max(p.recovered, m.lastLateTick+m.recoveryTicks(p, lost))
		p.Inputs.Bounds.Trust(p.recovered)
		if lost > 0 {
			m.dropTicks(p, lost)
		}
	}
	if lost > 0 {
		m.notify(m.seated, &message.Stall{Tick: m.lastLateTick, Lost: lost})
	}
}

// JustStalled reports whether inputs have been late only because nobody read them.
func (m *Match) JustStalled() bool { return m.now <= m.lastLateTick+1 }

// Recovering reports whether what a player sends may still show a stall.
func (m *Match) Recovering(p *Player) bool { return m.now < p.recovered }

// recoveryTicks returns for how long a player's messages can show a stall. Its client hears of
// the stall in one round trip. Lost ticks also spoil its prediction, which a second one corrects.
func (m *Match) recoveryTicks(p *Player, lost sim.Tick) sim.Tick {
	trips := min(p.Link.RTT, m.Game.MaxRewind)
	if lost > 0 {
		trips *= 2
	}
	return m.Rate().Ticks(trips + recoveryTime)
}

// dropTicks takes lost ticks out of a player's timeline. Its client has made inputs for
// them, so from now on a sequence number belongs to a tick that much earlier. The client
// sees that in its next snapshot, and the inputs that are under way stay in time.
func (m *Match) dropTicks(p *Player, lost sim.Tick) {
	p.Arms.Shift(-lost.Time()) // its client's guns have waited through those ticks
	p.lostTicks += lost
	p.replay = lateReplay{}
	for _, request := range p.Inputs.DropTicks(m.lastLateTick, lost) {
		m.refuseRequest(&request, weapons.Stalled)
	}
}
