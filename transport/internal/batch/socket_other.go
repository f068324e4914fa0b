//go:build !linux

package batch

import (
	"net"

	"golang.org/x/net/ipv4"
)

// A Socket reads and writes for quic-go.
type Socket struct {
	*net.UDPConn
	batches *ipv4.PacketConn // it reads IPv6 as well
}

// New returns a socket on conn, which the caller keeps.
func New(conn *net.UDPConn) *Socket { return &Socket{conn, ipv4.NewPacketConn(conn)} }

// ReadBatch waits for packets.
func (s *Socket) ReadBatch(batch []ipv4.Message) (int, error) { return s.batches.ReadBatch(batch, 0) }

// Flush has nothing to send.
func (*Socket) Flush() {}
