package failover

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/hindsight/hindsight/transport"
)

const (
	// maxKeptBytes bounds the events that wait for an acknowledgement. It holds what a full
	// room says during a stall.
	maxKeptBytes = 1 << 20
	// sendWindow is how many of those bytes a connection is given. With one more event it
	// fits the connection's own backlog, which a stall or a resend would otherwise overflow.
	sendWindow = 128 << 10
	// ackEveryBytes is after how many bytes of events a receiver acknowledges them unasked.
	ackEveryBytes = 16 << 10

	lengthSize = 2
)

// A sendBuffer keeps events until the peer has acknowledged them.
type sendBuffer struct {
	frames   []byte // oldest first, each behind its length
	start    int    // bytes of frames that are acknowledged, and not yet cut off
	acked    uint32 // events before start
	sent     int    // bytes from start on that the connection has been given
	inFlight uint32 // events in those bytes
}

// add keeps a copy of an event, or says why it cannot.
func (b *sendBuffer) add(payload []byte) error {
	switch {
	case len(payload) > transport.MaxEvent:
		return transport.ErrTooLarge
	case isControl(payload):
		return errControl
	case len(b.kept())+len(payload) > maxKeptBytes:
		return transport.ErrBacklog
	}
	b.frames = binary.BigEndian.AppendUint16(b.frames, uint16(len(payload)))
	b.frames = append(b.frames, payload...)
	return nil
}

// send gives the connection the events that fit the window.
func (b *sendBuffer) send(conn transport.Session) error { return b.sendUpTo(conn, sendWindow) }

// sendAll is for the end of a session, when no acknowledgement will open the window.
func (b *sendBuffer) sendAll(conn transport.Session) { _ = b.sendUpTo(conn, math.MaxInt) }

func (b *sendBuffer) sendUpTo(conn transport.Session, window int) error {
	for b.sent < min(len(b.kept()), window) {
		end := b.frameEnd(b.sent)
		if err := conn.Send(transport.Event, b.kept()[b.sent+lengthSize:end]); err != nil {
			return err
		}
		b.sent = end
		b.inFlight++
	}
	return nil
}

// ack drops the events that the peer has, given their count since the session began.
// It returns false for a count that cannot be.
func (b *sendBuffer) ack(count uint32) bool {
	fresh := count - b.acked
	if fresh > b.inFlight {
		return false
	}
	end := 0
	for range fresh {
		end = b.frameEnd(end)
	}
	b.start += end
	if b.start >= len(b.kept()) { // so that many small acks do not each move all that is kept
		b.frames = slices.Delete(b.frames, 0, b.start)
		b.start = 0
	}
	b.acked = count
	b.sent -= end
	b.inFlight -= fresh
	return true
}

// rewind makes the events that are kept go again, on a new connection.
func (b *sendBuffer) rewind() {
	b.sent = 0
	b.inFlight = 0
}

// kept returns the frames that are not acknowledged.
func (b *sendBuffer) kept() []byte { return b.frames[b.start:] }

func (b *sendBuffer) frameEnd(start int) int {
	return start + lengthSize + int(binary.BigEndian.Uint16(b.kept()[start:]))
}

// A receiveCount counts the events that an end has received.
type receiveCount struct {
	events       uint32
	unackedBytes int
}

func (r *receiveCount) add(payload []byte) {
	r.events++
	r.unackedBytes += lengthSize + len(payload)
}

func (r *receiveCount) ackDue() bool { return r.unackedBytes >= ackEveryBytes }

// ack returns the count, for a message to the peer.
func (r *receiveCount) ack() uint32 {
	r.unackedBytes = 0
	return r.events
}
