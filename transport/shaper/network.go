package shaper

import (
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/hindsight/hindsight/transport/link"
)

// networkPort is the port of every endpoint. They differ in their IP address.
const networkPort = 4433

// A Network is a perfect UDP network in memory. Unlike real sockets, its
// endpoints let the clock of a testing/synctest bubble advance. The zero value
// is an empty network.
type Network struct {
	mu        sync.Mutex
	endpoints map[netip.AddrPort]*endpoint
	last      netip.Addr
}

// Listen adds an endpoint. Its address is a *net.UDPAddr in 127.0.0.0/8 that no
// other endpoint has had. Packets to an address that nobody holds vanish.
func (n *Network) Listen() net.PacketConn {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.endpoints == nil {
		n.endpoints = make(map[netip.AddrPort]*endpoint)
		n.last = netip.AddrFrom4([4]byte{127, 0, 0, 0})
	}
	n.last = n.last.Next()
	addr := netip.AddrPortFrom(n.last, networkPort)
	e := &endpoint{network: n, addr: net.UDPAddrFromAddrPort(addr), in: newDelayLine(time.Now(), inward(link.Conditions{}))}
	n.endpoints[addr] = e
	return e
}

// InMemory reports whether a socket is an endpoint of a Network.
func InMemory(socket net.PacketConn) bool {
	_, ok := socket.(*endpoint)
	return ok
}

// find returns the open endpoint at addr, or nil.
func (n *Network) find(addr net.Addr) *endpoint {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.endpoints[addrPort(addr)]
}

type endpoint struct {
	network *Network
	addr    *net.UDPAddr
	in      *delayLine
}

func (e *endpoint) ReadFrom(b []byte) (int, net.Addr, error) { return e.in.read(b) }

func (e *endpoint) WriteTo(b []byte, addr net.Addr) (int, error) {
	if e.network.find(e.addr) == nil {
		return 0, net.ErrClosed
	}
	if to := e.network.find(addr); to != nil {
		_ = to.in.put(b, e.addr) // a UDP sender never learns that the receiver closed
	}
	return len(b), nil
}

func (e *endpoint) Close() error {
	e.in.close()
	e.network.mu.Lock()
	defer e.network.mu.Unlock()
	delete(e.network.endpoints, e.addr.AddrPort())
	return nil
}

func (e *endpoint) LocalAddr() net.Addr { return e.addr }

func (e *endpoint) SetDeadline(t time.Time) error { return e.SetReadDeadline(t) }

func (e *endpoint) SetReadDeadline(t time.Time) error {
	e.in.setDeadline(t)
	return nil
}

// SetWriteDeadline has nothing to do, because writes never block.
func (e *endpoint) SetWriteDeadline(time.Time) error { return nil }
