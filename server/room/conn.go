package room

import (
	"fmt"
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
	legacy   *legacyConn // nil in the binary dialect
}

const (
	helloTimeout = 5 * time.Second
	gateTime     = 540 * time.Millisecond // for which the ping gate watches the round trip
	relinkTime   = 3 * time.Second        // in which a client's clocks settle on a new link
	maxConns     = 2 * MaxPlayers         // one more is told that the room is full

	// maxJitter bounds the rewind that a client can earn by answering unevenly.
	maxJitter = 40 * time.Millisecond
)

// Connect opens a connection, which becomes a player when it says hello.
func (r *Room) Connect(peer Peer) *Conn {
	c := &Conn{room: r, peer: peer, opened: r.now}
	if r.legacy != nil {
		c.legacy = newLegacyConn()
	}
	if len(r.conns) >= maxConns {
		c.expel(Full, message.RoomFull, "the room is full")
	} else {
		r.conns = append(r.conns, c)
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
	if r := c.room; c.player != nil {
		c.player.viewer.Trust(r.now + r.Rate().Ticks(relinkTime))
	}
}

// Waited tells the room for how long the events that follow have waited for the
// next tick. The legacy dialect times pings and shots by their arrival.
func (c *Conn) Waited(d time.Duration) {
	c.waited = min(max(d, 0), c.room.Rate().Duration(sim.OneTick))
}

// Close ends the connection and takes its player out of the room. It may be
// called again.
func (c *Conn) Close() {
	if c.closed {
		return
	}
	c.parted, c.closed = true, true
	c.peer.Close()
	if c.player != nil {
		c.room.leave(c.player)
	}
}

// Player returns the id and name of the connection's player, or sim.Nobody
// before it is seated.
func (c *Conn) Player() (id sim.BodyID, name string) {
	if c.player == nil {
		return sim.Nobody, ""
	}
	return c.player.id, c.player.name
}

// Refusals returns the count of this connection's refused messages.
func (c *Conn) Refusals() Refusals { return c.refusals }

// greet takes in a hello of this protocol's version.
func (c *Conn) greet(hello *message.Hello) {
	r := c.room
	switch {
	case hello.Game != "" && hello.Game != r.cfg.Game.Name:
		c.expel(WrongGame, message.WrongGame, fmt.Sprintf("the room plays %q, and this client %.40q", r.cfg.Game.Name, hello.Game))
	case r.cfg.MaxPing > 0 && !hello.Spectator:
		c.hello, c.opened, c.bestRTT = hello, r.now, c.rtt
	default:
		r.join(c, hello)
	}
}

// wait is a tick of a connection that is not seated.
func (c *Conn) wait() {
	r := c.room
	switch waited := r.Rate().Duration((r.now - c.opened).Time()); {
	case c.legacy != nil && c.legacy.hello != nil:
		c.legacySeat()
	case c.hello == nil && waited > helloTimeout:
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
