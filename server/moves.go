package server

import (
	"net/netip"

	"github.com/hindsight/hindsight/sim"
)

// followPeer takes note of the address that a guest's session comes from now. A session that
// has moved to another connection may have a new one, which may be banned.
func (h *host) followPeer(g *clientConn, peer netip.Addr) {
	if peer == g.peer {
		return
	}
	g.peer = peer
	if id, _ := g.conn.Player(); id != sim.Nobody && !g.closed {
		h.playerJoined(g.conn) // which looks for bans
	}
}
