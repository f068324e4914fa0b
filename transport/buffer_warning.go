package transport

import (
	"errors"
	"net"
	"sync/atomic"
	"syscall"

	"github.com/quic-go/quic-go"
	"golang.org/x/net/ipv4"
)

// withoutBufferWarning returns conn in a form on which quic-go sets the buffers but does not
// check them. Otherwise it writes to the standard logger when they cannot grow to 7 MiB, as is
// usual. That size matters only to a server, which checks it and says so in its own log.
func withoutBufferWarning(conn net.PacketConn) net.PacketConn {
	udp, ok := conn.(quic.OOBCapablePacketConn)
	if !ok {
		return plainSocket{conn}
	}
	reader, ok := conn.(batchReader)
	if !ok {
		reader = ipv4.NewPacketConn(conn) // it reads IPv6 as well
	}
	return &uncheckedSocket{OOBCapablePacketConn: udp, batchReader: reader}
}

// A plainSocket has no file descriptor that quic-go could check.
type plainSocket struct{ net.PacketConn }

func (s plainSocket) SetReadBuffer(bytes int) error {
	if socket, ok := s.PacketConn.(resizable); ok {
		_ = socket.SetReadBuffer(bytes)
	}
	return nil
}

func (s plainSocket) SetWriteBuffer(bytes int) error {
	if socket, ok := s.PacketConn.(resizable); ok {
		_ = socket.SetWriteBuffer(bytes)
	}
	return nil
}

type batchReader interface {
	ReadBatch(messages []ipv4.Message, flags int) (int, error)
}

// An uncheckedSocket withholds its file descriptor until the send buffer has been set. quic-go
// sets the receive buffer, then the send buffer, and only then needs the descriptor, for ECN
// and the don't-fragment bit.
type uncheckedSocket struct {
	quic.OOBCapablePacketConn
	batchReader
	buffersSet atomic.Bool
}

func (s *uncheckedSocket) SyscallConn() (syscall.RawConn, error) {
	if !s.buffersSet.Load() {
		return nil, errors.New("quic-go needs the socket's descriptor before it has set the buffers")
	}
	raw, err := s.OOBCapablePacketConn.SyscallConn()
	if err != nil {
		return nil, err
	}
	return &noGSOConn{RawConn: raw}, nil
}

func (s *uncheckedSocket) SetReadBuffer(bytes int) error {
	return plainSocket{s.OOBCapablePacketConn}.SetReadBuffer(bytes)
}

func (s *uncheckedSocket) SetWriteBuffer(bytes int) error {
	s.buffersSet.Store(true)
	return plainSocket{s.OOBCapablePacketConn}.SetWriteBuffer(bytes)
}
