package transport

import (
	"net"

	"github.com/hindsight/hindsight/transport/internal/batch"
)

// SocketBufferBytes is the size that QUIC wants for each of a server socket's two kernel buffers.
// With less, packets are dropped whenever the process is not scheduled for a moment.
const SocketBufferBytes = 7 << 20

// SocketBuffers are the sizes of a socket's kernel buffers in bytes, as the kernel reports them.
type SocketBuffers struct{ Receive, Send int }

// TooSmall reports whether either is under SocketBufferBytes.
func (b SocketBuffers) TooSmall() bool { return min(b.Receive, b.Send) < SocketBufferBytes }

// resizable is a socket whose kernel buffers can be set.
type resizable interface {
	SetReadBuffer(bytes int) error
	SetWriteBuffer(bytes int) error
}

// GrowBuffers raises a socket's buffers toward SocketBufferBytes, and returns what they then are.
// known is false for a socket in memory, and on a system that cannot be asked.
func GrowBuffers(conn net.PacketConn) (sizes SocketBuffers, known bool) {
	socket, ok := conn.(resizable)
	if !ok {
		return SocketBuffers{}, false
	}
	sizes, _ = bufferSizes(conn)
	// Linux caps a request without an error, so only the sizes afterwards tell.
	if sizes.Receive < SocketBufferBytes {
		_ = socket.SetReadBuffer(SocketBufferBytes)
	}
	if sizes.Send < SocketBufferBytes {
		_ = socket.SetWriteBuffer(SocketBufferBytes)
	}
	if udp, ok := batch.AsConn(conn); ok {
		forceBuffers(udp)
	}
	return bufferSizes(conn)
}
