package seats

import (
	"cmp"

	"github.com/hindsight/hindsight/sim"
)

// This file counts who has the seats, in the room and on each team.

const (
	// DefaultMatchSize is as room.DefaultMatchSize documents it.
	DefaultMatchSize = 16
	// leastSpectatorSeats can be had even where players might need them all.
	leastSpectatorSeats = 8
)

// census is how a room's seats are taken.
type census struct {
	people     int // players who are not bots
	bots       int
	spectators int
	held       int // for players who have yet to come
	loose      int // the seats that MakeRoom would give up
}

func (t *Table) count() census {
	n := census{held: t.HeldSeats()}
	for id := range t.match.Seated().All() {
		s := t.seats[id]
		switch {
		case s.Bot:
			n.bots++
			continue
		case s.Spectator:
			n.spectators++
		default:
			n.people++
		}
		if t.away.Has(s.Body) && s.pass.ID == "" {
			n.loose++
		}
	}
	return n
}

// freeIDs returns how many more players or spectators the match has ids for, once bots have given way.
func (t *Table) freeIDs(n census) int {
	return t.match.Seats() - n.people - n.spectators - n.held + n.loose
}

func (t *Table) capacity() int { return cmp.Or(t.cfg.Policy.Capacity(), t.match.Seats()) }

// MatchSize is as room.Room documents it.
func (t *Table) MatchSize() int {
	places := t.places()
	if t.cfg.Policy.Capacity() > 0 || places < t.match.Seats() {
		return places
	}
	fill, standing := t.cfg.Policy.Bots()
	return min(max(DefaultMatchSize, fill, standing), places)
}

// spectatorSeats returns how many may watch. They leave the players the ids for a match.
func (t *Table) spectatorSeats() int { return max(t.match.Seats()-t.MatchSize(), leastSpectatorSeats) }

// places returns how many can play at once: the capacity, or fewer if that many fit in no team.
func (t *Table) places() int {
	capacity := t.capacity()
	if teams := t.cfg.Policy.Teams(); teams.Count > 0 && teams.Size > 0 {
		return min(capacity, teams.Count*teams.Size)
	}
	return capacity
}

// FreeSeats returns how many more people could play.
func (t *Table) FreeSeats() int {
	n := t.count()
	return max(min(t.places()-n.people-n.held, t.freeIDs(n)), 0)
}

// teamCount is who is on a team, or has a seat held there.
type teamCount struct{ people, bots int }

func (c teamCount) all() int { return c.people + c.bots }

// countTeam leaves one player out, or sim.Nobody.
func (t *Table) countTeam(team sim.Team, without sim.BodyID) teamCount {
	n := teamCount{people: t.HeldOn(team)}
	for id := range t.match.Seated().All() {
		switch s := t.seats[id]; {
		case s.Spectator || s.Team != team || s.Body == without:
		case s.Bot:
			n.bots++
		default:
			n.people++
		}
	}
	return n
}

// smallestTeam returns the team for a newcomer, or sim.NoTeam in a game without teams. People are
// spread evenly among themselves, since bots give way to them. Bots then even out the rest.
func (t *Table) smallestTeam(bot bool, without sim.BodyID) sim.Team {
	best := sim.NoTeam
	var fewest teamCount
	for i := range t.cfg.Policy.Teams().Count {
		team := sim.Team(i + 1)
		n := t.countTeam(team, without)
		smaller := n.all() < fewest.all()
		if !bot && n.people != fewest.people {
			smaller = n.people < fewest.people
		}
		if best == sim.NoTeam || smaller {
			best = team
			fewest = n
		}
	}
	return best
}

// TeamToJoin is as room.Room documents it.
func (t *Table) TeamToJoin(id sim.BodyID) sim.Team {
	if int(id) >= len(t.seats) || t.seats[id] == nil || t.seats[id].Spectator {
		return sim.NoTeam
	}
	s := t.seats[id]
	for _, team := range [...]sim.Team{s.GivenTeam, s.Team} {
		if team != sim.NoTeam && int(team) <= t.cfg.Policy.Teams().Count {
			return team
		}
	}
	return t.smallestTeam(s.Bot, id)
}
