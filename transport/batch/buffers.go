package batch

import "net"

// BufferBytes is the size that QUIC wants for each of a server socket's two kernel buffers.
// With less, packets are dropped whenever the process is not scheduled for a moment.
const BufferBytes = 7 << 20

// Buffers are the sizes of a socket's kernel buffers in bytes, as the kernel reports them.
type Buffers struct{ Receive, Send int }

// TooSmall reports whether either is under BufferBytes.
func (b Buffers) TooSmall() bool { return min(b.Receive, b.Send) < BufferBytes }

// Resizable is a socket whose kernel buffers can be set.
type Resizable interface {
	SetReadBuffer(bytes int) error
	SetWriteBuffer(bytes int) error
}

// GrowBuffers raises a socket's buffers toward BufferBytes, and returns what they then are.
// known is false for a socket in memory, and on a system that cannot be asked.
func GrowBuffers(conn net.PacketConn) (sizes Buffers, known bool) {
	socket, ok := conn.(Resizable)
	if !ok {
		return Buffers{}, false
	}
	sizes, _ = bufferSizes(conn)
	// Linux caps a request without an error, so only the sizes afterwards tell.
	if sizes.Receive < BufferBytes {
		_ = socket.SetReadBuffer(BufferBytes)
	}
	if sizes.Send < BufferBytes {
		_ = socket.SetWriteBuffer(BufferBytes)
	}
	if udp, ok := conn.(*net.UDPConn); ok {
		forceBuffers(udp)
	}
	return bufferSizes(conn)
}
