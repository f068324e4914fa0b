package batch

import (
	"net"
	"syscall"
)

// A Conn is a UDP socket of the kernel's.
type Conn interface {
	net.PacketConn
	syscall.Conn
	SetReadBuffer(bytes int) error
	SetWriteBuffer(bytes int) error
	WriteMsgUDP(b, oob []byte, addr *net.UDPAddr) (n, oobn int, err error)
}
