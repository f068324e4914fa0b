package bench

import (
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// ackCounter is a client's session that counts the acks of each shot as they arrive.
// Totals alone would let a repeated ack stand in for a missing one.
type ackCounter struct {
	transport.Session
	acks []int16 // by shot id
}

func (c *ackCounter) Poll(deliver func(transport.Channel, []byte)) error {
	return c.Session.Poll(func(ch transport.Channel, payload []byte) {
		if ch == transport.Event {
			event, _ := wire.ParseEvent(payload, 0) // the client reports one that is malformed
			if ack, ok := event.(*message.FireAck); ok && !ack.Held {
				c.add(ack.Shot, 1)
			}
		}
		deliver(ch, payload)
	})
}

func (c *ackCounter) add(shot weapons.ShotID, n int16) {
	for int(shot) >= len(c.acks) {
		c.acks = append(c.acks, 0)
	}
	c.acks[shot] += n
}

// compare takes the number of shots that the client has fired, and returns how many acks
// are missing and how many are too many. It may be called once.
func (c *ackCounter) compare(fired int) (missing, extra int) {
	for i := range fired {
		c.add(weapons.ShotID(i+1), -1)
	}
	for _, n := range c.acks {
		missing += int(max(-n, 0))
		extra += int(max(n, 0))
	}
	return missing, extra
}
