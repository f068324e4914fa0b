package batch

import (
	"encoding/binary"
	"net"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Socket reads and writes for quic-go. One goroutine may read at a time, and any may write.
type Socket struct {
	conn Conn
	raw  syscall.RawConn
	in   reader
	out  writer
}

// New returns a socket on conn, which the caller keeps.
func New(conn Conn) *Socket {
	s := &Socket{conn: conn}
	s.raw, _ = conn.SyscallConn() // it fails only for a nil conn
	s.in.peers = addressCache{}
	s.in.call = s.in.receive
	s.out.call = s.out.send
	return s
}

// header is the kernel's struct mmsghdr.
type header struct {
	unix.Msghdr
	length uint32
}

// packetRef is what a header points to.
type packetRef struct {
	data unix.Iovec
	peer sockaddr
}

func (h *header) set(e *packetRef, data, control []byte) {
	e.data.Base = unsafe.SliceData(data)
	e.data.SetLen(len(data))
	h.Msghdr = unix.Msghdr{Name: &e.peer[0], Namelen: uint32(len(e.peer)), Iov: &e.data, Iovlen: 1, Control: unsafe.SliceData(control)}
	h.SetControllen(len(control))
}

// transfer calls recvmmsg or sendmmsg. The socket never blocks, so the scheduler is not told:
// that would wake its monitor thread, which then polls every 20 µs.
func transfer(call, fd uintptr, headers []header) (int, syscall.Errno) {
	n, _, errno := unix.RawSyscall6(call, fd, uintptr(unsafe.Pointer(&headers[0])), uintptr(len(headers)), 0, 0, 0)
	return int(n), errno
}

// sockaddr is a struct sockaddr_in or sockaddr_in6. Both begin with the family and the port.
type sockaddr [unix.SizeofSockaddrInet6]byte

// set fills in an address. A socket for both families sends to either kind.
func (a *sockaddr) set(addr *net.UDPAddr) {
	*a = sockaddr{}
	binary.BigEndian.PutUint16(a[2:], uint16(addr.Port))
	if ip := addr.IP.To4(); ip != nil {
		binary.NativeEndian.PutUint16(a[:], unix.AF_INET)
		copy(a[4:], ip)
	} else {
		binary.NativeEndian.PutUint16(a[:], unix.AF_INET6)
		copy(a[8:], addr.IP)
		binary.NativeEndian.PutUint32(a[24:], scopeOf(addr.Zone))
	}
}

// scopeOf returns the index of the interface that a zone names or numbers, or 0.
func scopeOf(zone string) uint32 {
	if zone == "" {
		return 0
	}
	if index, err := strconv.ParseUint(zone, 10, 32); err == nil {
		return uint32(index)
	}
	if device, err := net.InterfaceByName(zone); err == nil {
		return uint32(device.Index)
	}
	return 0
}

func (a *sockaddr) get() *net.UDPAddr {
	var both struct { // in one allocation
		addr net.UDPAddr
		ip   [net.IPv6len]byte
	}
	addr := &both.addr
	addr.Port = int(binary.BigEndian.Uint16(a[2:]))
	if binary.NativeEndian.Uint16(a[:]) == unix.AF_INET {
		addr.IP = append(both.ip[:0], a[4:8]...)
		return addr
	}
	addr.IP = append(both.ip[:0], a[8:24]...)
	if scope := binary.NativeEndian.Uint32(a[24:]); scope != 0 {
		addr.Zone = strconv.Itoa(int(scope))
	}
	return addr
}
