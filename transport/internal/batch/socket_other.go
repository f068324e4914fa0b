//go:build !linux

package batch

import (
	"net"

	"golang.org/x/net/ipv4"
)

// A Socket reads and writes for quic-go.
type Socket struct {
	Conn
	batches *ipv4.PacketConn // it reads IPv6 as well
}

// New returns a socket on conn, which the caller keeps.
func New(conn Conn) *Socket { return &Socket{conn, ipv4.NewPacketConn(conn)} }

// ReadBatch waits for packets.
func (s *Socket) ReadBatch(batch []ipv4.Message) (int, error) { return s.batches.ReadBatch(batch, 0) }

// Flush has nothing to send.
func (*Socket) Flush() {}

// Listen opens a UDP socket.
func Listen(address string) (net.PacketConn, error) { return net.ListenPacket("udp", address) }

// AsConn returns conn if it is a socket of the kernel's, with nothing wrapped around it.
func AsConn(conn net.PacketConn) (Conn, bool) {
	udp, ok := conn.(*net.UDPConn)
	return udp, ok
}
