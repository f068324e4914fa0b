package batch

import (
	"encoding/binary"
	"net"
	"runtime"
	"sync"

	"golang.org/x/sys/unix"
)

const writeBatch = 32

type writer struct {
	mu      sync.Mutex
	headers [writeBatch]header
	packets [writeBatch]packetRef
	call    func(fd uintptr) bool // send, bound once

	bytes        []byte // of the queued packets and their control messages
	queued, sent int
}

// WriteMsgUDP sends a packet with those that other goroutines have ready, and waits for no
// others. One that the kernel refuses is lost without a word, as it could be further on.
func (s *Socket) WriteMsgUDP(b, oob []byte, addr *net.UDPAddr) (n, oobn int, err error) {
	w := &s.out
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.add(b, oob, addr) {
		s.flush()
		return s.conn.WriteMsgUDP(b, oob, addr)
	}
	switch w.queued {
	case 1: // the first writer lets the others run, and then sends for all
		w.mu.Unlock()
		runtime.Gosched()
		w.mu.Lock()
		s.flush()
	case writeBatch:
		s.flush()
	}
	return len(b), len(oob), nil
}

// Flush returns once all that has been written has left.
func (s *Socket) Flush() {
	s.out.mu.Lock()
	defer s.out.mu.Unlock()
	s.flush()
}

func (s *Socket) flush() {
	if w := &s.out; w.queued > 0 {
		_ = s.raw.Write(w.call) // if the socket is closed, its reader says so
		w.bytes = w.bytes[:0]
		w.queued = 0
		w.sent = 0
	}
}

// add queues a copy of one packet. It refuses several that the kernel is to cut apart,
// because not every device can, and quic-go must get that error to stop asking.
func (w *writer) add(b, oob []byte, addr *net.UDPAddr) bool {
	bytes := w.bytes
	for len(oob) > 0 {
		h, body, remaining, err := unix.ParseOneSocketControlMessage(oob)
		switch {
		case err != nil:
			return false
		case h.Level != unix.IPPROTO_UDP || h.Type != unix.UDP_SEGMENT:
			bytes = append(bytes, oob[:len(oob)-len(remaining)]...)
		case len(b) > int(binary.NativeEndian.Uint16(body)):
			return false
		}
		oob = remaining
	}
	control := bytes[len(w.bytes):]
	e := &w.packets[w.queued]
	bytes = append(bytes, b...)
	w.bytes = bytes
	w.headers[w.queued].set(e, bytes[len(bytes)-len(b):], control)
	e.peer.set(addr)
	w.queued++
	return true
}

func (w *writer) send(fd uintptr) (done bool) {
	for w.sent < w.queued {
		switch n, errno := transfer(unix.SYS_SENDMMSG, fd, w.headers[w.sent:w.queued]); errno {
		case 0:
			w.sent += n
		case unix.EAGAIN:
			return false
		default:
			w.sent++
		}
	}
	return true
}
