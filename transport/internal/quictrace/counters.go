// Package quictrace counts a connection's datagrams and lost packets from quic-go's qlog
// events. It is the only code that knows those events.
//
// A session must refuse a datagram that cannot leave soon, and must never block a tick. But
// quic-go's SendDatagram blocks once 32 are queued, takes no context, and does not tell how many
// are queued. Its ConnectionStats cannot tell a datagram from an acknowledgement. The trace is
// the only place where it says that a datagram has left. If a release after v0.67 tells the
// length of that queue, use that instead.
//
// qlog is meant for debugging, so an upgrade may change the events without a compile error.
// The TestQUICGo tests of package transport then fail, and say which assumption has broken.
package quictrace

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/quic-go/quic-go"
	http3qlog "github.com/quic-go/quic-go/http3/qlog"
	"github.com/quic-go/quic-go/qlog"
	"github.com/quic-go/quic-go/qlogwriter"
)

// lossMemory is the number of packets over which a loss fades to a third of its weight:
// four seconds at 64 a second.
const lossMemory = 256

// Counters follow one QUIC connection. They are safe for concurrent use.
type Counters struct {
	// Departed counts the datagrams that have left the send queue, in a packet or given up.
	Departed atomic.Uint64
	// Arrived counts the datagrams that HTTP/3 has queued for reading, or is about to.
	Arrived atomic.Uint64

	onArrival atomic.Pointer[func(arrived uint64)]

	mu         sync.Mutex
	sent, lost float64 // packets, the older the lighter
}

// Tracer is for [quic.Config.Tracer].
func Tracer(context.Context, bool, quic.ConnectionID) qlogwriter.Trace { return new(recorder) }

// Of returns the counters of a connection that was made with [Tracer].
func Of(conn *quic.Conn) *Counters { return &conn.QlogTrace().(*recorder).Counters }

// OnArrival has f called with the new value of Arrived, just before each datagram is queued.
// No further datagram is queued until f returns.
func (c *Counters) OnArrival(f func(arrived uint64)) { c.onArrival.Store(&f) }

// Loss returns the share of recent packets that were lost.
func (c *Counters) Loss() float64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return min(c.lost/max(c.sent, 1), 1)
}

func (c *Counters) countSent() {
	const fade = 1 - 1.0/lossMemory
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sent = c.sent*fade + 1
	c.lost *= fade
}

func (c *Counters) countLost(packets float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lost = max(c.lost+packets, 0)
}

// A recorder is a [qlogwriter.Trace] and its only [qlogwriter.Recorder].
type recorder struct{ Counters }

func (r *recorder) AddProducer() qlogwriter.Recorder { return r }

func (r *recorder) Close() error { return nil }

func (r *recorder) RecordEvent(event qlogwriter.Event) {
	switch event := event.(type) {
	case qlog.PacketSent:
		for _, frame := range event.Frames {
			if _, ok := frame.Frame.(*qlog.DatagramFrame); ok {
				r.Departed.Add(1)
			}
		}
		if !event.IsMTUProbePacket && slices.ContainsFunc(event.Frames, elicitsAck) {
			r.countSent()
		}
	case http3qlog.DatagramParsed:
		arrived := r.Arrived.Add(1)
		if notify := r.onArrival.Load(); notify != nil {
			(*notify)(arrived)
		}
	case qlog.DatagramDropped:
		if event.Direction == qlog.DirectionSending {
			r.Departed.Add(1)
		}
	case qlog.PacketLost:
		if !event.IsMTUProbePacket {
			r.countLost(1)
		}
	case qlog.SpuriousLoss: // it was only overtaken
		r.countLost(-1)
	}
}

// elicitsAck reports whether the loss of a packet with this frame gets noticed.
func elicitsAck(frame qlog.Frame) bool {
	_, isAck := frame.Frame.(*qlog.AckFrame)
	return !isAck
}
