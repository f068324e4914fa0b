package seats

import (
	"cmp"
	"fmt"

	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

const replacedText = "the same player has joined on another connection"

// Seat is a player's or spectator's place in a room. It can outlast a connection.
type Seat struct {
	*match.Player
	Conn *Conn // its latest

	table     *Table
	pass      Pass
	token     string   // empty unless the seat is to be held
	heldUntil sim.Tick // while it is away

	limits  Limits
	shots   rateLimit
	speech  rateLimit
	customs rateLimit
	backlog backlog
}

// Limits are what a dialect allows a seat.
type Limits struct {
	Name  int // characters; a longer name is cut
	Shots int // a second
	Voice int // bytes a second
}

// NewSeat gives a free seat to a connection that [Table.Admit] has let in. Its player can
// be sent events, and [Table.Occupy] puts it in the match. The pass overrules the wished profile.
func (t *Table) NewSeat(c *Conn, wished match.Profile, limits Limits) *Seat {
	id := t.match.FreeID()
	if wished.Spectator {
		id = t.match.FreeSpectatorID()
	}
	profile := match.Profile{
		ID:        cmp.Or(c.pass.ID, wished.ID, fmt.Sprint(id)),
		Name:      cleanName(cmp.Or(c.pass.Name, wished.Name), limits.Name, id),
		Spectator: wished.Spectator,
		Bot:       c.pass.Bot,
		GivenTeam: c.pass.Team,
	}
	held := t.takeHeld(c)
	profile.HeldTeam = held.team
	if held.stays {
		profile.GivenTeam = cmp.Or(c.pass.Team, held.team)
	}
	t.bots.Put(id, profile.Bot)
	t.seats[id] = &Seat{Player: t.match.NewPlayer(id, profile, &c.link), Conn: c, table: t, pass: c.pass, limits: limits}
	return t.seats[id]
}

// Occupy puts the player of a new seat in the match.
func (t *Table) Occupy(s *Seat) {
	s.Conn.seat = s
	t.match.Join(s.Player)
}

// Vacate gives up a seat whose connection has ended.
func (t *Table) Vacate(s *Seat) {
	t.away.Put(s.Body, false)
	t.bots.Put(s.Body, false)
	t.match.Leave(s.Player)
	t.seats[s.Body] = nil
}

// SeatOfPass returns the seat that was taken under the id of a connection's pass, or nil.
func (t *Table) SeatOfPass(c *Conn) *Seat {
	return t.find(func(s *Seat) bool { return c.pass.ID != "" && s.pass.ID == c.pass.ID })
}

func (t *Table) find(wanted func(*Seat) bool) *Seat {
	for id := range t.match.Seated().All() {
		if wanted(t.seats[id]) {
			return t.seats[id]
		}
	}
	return nil
}

// Replace gives up a seat to make way for the same player on a new connection.
func (t *Table) Replace(s *Seat) {
	t.evict(s, message.Replaced, replacedText)
	t.Vacate(s)
}

// Kick ends the connection of a player or spectator, with a text for it to read.
func (t *Table) Kick(id sim.BodyID, text string) {
	if t.match.Seated().Has(id) {
		t.evict(t.seats[id], message.Kicked, fmt.Sprintf("%.200s", text))
	}
}

// evict leaves the seat for the next Tick to give up, since rules may kick in the middle of a shot.
func (t *Table) evict(s *Seat, reason message.GoodbyeReason, text string) {
	s.Conn.sayGoodbye(reason, text)
	s.Conn.hangUp()
	s.token = ""
	s.heldUntil = 0
	t.away.Put(s.Body, true)
}
