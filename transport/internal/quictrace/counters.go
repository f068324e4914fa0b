// Package quictrace counts the datagrams that HTTP/3 has queued for a connection, from quic-go's
// qlog events. It is the only code that knows those events.
//
// HTTP/3 queues 32 datagrams, drops the newest beyond that, and tells neither how many wait nor
// that it has dropped one. The trace is the only place where it says that one has arrived.
//
// QUIC itself is not traced, since its events would be half of all that a server allocates.
//
// qlog is meant for debugging, so an upgrade may change the events without a compile error.
// The TestQUICGo tests of package transport then fail, and say which assumption has broken.
package quictrace

import (
	"context"
	"sync/atomic"

	"github.com/quic-go/quic-go"
	http3qlog "github.com/quic-go/quic-go/http3/qlog"
	"github.com/quic-go/quic-go/qlogwriter"
)

// Counters follow one QUIC connection. They are safe for concurrent use.
type Counters struct {
	// Arrived counts the datagrams that HTTP/3 has queued for reading, or is about to.
	Arrived atomic.Uint64

	onArrival atomic.Pointer[func(arrived uint64)]
}

// Tracer is for [quic.Config.Tracer].
func Tracer(context.Context, bool, quic.ConnectionID) qlogwriter.Trace { return new(recorder) }

// Of returns the counters of a connection that was made with [Tracer].
func Of(conn *quic.Conn) *Counters { return &conn.QlogTrace().(*recorder).Counters }

// OnArrival has f called with the new value of Arrived, just before each datagram is queued.
// No further datagram is queued until f returns.
func (c *Counters) OnArrival(f func(arrived uint64)) { c.onArrival.Store(&f) }

// A recorder is a [qlogwriter.Trace] and its only [qlogwriter.Recorder].
type recorder struct {
	Counters
	refusedQUIC atomic.Bool
}

// AddProducer refuses the first to ask, which is the QUIC connection as it is made.
func (r *recorder) AddProducer() qlogwriter.Recorder {
	if first := r.refusedQUIC.CompareAndSwap(false, true); first {
		return nil
	}
	return r
}

func (r *recorder) Close() error { return nil }

func (r *recorder) RecordEvent(event qlogwriter.Event) {
	if _, ok := event.(http3qlog.DatagramParsed); !ok {
		return
	}
	arrived := r.Arrived.Add(1)
	if notify := r.onArrival.Load(); notify != nil {
		(*notify)(arrived)
	}
}
