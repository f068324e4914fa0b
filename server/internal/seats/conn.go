package seats

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

const (
	// relinkTime is how long a client's clocks take to settle on a new link.
	relinkTime = 3 * time.Second
	// maxJitter bounds the rewind that a client can earn by answering unevenly.
	maxJitter = 40 * time.Millisecond
)

// Peer is the far end of a connection, as room.Peer documents it.
type Peer interface {
	SendDatagram(payload []byte) bool
	SendEvent(payload []byte)
	Close()
}

// Conn is one client's connection. Its seat is found from it, never from anything that the client says.
type Conn struct {
	table   *Table
	peer    Peer
	handler Handler
	seat    *Seat // nil until it is seated
	opened  sim.Tick
	parted  bool // the goodbye is sent, and nothing may follow it
	closed  bool
	loading bool // it has been told to load a level, and is sent no events
	loadBy  sim.Tick

	link    match.Link
	bestRTT time.Duration
	loss    float64
	waited  time.Duration

	messages rateLimit
	refusals refusal.Counts

	guard     Guard
	pass      Pass
	undecided *undecided // or nil
	admission admission
}

// Datagram takes in a datagram from the client.
func (c *Conn) Datagram(payload []byte) {
	if !c.closed && c.withinRate(payload) {
		c.handler.Datagram(payload)
	}
}

// Event takes in an event from the client.
func (c *Conn) Event(payload []byte) {
	switch {
	case c.closed || !c.withinRate(payload):
	case c.undecided != nil:
		c.holdEvent(payload)
	default:
		c.handler.Event(payload)
	}
}

// SendDatagram reports whether a datagram left.
func (c *Conn) SendDatagram(payload []byte) bool { return c.peer.SendDatagram(payload) }

// SendEvent sends an event, unless the goodbye has been sent or the client is loading.
func (c *Conn) SendEvent(payload []byte) {
	if !c.parted && !c.loading {
		c.peer.SendEvent(payload)
	}
}

// Seat returns the connection's seat, or the one that it had, or nil.
func (c *Conn) Seat() *Seat { return c.seat }

// Peer returns what the connection was opened with.
func (c *Conn) Peer() Peer { return c.peer }

// Measure notes the round-trip time and its deviation.
func (c *Conn) Measure(rtt, jitter time.Duration) {
	rate := c.table.match.Rate()
	c.link = match.Link{RTT: rtt, Time: history.Link{RTT: rate.Time(rtt), Jitter: rate.Time(min(jitter, maxJitter))}}
	c.bestRTT = min(c.bestRTT, rtt)
}

// MeasureLoss notes the share of packets that were lost lately.
func (c *Conn) MeasureLoss(share float64) { c.loss = share }

// Loss returns what MeasureLoss was last told.
func (c *Conn) Loss() float64 { return c.loss }

// Link returns what was last measured.
func (c *Conn) Link() match.Link { return c.link }

// ResetBestRTT starts BestRTT from the last measurement.
func (c *Conn) ResetBestRTT() { c.bestRTT = c.link.RTT }

// BestRTT returns the shortest round trip since ResetBestRTT.
func (c *Conn) BestRTT() time.Duration { return c.bestRTT }

// Relink notes that the server itself has changed the link.
func (c *Conn) Relink() {
	if m := c.table.match; c.seat != nil && !c.closed {
		c.seat.Inputs.Bounds.Trust(m.Now() + m.Rate().Ticks(relinkTime))
	}
}

// SetWaited notes for how long the events that follow have waited for the next tick.
func (c *Conn) SetWaited(d time.Duration) {
	c.waited = min(max(d, 0), c.table.match.Rate().Duration(sim.OneTick))
}

// Waited returns for how long the event in hand has waited.
func (c *Conn) Waited() time.Duration { return c.waited }

// InputAge returns how long ago the input that the last tick ran was sent, or 0.
func (c *Conn) InputAge() time.Duration {
	if c.seat == nil || c.closed {
		return 0
	}
	m := c.table.match
	in := c.seat.Inputs.Arrival(m.Now())
	if in == nil {
		return 0
	}
	return c.link.RTT/2 + m.Rate().Duration(in.Early.Time()+sim.OneTick/2)
}

// Refuse counts a message that is not acted on.
func (c *Conn) Refuse(why refusal.Reason) {
	c.refusals[why]++
	c.table.refusals[why]++
	c.table.cfg.Refused(c, why)
}

// Refusals returns the count of this connection's refused messages.
func (c *Conn) Refusals() refusal.Counts { return c.refusals }

// Expel refuses a message and closes the connection with a reason.
func (c *Conn) Expel(why refusal.Reason, reason message.GoodbyeReason, text string) {
	c.Refuse(why)
	c.sayGoodbye(reason, text)
	c.Close()
}

// ExpelAsFull is Expel for lack of room.
func (c *Conn) ExpelAsFull() { c.Expel(refusal.Full, message.RoomFull, fullText) }

// Quit closes the connection of a client that has said goodbye. Its seat is not held.
func (c *Conn) Quit() {
	c.parted = true
	c.Close()
}

// Close ends the connection. Its seat is given up, unless it is to be held. It may be called again.
func (c *Conn) Close() {
	if c.closed {
		return
	}
	lost := !c.parted
	c.hangUp()
	switch {
	case c.seat == nil:
	case lost && c.seat.token != "":
		c.table.holdSeat(c.seat)
	default:
		c.table.Vacate(c.seat)
	}
}

func (c *Conn) sayGoodbye(reason message.GoodbyeReason, text string) {
	c.loading = false
	c.SendEvent(c.table.Dialect.EncodeGoodbye(&message.Goodbye{Reason: reason, Text: text}))
	c.parted = true
}

func (c *Conn) hangUp() {
	if !c.closed {
		c.parted = true
		c.closed = true
		c.peer.Close()
	}
}

// silent reports whether the client has yet to say hello.
func (c *Conn) silent() bool { return c.seat == nil && c.undecided == nil && !c.handler.AwaitsSeat() }

func (c *Conn) tickUnseated() {
	m := c.table.match
	switch {
	case c.undecided != nil:
		c.retryHello()
	case c.handler.AwaitsSeat():
		c.handler.TrySeat()
	case m.Rate().Duration((m.Now() - c.opened).Time()) > c.table.cfg.HelloTimeout:
		c.Expel(refusal.NoHello, message.NoHello, "no hello arrived in time")
	}
}
