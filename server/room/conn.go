package room

import (
	"time"

	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// Peer is the far end of a connection. No method may block, keep its payload or
// call back into the room.
type Peer interface {
	// SendDatagram reports whether the datagram left.
	SendDatagram(payload []byte) bool
	SendEvent(payload []byte)
	// Close ends the connection after the events already sent.
	Close()
}

// Conn is one client's connection to a room. Its player is found from it, never
// from anything that the client says.
type Conn seats.Conn

func (c *Conn) inner() *seats.Conn { return (*seats.Conn)(c) }

// Connect opens a connection, which becomes a player when it says hello.
func (r *Room) Connect(peer Peer) *Conn { return (*Conn)(r.seats.Connect(peer)) }

// Refusals returns the count of refused messages since the room began.
func (r *Room) Refusals() refusal.Counts { return r.seats.Refusals() }

// Datagram takes in a datagram from the client. One that is refused does no more harm.
func (c *Conn) Datagram(payload []byte) { c.inner().Datagram(payload) }

// Event takes in an event from the client.
func (c *Conn) Event(payload []byte) { c.inner().Event(payload) }

// Measure tells the room the round-trip time and its deviation, as the
// transport has them. They bound this client's rewind.
func (c *Conn) Measure(rtt, jitter time.Duration) { c.inner().Measure(rtt, jitter) }

// MeasureLoss tells the room what share of the packets to this client the transport has lately
// lost, from 0 to 1. The legacy dialect allows for late shots on a link that loses any.
func (c *Conn) MeasureLoss(share float64) { c.inner().MeasureLoss(share) }

// Relink tells the room that the server itself has changed this client's link. The
// change of lag that follows is then not taken for cheating.
func (c *Conn) Relink() { c.inner().Relink() }

// Waited tells the room for how long the events that follow have waited for the
// next tick. The legacy dialect times pings and shots by their arrival.
func (c *Conn) Waited(d time.Duration) { c.inner().SetWaited(d) }

// Close ends the connection. Its player leaves the room, unless its seat is to be held.
// It may be called again.
func (c *Conn) Close() { c.inner().Close() }

// InputAge returns how long ago the input that the last tick ran was sent, taking the
// way to be half the round trip. It is 0 if that tick had no input of its own.
func (c *Conn) InputAge() time.Duration { return c.inner().InputAge() }

// Player returns the id and name of the connection's player, or sim.Nobody
// before it is seated.
func (c *Conn) Player() (id sim.BodyID, name string) {
	seat := c.inner().Seat()
	if seat == nil {
		return sim.Nobody, ""
	}
	return seat.Body, seat.Name
}

// Peer returns what the connection was opened with.
func (c *Conn) Peer() Peer { return c.inner().Peer() }

// Refusals returns the count of this connection's refused messages.
func (c *Conn) Refusals() refusal.Counts { return c.inner().Refusals() }

// Applicant is a client that has said hello.
type Applicant struct {
	Ticket string // as it gave it; may be empty
	// Resuming says that its token is that of a seat, which it gets unless the Pass has IgnoreToken.
	Resuming bool
	SeatID   string // the ID of the Pass with which that seat was taken
}

// Pass is who a client is, on better authority than its own. With an empty ID, the
// client is taken at its word.
type Pass struct {
	ID        string // it takes the seat of a player who has the same
	Name      string // if empty, the client's own stands
	Team      sim.Team
	Spectator bool
	Bot       bool // it is one of the owner's bots, which gets a seat only while [Room.BotsWanted] says so
	// IgnoreToken makes the client join as if it had no token.
	IgnoreToken bool
	// Undecided says that the guard needs more time, which it must itself bound. It is asked again each tick.
	Undecided bool
}

// Guard sets who decides on the connection's hello: with a pass, or else with a
// goodbye. Without a guard, everyone is let in. It must not change the room.
func (c *Conn) Guard(guard func(Applicant) (Pass, *message.Goodbye)) {
	if guard == nil {
		c.inner().SetGuard(nil)
		return
	}
	c.inner().SetGuard(func(applicant seats.Applicant) (seats.Pass, *message.Goodbye) {
		pass, goodbye := guard(Applicant(applicant))
		return seats.Pass(pass), goodbye
	})
}

// Vet returns the goodbye that the client would get with a pass, from a full room or from [Rules.Admit], or else nil.
// The seat is then kept for it. A guard calls it before it uses up a ticket, and then gives the same pass.
func (c *Conn) Vet(pass Pass) *message.Goodbye { return c.inner().Vet(seats.Pass(pass)) }

// SetAddress says where the client comes from, in any form, for the seats that are held for a [Hold.Address].
func (c *Conn) SetAddress(address string) { c.inner().SetAddress(address) }
