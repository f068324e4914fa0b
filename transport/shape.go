package transport

import (
	"errors"
	"net"
	"sync"

	"github.com/hindsight/hindsight/transport/link"
)

// Shape impairs the link of a session that a [Listener] has accepted, in both
// directions, until the next call or the session's end. The zero Conditions
// restore it. [Stats] then measures the link as it would a real one.
//
// WebTransport is shaped beneath QUIC, at the peer's present address.
// WebSocket has its bytes delayed, and loses only datagrams: nothing waits for
// a retransmission, as it would on a TCP connection that really lost packets.
func Shape(s Session, c link.Conditions) error {
	if s, ok := s.(interface{ shape(link.Conditions) bool }); ok && s.shape(c) {
		return nil
	}
	return errors.New("the session has no link to shape")
}

// A udpPath is one connection's place in its listener's shaper.
type udpPath struct {
	mu     sync.Mutex
	shaper *link.Shaper // nil at a client, and once the connection has ended
	peer   net.Addr     // nil until it is shaped
}

func (p *udpPath) set(peer net.Addr, c link.Conditions) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shaper == nil {
		return false
	}
	if p.peer != nil && p.peer.String() != peer.String() {
		p.shaper.Set(p.peer, link.Conditions{})
	}
	p.peer = peer
	p.shaper.Set(peer, c)
	return true
}

// end leaves the address clean for whoever has it next.
func (p *udpPath) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.peer != nil {
		p.shaper.Set(p.peer, link.Conditions{})
	}
	p.shaper, p.peer = nil, nil
}

func (s *webSession) shape(c link.Conditions) bool { return s.path.set(s.conn.RemoteAddr(), c) }
