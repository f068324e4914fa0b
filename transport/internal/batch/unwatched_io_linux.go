package batch

import (
	"cmp"
	"net"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// This file has what an unwatchedConn does for one packet at a time, and its options.

func (c *unwatchedConn) ReadFrom(b []byte) (int, net.Addr, error) {
	var packet packetRef
	var headers [1]header
	headers[0].set(&packet, b, nil)
	var errno syscall.Errno
	err := c.Read(func(fd uintptr) bool {
		_, errno = transfer(unix.SYS_RECVMMSG, fd, headers[:])
		return errno != unix.EAGAIN
	})
	if err != nil {
		return 0, nil, err
	}
	if errno != 0 {
		return 0, nil, c.opError("read", os.NewSyscallError("recvmmsg", errno))
	}
	return int(headers[0].length), packet.peer.get(), nil
}

func (c *unwatchedConn) WriteTo(b []byte, addr net.Addr) (int, error) {
	udp, _ := addr.(*net.UDPAddr)
	n, _, err := c.WriteMsgUDP(b, nil, udp)
	return n, err
}

func (c *unwatchedConn) WriteMsgUDP(b, oob []byte, addr *net.UDPAddr) (n, oobn int, err error) {
	if addr == nil {
		return 0, 0, c.opError("write", unix.EINVAL)
	}
	var packet packetRef
	var headers [1]header
	headers[0].set(&packet, b, oob)
	packet.peer.set(addr)
	var errno syscall.Errno
	err = c.Write(func(fd uintptr) bool {
		_, errno = transfer(unix.SYS_SENDMMSG, fd, headers[:])
		return errno != unix.EAGAIN
	})
	if err != nil {
		return 0, 0, err
	}
	if errno != 0 {
		return 0, 0, c.opError("write", os.NewSyscallError("sendmsg", errno)) // the name that quic-go looks for
	}
	return len(b), len(oob), nil
}

func (c *unwatchedConn) SetReadBuffer(bytes int) error { return c.setOption(unix.SO_RCVBUF, bytes) }

func (c *unwatchedConn) SetWriteBuffer(bytes int) error { return c.setOption(unix.SO_SNDBUF, bytes) }

func (c *unwatchedConn) setOption(option, value int) error {
	var setErr error
	err := c.Control(func(fd uintptr) { setErr = unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, option, value) })
	return cmp.Or(err, c.opError("set", os.NewSyscallError("setsockopt", setErr)))
}
