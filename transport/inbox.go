package transport

import (
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// What a session holds between two polls, which is also the most work that one
// peer can give one tick. Each channel has its own bound, so a flood on one
// cannot starve the other.
const (
	maxInboxDatagrams  = 64        // beyond it the oldest is dropped and counted
	maxInboxEvents     = 64        // beyond it events wait in the network
	maxInboxEventBytes = 128 << 10 // likewise
)

// maxClientInboxEvents takes the place of maxInboxEvents at a client's end. A client hears
// of what all the others do, which in a full room is thousands of events a second.
const maxClientInboxEvents = 4096

// An inbox holds what has arrived until it is polled, and then why the session
// ended.
type inbox struct {
	// These are set before the session is handed over.
	peer   netip.Addr
	client bool // this is the end that dialled

	mu         sync.Mutex
	arrived    []byte // for each message, its Channel and then its frame
	datagrams  int
	events     int
	eventBytes int
	dropped    uint64
	lastEvent  time.Time
	reason     error

	closedByOwner atomic.Bool // the owner has closed the session
	polled        []byte      // the previous batch, kept for its memory; owned by poll
}

// putDatagram stores a copy of payload, at the expense of the oldest datagram
// if need be.
func (in *inbox) putDatagram(payload []byte) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.reason != nil {
		return
	}
	if in.datagrams == maxInboxDatagrams {
		in.dropOldestDatagram()
	}
	in.arrived = appendMessage(in.arrived, Datagram, payload)
	in.datagrams++
}

// putEvent stores a copy of payload, or returns false if it has to wait for the
// next poll. An ended session discards every event, so its stream can be read
// to the end.
func (in *inbox) putEvent(payload []byte) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.reason != nil {
		return true
	}
	most := maxInboxEvents
	if in.client {
		most = maxClientInboxEvents
	}
	if in.events == most || in.eventBytes+len(payload) > maxInboxEventBytes {
		return false
	}
	in.arrived = appendMessage(in.arrived, Event, payload)
	in.events++
	in.lastEvent = time.Now()
	in.eventBytes += len(payload)
	return true
}

// poll implements [Session.Poll]. It holds no lock while it delivers.
func (in *inbox) poll(deliver func(Channel, []byte)) error {
	in.mu.Lock()
	in.arrived, in.polled = in.polled[:0], in.arrived
	in.datagrams = 0
	in.events = 0
	in.eventBytes = 0
	reason := in.reason
	in.mu.Unlock()

	for rest := in.polled; len(rest) > 0 && !in.closedByOwner.Load(); {
		var ch Channel
		var payload []byte
		ch, payload, rest = cutMessage(rest)
		deliver(ch, payload)
	}
	if in.closedByOwner.Load() {
		return in.ended()
	}
	return reason
}

// end records why the session ended. The first reason stands.
func (in *inbox) end(reason error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.reason == nil {
		in.reason = reason
	}
}

// closeAndDiscard ends the session and gives up what has not been delivered.
func (in *inbox) closeAndDiscard() {
	in.end(ErrClosed)
	in.closedByOwner.Store(true)
}

// ended returns why the session ended, or nil while it lasts.
func (in *inbox) ended() error {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.reason
}

// stats returns the inbox's share of a session's figures.
func (in *inbox) stats() Stats {
	in.mu.Lock()
	defer in.mu.Unlock()
	return Stats{Peer: in.peer, Dropped: in.dropped, LastEvent: in.lastEvent}
}

func (in *inbox) dropOldestDatagram() {
	for start := 0; ; {
		ch, _, rest := cutMessage(in.arrived[start:])
		end := len(in.arrived) - len(rest)
		if ch == Datagram {
			in.arrived = slices.Delete(in.arrived, start, end)
			in.datagrams--
			in.dropped++
			return
		}
		start = end
	}
}

func appendMessage(b []byte, ch Channel, payload []byte) []byte {
	return appendFrame(append(b, byte(ch)), payload)
}

func cutMessage(b []byte) (ch Channel, payload, rest []byte) {
	payload, rest = cutFrame(b[1:])
	return Channel(b[0]), payload, rest
}
