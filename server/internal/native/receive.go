package native

import (
	"errors"

	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// client handles one connection.
type client struct {
	*Dialect
	conn *seats.Conn

	// hello is set once it has come to the ping gate, at the tick atGate.
	hello  *message.Hello
	atGate sim.Tick

	greeting *message.Hello // that it was last welcomed for, or that waits for it to load the level
	change   message.Change // the latest that it has been told of
	epoch    wire.Epoch
}

// ParsingCost is nothing: a binary message costs by its length.
func (*client) ParsingCost([]byte) int { return 0 }

// Datagram takes in an upd, a frame of speech or the ack of a killcam. One that is refused does no more harm.
func (c *client) Datagram(payload []byte) {
	payload, current := c.epoch.Open(payload, &c.in)
	if !current || c.conn.Loading() && !wire.IsVoice(payload) { // it is of the match before
		return
	}
	if wire.IsKillcam(payload) {
		c.receiveKillcamAck(payload)
		return
	}
	var voice message.Voice
	var err error
	isVoice := wire.IsVoice(payload)
	if isVoice {
		voice, err = wire.ParseVoice(payload)
	} else {
		err = wire.ParseUpd(&c.upd, payload, c.match.Now(), c.knownInputs)
	}
	switch seat := c.conn.Seat(); {
	case errors.Is(err, wire.ErrUnknown):
		c.conn.Refuse(refusal.UnknownType)
	case err != nil:
		c.conn.Refuse(refusal.BadDatagram)
	case seat == nil:
		c.conn.Refuse(refusal.NoHello)
	case isVoice:
		c.relayVoice(seat, voice)
	default:
		c.receiveUpd(seat, &c.upd)
	}
}

// Event takes in an event. One that is malformed, or not a client's to send, ends the connection.
func (c *client) Event(payload []byte) {
	event, err := wire.ParseEvent(payload, c.match.Now())
	if errors.Is(err, wire.ErrMalformed) {
		c.conn.Expel(refusal.BadEvent, message.BadEvent, "an event is malformed")
		return
	}
	if c.conn.Loading() {
		c.receiveWhileLoading(event)
		return
	}
	seat := c.conn.Seat()
	if seat == nil {
		c.receiveUnseated(event)
		return
	}
	switch e := event.(type) {
	case nil:
		c.conn.Refuse(refusal.UnknownType)
	case *message.Fire:
		c.receiveFire(seat, e)
	case *message.Claim:
		if !c.match.Judge.Enqueue(&seat.Claims, e) {
			c.conn.Refuse(refusal.OverLimit)
		}
	case *message.Custom:
		if seat.AllowCustom(e) {
			c.match.PlayerEvent(seat.Player, e.Name, e.Data)
		}
	case *message.Follow:
		c.match.RequestFollow(seat.Player, e)
	case *message.Goodbye:
		c.conn.Quit()
	default:
		c.conn.Expel(refusal.BadEvent, message.BadEvent, "after hello, a client's only events are fire, hitRep, custom, follow and goodbye")
	}
}

func (c *client) receiveUpd(seat *seats.Seat, upd *wire.Upd) {
	now := c.match.Now()
	if first, current := c.match.TickOf(seat.Player, upd.Life, upd.Round, upd.First); current {
		for i := range upd.Inputs {
			if why, refused := seat.Inputs.Add(first+sim.Tick(i), &upd.Inputs[i], now); refused {
				c.conn.Refuse(why)
			}
		}
	} else if len(upd.Inputs) > 0 {
		c.conn.Refuse(refusal.StaleInput)
	}

	if upd.Ack > now {
		c.conn.Refuse(refusal.BadAck)
	} else {
		c.sent[seat.Body].acknowledge(upd.Ack)
		c.sent[seat.Body].effects.Acknowledge(upd.Ack)
		if len(upd.Inputs) > 0 {
			seat.Inputs.Bounds.Acknowledged(upd.Ack, upd.Inputs[len(upd.Inputs)-1].View)
		}
	}

	if entities := c.sent[seat.Body].entities; entities != nil {
		entities.acknowledge(upd.Batches)
	}

	for i := range upd.Shots {
		c.receiveFire(seat, &upd.Shots[i])
	}
}

// knownInputs returns how many inputs in a row, from one on, need not be parsed because they are copies.
func (c *client) knownInputs(life sim.Life, round sim.Round, seq message.Seq) int {
	seat := c.conn.Seat()
	if seat == nil {
		return 0
	}
	first, current := c.match.TickOf(seat.Player, life, round, seq)
	if !current || first <= seat.Born {
		return 0
	}
	return seat.Inputs.Repeats(first, c.match.Now())
}

// receiveFire takes in a fire request from either channel. A client repeats it until it knows that it has arrived.
func (c *client) receiveFire(seat *seats.Seat, fire *message.Fire) {
	if seat.Inputs.FirstCopy(fire.Shot) && seat.AllowShot() {
		c.match.RequestShot(seat.Player, fire)
	}
}

// relayVoice passes a frame of speech on at once.
func (c *client) relayVoice(seat *seats.Seat, voice message.Voice) {
	if seat.AllowVoice(len(voice.Data)) {
		voice.From = seat.Body
		c.out = wire.AppendVoice(c.out[:0], voice)
		c.seats.SendDatagram(c.seats.Listeners(seat), c.out)
	}
}
