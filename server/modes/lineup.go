package modes

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
)

// SetTeams moves the given players to teams 1 and 2, and leaves the others where
// they are. It refuses while a match is under way.
func (e *Elimination) SetTeams(r *room.Room, teams [2]sim.BodySet) error {
	named := teams[0].Or(teams[1])
	switch {
	case e.underWay():
		return errors.New("a match is under way")
	case teams[0].And(teams[1]).Len() > 0:
		return errors.New("a player is in both teams")
	}
	for i, team := range teams {
		if size := members(r, sim.Team(i+1)).Without(named).Or(team).Len(); size > e.TeamSize {
			return fmt.Errorf("a team would have %d players, and the most is %d", size, e.TeamSize)
		}
	}
	for id := range named.All() {
		r.SetTeam(id, sim.NoTeam) // which frees its slot for another
	}
	for i, team := range teams {
		for id := range team.All() {
			e.assign(r, id, sim.Team(i+1))
		}
	}
	if e.timer.phase == countdown {
		e.timer.enterWithLimit(r, lobby, 0)
	}
	return nil
}

// autoAssign puts a player in the team that its ticket names or else the smaller, if that has room.
func (e *Elimination) autoAssign(r *room.Room, player sim.BodyID) {
	if team := teamToJoin(r, player); members(r, team).Len() < e.TeamSize {
		e.assign(r, player, team)
	}
}

// teamToJoin returns the team that a player's ticket names, or else the smaller.
func teamToJoin(r *room.Room, player sim.BodyID) sim.Team {
	switch {
	case hasTicketTeam(r, player):
		return r.GivenTeam(player)
	case members(r, 2).Len() < members(r, 1).Len():
		return 2
	}
	return 1
}

// evenTeams moves players whose tickets name no team, until the teams are within one of each other.
func evenTeams(r *room.Room) {
	for id := range teamPlayers(r).All() {
		own := r.Team(id)
		if other := 3 - own; members(r, own).Len() > members(r, other).Len()+1 && !hasTicketTeam(r, id) {
			r.SetTeam(id, other)
		}
	}
}

// hasTicketTeam reports whether a player's ticket names one of the two teams.
func hasTicketTeam(r *room.Room, player sim.BodyID) bool {
	return r.GivenTeam(player) == 1 || r.GivenTeam(player) == 2
}

// assign puts a player in a team. Between matches it can walk about.
func (e *Elimination) assign(r *room.Room, player sim.BodyID, team sim.Team) {
	e.teamsChanged = true
	r.SetTeam(player, team)
	if !e.underWay() && !e.Unattended {
		r.Spawn(player)
	}
}

// rebalance splits a team whose opponents have all left the lobby.
func (e *Elimination) rebalance(r *room.Room) {
	all := teamPlayers(r)
	if e.timer.phase != lobby || all.Len() < e.MinPlayers {
		return
	}
	for _, empty := range [...]sim.Team{1, 2} {
		if members(r, empty).Len() > 0 {
			continue
		}
		for id := range all.All() {
			if members(r, empty).Len() < all.Len()/2 && !hasTicketTeam(r, id) {
				e.assign(r, id, empty)
			}
		}
	}
}

func (e *Elimination) setReady(r *room.Room, player sim.BodyID, ready bool) {
	e.ready.Put(player, ready)
	var ids []string
	for id := range e.ready.All() {
		ids = append(ids, fmt.Sprint(id))
	}
	setState(r, "ready", strings.Join(ids, " "))
}

func (e *Elimination) canStart(r *room.Room) bool {
	all := teamPlayers(r)
	return members(r, 1).Len() > 0 && members(r, 2).Len() > 0 && all.Len() >= e.MinPlayers && all.Without(e.ready).Len() == 0
}

// teamPlayers returns the players of both teams.
func teamPlayers(r *room.Room) sim.BodySet { return members(r, 1).Or(members(r, 2)) }

func members(r *room.Room, team sim.Team) (players sim.BodySet) {
	for id := range r.Players().All() {
		players.Put(id, r.Team(id) == team)
	}
	return players
}
