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
		if size := members(r, sim.Team(i+1)).Or(loadingOn(r, sim.Team(i+1))).Without(named).Or(team).Len(); size > e.TeamSize {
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

// autoAssign puts a player in the team that suits it, if that has room.
func (e *Elimination) autoAssign(r *room.Room, player sim.BodyID) {
	team := r.TeamToJoin(player)
	r.SetTeam(player, sim.NoTeam) // the team that it starts in may be full
	if e.hasRoom(r, team) {
		e.assign(r, player, team)
	}
}

// assignWaiting gives places that have come free to the players who have no team.
func (e *Elimination) assignWaiting(r *room.Room) {
	for id := range members(r, sim.NoTeam).All() {
		e.autoAssign(r, id)
	}
}

// fillKeptPlaces mends the teams when a place was kept for one who may never come. The rules
// get no Leave for a held seat that times out, or for a player who goes while it is loading.
func (e *Elimination) fillKeptPlaces(r *room.Room) {
	held := r.HeldSeats()
	loading := r.Loading().Len()
	if held < e.heldSeats || loading < e.loading {
		e.assignWaiting(r)
		if !awaitsTeam(r, 1) && !awaitsTeam(r, 2) {
			e.rebalance(r)
		}
	}
	e.heldSeats = held
	e.loading = loading
}

func (e *Elimination) hasRoom(r *room.Room, team sim.Team) bool {
	return members(r, team).Len()+loadingOn(r, team).Len()+r.HeldSeatsOn(team) < e.TeamSize
}

// changeTeam grants a player's wish for a team. It changes places with a bot there, if the team is full or no smaller than its own.
func (e *Elimination) changeTeam(r *room.Room, player sim.BodyID, team sim.Team) {
	own := r.Team(player)
	crowded := !e.hasRoom(r, team) || members(r, team).Len() >= members(r, own).Len()
	if crowded && own == 3-team {
		for bot := range members(r, team).And(r.Bots()).All() {
			r.SetTeam(player, sim.NoTeam) // which frees its slot
			e.assign(r, bot, own)
			e.assign(r, player, team)
			return
		}
	}
	if e.hasRoom(r, team) {
		e.assign(r, player, team)
	}
}

// readyBots keeps the lobby from waiting for a bot.
func (e *Elimination) readyBots(r *room.Room) {
	if e.timer.phase != lobby || e.Unattended {
		return
	}
	for id := range r.Bots().Without(e.ready).All() {
		e.setReady(r, id, true)
	}
}

// evenTeams moves bots, and then people who were given no team, until the teams are within one of each other.
func evenTeams(r *room.Room) {
	all := teamPlayers(r)
	for _, movable := range [...]sim.BodySet{all.And(r.Bots()), all} {
		for id := range movable.All() {
			own := r.Team(id)
			if other := 3 - own; members(r, own).Len() > members(r, other).Len()+1 && !hasGivenTeam(r, id) {
				r.SetTeam(id, other)
			}
		}
	}
}

// hasGivenTeam reports whether a player's ticket or party names one of the two teams.
func hasGivenTeam(r *room.Room, player sim.BodyID) bool {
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
		if members(r, empty).Or(loadingOn(r, empty)).Len()+r.HeldSeatsOn(empty) > 0 {
			continue
		}
		for id := range all.All() {
			if members(r, empty).Len() < all.Len()/2 && !hasGivenTeam(r, id) {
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
	if awaitsTeam(r, 1) || awaitsTeam(r, 2) {
		return false
	}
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

// loadingOn returns the players who have kept their place on a team through a change of level, and have yet to load that.
func loadingOn(r *room.Room, team sim.Team) (players sim.BodySet) {
	for id := range r.Loading().All() {
		players.Put(id, r.Team(id) == team)
	}
	return players
}

// awaitsTeam reports whether one of a team is loading the level, and is still connected.
func awaitsTeam(r *room.Room, team sim.Team) bool {
	return !loadingOn(r, team).Without(r.Away()).Empty()
}
