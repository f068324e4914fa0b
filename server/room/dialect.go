package room

import (
	"errors"
	"fmt"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// This file is where bytes become messages and messages bytes, unless it hands
// them to the legacy dialect.

// Datagram takes in a datagram from the client. One that is refused does no more harm.
func (c *Conn) Datagram(payload []byte) {
	if c.closed || !c.withinRate(payload) {
		return
	}
	if c.legacy != nil {
		c.legacyMessage(datagramSeq, payload, false)
		return
	}
	r := c.room
	var voice message.Voice
	var err error
	if wire.IsVoice(payload) {
		voice, err = wire.ParseVoice(payload)
	} else {
		err = wire.ParseUpd(&r.upd, payload, r.now, c.knownInputs)
	}
	switch {
	case errors.Is(err, wire.ErrUnknown):
		c.refuse(UnknownType)
	case err != nil:
		c.refuse(BadDatagram)
	case c.player == nil:
		c.refuse(NoHello)
	case wire.IsVoice(payload):
		r.speak(c.player, voice)
	default:
		r.update(c.player, &r.upd)
	}
}

// Event takes in an event from the client.
func (c *Conn) Event(payload []byte) {
	if c.closed || !c.withinRate(payload) {
		return
	}
	if c.undecided != nil {
		c.holdEvent(payload)
		return
	}
	c.takeEvent(payload)
}

func (c *Conn) takeEvent(payload []byte) {
	if c.legacy != nil {
		c.legacyMessage(eventSeq, payload, false)
		return
	}
	event, err := wire.ParseEvent(payload, c.room.now)
	if errors.Is(err, wire.ErrMalformed) {
		c.expel(BadEvent, message.BadEvent, "an event is malformed")
		return
	}
	if c.player == nil {
		switch hello, isHello := event.(*message.Hello); {
		case c.hello != nil: // still at the ping gate
			c.refuse(NoHello)
		case !isHello:
			c.expel(NoHello, message.NoHello, "the first event must be hello, in the binary dialect")
		case hello.Version != wire.Version:
			c.expel(WrongVersion, message.WrongVersion, fmt.Sprintf("the server speaks protocol %d, and this client %d", wire.Version, hello.Version))
		default:
			c.greet(hello)
		}
		return
	}
	switch e := event.(type) {
	case nil:
		c.refuse(UnknownType)
	case *message.Fire:
		c.room.requestShot(c.player, e)
	case *message.Claim:
		c.room.queueClaim(c.player, e)
	case *message.Custom:
		c.room.custom(c.player, e)
	case *message.Goodbye:
		c.parted = true
		c.Close()
	default:
		c.expel(BadEvent, message.BadEvent, "after hello, a client's only events are fire, hitRep, custom and goodbye")
	}
}

func (c *Conn) send(e message.Event) {
	if c.legacy != nil {
		c.translateFor(e)
	} else if !c.parted {
		c.room.out = wire.AppendEvent(c.room.out[:0], e)
		c.peer.SendEvent(c.room.out)
	}
}

// broadcast sends an event to the clients in audience.
func (r *Room) broadcast(audience sim.BodySet, e message.Event) {
	r.announce(e)
	if r.legacy != nil {
		r.translate(e)
		return
	}
	r.out = wire.AppendEvent(r.out[:0], e)
	r.sendAll(audience.And(r.seated))
}

// sendAll sends r.out as an event.
func (r *Room) sendAll(audience sim.BodySet) {
	for id := range audience.All() {
		if c := r.units[id].player.conn; !c.parted {
			c.peer.SendEvent(r.out)
		}
	}
}

// relay sends speech to the clients in audience.
func (r *Room) relay(audience sim.BodySet, voice message.Voice) {
	r.out = wire.AppendVoice(r.out[:0], voice)
	for id := range audience.All() {
		r.units[id].player.conn.peer.SendDatagram(r.out)
	}
}

// sendSnapshot reports whether every part left.
func (c *Conn) sendSnapshot(s, baseline, prior *wire.Snapshot) bool {
	r := c.room
	for first := 0; first < sim.MaxBodies; {
		r.out, first = r.syncs.Append(r.out[:0], s, baseline, prior, first)
		if !c.peer.SendDatagram(r.out) {
			return false
		}
	}
	return true
}
