package transport

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/hindsight/hindsight/transport/link"
)

// A wsSession is a Session over WebSocket, at either end. As in a webSession,
// its methods touch only queues.
type wsSession struct {
	conn   *websocket.Conn
	socket *wsSocket // beneath conn
	pings  pingLog

	inbox   inbox
	outbox  outbox
	backlog backlog

	polled   chan struct{} // signalled when the inbox has room again
	queued   chan struct{} // signalled when something is sent or the session ends
	ending   chan struct{} // signalled when the session ends
	measured chan struct{} // signalled at each pong
	broken   chan struct{} // signalled when a write fails
	done     chan struct{}
}

// newWSSession returns a session that does nothing until attach and then run are called.
func newWSSession() *wsSession {
	return &wsSession{
		polled:   make(chan struct{}, 1),
		queued:   make(chan struct{}, 1),
		ending:   make(chan struct{}, 1),
		measured: make(chan struct{}, 1),
		broken:   make(chan struct{}, 1),
		done:     make(chan struct{}),
	}
}

// attach gives the session its connection, once the handshake is done.
func (s *wsSession) attach(conn *websocket.Conn, socket *wsSocket) {
	conn.SetReadLimit(1 + MaxEvent)
	s.conn = conn
	s.socket = socket
}

// answersPing is false once the session has ended. The library can write no pong after our
// close frame, and trying would end the reading, and so the wait for the peer's close frame.
func (s *wsSession) answersPing(context.Context, []byte) bool { return s.inbox.ended() == nil }

func (s *wsSession) Send(ch Channel, payload []byte) error {
	if err := ch.checkSize(payload); err != nil {
		return err
	}
	if err := s.inbox.ended(); err != nil {
		return err
	}
	switch ch {
	case Datagram:
		if now := time.Now(); s.pings.congested(now) || !s.outbox.put(now, payload) {
			return ErrCongested
		}
	default:
		if !s.backlog.put(payload) {
			s.end(ErrBacklog)
			return ErrBacklog
		}
	}
	signal(s.queued)
	return nil
}

// Hold does nothing: a goroutine writes whatever is queued when it wakes.
func (s *wsSession) Hold() {}

func (s *wsSession) Flush() {}

func (s *wsSession) Poll(deliver func(Channel, []byte)) error {
	defer signal(s.polled)
	return s.inbox.poll(deliver)
}

// Stats leaves Loss at 0, because TCP hides it.
func (s *wsSession) Stats() Stats {
	stats := s.inbox.stats()
	stats.RTT, stats.Jitter = s.pings.roundTrip()
	return stats
}

func (s *wsSession) Close() {
	s.inbox.closeAndDiscard()
	s.end(ErrClosed)
}

func (s *wsSession) Done() <-chan struct{} { return s.done }

func (s *wsSession) end(reason error) {
	s.inbox.end(reason)
	signal(s.polled)
	signal(s.queued)
	signal(s.ending)
}

// Shape impairs the link as [DialConfig.Link] describes, and reports whether the session is open.
func (s *wsSession) Shape(c link.Conditions) bool {
	s.socket.Set(c)
	return s.inbox.ended() == nil
}

// run serves the session and returns when its goroutines and its connection are
// gone. It calls ready once it knows the round trip, which may be never. The
// caller closes done.
func (s *wsSession) run(ready func()) {
	var workers sync.WaitGroup
	readEnded := make(chan struct{})
	workers.Go(s.write)
	workers.Go(func() {
		s.end(wsEndReason(s.read()))
		close(readEnded)
	})

	s.pingUntilEnd(&workers, ready)
	if errors.Is(s.inbox.ended(), ErrClosed) {
		// The peer answers our close frame once it has read all before it.
		select {
		case <-readEnded:
		case <-time.After(closeGrace):
		}
	}
	_ = s.socket.Close() // first, because it frees whoever is blocked in conn
	_ = s.conn.CloseNow()
	workers.Wait()
	s.socket.Wait()
}

// pingUntilEnd pings the peer until the session ends.
func (s *wsSession) pingUntilEnd(workers *sync.WaitGroup, ready func()) {
	ticker := time.NewTicker(pingPeriod)
	defer ticker.Stop()
	s.ping(workers)
	firstPong := s.measured
	for {
		select {
		case <-firstPong:
			firstPong = nil
			ready()
		case <-ticker.C:
			now := time.Now()
			if s.serverIsAlive(now) {
				s.pings.forgetBefore(now.Add(-maxPings * pingPeriod))
			}
			if s.pings.silent(now) {
				s.end(ErrTimeout)
				return
			}
			s.ping(workers)
		case <-s.ending:
			return
		}
	}
}

// serverIsAlive reports whether a client has just had an event. A server answers no ping while
// its room leaves events unpolled, but may say so.
func (s *wsSession) serverIsAlive(now time.Time) bool {
	return s.inbox.client && now.Sub(s.inbox.stats().LastEvent) < longUnread
}

func (s *wsSession) ping(workers *sync.WaitGroup) {
	sent := time.Now()
	if !s.pings.send(sent) {
		return
	}
	workers.Go(func() {
		ctx, cancel := context.WithTimeout(context.Background(), idleTimeout)
		defer cancel()
		switch err := s.conn.Ping(ctx); {
		case err == nil:
			s.pings.answer(sent, time.Now())
			signal(s.measured)
		case ctx.Err() != nil: // skipped, or else pingUntilEnd is about to give up
		case errors.Is(err, context.DeadlineExceeded): // it could not even be written
			s.end(ErrTimeout)
		default:
			signal(s.broken)
		}
	})
}
