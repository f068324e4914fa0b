package shaper

import (
	"errors"
	"net"
	"syscall"
	"time"

	"golang.org/x/net/ipv4"

	"github.com/hindsight/hindsight/transport/internal/batch"
)

// A shapedSocket is any socket behind a Shaper.
type shapedSocket struct {
	net.PacketConn
	shaper *Shaper
}

func (s shapedSocket) ReadFrom(b []byte) (int, net.Addr, error) {
	for {
		if p, ok := s.shaper.release(); ok {
			return copy(b, p.data), p.addr, nil
		}
		n, addr, err := s.PacketConn.ReadFrom(b)
		if err != nil {
			if s.shaper.interruptedForRelease(err) {
				continue
			}
			return n, addr, err
		}
		delayed := s.shaper.delayIfShaped(packet{data: b[:n], addr: addr})
		if !delayed {
			return n, addr, nil
		}
	}
}

func (s shapedSocket) WriteTo(b []byte, addr net.Addr) (int, error) {
	if path, shaped := s.shaper.path(addr); shaped {
		return len(b), s.shaper.out.putAlong(path.out, packet{data: b, addr: addr})
	}
	return s.PacketConn.WriteTo(b, addr)
}

func (s shapedSocket) SetReadDeadline(t time.Time) error { return s.shaper.setDeadline(t) }

func (s shapedSocket) SetDeadline(t time.Time) error {
	return errors.Join(s.SetReadDeadline(t), s.SetWriteDeadline(t))
}

// A shapedUDP is a real socket behind a Shaper. It has the methods that quic-go
// looks for before it uses batched reads and ECN.
type shapedUDP struct {
	shapedSocket
	udp batch.Conn
}

func (s shapedUDP) SyscallConn() (syscall.RawConn, error) { return s.udp.SyscallConn() }

func (s shapedUDP) SetReadBuffer(bytes int) error { return s.udp.SetReadBuffer(bytes) }

func (s shapedUDP) SetWriteBuffer(bytes int) error { return s.udp.SetWriteBuffer(bytes) }

// WriteMsgUDP gives one fate to the packets that one call sends as segments.
func (s shapedUDP) WriteMsgUDP(b, oob []byte, addr *net.UDPAddr) (n, oobn int, err error) {
	if path, shaped := s.shaper.path(addr); shaped {
		return len(b), len(oob), s.shaper.out.putAlong(path.out, packet{b, oob, addr})
	}
	return s.shaper.batches.WriteMsgUDP(b, oob, addr)
}

func (s shapedUDP) ReadMsgUDP(b, oob []byte) (n, oobn, flags int, addr *net.UDPAddr, err error) {
	one := []ipv4.Message{{Buffers: [][]byte{b}, OOB: oob}}
	if _, err := s.ReadBatch(one, 0); err != nil {
		return 0, 0, 0, nil, err
	}
	return one[0].N, one[0].NN, one[0].Flags, one[0].Addr.(*net.UDPAddr), nil
}

// ReadBatch keeps quic-go from reading the file descriptor behind our back. Each
// message must have one buffer.
func (s shapedUDP) ReadBatch(batch []ipv4.Message, _ int) (int, error) {
	for {
		if p, ok := s.shaper.release(); ok {
			fill(&batch[0], p)
			return 1, nil
		}
		n, err := s.shaper.batches.ReadBatch(batch)
		if err != nil {
			if s.shaper.interruptedForRelease(err) {
				continue
			}
			return 0, err
		}
		passed := 0
		for i := range n {
			m := &batch[i]
			p := packet{m.Buffers[0][:m.N], m.OOB[:m.NN], m.Addr}
			if s.shaper.delayIfShaped(p) {
				continue
			}
			if passed < i {
				fill(&batch[passed], p) // by copying, because quic-go knows its buffers by position
			}
			passed++
		}
		if passed > 0 {
			return passed, nil
		}
	}
}

func fill(m *ipv4.Message, p packet) {
	m.N = copy(m.Buffers[0], p.data)
	m.NN = copy(m.OOB, p.control)
	m.Flags = 0
	m.Addr = p.addr
}
