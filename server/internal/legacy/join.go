package legacy

import (
	"cmp"

	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/message"
)

const (
	maxShotRate  = 128    // a second
	maxVoiceRate = 96_000 // bytes of base64 a second; the original's 25 frames take 44,000
)

func (c *client) receiveHello(hello jsonwire.Hello) {
	if c.hello != nil || c.conn.Undecided() {
		c.conn.Refuse(refusal.BadEvent)
		return
	}
	if game := c.match.Game.Name; hello.Game != "" && hello.Game != game {
		c.kick(refusal.WrongGame, jsonwire.ModeMismatch{Host: game, Mine: hello.Game})
		return
	}
	c.conn.SetWish(seats.Wish{ID: hello.ID, Name: hello.Name, Key: hello.Seat, LongestName: c.game.MaxName, Patient: c.anyAtGate()})
	if !c.conn.Authorize(seats.Applicant{Ticket: hello.Ticket}, func() { c.receiveHello(hello) }) {
		return
	}
	pass := c.conn.Pass()
	if pass.Spectator {
		c.conn.Expel(refusal.BadTicket, message.BadTicket, "the ticket is a spectator's, and this game has none")
		return
	}
	c.ownID = hello.ID
	hello.ID = cmp.Or(pass.ID, hello.ID)
	c.hello = &hello
	c.helloAt = c.match.Now()
	c.TrySeat()
}

// AwaitsSeat reports whether the client has said hello.
func (c *client) AwaitsSeat() bool { return c.hello != nil }

// TrySeat seats a client that has said hello. While the room is full only
// because of players at the gate, the client waits for a kick to free a seat.
func (c *client) TrySeat() {
	m := c.match
	namesake := m.FindPlayer(c.hello.ID)
	old := c.seats.SeatOfPass(c.conn)
	patient := m.Now()-c.helloAt < m.Rate().Ticks(seats.DefaultHelloTimeout)
	switch id := c.hello.ID; {
	case id == "" || id == jsonwire.Host:
		c.kick(refusal.BadID, jsonwire.Kick{Reason: "id", Text: `hello needs an id, other than "host"`})
	case namesake != sim.Nobody && (old == nil || old.Body != namesake):
		c.kick(refusal.BadID, jsonwire.Kick{Reason: "id", Text: "the id is taken"})
	case patient && c.anyAtGate() && !c.seats.Fits(c.conn):
	case c.seats.Admit(c.conn):
		c.join()
	}
}

func (c *client) join() {
	limits := seats.Limits{Name: c.game.MaxName, Shots: maxShotRate, Voice: maxVoiceRate}
	c.seat = c.seats.NewSeat(c.conn, match.Profile{ID: c.hello.ID, Name: c.hello.Name}, limits)
	c.gate = gate{best: unanswered}
	c.clients[c.seat.Body] = c
	c.seats.Occupy(c.seat)
	c.tellSeats(true)
	c.tell(jsonwire.Judge{Judge: c.match.Judge.Current().String()})
}

// tellSeats tells each player whose place has changed, and then everyone the roster if that has.
func (d *Dialect) tellSeats(changed bool) {
	seated := d.match.Seated()
	for id := range seated.All() {
		c := d.clients[id]
		place := jsonwire.Team{Team: sideOf(c.seat.Team), Slot: c.seat.Slot, HostTeam: -1, HostID: jsonwire.Host, Game: d.match.Game.Name}
		if c.seat.ID != c.ownID {
			place.ID = c.seat.ID
		}
		if c.told != place {
			c.told = place
			c.tell(place)
			changed = true
		}
	}
	if !changed {
		return
	}
	roster := jsonwire.Roster{Players: []jsonwire.Seat{}, Size: 2 * d.game.TeamSize}
	for id := range seated.All() {
		p := d.match.Player(id)
		roster.Players = append(roster.Players, jsonwire.Seat{ID: p.ID, Team: sideOf(p.Team), Slot: p.Slot, Name: p.Name})
	}
	d.tellAll(seated, roster)
}

// sideOf returns a team as the dialect counts: from 0, and -1 for none.
func sideOf(team sim.Team) int { return int(team) - 1 }
