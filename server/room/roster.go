package room

import (
	"github.com/hindsight/hindsight/sim"
)

// Players returns the players, with a body or without. Spectators are not among them.
func (r *Room) Players() sim.BodySet { return r.match.Players() }

// Everyone returns the players and the spectators.
func (r *Room) Everyone() sim.BodySet { return r.match.Seated() }

// IsSpectator reports whether an id is a spectator's.
func (r *Room) IsSpectator(id sim.BodyID) bool { return r.match.Profile(id).Spectator }

// Away returns the players and spectators whose seats are being held for them. Their
// bodies stand still, and can be hurt.
func (r *Room) Away() sim.BodySet { return r.seats.Away() }

// Name returns the name of a player or spectator, or else nothing.
func (r *Room) Name(id sim.BodyID) string { return r.match.Profile(id).Name }

// PlayerID returns what the admin routes and the report call a player or spectator:
// the id in its ticket, or the one that a legacy client chose, or else its number.
// For any other id it is empty.
func (r *Room) PlayerID(id sim.BodyID) string { return r.match.Profile(id).ID }

// FindPlayer returns whose [Room.PlayerID] that is, or sim.Nobody.
func (r *Room) FindPlayer(playerID string) sim.BodyID { return r.match.FindPlayer(playerID) }

// Kick ends the connection of a player or spectator, with a text for it to read. Its
// seat cannot be resumed, and is given up at the start of the next tick.
func (r *Room) Kick(id sim.BodyID, text string) { r.seats.Kick(id, text) }

// Team returns the team of a player or an NPC, or else sim.NoTeam.
func (r *Room) Team(id sim.BodyID) sim.Team { return r.match.Team(id) }

// SetTeam changes the team of a player or an NPC. A player takes the lowest slot that is free there.
func (r *Room) SetTeam(id sim.BodyID, team sim.Team) {
	r.match.ReportUnknown("cannot set a team", id)
	r.match.SetTeam(id, team)
}

// GivenTeam returns the team that a player's ticket names, or that of its party, or sim.NoTeam. The player
// starts in it, and rules that choose teams should respect it.
func (r *Room) GivenTeam(id sim.BodyID) sim.Team {
	profile := r.match.Profile(id)
	if profile.Spectator {
		return sim.NoTeam
	}
	return profile.GivenTeam
}

// TeamSlot returns a player's place in its team, from 0. It lasts until the player
// leaves that team.
func (r *Room) TeamSlot(id sim.BodyID) int {
	if p := r.match.OnRoster(id); p != nil {
		return p.Slot
	}
	return 0
}

// Score returns a player's kills and deaths. Killing oneself is a death and no
// kill, and killing an ally counts for nobody.
func (r *Room) Score(id sim.BodyID) (kills, deaths int) {
	if p := r.match.OnRoster(id); p != nil {
		return p.Kills, p.Deaths
	}
	return 0, 0
}
