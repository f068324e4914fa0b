package room

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/history"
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
type Conn struct {
	room     *Room
	peer     Peer
	player   *player        // nil until it is seated
	hello    *message.Hello // while it waits at the ping gate
	bestRTT  time.Duration  // since then
	opened   sim.Tick       // or when it said hello
	rtt      time.Duration
	parted   bool // the goodbye is sent, and nothing may follow it
	closed   bool
	link     history.Link
	waited   time.Duration
	refusals Refusals
	messages rateLimit
	guard    func(Applicant) (Pass, *message.Goodbye)
	pass     Pass
	legacy   *legacyConn // nil in the binary dialect

	undecided *undecided // or nil
}

const (
	defaultHelloTimeout = 5 * time.Second
	gateTime            = 540 * time.Millisecond // for which the ping gate watches the round trip
	relinkTime          = 3 * time.Second        // in which a client's clocks settle on a new link
	maxConns            = 2 * MaxPlayers         // one more pushes out the longest to have said no hello

	// maxJitter bounds the rewind that a client can earn by answering unevenly.
	maxJitter = 40 * time.Millisecond
)

// Connect opens a connection, which becomes a player when it says hello.
func (r *Room) Connect(peer Peer) *Conn {
	c := &Conn{room: r, peer: peer, opened: r.now}
	if r.legacy != nil {
		c.legacy = newLegacyConn()
	}
	r.conns = slices.DeleteFunc(r.conns, func(c *Conn) bool { return c.closed })
	silent := func(c *Conn) bool {
		return c.player == nil && c.hello == nil && c.undecided == nil && (c.legacy == nil || c.legacy.hello == nil)
	}
	switch i := slices.IndexFunc(r.conns, silent); {
	case len(r.conns) < maxConns:
		r.conns = append(r.conns, c)
	case i >= 0: // or else strangers could keep everyone out by saying nothing
		r.conns[i].expel(NoHello, message.NoHello, "no hello arrived before the place was needed")
		r.conns = append(slices.Delete(r.conns, i, i+1), c)
	default:
		c.expel(Full, message.RoomFull, "the room is full")
	}
	return c
}

// Measure tells the room the round-trip time and its deviation, as the
// transport has them. They bound this client's rewind.
func (c *Conn) Measure(rtt, jitter time.Duration) {
	rate := c.room.Rate()
	c.rtt, c.bestRTT = rtt, min(c.bestRTT, rtt)
	c.link = history.Link{RTT: rate.Time(rtt), Jitter: rate.Time(min(jitter, maxJitter))}
}

// Relink tells the room that the server itself has changed this client's link. The
// change of lag that follows is then not taken for cheating.
func (c *Conn) Relink() {
	if r := c.room; c.player != nil && !c.closed {
		c.player.viewer.Trust(r.now + r.Rate().Ticks(relinkTime))
	}
}

// Waited tells the room for how long the events that follow have waited for the
// next tick. The legacy dialect times pings and shots by their arrival.
func (c *Conn) Waited(d time.Duration) {
	c.waited = min(max(d, 0), c.room.Rate().Duration(sim.OneTick))
}

// Close ends the connection. Its player leaves the room, unless its seat is to be held.
// It may be called again.
func (c *Conn) Close() {
	if c.closed {
		return
	}
	lost := !c.parted
	c.hangUp()
	switch {
	case c.player == nil:
	case lost && c.player.token != "":
		c.room.holdSeat(c.player)
	default:
		c.room.leave(c.player)
	}
}

func (c *Conn) hangUp() {
	if !c.closed {
		c.parted = true
		c.closed = true
		c.peer.Close()
	}
}

// InputAge returns how long ago the input that the last tick ran was sent, taking the
// way to be half the round trip. It is 0 if that tick had no input of its own.
func (c *Conn) InputAge() time.Duration {
	if c.player != nil && !c.closed {
		if in := c.player.inputs.arrivals.Get(c.room.now); in != nil {
			return c.rtt/2 + c.room.Rate().Duration(in.early.Time()+sim.OneTick/2)
		}
	}
	return 0
}

// Player returns the id and name of the connection's player, or sim.Nobody
// before it is seated.
func (c *Conn) Player() (id sim.BodyID, name string) {
	if c.player == nil {
		return sim.Nobody, ""
	}
	return c.player.id, c.player.name
}

// Peer returns what the connection was opened with.
func (c *Conn) Peer() Peer { return c.peer }

// Refusals returns the count of this connection's refused messages.
func (c *Conn) Refusals() Refusals { return c.refusals }

// wait is a tick of a connection that is not seated.
func (c *Conn) wait() {
	r := c.room
	switch waited := r.Rate().Duration((r.now - c.opened).Time()); {
	case c.undecided != nil:
		c.retryHello()
	case c.legacy != nil && c.legacy.hello != nil:
		c.legacySeat()
	case c.hello == nil && waited > cmp.Or(r.cfg.HelloTimeout, defaultHelloTimeout):
		c.expel(NoHello, message.NoHello, "no hello arrived in time")
	case c.hello == nil || waited < gateTime:
	case c.bestRTT >= r.cfg.MaxPing:
		c.expel(PingTooHigh, message.PingTooHigh, fmt.Sprintf("a ping of %d ms is not under the room's limit of %v", c.bestRTT.Milliseconds(), r.cfg.MaxPing))
	default:
		r.join(c, c.hello)
	}
}

func (c *Conn) refuse(why Refusal) {
	c.refusals[why]++
	c.room.refusals[why]++
	if hook := c.room.cfg.Hooks.Refused; hook != nil {
		hook(c, why)
	}
}

// expel refuses a message and closes the connection with a reason.
func (c *Conn) expel(why Refusal, reason message.Farewell, text string) {
	c.refuse(why)
	c.goodbye(reason, text)
	c.Close()
}

func (c *Conn) goodbye(reason message.Farewell, text string) {
	c.send(&message.Goodbye{Reason: reason, Text: text})
	c.parted = true
}
