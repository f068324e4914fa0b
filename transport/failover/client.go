package failover

import (
	"cmp"
	"errors"
	"sync"
	"time"

	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
)

// Time is counted in heartbeats, at most one for each Poll, so a client that has itself been
// stopped does not take that for a stall.
const (
	heartbeatPeriod = 500 * time.Millisecond
	// stallHeartbeats of silence, 1.5 to 2 s, open a spare connection.
	stallHeartbeats = 4
	// pauseHeartbeats are skipped after a wait, which covers the time until the next.
	pauseHeartbeats = 2
	// settleHeartbeats is for how long the spare must work while the first does not. After an
	// outage or a stall of the server both work again, but QUIC may be backing off.
	settleHeartbeats = 4
	// spareHeartbeats is for how long a spare is tried, and retryHeartbeats the wait for the next.
	spareHeartbeats = 8
	retryHeartbeats = 2
	// lostHeartbeats of a stall, 30 s, end a session that has no spare. On a very lossy link events
	// can take nearly that long. A connection notices a dead network sooner by itself.
	lostHeartbeats = 60
	// returnHeartbeats, 15 s, is the first wait before the preferred transport is tried again.
	// Each wait is returnBackoff times the last.
	returnHeartbeats = 30
	returnBackoff    = 4
)

type clientSession struct {
	dialers []Dialer // the preferred one first
	done    chan struct{}

	mu       sync.Mutex
	conn     *connection
	previous *connection // until the server confirms a move: to close it would end the session
	spare    *spare
	secret   secret
	out      sendBuffer
	in       receiveCount
	ended    error
	refs     int // connections that are not released, and attempts that have not ended

	nextHeartbeat time.Time
	retryIn       int // heartbeats until a stall may open another spare
	returnIn      int // heartbeats until the preferred transport is tried again
	returnWait    int // what returnIn last started from
}

func newClientSession(dialers []Dialer, conn *connection) *clientSession {
	s := &clientSession{
		dialers:       dialers,
		conn:          conn,
		done:          make(chan struct{}),
		nextHeartbeat: time.Now().Add(heartbeatPeriod),
		returnIn:      returnHeartbeats,
		returnWait:    returnHeartbeats,
	}
	s.retain(conn)
	return s
}

// retain keeps a reference to the session until a connection is done. The caller holds mu,
// or is alone.
func (s *clientSession) retain(conn *connection) {
	s.refs++
	go func() {
		<-conn.Done()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.release()
	}()
}

// release drops a reference. Without any the session has no connection, and is over.
func (s *clientSession) release() {
	s.refs--
	if s.refs == 0 {
		close(s.done)
	}
}

func (s *clientSession) Send(ch transport.Channel, payload []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended != nil {
		return s.ended
	}
	if ch == transport.Datagram {
		s.conn.busy = true
		return s.conn.Send(ch, payload)
	}
	err := s.out.add(payload)
	if errors.Is(err, transport.ErrBacklog) {
		s.end(err)
	}
	if err != nil || s.previous != nil {
		return err
	}
	return s.out.send(s.conn)
}

func (s *clientSession) Hold() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conn.Hold()
}

// Flush also covers a connection that the session has left since Hold.
func (s *clientSession) Flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conn.Flush()
	if s.previous != nil {
		s.previous.Flush()
	}
}

// Shape reports false: each of a client's connections gets its conditions from its [Dialer].
func (s *clientSession) Shape(link.Conditions) bool { return false }

func (s *clientSession) Poll(deliver func(transport.Channel, []byte)) error {
	s.mu.Lock()
	conn := s.conn
	previous := s.previous
	s.mu.Unlock()
	if previous != nil {
		_ = previous.Poll(func(ch transport.Channel, payload []byte) { // the server is about to close it
			if ch == transport.Datagram && !isControl(payload) {
				deliver(ch, payload)
			}
		})
	}
	lost := conn.Poll(func(ch transport.Channel, payload []byte) {
		if s.filter(ch, payload) {
			deliver(ch, payload)
		}
	})

	s.mu.Lock()
	defer s.mu.Unlock()
	switch now := time.Now(); {
	case lost != nil || s.ended != nil:
		s.end(lost)
	case !now.Before(s.nextHeartbeat):
		s.nextHeartbeat = now.Add(heartbeatPeriod)
		s.heartbeat()
	case s.in.ackDue():
		s.conn.sendControl(control{kind: ping, events: s.in.ack()})
	}
	return s.ended
}

// filter counts a message or acts on it, and reports whether it is for the game.
func (s *clientSession) filter(ch transport.Channel, payload []byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conn.observe(ch, payload)
	switch {
	case s.ended != nil:
		return false
	case ch == transport.Datagram:
		return !isControl(payload)
	case isControl(payload):
		s.handleControl(payload)
		return false
	case s.previous != nil: // it was said to the spare, not to this session
		return false
	}
	s.in.add(payload)
	return true
}

func (s *clientSession) handleControl(payload []byte) {
	c, ok := parseControl(payload)
	expected := pong
	if s.previous != nil {
		expected = moved
	}
	if ok && c.kind != expected {
		return
	}
	if !ok || !s.out.ack(c.events) {
		s.end(errControl)
		return
	}
	s.secret = cmp.Or(s.secret, c.secret)
	if c.kind == moved {
		s.previous.Close()
		s.previous = nil
		s.out.rewind()
	}
	_ = s.out.send(s.conn) // Poll says why it failed
}

// heartbeat pings, and decides whether to open a spare connection or to give up.
func (s *clientSession) heartbeat() {
	s.conn.heartbeat(s.in.ack())
	s.retryIn--
	if s.conn.dialer != 0 {
		s.returnIn--
	}
	other := (s.conn.dialer + 1) % len(s.dialers)
	switch {
	case s.conn.lost() && (s.spare == nil || s.spare.conn == nil):
		s.end(transport.ErrTimeout)
	case s.previous != nil || s.refs == 0: // a move is under way, or the next Poll finds the end
	case s.spare != nil:
		s.trySpare()
	case s.conn.stalled() && s.retryIn <= 0:
		s.openSpare(other)
	case s.returnIn <= 0:
		s.returnWait *= returnBackoff
		s.returnIn = s.returnWait
		s.openSpare(0)
	}
}

func (s *clientSession) end(reason error) {
	s.ended = cmp.Or(s.ended, reason)
	s.dropSpare()
	s.conn.Close()
	if s.previous != nil {
		s.previous.Close()
	}
}

func (s *clientSession) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended == nil && s.previous == nil {
		s.out.sendAll(s.conn)
	}
	s.end(transport.ErrClosed)
}

func (s *clientSession) Done() <-chan struct{} { return s.done }

func (s *clientSession) Stats() transport.Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.conn.Stats()
}
