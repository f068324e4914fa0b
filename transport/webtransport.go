package transport

import (
	"cmp"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/webtransport-go"
)

// closeGrace is how long a closed session waits for the peer to read its last
// events. It covers three rounds of retransmission on a 200 ms link.
const closeGrace = 3 * time.Second

// A webSession is a Session over WebTransport, at either end. Its methods touch
// only queues; four goroutines move their contents to and from QUIC.
//
// Closing a WebTransport session or a QUIC connection destroys the events in
// flight. So Close only ends our half of the event stream. The peer, having read
// to that end, hangs up, and that tells us that it has everything.
type webSession struct {
	conn    *quic.Conn
	session *webtransport.Session
	stream  *webtransport.Stream
	meter   *meter
	path    udpPath

	inbox   inbox
	outbox  *outbox
	backlog backlog

	polled chan struct{} // signalled when the inbox has room again
	queued chan struct{} // signalled when the backlog grows or the session ends
	ending chan struct{} // signalled when the session ends
	done   chan struct{}
}

// newWebSession returns a session that does nothing until run is called. The
// connection must have been made with newQUICConfig.
func newWebSession(conn *quic.Conn, session *webtransport.Session, stream *webtransport.Stream) *webSession {
	m := conn.QlogTrace().(*meter)
	return &webSession{
		conn:    conn,
		session: session,
		stream:  stream,
		meter:   m,
		outbox:  newOutbox(&m.departed),
		polled:  make(chan struct{}, 1),
		queued:  make(chan struct{}, 1),
		ending:  make(chan struct{}, 1),
		done:    make(chan struct{}),
	}
}

func (s *webSession) Send(ch Channel, payload []byte) error {
	if err := ch.checkSize(payload); err != nil {
		return err
	}
	if err := s.inbox.ended(); err != nil {
		return err
	}
	switch {
	case ch == Datagram:
		if !s.outbox.put(time.Now(), payload) {
			return ErrCongested
		}
	case s.backlog.put(payload):
		signal(s.queued)
	default:
		s.end(ErrBacklog)
		return ErrBacklog
	}
	return nil
}

func (s *webSession) Poll(deliver func(Channel, []byte)) error {
	defer signal(s.polled)
	return s.inbox.poll(deliver)
}

func (s *webSession) Stats() Stats {
	stats, conn := s.inbox.stats(), s.conn.ConnectionStats()
	stats.RTT, stats.Jitter, stats.Loss = conn.SmoothedRTT, conn.MeanDeviation, s.meter.loss()
	return stats
}

func (s *webSession) Close() {
	s.inbox.abandon()
	s.end(ErrClosed)
}

func (s *webSession) Done() <-chan struct{} { return s.done }

func (s *webSession) end(reason error) {
	s.inbox.end(reason)
	signal(s.polled)
	signal(s.queued)
	signal(s.ending)
}

// run serves the session and returns when its goroutines and its connection are
// gone. After an orderly end it calls farewell, before it hangs up. The caller
// closes done.
func (s *webSession) run(farewell func()) {
	var workers sync.WaitGroup
	defer workers.Wait()
	workers.Go(s.readDatagrams)
	workers.Go(s.writeDatagrams)
	workers.Go(s.writeEvents)
	var readErr error
	streamEnded := make(chan struct{})
	workers.Go(func() {
		readErr = s.readEvents()
		close(streamEnded)
	})

	select {
	case <-streamEnded:
		if !peerLeft(readErr) {
			hangUp(s.conn, codeBroken)
			s.end(explain(s.conn, readErr))
			return
		}
		s.end(ErrClosed)
	case <-s.ending:
		if errors.Is(s.inbox.ended(), ErrBacklog) {
			hangUp(s.conn, codeBacklog)
			return
		}
		select {
		case <-streamEnded:
		case <-time.After(closeGrace):
		}
	}
	farewell()
	hangUp(s.conn, codeClosed)
}

// readDatagrams never pauses, because the queue beneath it would drop the newest
// datagrams and not count them.
func (s *webSession) readDatagrams() {
	for {
		payload, err := s.session.ReceiveDatagram(s.session.Context())
		if err != nil {
			return
		}
		s.inbox.putDatagram(payload)
	}
}

func (s *webSession) writeDatagrams() {
	gone := s.session.Context().Done()
	for {
		select {
		case payload := <-s.outbox.ready:
			if s.session.SendDatagram(payload) != nil {
				s.meter.departed.Add(1) // QUIC did not take it
			}
		case <-gone:
			return
		}
	}
}

// readEvents returns the error that ended the stream.
func (s *webSession) readEvents() error {
	frames := newFrameReader(s.stream)
	for {
		payload, err := frames.next()
		if err != nil {
			return err
		}
		for !s.inbox.putEvent(payload) {
			select {
			case <-s.polled:
			case <-s.session.Context().Done():
				// The rest is lost. The stream now fails, and its error says why.
				_, err := io.Copy(io.Discard, s.stream)
				return cmp.Or(err, io.EOF)
			}
		}
	}
}

// writeEvents leaves it to readEvents to say why a stream failed, after any
// goodbye that the peer sent.
func (s *webSession) writeEvents() {
	for range s.queued {
		ended := s.inbox.ended() != nil // first, so that peek sees every event before the end
		if frames := s.backlog.peek(); len(frames) > 0 {
			if _, err := s.stream.Write(frames); err != nil {
				return
			}
			s.backlog.discard(len(frames))
		}
		if ended {
			_ = s.stream.Close()
			return
		}
	}
}
