package shaper

import (
	"net"
	"sync"
	"time"

	"github.com/hindsight/hindsight/transport/link"
)

// maxPacket is the most that UDP can carry, in bytes.
const maxPacket = 1 << 16

// Shape applies c to all that conn sends and receives, in real time or in a
// testing/synctest bubble. A perfect link returns conn itself.
//
// The result owns conn. Its Close waits for the packets already sent to leave,
// since closing a socket does not call packets back from a real network either.
func Shape(conn net.PacketConn, c link.Conditions) net.PacketConn {
	if c.Perfect() {
		return conn
	}
	start := time.Now()
	s := &shaped{conn: conn, out: newDelayLine(start, outward(c)), in: newDelayLine(start, inward(c))}
	s.sending.Go(s.send)
	s.receiving.Go(s.receive)
	return s
}

type shaped struct {
	conn               net.PacketConn
	out, in            *delayLine
	sending, receiving sync.WaitGroup
}

func (s *shaped) ReadFrom(b []byte) (int, net.Addr, error) { return s.in.read(b) }

func (s *shaped) WriteTo(b []byte, addr net.Addr) (int, error) {
	if err := s.out.put(b, addr); err != nil {
		return 0, err
	}
	return len(b), nil
}

func (s *shaped) Close() error {
	s.in.close()
	s.out.seal(net.ErrClosed)
	s.sending.Wait()
	err := s.conn.Close()
	s.receiving.Wait()
	return err
}

func (s *shaped) LocalAddr() net.Addr { return s.conn.LocalAddr() }

func (s *shaped) SetDeadline(t time.Time) error { return s.SetReadDeadline(t) }

func (s *shaped) SetReadDeadline(t time.Time) error {
	s.in.setDeadline(t)
	return nil
}

// SetWriteDeadline has nothing to do, because writes never block.
func (s *shaped) SetWriteDeadline(time.Time) error { return nil }

func (s *shaped) send() {
	for {
		p, err := s.out.take()
		if err != nil {
			return
		}
		// The sender has long moved on: a failed write is one more lost packet.
		_, _ = s.conn.WriteTo(p.data, p.addr)
	}
}

func (s *shaped) receive() {
	buf := make([]byte, maxPacket)
	for {
		n, addr, err := s.conn.ReadFrom(buf)
		if err != nil {
			s.in.seal(err)
			return
		}
		if s.in.put(buf[:n], addr) != nil {
			return
		}
	}
}
