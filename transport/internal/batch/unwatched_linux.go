package batch

import (
	"errors"
	"net"
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// writeRetry is how often a write that waits for room looks whether the socket has been closed.
const writeRetry = 10 * time.Millisecond

// Listen opens a UDP socket that wakes the process only while a read waits for it.
//
// Go watches an ordinary socket for as long as it is open, so each packet that arrives
// wakes an idle thread, even while the reader pauses.
func Listen(address string) (net.PacketConn, error) {
	ordinary, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, err
	}
	defer func() { _ = ordinary.Close() }() // which ends Go's watch, and leaves the copy open
	c, err := newUnwatchedConn(ordinary.(*net.UDPConn))
	if err != nil {
		return nil, &net.OpError{Op: "listen", Net: "udp", Addr: ordinary.LocalAddr(), Err: err}
	}
	return c, nil
}

// AsConn returns conn if it is a socket of the kernel's, with nothing wrapped around it.
func AsConn(conn net.PacketConn) (Conn, bool) {
	switch conn := conn.(type) {
	case *net.UDPConn:
		return conn, true
	case *unwatchedConn:
		return conn, true
	}
	return nil, false
}

// An unwatchedConn is a socket that Go's poller does not know. That watches an epoll instance
// in its place, which has the socket only while a read waits.
//
// It is its own [syscall.RawConn]. The socket is used only within calls on epoll, whose Close waits for them.
type unwatchedConn struct {
	socket   int
	local    net.Addr
	epoll    *os.File
	epollRaw syscall.RawConn

	reading  sync.Mutex // guards the next three
	read     func(fd uintptr) (done bool)
	watching bool
	watchErr error

	writing sync.Mutex // guards the next two
	write   func(fd uintptr) (done bool)
	written bool

	tryReadFunc, tryWriteFunc func(epoll uintptr) bool // bound once
}

func newUnwatchedConn(ordinary *net.UDPConn) (*unwatchedConn, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("epoll_create1", err)
	}
	_ = unix.SetNonblock(epoll, true) // so that Go polls it; it fails only for a bad descriptor
	c := &unwatchedConn{local: ordinary.LocalAddr(), epoll: os.NewFile(uintptr(epoll), "epoll")}
	c.epollRaw, _ = c.epoll.SyscallConn() // it fails only for a nil file
	c.tryReadFunc = c.tryRead
	c.tryWriteFunc = c.tryWrite

	raw, _ := ordinary.SyscallConn() // likewise
	var dupErr error
	err = raw.Control(func(fd uintptr) { c.socket, dupErr = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	if err != nil || dupErr != nil {
		return nil, errors.Join(err, os.NewSyscallError("fcntl", dupErr), c.epoll.Close())
	}
	return c, nil
}

func (c *unwatchedConn) Close() error {
	if err := c.epoll.Close(); err != nil {
		return c.opError("close", net.ErrClosed)
	}
	return c.opError("close", os.NewSyscallError("close", unix.Close(c.socket)))
}

func (c *unwatchedConn) LocalAddr() net.Addr { return c.local }

func (c *unwatchedConn) SyscallConn() (syscall.RawConn, error) { return c, nil }

func (c *unwatchedConn) SetDeadline(t time.Time) error {
	return c.waitError("set", c.epoll.SetDeadline(t))
}

func (c *unwatchedConn) SetReadDeadline(t time.Time) error {
	return c.waitError("set", c.epoll.SetReadDeadline(t))
}

func (c *unwatchedConn) SetWriteDeadline(t time.Time) error {
	return c.waitError("set", c.epoll.SetWriteDeadline(t))
}

func (c *unwatchedConn) Control(f func(fd uintptr)) error {
	return c.waitError("control", c.epollRaw.Control(func(uintptr) { f(uintptr(c.socket)) }))
}

func (c *unwatchedConn) Read(f func(fd uintptr) (done bool)) error {
	c.reading.Lock()
	defer c.reading.Unlock()
	c.read = f
	c.watchErr = nil
	if err := c.epollRaw.Read(c.tryReadFunc); err != nil {
		return c.waitError("read", err)
	}
	return c.opError("read", os.NewSyscallError("epoll_ctl", c.watchErr))
}

// tryRead has the socket watched from when it is found empty until a read succeeds.
func (c *unwatchedConn) tryRead(epoll uintptr) (done bool) {
	done = c.read(uintptr(c.socket))
	switch {
	case done && c.watching:
		_ = unix.EpollCtl(int(epoll), unix.EPOLL_CTL_DEL, c.socket, nil) // it fails only if the socket is not there
		c.watching = false
	case !done && !c.watching:
		c.watchErr = unix.EpollCtl(int(epoll), unix.EPOLL_CTL_ADD, c.socket, &unix.EpollEvent{Events: unix.EPOLLIN})
		c.watching = c.watchErr == nil
		return !c.watching
	}
	return done
}

func (c *unwatchedConn) Write(f func(fd uintptr) (done bool)) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.write = f
	for c.written = false; !c.written; {
		if err := c.epollRaw.Write(c.tryWriteFunc); err != nil {
			return c.waitError("write", err)
		}
	}
	return nil
}

// tryWrite waits in the kernel if the socket's buffer is full, which is rare.
func (c *unwatchedConn) tryWrite(uintptr) bool {
	c.written = c.write(uintptr(c.socket))
	if !c.written {
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(c.socket), Events: unix.POLLOUT}}, int(writeRetry.Milliseconds()))
	}
	return true
}

// waitError words an error from epoll as an ordinary socket would. Unless it is a deadline, that has been closed.
func (c *unwatchedConn) waitError(op string, err error) error {
	if err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
		err = net.ErrClosed
	}
	return c.opError(op, err)
}

func (c *unwatchedConn) opError(op string, err error) error {
	if err == nil {
		return nil
	}
	return &net.OpError{Op: op, Net: "udp", Source: c.local, Err: err}
}
