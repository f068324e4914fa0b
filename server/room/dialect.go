package room

import (
	"errors"
	"fmt"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// This file is where bytes become messages and messages bytes. The rest of the
// room does not know the dialect.

// Datagram takes in a datagram from the client. One that is refused does no more harm.
func (c *Conn) Datagram(payload []byte) {
	if c.closed {
		return
	}
	r := c.room
	switch err := wire.ParseUpd(&r.upd, payload, r.now); {
	case errors.Is(err, wire.ErrUnknown):
		c.refuse(UnknownType)
	case err != nil:
		c.refuse(BadDatagram)
	case c.player == nil:
		c.refuse(NoHello)
	default:
		r.update(c.player, &r.upd)
	}
}

// Event takes in an event from the client.
func (c *Conn) Event(payload []byte) {
	if c.closed {
		return
	}
	event, err := wire.ParseEvent(payload, c.room.now)
	hello, isHello := event.(*message.Hello)
	fire, isFire := event.(*message.Fire)
	switch {
	case errors.Is(err, wire.ErrMalformed):
		c.expel(BadEvent, message.BadEvent, "an event is malformed")
	case c.player == nil && !isHello:
		c.expel(NoHello, message.NoHello, "the first event must be hello, in the binary dialect")
	case c.player == nil && hello.Version != wire.Version:
		c.expel(WrongVersion, message.WrongVersion, fmt.Sprintf("the server speaks protocol %d, and this client %d", wire.Version, hello.Version))
	case c.player == nil:
		c.room.join(c, hello.Name)
	case isFire:
		c.room.request(c.player, fire)
	case err != nil:
		c.refuse(UnknownType)
	default:
		c.expel(BadEvent, message.BadEvent, "after hello, a client's only event is fire")
	}
}

func (c *Conn) send(e message.Event) {
	if !c.parted {
		c.room.out = wire.AppendEvent(c.room.out[:0], e)
		c.peer.SendEvent(c.room.out)
	}
}

// broadcast sends an event to the players in audience.
func (r *Room) broadcast(audience sim.BodySet, e message.Event) {
	r.out = wire.AppendEvent(r.out[:0], e)
	for id := range audience.And(r.seated).All() {
		if c := r.players[id].conn; !c.parted {
			c.peer.SendEvent(r.out)
		}
	}
}

// sendSnapshot reports whether every part left.
func (c *Conn) sendSnapshot(s, baseline *message.Snapshot) bool {
	r := c.room
	for first := 0; first < sim.MaxBodies; {
		r.out, first = wire.AppendSync(r.out[:0], s, baseline, first)
		if !c.peer.SendDatagram(r.out) {
			return false
		}
	}
	return true
}
