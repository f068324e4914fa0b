package failover

import (
	"cmp"
	"crypto/rand"
	"errors"
	"sync"

	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
)

// A Server has the sessions of one room. The zero value is ready to use.
type Server struct {
	movable sync.Map // from secret to *serverSession
}

// Accept returns the session that begins on a new connection. If the client's first event is
// not a ping, all passes through unchanged. If the connection is a spare, its own session
// ends with [transport.ErrClosed] once another has moved to it.
//
// One goroutine must poll all of a Server's sessions. Pings are answered only then. While it
// does not, the clients are told to wait, so they neither move nor give up.
func (srv *Server) Accept(conn transport.Session) transport.Session {
	s := &serverSession{server: srv, conn: conn, done: make(chan struct{})}
	s.receiveFunc = s.receive
	go s.watch(conn)
	return s
}

type serverSession struct {
	server      *Server
	done        chan struct{}
	receiveFunc func(transport.Channel, []byte) // receive, bound once
	deliver     func(transport.Channel, []byte) // of the Poll that is running

	mu            sync.Mutex
	conn          transport.Session // nil once another session has moved to it
	shape         *link.Conditions  // which a new connection gets too
	ended         error             // if the reason is not the connection's
	released      bool              // done is closed
	sawFirstEvent bool              // the client has sent an event
	secret        secret            // zero unless that event was a ping
	out           sendBuffer
	in            receiveCount
	datagrams     uint32 // received
	pinged        bool   // since the last pong
	idle          bool   // no datagram has left since the last pong
	polled        bool   // since the last check
	controls      int    // and probes, received since the last check
	scratch       []byte
}

func (s *serverSession) movable() bool { return s.secret != secret{} }

func (s *serverSession) Send(ch transport.Channel, payload []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended != nil {
		return s.ended
	}
	if ch == transport.Datagram {
		s.idle = false
	}
	if ch == transport.Datagram || !s.movable() {
		return s.conn.Send(ch, payload)
	}
	err := s.out.add(payload)
	if errors.Is(err, transport.ErrBacklog) {
		s.end(err)
	}
	sendErr := s.out.send(s.conn)
	return cmp.Or(err, sendErr)
}

func (s *serverSession) Poll(deliver func(transport.Channel, []byte)) error {
	var lost error
	if conn := s.connection(); conn != nil {
		s.deliver = deliver
		lost = conn.Poll(s.receiveFunc)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.polled = true
	if s.ended == nil && (s.pinged || s.in.ackDue()) {
		s.sendCounts(control{kind: pong})
	}
	return cmp.Or(s.ended, lost)
}

func (s *serverSession) receive(ch transport.Channel, payload []byte) {
	if s.filter(ch, payload) {
		s.deliver(ch, payload)
	}
}

// filter counts a message or acts on it, and reports whether it is for the room.
func (s *serverSession) filter(ch transport.Channel, payload []byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.movable() && isControl(payload) {
		s.countControl()
	}
	switch {
	case s.ended != nil:
		return false
	case ch == transport.Datagram:
		s.datagrams++
		return !s.movable() || !isControl(payload)
	case !s.sawFirstEvent:
		s.sawFirstEvent = true
		return !s.open(payload)
	case !s.movable():
		return true
	case isControl(payload):
		s.handleControl(payload)
		return false
	}
	s.in.add(payload)
	return true
}

// open makes the session movable if its first event is a ping, and reports whether it was.
func (s *serverSession) open(first []byte) bool {
	if c, ok := parseControl(first); !ok || c.kind != ping || s.released {
		return false
	}
	_, _ = rand.Read(s.secret[:]) // it never fails
	s.server.movable.Store(s.secret, s)
	s.sendCounts(control{kind: pong, secret: s.secret})
	return true
}

// handleControl acts on a control, and skips one of a kind that it does not know.
func (s *serverSession) handleControl(payload []byte) {
	c, ok := parseControl(payload)
	switch {
	case !ok:
		s.end(errControl)
	case c.kind == move:
		s.handOver(c)
	case c.kind != ping:
	case s.out.ack(c.events):
		s.pinged = true
	default:
		s.end(errControl)
	}
}

// sendCounts sends the counts, and what an acknowledgement has made room for. It can ignore
// errors: one that ends the connection comes back from Poll.
func (s *serverSession) sendCounts(c control) {
	c.events = s.in.ack()
	c.datagrams = s.datagrams
	s.scratch = c.append(s.scratch[:0])
	_ = s.conn.Send(transport.Event, s.scratch)
	_ = s.out.send(s.conn)
	if s.idle {
		_ = s.conn.Send(transport.Datagram, probe)
	}
	s.idle = true
	s.pinged = false
}

// handOver gives a spare connection to the session that a move names, and ends this one.
func (s *serverSession) handOver(c control) {
	found, _ := s.server.movable.Load(c.secret)
	target, _ := found.(*serverSession)
	mayMove := target != nil && target != s && s.in.events == 0 // a spare has carried no event
	if mayMove && target.moveTo(s.conn, c.events) {
		s.conn = nil
		s.release()
	}
	s.end(transport.ErrClosed)
}

// moveTo goes on over conn, after the events that the client has, unless the session has ended.
func (s *serverSession) moveTo(conn transport.Session, received uint32) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended != nil || s.released || !s.out.ack(received) {
		return false
	}
	s.conn.Close()
	s.conn = conn
	go s.watch(conn)
	if s.shape != nil {
		conn.Shape(*s.shape)
	}
	s.out.rewind()
	s.sendCounts(control{kind: moved})
	return true
}

func (s *serverSession) release() {
	if !s.released {
		s.released = true
		s.server.movable.Delete(s.secret)
		close(s.done)
	}
}

func (s *serverSession) end(reason error) {
	s.ended = cmp.Or(s.ended, reason)
	if s.conn != nil {
		s.conn.Close()
	}
}

func (s *serverSession) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended == nil {
		s.out.sendAll(s.conn)
	}
	s.end(transport.ErrClosed)
}

func (s *serverSession) Done() <-chan struct{} { return s.done }

func (s *serverSession) connection() transport.Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.conn
}

func (s *serverSession) Stats() transport.Stats {
	if conn := s.connection(); conn != nil {
		return conn.Stats()
	}
	return transport.Stats{}
}

func (s *serverSession) Shape(c link.Conditions) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shape = &c
	return s.conn != nil && s.conn.Shape(c)
}

func (s *serverSession) Hold() {
	if conn := s.connection(); conn != nil {
		conn.Hold()
	}
}

func (s *serverSession) Flush() {
	if conn := s.connection(); conn != nil {
		conn.Flush()
	}
}
