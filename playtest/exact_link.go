package playtest

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"net/netip"
	"sync"
	"time"

	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/shaper"
)

// packet is a message on a simulated link, or the end of its sender's stream.
type packet struct {
	sent    time.Duration
	channel transport.Channel
	payload []byte
	last    bool
}

// path is one direction of a simulated link.
type path struct {
	mu    sync.Mutex
	queue *shaper.Queue[packet]
}

// linkEnd is a [transport.Session] over a simulated link. It has no goroutine and no timer. One end learns
// of the other only by packets, and never at the moment at which those were sent.
type linkEnd struct {
	start   time.Time
	in, out *path
	done    chan struct{}

	mu       sync.Mutex
	reason   error // why it has ended, or nil
	stats    transport.Stats
	received hash.Hash // nil at the server's end
}

// newLink returns the two ends of a session. Each number gives the client another address.
func newLink(c link.Conditions, start time.Time, number uint64) (client, server *linkEnd) {
	up := &path{queue: shaper.NewQueue[packet](c)}
	down := &path{queue: shaper.NewReturnQueue[packet](c)}
	stats := transport.Stats{RTT: c.RTT + c.Jitter, Jitter: c.Jitter / 2, Loss: c.Loss}
	client = &linkEnd{start: start, in: down, out: up, done: make(chan struct{}), stats: stats, received: sha256.New()}
	stats.Peer = netip.AddrFrom4([4]byte{127, 1, byte(number >> 8), byte(number)})
	server = &linkEnd{start: start, in: up, out: down, done: make(chan struct{}), stats: stats}
	return client, server
}

func (e *linkEnd) Send(ch transport.Channel, payload []byte) error {
	if len(payload) > transport.MaxEvent || ch == transport.Datagram && len(payload) > transport.MaxDatagram {
		return transport.ErrTooLarge
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.reason == nil && !e.out.push(packet{sent: time.Since(e.start), channel: ch, payload: bytes.Clone(payload)}) {
		e.end(transport.ErrBacklog)
	}
	return e.reason
}

func (e *linkEnd) Poll(deliver func(transport.Channel, []byte)) error {
	for {
		p, arrived, err := e.receive()
		if !arrived {
			return err
		}
		deliver(p.channel, p.payload)
	}
}

// receive returns the next message that has arrived, or else why the session has ended, if it has.
func (e *linkEnd) receive() (p packet, arrived bool, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.reason != nil {
		return packet{}, false, e.reason
	}
	now := time.Since(e.start)
	p, arrival, arrived := e.in.popBefore(now)
	switch {
	case !arrived:
		return packet{}, false, nil
	case p.last:
		e.end(transport.ErrClosed)
		return packet{}, false, e.reason
	case p.channel == transport.Event:
		e.stats.LastEvent = e.start.Add(arrival)
	default:
		e.sampleRTT(2 * (arrival - p.sent))
	}
	if e.received != nil {
		_ = binary.Write(e.received, binary.BigEndian, []int64{int64(now), int64(p.channel), int64(len(p.payload))}) // a hash never fails
		e.received.Write(p.payload)
	}
	return p, true, nil
}

// sampleRTT smooths the round trip and its deviation with QUIC's weights.
func (e *linkEnd) sampleRTT(sample time.Duration) {
	e.stats.Jitter += ((e.stats.RTT - sample).Abs() - e.stats.Jitter) / 4
	e.stats.RTT += (sample - e.stats.RTT) / 8
}

func (e *linkEnd) Stats() transport.Stats {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.stats
}

func (e *linkEnd) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.reason == nil {
		e.out.push(packet{sent: time.Since(e.start), channel: transport.Event, last: true})
		e.end(transport.ErrClosed)
	}
}

func (e *linkEnd) Done() <-chan struct{}      { return e.done }
func (e *linkEnd) Hold()                      {}
func (e *linkEnd) Flush()                     {}
func (e *linkEnd) Shape(link.Conditions) bool { return false }

func (e *linkEnd) end(reason error) {
	e.reason = reason
	close(e.done)
}

func (e *linkEnd) digest() []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.received.Sum(nil)
}

// push reports false for an event that the path has no room for.
func (p *path) push(sent packet) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if sent.channel == transport.Event {
		return p.queue.PushReliable(sent.sent, sent)
	}
	p.queue.Push(sent.sent, sent)
	return true
}

// popBefore returns the next packet if that has arrived before now. One that arrives just now may or may not have been sent yet.
func (p *path) popBefore(now time.Duration) (next packet, arrival time.Duration, arrived bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	arrival, _ = p.queue.NextArrival()
	next, arrived = p.queue.Pop(now - time.Nanosecond)
	return next, arrival, arrived
}
