package failover

import "github.com/hindsight/hindsight/transport"

// A connection is the client's end of one transport, with what is known of its health.
type connection struct {
	transport.Session
	dialer int      // that opened it
	early  [][]byte // events that came before it was first polled

	// Heartbeats since a pong showed that events flow both ways and datagrams up, and since
	// a datagram came down.
	sinceUp, sinceDown int
	datagrams          uint32 // the server's count in the last pong
	busy               bool   // a datagram has left since the last ping
	pausedFor          int    // heartbeats that are skipped, because the server has said to wait
}

func (c *connection) Poll(deliver func(transport.Channel, []byte)) error {
	early := c.early
	c.early = nil
	for _, event := range early {
		deliver(transport.Event, event)
	}
	return c.Session.Poll(deliver)
}

// observe takes in what a message shows of the connection's health.
func (c *connection) observe(ch transport.Channel, payload []byte) {
	if ch == transport.Datagram {
		c.sinceDown = 0
		return
	}
	answer, ok := parseControl(payload)
	switch {
	case !ok:
	case answer.kind == wait:
		c.pausedFor = pauseHeartbeats
	case answer.kind == pong && answer.datagrams != c.datagrams:
		c.datagrams = answer.datagrams
		c.sinceUp = 0
	}
}

// heartbeat ages the counts of silence, and pings on both channels, unless the room could not answer.
func (c *connection) heartbeat(received uint32) {
	if c.pausedFor > 0 {
		c.pausedFor--
		return
	}
	c.sinceUp++
	c.sinceDown++
	if !c.busy {
		_ = c.Send(transport.Datagram, probe)
	}
	c.busy = false
	c.sendControl(control{kind: ping, events: received})
}

// sendControl can ignore an error: one that ends the connection comes back from Poll.
func (c *connection) sendControl(m control) { _ = c.Send(transport.Event, m.append(nil)) }

// silence returns for how many heartbeats events or datagrams, up or down, have carried nothing.
func (c *connection) silence() int { return max(c.sinceUp, c.sinceDown) }

func (c *connection) stalled() bool { return c.silence() >= stallHeartbeats }

func (c *connection) lost() bool { return c.silence() >= lostHeartbeats }
