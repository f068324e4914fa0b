package transport

import (
	"net"

	"github.com/hindsight/hindsight/transport/shaper"
)

// A Network is a perfect UDP network in memory, for tests. Unlike real sockets, its endpoints
// let the clock of a testing/synctest bubble advance. The zero value is an empty network.
type Network struct{ endpoints shaper.Network }

// Listen adds an endpoint, at an address in 127.0.0.0/8 that no other has had. It serves as
// a server's socket, or as a client's [DialConfig.Conn].
func (n *Network) Listen() net.PacketConn { return n.endpoints.Listen() }
