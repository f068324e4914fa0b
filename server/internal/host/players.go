package host

import (
	"net/netip"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
)

// This file keeps track of which client has which seat, and removes those who are banned.

func (h *Host) playerJoined(conn *room.Conn) {
	id, _ := conn.Player()
	h.seats[id] = clientOf(conn)
	h.countPlayers()
	h.kickIfBanned(id) // a ban may have come since its hello
}

func (h *Host) playerResumed(conn *room.Conn) {
	id, _ := conn.Player()
	clientOf(conn).player = h.seats[id].player
	h.playerJoined(conn)
}

func (h *Host) playerLeft(conn *room.Conn) {
	id, _ := conn.Player()
	h.seats[id] = nil
	h.lastLeave = time.Now()
	h.countPlayers()
}

func (h *Host) countPlayers() {
	var players, remote int32
	for _, c := range h.seats {
		if c == nil {
			continue
		}
		players++
		if !c.local {
			remote++
		}
	}
	h.seating.stale = true
	h.players.Store(players)
	h.remotePlayers.Store(remote)
}

// updatePeer takes note of the address that a client's session comes from now. A session that
// has moved to another connection may have a new one, which may be banned.
func (h *Host) updatePeer(c *clientConn, peer netip.Addr) {
	if peer == c.peer {
		return
	}
	c.peer = peer
	if c.seated() && !c.closed {
		h.playerJoined(c.conn) // which looks for bans
	}
}

// kickBanned also reaches the seats that are held for players who have lost their connection.
func (h *Host) kickBanned() {
	for id := range h.room.Everyone().All() {
		h.kickIfBanned(id)
	}
}

func (h *Host) kickIfBanned(id sim.BodyID) {
	c := h.seats[id]
	for _, notice := range h.cfg.Admission.BanNotices(c.player, c.peer) {
		h.room.Kick(id, notice)
	}
}
