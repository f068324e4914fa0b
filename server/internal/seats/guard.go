package seats

import (
	"slices"

	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// maxHeldBytes bounds the events that a connection may send while its hello is undecided.
const maxHeldBytes = 64 << 10

// Guard decides on a hello: with a pass, or else with a goodbye.
type Guard func(Applicant) (Pass, *message.Goodbye)

// Applicant is a client that has said hello, as room.Applicant documents it.
type Applicant struct {
	Ticket   string
	Resuming bool
	SeatID   string
}

// Pass is who a client is, as room.Pass documents it.
type Pass struct {
	ID          string
	Name        string
	Team        sim.Team
	Spectator   bool
	Bot         bool
	IgnoreToken bool
	Undecided   bool
}

// undecided is a hello on which the guard has yet to decide, and the events that have followed it.
type undecided struct {
	retry  func() // takes the hello in again
	events [][]byte
	bytes  int
}

// SetGuard sets who decides on the connection's hello. Without a guard, everyone is let in.
func (c *Conn) SetGuard(guard Guard) { c.guard = guard }

// Pass returns what the guard has said of the client.
func (c *Conn) Pass() Pass { return c.pass }

// Authorize asks the guard, and reports whether the client may go on. If the guard is
// undecided, retry is called at the next tick.
func (c *Conn) Authorize(applicant Applicant, retry func()) bool {
	if c.guard == nil {
		return true
	}
	var goodbye *message.Goodbye
	c.pass, goodbye = c.guard(applicant)
	switch {
	case goodbye != nil:
		c.Expel(refusalOf(goodbye.Reason), goodbye.Reason, goodbye.Text)
		return false
	case c.pass.Undecided:
		c.undecided = &undecided{retry: retry}
		return false
	}
	return true
}

// Undecided reports whether the guard has been asked, and needs more time.
func (c *Conn) Undecided() bool { return c.undecided != nil }

// holdEvent keeps an event until the hello before it is decided.
func (c *Conn) holdEvent(event []byte) {
	u := c.undecided
	cost := max(len(event), 64) // which bounds their number too
	if u.bytes+cost > maxHeldBytes {
		c.Refuse(refusal.NoHello)
		return
	}
	u.bytes += cost
	u.events = append(u.events, slices.Clone(event))
}

// retryHello asks the guard again, and once it has decided takes in the events that were held.
func (c *Conn) retryHello() {
	u := c.undecided
	c.undecided = nil
	u.retry()
	if c.undecided != nil {
		c.undecided = u
		return
	}
	for _, event := range u.events {
		if !c.closed {
			c.handler.Event(event)
		}
	}
}
