package batch

import (
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

func bufferSizes(conn net.PacketConn) (sizes Buffers, known bool) {
	withDescriptor(conn, func(fd int) {
		receive, receiveErr := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF)
		send, sendErr := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUF)
		sizes = Buffers{Receive: receive, Send: send}
		known = receiveErr == nil && sendErr == nil
	})
	return sizes, known
}

// forceBuffers passes the system's limit, which only a process with CAP_NET_ADMIN may do.
func forceBuffers(conn *net.UDPConn) {
	sizes, _ := bufferSizes(conn)
	withDescriptor(conn, func(fd int) {
		if sizes.Receive < BufferBytes {
			_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUFFORCE, BufferBytes)
		}
		if sizes.Send < BufferBytes {
			_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUFFORCE, BufferBytes)
		}
	})
}

// withDescriptor calls f, unless the socket is closed or has no file descriptor.
func withDescriptor(conn net.PacketConn, f func(fd int)) {
	socket, ok := conn.(syscall.Conn)
	if !ok {
		return
	}
	if raw, err := socket.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { f(int(fd)) })
	}
}
