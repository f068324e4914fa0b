package room

import (
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// scoresEvery is how often everyone is sent the whole ledger.
const scoresEvery = 3 * time.Second

// Players returns the players, with a body or without. Spectators are not among them.
func (r *Room) Players() sim.BodySet { return r.players }

// Everyone returns the players and the spectators.
func (r *Room) Everyone() sim.BodySet { return r.seated }

// onRoster reports whether an id is that of a player or spectator, or of one who is just leaving.
func (r *Room) onRoster(id sim.BodyID) bool { return r.seated.Has(id) || r.leaving.Has(id) }

// Name returns the name of a player or spectator, or else nothing.
func (r *Room) Name(id sim.BodyID) string {
	if !r.onRoster(id) {
		return ""
	}
	return r.units[id].player.name
}

// PlayerID returns what the admin routes and the report call a player or spectator:
// the id in its ticket, or the one that a legacy client chose, or else its number.
// For any other id it is empty.
func (r *Room) PlayerID(id sim.BodyID) string {
	if !r.onRoster(id) {
		return ""
	}
	return r.units[id].player.playerID
}

// FindPlayer returns whose [Room.PlayerID] that is, or sim.Nobody.
func (r *Room) FindPlayer(playerID string) sim.BodyID {
	for id := range r.seated.All() {
		if r.units[id].player.playerID == playerID {
			return id
		}
	}
	return sim.Nobody
}

// Team returns the team of a player or of a body of the server's, or else sim.NoTeam.
func (r *Room) Team(id sim.BodyID) sim.Team {
	if !r.driven().Has(id) && !r.onRoster(id) {
		return sim.NoTeam
	}
	return r.units[id].team
}

// SetTeam changes the team of a player or of a body of the server's. A player
// takes the lowest slot that is free there.
func (r *Room) SetTeam(id sim.BodyID, team sim.Team) {
	if !r.driven().Has(id) || r.units[id].team == team {
		return
	}
	var taken sim.BodySet
	for other := range r.players.All() {
		if mate := r.units[other]; mate.team == team {
			taken.Put(sim.BodyID(mate.slot), true)
		}
	}
	u := r.units[id]
	u.team = team
	u.slot = 0
	r.scoresDue = 0
	for taken.Has(sim.BodyID(u.slot)) {
		u.slot++
	}
}

// TeamSlot returns a player's place in its team, from 0. It lasts until the player
// leaves that team.
func (r *Room) TeamSlot(id sim.BodyID) int {
	if !r.onRoster(id) {
		return 0
	}
	return r.units[id].slot
}

// Score returns a player's kills and deaths. Killing oneself is a death and no
// kill, and killing an ally counts for nobody.
func (r *Room) Score(id sim.BodyID) (kills, deaths int) {
	if !r.onRoster(id) {
		return 0, 0
	}
	return r.units[id].player.kills, r.units[id].player.deaths
}

// NextRound starts a new round, in which inputs, shots and projectiles from the
// last one do nothing. Bodies stay as they are.
func (r *Room) NextRound() {
	r.endRoundForProjectiles()
	r.round++
	for id := range r.seated.All() {
		u := r.units[id]
		u.player.inputs.reset(sim.Input{Aim: r.world.Body(id).Aim, Slot: u.arms.Slot()})
		u.player.docket.endRound()
	}
	if r.legacy != nil {
		r.tellRound()
	}
}

// EndMatch tells everyone the final scores and who won: a team or [sim.NoTeam], and a player
// or [sim.Nobody]. What follows is up to the rules.
func (r *Room) EndMatch(team sim.Team, player sim.BodyID) {
	end := message.MatchEnd{Team: team, Player: player}
	r.sendScores()
	r.broadcast(r.seated, &end)
	if hook := r.cfg.Hooks.MatchEnded; hook != nil {
		hook(end)
	}
}

// NextMatch clears the scores and starts a new round.
func (r *Room) NextMatch() {
	for id := range r.seated.All() {
		p := r.units[id].player
		p.kills, p.deaths = 0, 0
	}
	r.newMatch = true
	r.sendScores()
	if r.legacy != nil {
		r.tellMatch()
	}
	r.NextRound()
}

func (r *Room) score(kill message.Kill) {
	if !kill.Friendly && r.players.Has(kill.Victim) {
		r.units[kill.Victim].player.deaths++
	}
	if kill.Scored && r.players.Has(kill.Killer) {
		r.units[kill.Killer].player.kills++
	}
}

func (r *Room) sendScores() {
	every := scoresEvery
	if r.legacy != nil {
		every = r.legacy.StatsEvery
	}
	r.scores.Rows, r.scoresDue = r.scores.Rows[:0], r.now+r.Rate().Ticks(every)
	for id := range r.players.All() {
		p := r.units[id].player
		r.scores.Rows = append(r.scores.Rows, message.Score{Player: id, Team: p.team, Kills: p.kills, Deaths: p.deaths})
	}
	r.broadcast(r.seated, &r.scores)
}
