package transport

import (
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

func bufferSizes(conn net.PacketConn) (sizes SocketBuffers, known bool) {
	withDescriptor(conn, func(fd int) {
		receive, receiveErr := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF)
		send, sendErr := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUF)
		sizes = SocketBuffers{Receive: receive, Send: send}
		known = receiveErr == nil && sendErr == nil
	})
	return sizes, known
}

// forceBuffers passes the system's limit, which only a process with CAP_NET_ADMIN may do.
func forceBuffers(conn net.PacketConn) {
	sizes, _ := bufferSizes(conn)
	withDescriptor(conn, func(fd int) {
		if sizes.Receive < SocketBufferBytes {
			_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUFFORCE, SocketBufferBytes)
		}
		if sizes.Send < SocketBufferBytes {
			_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUFFORCE, SocketBufferBytes)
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
