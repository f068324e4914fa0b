package tcprelay

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/transport/shaper"
)

// The timers of Linux's TCP.
const (
	ackDelay     = 40 * time.Millisecond
	leastTimeout = 200 * time.Millisecond // beyond the round trip
	firstTimeout = time.Second            // until a round trip is known
	probeSlack   = 2 * time.Millisecond
	mostBackoffs = 6
)

// fastRetransmit is how many segments beyond a gap show that it is a loss.
const fastRetransmit = 3

// A packet acknowledges all that its sender has received, and may carry a segment.
type packet struct {
	segment
	hasSegment bool
	sent       transmission

	ack       int          // every segment before this one has arrived
	selective []int        // and so have these
	echo      transmission // of the latest-sent packet that has arrived with a segment
}

// A transmission is one sending of a packet. Several can be at one moment.
type transmission struct {
	at    time.Duration
	order int // from 1
}

// A segment is one write. One without data ends the stream.
type segment struct {
	number int
	data   []byte
}

type sentSegment struct {
	segment
	last   transmission
	resent bool
}

// An endpoint is one end of a connection. It has no clock: times are durations since any fixed moment.
//
// It acknowledges selectively, resends a segment that a later one has overtaken (RACK), probes the tail after two round trips
// of silence, and then backs off. It has no congestion window and never learns to wait for reordering, so it is no slower than TCP.
type endpoint struct {
	out, in *shaper.Queue[packet]

	written   int
	unacked   []sentSegment // by number
	sent      int           // packets
	delivered int           // the order of the latest-sent segment that is known to have arrived
	beyondGap int           // segments that are acknowledged only selectively
	rtt       time.Duration // smoothed; 0 until it is known
	leastRTT  time.Duration
	lastRTT   time.Duration
	quietFrom time.Duration // the last send, or acknowledgement of something new
	timeouts  int           // since that acknowledgement

	next   int       // the number that the reader waits for
	early  []segment // that have arrived ahead of it
	echo   transmission
	owed   int // segments that are not yet acknowledged
	ackDue time.Duration
}

func (e *endpoint) write(now time.Duration, data []byte) {
	e.unacked = append(e.unacked, sentSegment{segment: segment{e.written, data}})
	e.written++
	e.transmit(now, &e.unacked[len(e.unacked)-1])
}

// advance does all that is due, and returns the writes of the other end that can now be read.
func (e *endpoint) advance(now time.Duration) (readable [][]byte) {
	for p, ok := e.in.Pop(now); ok; p, ok = e.in.Pop(now) {
		e.acknowledged(now, &p)
		if p.hasSegment {
			readable = append(readable, e.receive(now, &p)...)
		}
	}
	e.resend(now)
	if e.owed > 0 && now >= e.ackDue {
		e.send(now, packet{})
	}
	return readable
}

func (e *endpoint) receive(now time.Duration, p *packet) (readable [][]byte) {
	inOrder := p.number == e.next && len(e.early) == 0
	if p.sent.order > e.echo.order {
		e.echo = p.sent
	}
	if p.number >= e.next && e.earlyIndex(p.number) < 0 {
		e.early = append(e.early, p.segment)
	}
	for i := e.earlyIndex(e.next); i >= 0; i = e.earlyIndex(e.next) {
		readable = append(readable, e.early[i].data)
		e.early = slices.Delete(e.early, i, i+1)
		e.next++
	}
	e.owed++
	e.ackDue = now
	if inOrder && e.owed == 1 {
		e.ackDue += ackDelay
	}
	return readable
}

func (e *endpoint) earlyIndex(number int) int {
	return slices.IndexFunc(e.early, func(s segment) bool { return s.number == number })
}

func (e *endpoint) acknowledged(now time.Duration, p *packet) {
	before := len(e.unacked)
	e.unacked = slices.DeleteFunc(e.unacked, func(s sentSegment) bool { return s.number < p.ack || slices.Contains(p.selective, s.number) })
	if len(e.unacked) == before {
		return
	}
	e.quietFrom = now
	e.timeouts = 0
	e.delivered = max(e.delivered, p.echo.order)
	e.beyondGap = len(p.selective)
	e.lastRTT = max(now-p.echo.at, 1)
	if e.rtt == 0 {
		e.rtt = e.lastRTT
		e.leastRTT = e.lastRTT
	}
	e.rtt += (e.lastRTT - e.rtt) / 8
	e.leastRTT = min(e.leastRTT, e.lastRTT)
}

func (e *endpoint) resend(now time.Duration) {
	wait := e.lastRTT + e.reorderWindow()
	for i := range e.unacked {
		if s := &e.unacked[i]; s.last.order < e.delivered && now >= s.last.at+wait {
			e.transmit(now, s)
		}
	}
	if len(e.unacked) > 0 && now >= e.quietFrom+e.timeout() {
		e.timeouts++
		e.transmit(now, &e.unacked[len(e.unacked)-1]) // whose acknowledgement shows what else is lost
	}
}

// reorderWindow returns how long an overtaken segment may still come. There is no wait in a fast retransmit or a recovery.
func (e *endpoint) reorderWindow() time.Duration {
	if e.beyondGap >= fastRetransmit || slices.ContainsFunc(e.unacked, func(s sentSegment) bool { return s.resent }) {
		return 0
	}
	return e.leastRTT / 4
}

func (e *endpoint) timeout() time.Duration {
	full := e.rtt + leastTimeout
	switch {
	case e.rtt == 0:
		return firstTimeout
	case e.timeouts > 0:
		return full << min(e.timeouts-1, mostBackoffs)
	case len(e.unacked) > 1:
		return min(2*e.rtt+probeSlack, full)
	}
	return full // the acknowledgement of a lone segment may be delayed
}

func (e *endpoint) transmit(now time.Duration, s *sentSegment) {
	e.send(now, packet{segment: s.segment, hasSegment: true})
	s.resent = s.last.order != 0
	s.last = transmission{now, e.sent}
	e.quietFrom = now
}

func (e *endpoint) send(now time.Duration, p packet) {
	e.sent++
	p.sent = transmission{now, e.sent}
	p.ack = e.next
	p.echo = e.echo
	for _, s := range e.early {
		p.selective = append(p.selective, s.number)
	}
	e.owed = 0
	e.out.Push(now, p)
}
