package match

import (
	"cmp"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// Seated returns the players and the spectators.
func (m *Match) Seated() sim.BodySet { return m.seated }

// Seats returns how many players and spectators the match holds.
func (m *Match) Seats() int { return cmp.Or(m.cfg.Clients.Seats, MaxPlayers) }

// Players returns the players, with a body or without.
func (m *Match) Players() sim.BodySet { return m.players }

// Player returns the player or spectator who has an id, or who had it last. Somebody must have.
func (m *Match) Player(id sim.BodyID) *Player { return m.units[id].player }

// OnRoster returns the player or spectator with an id, even while it leaves, or else nil.
func (m *Match) OnRoster(id sim.BodyID) *Player {
	if m.seated.Has(id) || m.leaving.Has(id) {
		return m.Player(id)
	}
	return nil
}

// Profile returns who has an id. It is zero for one that is not on the roster.
func (m *Match) Profile(id sim.BodyID) Profile {
	if p := m.OnRoster(id); p != nil {
		return p.Profile
	}
	return Profile{}
}

// FindPlayer returns whose [Profile.ID] that is, or sim.Nobody.
func (m *Match) FindPlayer(playerID string) sim.BodyID {
	for id := range m.seated.All() {
		if m.Player(id).ID == playerID {
			return id
		}
	}
	return sim.Nobody
}

// driven returns the ids that can have a body.
func (m *Match) driven() sim.BodySet { return m.players.Or(m.npcs) }

// Team returns the team of a player or an NPC, or else sim.NoTeam.
func (m *Match) Team(id sim.BodyID) sim.Team {
	if !m.driven().Has(id) && m.OnRoster(id) == nil {
		return sim.NoTeam
	}
	return m.units[id].Team
}

// SetTeam changes the team of a player or an NPC. It takes the lowest slot that no player has there.
func (m *Match) SetTeam(id sim.BodyID, team sim.Team) {
	if !m.driven().Has(id) || m.units[id].Team == team {
		return
	}
	var taken sim.BodySet
	for other := range m.players.All() {
		if mate := m.units[other]; mate.Team == team {
			taken.Put(sim.BodyID(mate.Slot), true)
		}
	}
	u := m.units[id]
	u.Team = team
	u.Slot = 0
	for taken.Has(sim.BodyID(u.Slot)) {
		u.Slot++
	}
	m.scoresDue = 0
	m.followTeam(u)
}

func (m *Match) score(kill message.Kill) {
	if !kill.Friendly && m.players.Has(kill.Victim) {
		m.Player(kill.Victim).Deaths++
	}
	if kill.Scored && m.players.Has(kill.Killer) {
		m.Player(kill.Killer).Kills++
	}
}

func (m *Match) sendScores() {
	m.scoresDue = m.now + m.Rate().Ticks(m.cfg.Clients.ScoresEvery)
	scores := &m.outbox.scores
	scores.Rows = scores.Rows[:0]
	for id := range m.players.All() {
		p := m.Player(id)
		scores.Rows = append(scores.Rows, message.Score{Player: id, Team: p.Team, Kills: p.Kills, Deaths: p.Deaths})
	}
	m.notify(m.seated, scores)
}
