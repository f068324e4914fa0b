package host

import (
	"net/netip"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
)

// maxArrivals is how many new sessions may wait for a room's next tick. One more is closed.
const maxArrivals = 2 * room.MaxPlayers

// Accept hands a session from the network to the room.
func (h *Host) Accept(session transport.Session) {
	h.enqueue(&clientConn{host: h, session: h.failover.Accept(session), peer: session.Stats().Peer})
}

// AcceptLocal hands the room a session with a client in this process.
func (h *Host) AcceptLocal(session transport.Session) {
	h.enqueue(&clientConn{host: h, session: session, local: true})
}

func (h *Host) enqueue(c *clientConn) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.stopped || len(h.arrivals) == maxArrivals {
		c.session.Close()
		return
	}
	h.arrivals = append(h.arrivals, c)
	h.connected[c] = struct{}{}
	select {
	case h.arrived <- struct{}{}:
	default:
	}
}

// clientConn joins a session to its connection in a room, for which it is the [room.Peer].
type clientConn struct {
	host    *Host
	session transport.Session
	local   bool // it is in this process, and is trusted
	bot     bool // the room has asked for it
	peer    netip.Addr
	player  string // as its ticket names it

	conn       *room.Conn
	authorizer func(Hello) Decision
	deliver    func(transport.Channel, []byte) // receive, bound once so that a poll allocates nothing
	closed     bool                            // by the room, which may have given its id to another
	turnedAway bool                            // by the server's admission, and that is logged
	voice      voiceQueue
}

func clientOf(conn *room.Conn) *clientConn { return conn.Peer().(*clientConn) }

// receive hands one message from the session to the room.
func (c *clientConn) receive(ch transport.Channel, payload []byte) {
	c.host.stats.BytesIn[ch] += len(payload)
	if ch == transport.Datagram {
		c.conn.Datagram(payload)
	} else {
		c.conn.Event(payload)
	}
}

// SendDatagram implements [room.Peer].
func (c *clientConn) SendDatagram(payload []byte) bool {
	if c.host.polling {
		return c.voice.push(payload)
	}
	return c.send(transport.Datagram, payload)
}

// SendEvent implements [room.Peer]. It can ignore a failure: that has ended the session, and the next Poll says so.
func (c *clientConn) SendEvent(payload []byte) { c.send(transport.Event, payload) }

// Close implements [room.Peer].
func (c *clientConn) Close() {
	c.closed = true
	c.session.Close()
}

func (c *clientConn) send(ch transport.Channel, payload []byte) (sent bool) {
	if err := c.session.Send(ch, payload); err != nil {
		return false
	}
	c.host.stats.BytesOut[ch] += len(payload)
	return true
}

// authorize puts the client's hello to the server's [Admission].
func (c *clientConn) authorize(applicant room.Applicant) (room.Pass, *message.Goodbye) {
	decision := c.authorizer(Hello{Applicant: applicant, Host: c.host, Peer: c.peer, Local: c.local, Vet: c.conn.Vet})
	decision.Pass.Bot = c.bot
	if decision.Player != "" {
		c.player = decision.Player
	}
	if refusal := decision.Refusal; refusal != nil {
		c.turnedAway = true
		c.logWarn().Stringer("reason", refusal.Reason).Str("told", refusal.Text).Msg("turned away")
	}
	return decision.Pass, decision.Refusal
}

func (c *clientConn) seated() bool {
	id, _ := c.conn.Player()
	return id != sim.Nobody
}
