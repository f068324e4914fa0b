package shaper

import (
	"bytes"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hindsight/hindsight/transport/link"
)

const (
	// One direction of a Stream holds at most maxSegments of segmentSize bytes.
	// Like TCP's window, a full one makes the sender wait.
	segmentSize = 512
	maxSegments = 512
	// streamLinger is how long after its time a closed stream's last segment may
	// wait for a peer that is not reading.
	streamLinger = 50 * time.Millisecond
)

// A Stream delays the bytes of a connection such as TCP's, in both directions.
// They stay whole and in order, so loss is left to its user, who can ask which
// messages to drop. Until it is given a delay, it only passes calls on.
//
// One goroutine may read at a time, and one may write. Deadlines are those of
// the connection beneath.
type Stream struct {
	net.Conn
	delayed atomic.Bool // for good, so that no byte overtakes those in flight
	lossy   atomic.Bool
	workers sync.WaitGroup
	closed  chan struct{}

	out      chan segment
	failed   chan struct{} // closed once writeErr is set
	writeErr error

	in   chan segment // made by the reader
	head segment      // what is left of the one being read

	mu             sync.Mutex
	start          time.Time  // of the path's time
	sent, received *direction // nil until the first Set
	latest         time.Time  // of all arrivals
}

type segment struct {
	data    []byte
	arrival time.Time
	err     error // which follows the data
}

// NewStream returns a stream that owns conn.
func NewStream(conn net.Conn) *Stream {
	return &Stream{Conn: conn, closed: make(chan struct{})}
}

// Set changes the path of the bytes to come.
func (s *Stream) Set(c link.Conditions) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.start = time.Now()
	s.sent = outward(c)
	s.received = inward(c)
	s.lossy.Store(c.Loss > 0)
	if s.delayed.Load() || !c.Delays() || s.isClosed() {
		return
	}
	s.out = make(chan segment, maxSegments)
	s.failed = make(chan struct{})
	s.workers.Go(s.send)
	s.delayed.Store(true)
}

// LosesSent decides whether the path loses the next unreliable message that would be written.
func (s *Stream) LosesSent() bool { return s.loses(&s.sent) }

// LosesReceived decides whether the path loses the next unreliable message that has been read.
func (s *Stream) LosesReceived() bool { return s.loses(&s.received) }

// loses takes the field and not its value, which may only be read under the lock.
func (s *Stream) loses(d **direction) bool {
	if !s.lossy.Load() {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return (*d).loses(time.Since(s.start))
}

func (s *Stream) Read(b []byte) (int, error) {
	if !s.delayed.Load() {
		return s.Conn.Read(b)
	}
	if s.in == nil {
		s.startReceiving()
	}
	for len(s.head.data) == 0 {
		if s.head.err != nil {
			return 0, s.head.err
		}
		select {
		case s.head = <-s.in:
		case <-s.closed:
			return 0, net.ErrClosed
		}
		if wait := time.Until(s.head.arrival); wait > 0 {
			select {
			case <-time.After(wait):
			case <-s.closed:
				s.head = segment{err: net.ErrClosed}
			}
		}
	}
	n := copy(b, s.head.data)
	s.head.data = s.head.data[n:]
	return n, nil
}

func (s *Stream) Write(b []byte) (n int, _ error) {
	if !s.delayed.Load() {
		return s.Conn.Write(b)
	}
	arrival := s.nextArrival(&s.sent)
	for data := range slices.Chunk(b, segmentSize) {
		select {
		case s.out <- segment{data: bytes.Clone(data), arrival: arrival}:
			n += len(data)
		case <-s.failed:
			return n, s.writeErr
		case <-s.closed:
			return n, net.ErrClosed
		}
	}
	return n, nil
}

// Close does not wait. The bytes already written still leave, and then the
// connection closes.
func (s *Stream) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.isClosed() {
		return net.ErrClosed
	}
	close(s.closed)
	if !s.delayed.Load() {
		return s.Conn.Close()
	}
	_ = s.SetWriteDeadline(s.latest.Add(streamLinger)) // if it fails, so will the writes
	return nil
}

// Wait returns once a closed stream holds no goroutine or connection.
func (s *Stream) Wait() { s.workers.Wait() }

func (s *Stream) isClosed() bool {
	select {
	case <-s.closed:
		return true
	default:
		return false
	}
}

func (s *Stream) nextArrival(d **direction) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	arrival := s.start.Add((*d).arrival(time.Since(s.start)))
	if arrival.After(s.latest) {
		s.latest = arrival
	}
	return arrival
}

func (s *Stream) send() {
	defer func() { _ = s.Conn.Close() }()
	for s.writeErr == nil {
		var next segment
		select {
		case next = <-s.out:
		case <-s.closed:
			if len(s.out) == 0 {
				return
			}
			next = <-s.out
		}
		time.Sleep(time.Until(next.arrival))
		_, s.writeErr = s.Conn.Write(next.data)
	}
	close(s.failed)
	<-s.closed // there may be more to read
}

func (s *Stream) startReceiving() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.in = make(chan segment, maxSegments)
	if !s.isClosed() {
		s.workers.Go(s.receive)
	}
}

func (s *Stream) receive() {
	buf := make([]byte, segmentSize)
	for {
		n, err := s.Conn.Read(buf)
		select {
		case s.in <- segment{bytes.Clone(buf[:n]), s.nextArrival(&s.received), err}:
		case <-s.closed:
			return
		}
		if err != nil {
			return
		}
	}
}
