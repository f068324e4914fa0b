package transport

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/webtransport-go"

	"github.com/hindsight/hindsight/transport/internal/quictrace"
)

// closeGrace is how long a closed session waits for the peer to read its last
// events. It covers three rounds of retransmission on a 200 ms link.
const closeGrace = 3 * time.Second

// A webSession is a Session over WebTransport, at either end. Its methods touch
// only queues, its own and QUIC's. One goroutine reads the event stream, and one
// writes events and datagrams, since either can block.
//
// Closing a WebTransport session or a QUIC connection destroys the events in
// flight. So Close only ends our half of the event stream. The peer, having read
// to that end, closes the connection, which tells us that it has everything.
type webSession struct {
	conn          *quic.Conn
	session       *webtransport.Session
	requestStream quic.StreamID // which names the session
	stream        *webtransport.Stream
	counters      *quictrace.Counters
	path          udpPath

	inbox   inbox
	outbox  outbox
	backlog backlog

	collecting sync.Mutex         // guards the next two
	collected  uint64             // datagrams taken from HTTP/3
	noWait     nonBlockingContext // kept here, so that a read allocates none

	inboxFull     atomic.Bool // the reader waits for a poll, or is about to
	held          atomic.Bool
	unflushed     atomic.Bool // something has been sent that the writer was not woken for
	writingSlowly atomic.Bool // events, on another goroutine than the writer
	loss          lossMeter

	// Only the writer touches these.
	departures *departureWatch
	datagram   []byte

	polled chan struct{} // signalled when the inbox has room again
	queued chan struct{} // signalled when something is to leave or the session ends
	done   chan struct{}

	ending    context.Context // cancelled when the session ends
	setEnding context.CancelFunc
}

// newWebSession returns a session that does nothing until run is called. The
// connection must have been made with newQUICConfig.
func newWebSession(
	conn *quic.Conn, request quic.StreamID, session *webtransport.Session, stream *webtransport.Stream,
) (*webSession, error) {
	departures, err := newDepartureWatch(conn)
	if err != nil {
		return nil, err
	}
	counters := quictrace.Of(conn)
	s := &webSession{
		conn:          conn,
		session:       session,
		requestStream: request,
		stream:        stream,
		counters:      counters,
		departures:    departures,
		polled:        make(chan struct{}, 1),
		queued:        make(chan struct{}, 1),
		done:          make(chan struct{}),
	}
	s.ending, s.setEnding = context.WithCancel(context.Background())
	counters.OnArrival(s.collectIfDue)
	return s, nil
}

func (s *webSession) Send(ch Channel, payload []byte) error {
	if err := ch.checkSize(payload); err != nil {
		return err
	}
	if err := s.inbox.ended(); err != nil {
		return err
	}
	switch ch {
	case Datagram:
		if !s.outbox.put(time.Now(), payload) {
			return ErrCongested
		}
	default:
		if !s.backlog.put(payload) {
			s.end(ErrBacklog)
			return ErrBacklog
		}
	}
	s.unflushed.Store(true)
	if !s.held.Load() {
		s.flush()
	}
	return nil
}

func (s *webSession) Hold() { s.held.Store(true) }

func (s *webSession) Flush() {
	s.held.Store(false)
	s.flush()
}

func (s *webSession) Poll(deliver func(Channel, []byte)) error {
	s.collect()
	err := s.inbox.poll(deliver)
	if s.inboxFull.Load() {
		signal(s.polled)
	}
	return err
}

func (s *webSession) Stats() Stats {
	stats := s.inbox.stats()
	conn := s.conn.ConnectionStats()
	stats.RTT = conn.SmoothedRTT
	stats.Jitter = conn.MeanDeviation
	stats.Loss = s.loss.loss()
	return stats
}

func (s *webSession) Close() {
	s.inbox.closeAndDiscard()
	s.end(ErrClosed)
}

func (s *webSession) Done() <-chan struct{} { return s.done }

func (s *webSession) end(reason error) {
	s.collect()
	s.inbox.end(reason)
	signal(s.polled)
	signal(s.queued)
	s.setEnding()
}

// run serves the session and returns when its goroutines and its connection are
// gone. After an orderly end it calls beforeClose, and then closes the connection.
// The caller closes done.
func (s *webSession) run(beforeClose func()) {
	var workers sync.WaitGroup
	defer workers.Wait()
	workers.Go(s.write)

	streamEnded := make(chan struct{})
	closed := make(chan struct{})
	context.AfterFunc(s.ending, func() {
		defer close(closed)
		s.closeAfterEnd(streamEnded, beforeClose)
	})

	reason := ErrClosed
	err := s.readEvents()
	if s.inbox.ended() == nil && !peerLeft(err) {
		closeConn(s.conn, codeBroken)
		reason = endReason(s.conn, err)
	}
	close(streamEnded)
	s.end(reason)
	<-closed
}

// closeAfterEnd closes the connection of a session that has ended.
func (s *webSession) closeAfterEnd(streamEnded <-chan struct{}, beforeClose func()) {
	if errors.Is(s.inbox.ended(), ErrBacklog) {
		closeConn(s.conn, codeBacklog)
		return
	}
	select {
	case <-streamEnded:
	case <-time.After(closeGrace):
	}
	beforeClose()
	closeConn(s.conn, codeClosed)
}
