package seats

import (
	"cmp"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// This file says how many bots a room wants, and which of them gives way to a person.

// Bots returns the seats that bots have.
func (t *Table) Bots() sim.BodySet { return t.bots }

// BotsWanted returns how many bots the room should have now.
func (t *Table) BotsWanted() int {
	if fill, standing := t.cfg.Policy.Bots(); fill == 0 && standing == 0 {
		return 0
	}
	return t.botsWanted(t.count())
}

func (t *Table) botsWanted(n census) int {
	fill, wanted := t.cfg.Policy.Bots()
	if n.people+n.spectators > 0 {
		wanted = max(wanted, fill-n.people)
	}
	return max(min(wanted, t.places()-n.people-n.held, t.freeIDs(n)-n.loose), 0)
}

// dismissSpareBots sends away those that the room no longer wants.
func (t *Table) dismissSpareBots() {
	if t.bots.Len() == 0 {
		return
	}
	for team := range t.cfg.Policy.Teams().Count {
		t.trimTeam(sim.Team(team+1), 0)
	}
	for t.bots.Len() > t.BotsWanted() {
		t.dismiss(t.spareBot(t.bots, sim.NoTeam))
	}
}

// trimTeam sends away a team's bots until it has places for its held seats, and for so many more players.
func (t *Table) trimTeam(team sim.Team, more int) {
	size := t.cfg.Policy.Teams().Size
	for size > 0 && team != sim.NoTeam && t.countTeam(team, sim.Nobody).all()+more > size {
		var bots sim.BodySet
		for id := range t.bots.All() {
			bots.Put(id, t.seats[id].Team == team)
		}
		if bots.Len() == 0 {
			return
		}
		t.dismiss(t.spareBot(bots, team))
	}
}

// makeWay sends away the bots whose place a person needs: in the room, or on the team that it will join.
func (t *Table) makeWay(c *Conn) {
	if t.bots.Len() == 0 || c.pass.Bot {
		return
	}
	n := t.count()
	team := sim.NoTeam
	held := t.heldFor(c) >= 0
	if c.spectates() {
		n.spectators++
	} else {
		team = cmp.Or(t.candidate(c).Team, t.smallestTeam(false, sim.Nobody))
		n.people++
	}
	if held {
		n.held--
		t.trimTeam(team, 0)
	} else {
		t.trimTeam(team, 1)
	}
	for t.bots.Len() > t.botsWanted(n) {
		t.dismiss(t.spareBot(t.bots, team))
	}
}

// spareBot returns the one of some bots that is missed least: one on the largest team, and there a dead one.
// A team that somebody is about to join counts as larger than it is.
func (t *Table) spareBot(bots sim.BodySet, joined sim.Team) *Seat {
	var spare *Seat
	highest := 0
	for id := range bots.All() {
		s := t.seats[id]
		rank := 4 * t.countTeam(s.Team, sim.Nobody).all()
		if s.Team == joined {
			rank += 6
		}
		if !t.match.World.Alive().Has(id) {
			rank++
		}
		if rank >= highest {
			spare = s
			highest = rank
		}
	}
	return spare
}

// Dismissed reports whether the connection was a bot's, and has ended because the room did not need that.
func (c *Conn) Dismissed() bool { return c.admission.dismissed }

func (t *Table) dismiss(bot *Seat) {
	bot.Conn.admission.dismissed = true
	t.evict(bot, message.RoomFull, "the room no longer needs this bot")
	t.Vacate(bot)
}
