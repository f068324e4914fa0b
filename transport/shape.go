package transport

import (
	"net"
	"sync"

	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/shaper"
)

// A udpPath is one connection's entry in its listener's shaper.
type udpPath struct {
	mu     sync.Mutex
	shaper *shaper.Shaper // nil at a client, and once the connection has ended
	peer   net.Addr       // nil until it is shaped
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
	p.shaper = nil
	p.peer = nil
}

// Shape acts beneath QUIC, on the packets of the peer's present address.
func (s *webSession) Shape(c link.Conditions) bool { return s.path.set(s.conn.RemoteAddr(), c) }
