package native

import (
	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// This file takes clients from one game or level to another.

// Succeed makes d the dialect next, which has no clients yet. The table of seats must have the next match already.
func (d *Dialect) Succeed(next *Dialect) {
	next.excess = d.excess
	next.effects.bytes = d.effects.bytes
	*d = *next
	for id := range d.match.Seated().All() {
		seat := d.seats.Seat(id)
		d.forgetSent(seat)
		if d.late != nil { // which will hear of no join
			d.late.roster[id] = wire.AppendEvent(nil, seat.Entry())
		}
	}
}

// AskAllToLoad tells every client of the change after [Dialect.Succeed].
func (d *Dialect) AskAllToLoad() {
	for id := range d.seats.Connected().All() {
		handlerOf(d.seats.Seat(id)).askToLoad()
	}
}

func handlerOf(seat *seats.Seat) *client { return seat.Conn.Handler().(*client) }

func (c *client) askToLoad() {
	c.change = message.Change{Number: c.change.Number + 1, Level: c.match.Level().Hash()}
	c.conn.AwaitLoad(c.encode(&c.change))
}

// requireLevel reports whether the client of a hello has the room's level, for all that it has said. If not, it is asked to load that.
func (c *client) requireLevel(hello *message.Hello) bool {
	if hello.Features&message.WithLevel == 0 || hello.Level == c.match.Level().Hash() {
		return true
	}
	c.greeting = hello
	c.hello = nil
	c.askToLoad()
	return false
}

// receiveWhileLoading drops all but two events: the rest are of the match before, and no fault of the client's.
func (c *client) receiveWhileLoading(event message.Event) {
	switch e := event.(type) {
	case *message.Goodbye:
		c.conn.Quit()
	case *message.Loaded:
		if e.Number == c.change.Number {
			c.loaded()
		}
	}
}

func (c *client) loaded() {
	c.conn.Loaded()
	seat := c.conn.Seat()
	if seat == nil {
		c.greeting.Level = c.change.Level
		c.receiveHello(c.greeting)
		return
	}
	c.epoch = c.epoch.Next()
	c.enter(seat, c.greeting)
}

// enter welcomes the client of a seat that has been loading, and lets it into the match.
func (c *client) enter(seat *seats.Seat, hello *message.Hello) {
	c.match.Prepare(seat.Player)
	c.welcome(seat, hello, true)
	c.match.Enter(seat.Player)
}

// sendDatagram sends a seat the datagram in d.out, and reports whether that left.
func (d *Dialect) sendDatagram(seat *seats.Seat) bool {
	handlerOf(seat).epoch.Stamp(d.out)
	return seat.Conn.SendDatagram(d.out)
}
