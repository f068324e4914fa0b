package batch

import (
	"net"
	"os"
	"syscall"
	"time"

	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"
)

const (
	readBatch = 8 // as many as quic-go asks for
	// readPause is how long a socket is left alone once it has been emptied, so that the next
	// packets are handled together. One that comes later than that is read at once.
	readPause = time.Millisecond
	// After this many packets in a row there is no pause: they are a group already, and
	// at that rate a small receive buffer could overflow.
	busyRun = 64
)

type reader struct {
	headers [readBatch]header
	packets [readBatch]packetRef
	call    func(fd uintptr) bool // receive, bound once

	want, got int
	errno     syscall.Errno

	run    int // packets since the socket was last empty
	resume time.Time

	peers addressCache
}

// maxCachedAddresses bounds an addressCache, which is emptied when it is full.
const maxCachedAddresses = 4096

// An addressCache spares an allocation for each packet. Nobody may change the addresses that it returns.
type addressCache map[sockaddr]*net.UDPAddr

func (c addressCache) get(peer *sockaddr) *net.UDPAddr {
	addr := c[*peer]
	if addr == nil {
		if len(c) == maxCachedAddresses {
			clear(c)
		}
		addr = peer.get()
		c[*peer] = addr
	}
	return addr
}

// ReadBatch waits for packets. Each message must have one buffer.
func (s *Socket) ReadBatch(batch []ipv4.Message) (int, error) {
	r := &s.in
	if r.run == 0 {
		time.Sleep(time.Until(r.resume))
	}
	r.want = min(len(batch), readBatch)
	for i := range r.want {
		r.headers[i].set(&r.packets[i], batch[i].Buffers[0], batch[i].OOB)
	}
	if err := s.raw.Read(r.call); err != nil {
		return 0, err
	}
	if r.errno != 0 {
		return 0, &net.OpError{Op: "read", Net: "udp", Source: s.conn.LocalAddr(), Err: os.NewSyscallError("recvmmsg", r.errno)}
	}
	for i := range r.got {
		m := &batch[i]
		h := &r.headers[i]
		m.N = int(h.length)
		m.NN = int(h.Controllen)
		m.Flags = int(h.Flags)
		m.Addr = r.peers.get(&r.packets[i].peer)
	}
	r.run += r.got
	if r.got < r.want {
		if r.run < busyRun {
			r.resume = time.Now().Add(readPause)
		}
		r.run = 0
	}
	return r.got, nil
}

func (r *reader) receive(fd uintptr) (done bool) {
	r.got, r.errno = transfer(unix.SYS_RECVMMSG, fd, r.headers[:r.want])
	return r.errno != unix.EAGAIN
}
