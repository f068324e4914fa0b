package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/coder/websocket"
)

// maxWSDatagram is the largest datagram taken from a peer, in bytes: what a
// packet could hold. A larger one is dropped, as a network would drop it.
const maxWSDatagram = 1500

var errNotAMessage = errors.New("a WebSocket message must be binary, and begin with 0 or 1")

// read returns the error that ended the connection. A message is its Channel in
// one byte, and then the payload.
func (s *wsSession) read() error {
	var message bytes.Buffer
	for {
		kind, body, err := s.conn.Reader(context.Background())
		if err != nil {
			return err
		}
		message.Reset()
		if _, err := message.ReadFrom(body); err != nil {
			return err
		}
		ch, err := message.ReadByte()
		if err != nil || kind != websocket.MessageBinary || Channel(ch) > Event || message.Len() > MaxEvent {
			return errNotAMessage
		}
		if Channel(ch) == Datagram {
			if message.Len() <= maxWSDatagram && !s.socket.LosesReceived() {
				s.inbox.putDatagram(message.Bytes())
			}
			continue
		}
		if !s.inbox.putEvent(message.Bytes()) && !s.awaitPoll(message.Bytes()) {
			return net.ErrClosed
		}
	}
}

// awaitPoll stores an event once the inbox has room, unless the connection breaks first.
func (s *wsSession) awaitPoll(event []byte) (stored bool) {
	s.pings.stopReading(time.Now())
	defer func() { s.pings.resumeReading(time.Now()) }()
	for !s.inbox.putEvent(event) {
		select {
		case <-s.polled:
		case <-s.broken:
			return false
		}
	}
	return true
}

// write leaves it to read to say why a connection failed, after any goodbye that
// the peer sent.
func (s *wsSession) write() {
	var message []byte
	send := func(ch Channel, payload []byte) {
		message = append(append(message[:0], byte(ch)), payload...)
		if s.conn.Write(context.Background(), websocket.MessageBinary, message) != nil {
			signal(s.broken)
		}
	}
	for range s.queued {
		datagrams := s.outbox.take().frames

		// Events go first, so that a snapshot never overtakes the welcome.
		reason := s.inbox.ended() // before peek, so that it sees every event before the end
		frames := s.backlog.peek()
		for rest := frames; len(rest) > 0; {
			var event []byte
			event, rest = cutFrame(rest)
			send(Event, event)
		}
		s.backlog.discard(len(frames))
		if reason != nil {
			if errors.Is(reason, ErrClosed) {
				_ = s.conn.Close(websocket.StatusNormalClosure, "")
			}
			return
		}

		for len(datagrams) > 0 {
			var datagram []byte
			datagram, datagrams = cutFrame(datagrams)
			if !s.pings.congested(time.Now()) && !s.socket.LosesSent() {
				send(Datagram, datagram)
			}
		}
		s.outbox.departed()
	}
}

// wsEndReason says why a session ended, given the error from reading it.
func wsEndReason(err error) error {
	switch websocket.CloseStatus(err) {
	case websocket.StatusNormalClosure, websocket.StatusGoingAway, websocket.StatusNoStatusRcvd:
		return ErrClosed
	default:
		return fmt.Errorf("connection lost: %w", err)
	}
}
