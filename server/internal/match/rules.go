package match

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// Rules are a game's rules, which room.Rules documents. All but Damage, Heal and EntityDamage may change the match.
type Rules interface {
	Join(player sim.BodyID)
	Leave(player sim.BodyID)
	Spawn(player sim.BodyID) Placement
	Damage(damage Damage) int
	Heal(healing Healing) int
	Kill(kill message.Kill)
	Event(player sim.BodyID, name, data string)
	Tick()
	RoundBegan()
	MatchBegan()

	Enter(body sim.BodyID, volume *level.Volume)
	Exit(body sim.BodyID, volume *level.Volume)
	Touch(body sim.BodyID, entity sim.EntityID)
	Pickup(body sim.BodyID, entity sim.EntityID) bool
	Drop(entity sim.EntityID, carrier sim.BodyID)
	EntityDamage(attacker sim.BodyID, entity sim.EntityID, amount int) int
	Break(entity sim.EntityID, attacker sim.BodyID)
}

// Placement is where and as what a body starts a life.
type Placement struct {
	level.Spawn
	Vel           geom.Vec3
	Kind, Loadout uint8
}

// Damage is harm that is about to be done.
type Damage struct {
	Attacker, Victim sim.BodyID
	Amount           int
	Weapon           string
	Part             string
}

// RunRules is the rules' part of a tick.
func (m *Match) RunRules() {
	m.killFallen()
	m.decayOverheal()
	m.touch()
	m.cfg.Rules.Tick()
	m.tellBeginnings()
	if m.now >= m.scoresDue {
		m.sendScores()
	}
	if m.restarted {
		m.restarted = false
		m.flushVerdicts(false)
		m.emit(Began{})
	}
	m.ticking = false
}

// beginnings is what has begun since the rules were last told.
type beginnings struct{ match, round bool }

// tellBeginnings tells the rules of a new match or round. One that they begin in turn waits for the next tick.
func (m *Match) tellBeginnings() {
	begun := m.begun
	m.begun = beginnings{}
	if begun.match {
		m.cfg.Rules.MatchBegan()
	}
	if begun.round {
		m.cfg.Rules.RoundBegan()
	}
}

// PlayerEvent gives a client's custom event to the rules, unless it is a spectator's.
func (m *Match) PlayerEvent(p *Player, name, data string) {
	if !p.Spectator {
		m.cfg.Rules.Event(p.Body, name, data)
	}
}

// NextRound starts a new round, in which inputs, shots and projectiles from the last one do nothing.
func (m *Match) NextRound() {
	m.endRoundForProjectiles()
	m.round++
	m.begun.round = true
	for id := range m.seated.All() {
		p := m.Player(id)
		p.Inputs.Clear(sim.Input{Aim: m.World.Body(id).Aim, Slot: p.Arms.Slot()})
		p.Claims.EndRound()
	}
	m.emit(RoundBegan{})
}

// EndMatch tells everyone the final scores and who won.
func (m *Match) EndMatch(team sim.Team, player sim.BodyID) {
	m.sendScores()
	m.notify(m.seated, &message.MatchEnd{Team: team, Player: player})
}

// NextMatch clears the scores and starts a new round.
func (m *Match) NextMatch() {
	for id := range m.seated.All() {
		p := m.Player(id)
		p.Kills = 0
		p.Deaths = 0
	}
	m.restarted = true
	m.begun.match = true
	m.sendScores()
	m.emit(Restarted{})
	m.NextRound()
}
