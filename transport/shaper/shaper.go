package shaper

import (
	"bytes"
	"errors"
	"maps"
	"net"
	"net/netip"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hindsight/hindsight/transport/internal/batch"
	"github.com/hindsight/hindsight/transport/link"
)

// A Shaper gives chosen peers of one socket a path each, which can change at any
// time. The packets of other peers pass straight through. All shaped peers share
// one bound on the packets in flight.
type Shaper struct {
	socket  net.PacketConn
	batches *batch.Socket                           // or nil, if that is no real one
	paths   atomic.Pointer[map[netip.AddrPort]path] // replaced whole, under mu

	out     *delayLine
	sending sync.WaitGroup

	in *Queue[packet] // belongs to the socket's one reader

	mu          sync.Mutex
	pathsMade   uint64
	deadline    time.Time // the owner's, for reads
	nextRelease time.Time // the next arrival from in, which also interrupts a read
}

// A path is the two directions to and from one peer.
type path struct{ out, in *direction }

// NewShaper returns a shaper, and the socket to use in place of conn, which only
// one goroutine may read at a time. The caller keeps conn, and closes it after
// the shaper.
func NewShaper(conn net.PacketConn) (*Shaper, net.PacketConn) {
	s := &Shaper{socket: conn, out: newDelayLine(time.Now(), nil), in: new(Queue[packet])}
	s.paths.Store(&map[netip.AddrPort]path{})
	s.sending.Go(s.send)
	plain := shapedSocket{conn, s}
	if udp, ok := batch.AsConn(conn); ok {
		s.batches = batch.New(udp)
		return s, shapedUDP{plain, udp}
	}
	return s, plain
}

// Set applies c to a peer's packets from now on, in both directions. A perfect
// link forgets the peer. The seed is not used: each path gets its own.
func (s *Shaper) Set(peer net.Addr, c link.Conditions) {
	s.mu.Lock()
	defer s.mu.Unlock()
	paths := maps.Clone(*s.paths.Load())
	s.pathsMade++
	c.Seed = s.pathsMade
	paths[addrPort(peer)] = path{outward(c), inward(c)}
	if c.Perfect() {
		delete(paths, addrPort(peer))
	}
	s.paths.Store(&paths)
}

// Close waits for the packets already sent to leave.
func (s *Shaper) Close() {
	s.out.seal(net.ErrClosed)
	s.sending.Wait()
	if s.batches != nil {
		s.batches.Flush()
	}
}

func (s *Shaper) path(peer net.Addr) (p path, shaped bool) {
	if paths := *s.paths.Load(); len(paths) > 0 {
		p, shaped = paths[addrPort(peer)]
	}
	return p, shaped
}

func (s *Shaper) send() {
	udp, _ := batch.AsConn(s.socket)
	for {
		p, err := s.out.take()
		if err != nil {
			return
		}
		// The sender has long moved on: a failed write is one more lost packet.
		if len(p.control) > 0 {
			_, _, _ = udp.WriteMsgUDP(p.data, p.control, p.addr.(*net.UDPAddr))
		} else {
			_, _ = s.socket.WriteTo(p.data, p.addr)
		}
	}
}

// delayIfShaped takes a copy of a packet that has been read, if its peer is shaped.
func (s *Shaper) delayIfShaped(p packet) bool {
	path, shaped := s.path(p.addr)
	if shaped {
		s.in.pushAlong(path.in, time.Since(s.out.start), packet{bytes.Clone(p.data), bytes.Clone(p.control), p.addr})
	}
	return shaped
}

// release returns a held packet that is due. Without one, it sees to it that a
// read of the socket ends when the next is.
func (s *Shaper) release() (packet, bool) {
	var next time.Time
	if arrival, held := s.in.NextArrival(); held {
		if p, due := s.in.Pop(time.Since(s.out.start)); due {
			return p, true
		}
		next = s.out.start.Add(arrival)
	}
	if !next.Equal(s.nextRelease) { // only the reader writes it
		s.mu.Lock()
		defer s.mu.Unlock()
		s.nextRelease = next
		_ = s.applyDeadline() // if the socket is closed, the read says so
	}
	return packet{}, false
}

// interruptedForRelease reports whether a read failed only because a held packet is due.
func (s *Shaper) interruptedForRelease(err error) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return errors.Is(err, os.ErrDeadlineExceeded) && (s.deadline.IsZero() || time.Now().Before(s.deadline))
}

func (s *Shaper) setDeadline(t time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deadline = t
	return s.applyDeadline()
}

func (s *Shaper) applyDeadline() error {
	if s.nextRelease.IsZero() || !s.deadline.IsZero() && s.deadline.Before(s.nextRelease) {
		return s.socket.SetReadDeadline(s.deadline)
	}
	return s.socket.SetReadDeadline(s.nextRelease)
}

// addrPort gives an IPv4 address one form, whichever a socket reports.
func addrPort(addr net.Addr) netip.AddrPort {
	udp, _ := addr.(*net.UDPAddr)
	key := udp.AddrPort()
	return netip.AddrPortFrom(key.Addr().Unmap(), key.Port())
}
