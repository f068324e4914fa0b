package shaper

import (
	"bytes"
	"net"
	"os"
	"sync"
	"time"
)

// A packet is a UDP payload and the address of its peer.
type packet struct {
	data    []byte
	control []byte // the socket's ancillary data, if any
	addr    net.Addr
}

// A delayLine is a Queue on the clock, with a socket's blocking reads and deadline.
// It waits only in ways that testing/synctest can see through.
type delayLine struct {
	start time.Time

	mu       sync.Mutex
	changed  sync.Cond
	timer    *time.Timer // signals changed at the next arrival or the deadline
	queue    *Queue[packet]
	deadline time.Time
	err      error // what take returns once the queue is empty
}

func newDelayLine(start time.Time, d *direction) *delayLine {
	l := &delayLine{start: start, queue: &Queue[packet]{direction: d}}
	l.changed.L = &l.mu
	return l
}

// put sends a copy of data down the line.
func (l *delayLine) put(data []byte, addr net.Addr) error {
	return l.putAlong(l.queue.direction, packet{data: data, addr: addr})
}

// putAlong sends a copy of p along a path of its own.
func (l *delayLine) putAlong(d *direction, p packet) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil {
		l.queue.pushAlong(d, time.Since(l.start), packet{bytes.Clone(p.data), bytes.Clone(p.control), p.addr})
		l.changed.Broadcast()
	}
	return l.err
}

// take waits for the next packet to arrive.
func (l *delayLine) take() (packet, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		now := time.Now()
		wake := l.deadline
		if !wake.IsZero() && !now.Before(wake) {
			return packet{}, os.ErrDeadlineExceeded
		}
		if p, ok := l.queue.Pop(now.Sub(l.start)); ok {
			return p, nil
		}
		if arrival, ok := l.queue.NextArrival(); ok {
			if at := l.start.Add(arrival); wake.IsZero() || at.Before(wake) {
				wake = at
			}
		} else if l.err != nil {
			return packet{}, l.err
		}
		if !wake.IsZero() {
			l.setTimer(wake.Sub(now))
		}
		l.changed.Wait()
	}
}

// read is take in the form of [net.PacketConn.ReadFrom].
func (l *delayLine) read(b []byte) (int, net.Addr, error) {
	p, err := l.take()
	return copy(b, p.data), p.addr, err
}

func (l *delayLine) setDeadline(t time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.deadline = t
	l.changed.Broadcast()
}

// seal refuses further packets with err, and lets those in flight arrive.
func (l *delayLine) seal(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.err = err
	l.changed.Broadcast()
}

// close refuses further packets and loses those in flight.
func (l *delayLine) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.err = net.ErrClosed
	l.queue.inFlight = nil
	l.deadline = time.Time{}
	l.changed.Broadcast()
}

func (l *delayLine) setTimer(after time.Duration) {
	if l.timer != nil {
		l.timer.Reset(after)
		return
	}
	l.timer = time.AfterFunc(after, func() {
		// Without the lock, a reader about to wait could miss the signal.
		l.mu.Lock()
		defer l.mu.Unlock()
		l.changed.Broadcast()
	})
}
