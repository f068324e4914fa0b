package room

import "slices"

// maxHeldBytes bounds the events that a connection may send while its hello is undecided.
const maxHeldBytes = 64 << 10

// undecided is a hello on which the guard has yet to decide, and the events that have followed it.
type undecided struct {
	retry  func() // takes the hello in again
	events [][]byte
	bytes  int
}

// holdEvent keeps an event until the hello before it is decided.
func (c *Conn) holdEvent(event []byte) {
	u := c.undecided
	cost := max(len(event), 64) // which bounds their number too
	if u.bytes+cost > maxHeldBytes {
		c.refuse(NoHello)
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
			c.takeEvent(event)
		}
	}
}
