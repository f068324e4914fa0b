// Package transport carries bytes between a server and its clients: datagrams,
// which may be lost or reordered, and events, which arrive once and in order.
//
// A [Session] is made for a loop that runs at a fixed rate. None of its methods
// blocks, whatever the peer does, and nothing wakes its owner, who polls.
// [Listen] and [Dial] give sessions over WebTransport or WebSocket, and [Pipe]
// gives a pair in memory.
package transport

import (
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/hindsight/hindsight/transport/link"
)

// A Channel is one of the two ways in which a message can travel.
type Channel uint8

const (
	// Datagram messages may be lost or reordered, and never wait for each other.
	Datagram Channel = iota
	// Event messages arrive once and in order, on a stream that the client opens.
	Event
)

const (
	// MaxDatagram is the largest datagram that Send takes, in bytes. It fits
	// every browser's limit. A peer may send as much as one packet holds.
	MaxDatagram = 1000
	// MaxEvent is the largest event in bytes: what its length prefix can express.
	MaxEvent = 1<<16 - 1
)

// Send refuses one message with these errors. The session goes on.
var (
	ErrCongested = errors.New("link is congested")
	ErrTooLarge  = errors.New("message is too large")
)

// These are the common reasons for the end of a session.
var (
	// ErrClosed is an orderly close by either side.
	ErrClosed = errors.New("session closed")
	// ErrBacklog means that one side did not read events as fast as the other
	// sent them.
	ErrBacklog = errors.New("too many unread events")
	// ErrTimeout means that the peer has vanished.
	ErrTimeout = errors.New("peer stopped answering")
	// ErrTruncated means that the peer ended its stream inside an event.
	ErrTruncated = errors.New("stream ended inside an event")
)

// A Session is one end of a connection. Its methods never block and are safe
// for concurrent use, except that calls to Poll must not overlap.
type Session interface {
	// Send copies payload and sends it.
	// A datagram that could not leave soon is refused with [ErrCongested],
	// because a later one will be worth more. An event that overflows the
	// backlog ends the session with [ErrBacklog]. Once the session has ended,
	// Send returns the reason.
	Send(ch Channel, payload []byte) error

	// Hold lets the session keep back what is sent until Flush or its own end,
	// so that a tick's events and its datagram can share one packet. Only
	// WebTransport gains by that: other sessions go on sending at once.
	Hold()

	// Flush ends a Hold, and sends what was kept back.
	Flush()

	// Poll hands over what has arrived since the last call, in order of
	// arrival. The payload is valid only until deliver returns; deliver may
	// call Send and Close. After the last message of an ended session, Poll
	// returns why it ended.
	Poll(deliver func(ch Channel, payload []byte)) error

	// Stats describes the link. It is cheap enough to call every tick.
	Stats() Stats

	// Shape impairs the link until the next call or the session's end, and
	// reports whether it could. An open session that a [Listener] accepted can.
	// A pipe cannot, and a client sets [DialConfig.Link] instead.
	Shape(c link.Conditions) bool

	// Close ends the session, and Poll delivers nothing more. Events already
	// sent still reach a peer that reads them within a grace period, after
	// which the session is released by force. Close may be called again.
	Close()

	// Done is closed once the session has ended, for whatever reason, and
	// holds no goroutine or socket. Poll may still have messages to deliver.
	Done() <-chan struct{}
}

// Stats describes a session's link.
type Stats struct {
	Peer    netip.Addr    // that a listener's session came from
	RTT     time.Duration // smoothed round-trip time
	Jitter  time.Duration // mean deviation of the round-trip time
	Loss    float64       // share of the packets sent lately that were lost, 0 to 1
	Dropped uint64        // datagrams that arrived but were not polled in time
	// LastEvent is when the newest event arrived, which polling would otherwise round to a tick.
	LastEvent time.Time
}

// checkSize reports whether payload may be sent on the channel.
func (ch Channel) checkSize(payload []byte) error {
	limit := MaxEvent
	if ch == Datagram {
		limit = MaxDatagram
	}
	if len(payload) > limit {
		return fmt.Errorf("%w: %d bytes, limit %d", ErrTooLarge, len(payload), limit)
	}
	return nil
}

// signal wakes whoever waits on c, which has room for one wake-up.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
