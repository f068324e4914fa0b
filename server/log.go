package server

import (
	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/room"
)

// logHooks returns hooks that log what happens in the room.
func (h *host) logHooks() room.Hooks {
	return room.Hooks{Joined: h.joined, Resumed: h.resumed, Left: h.left, Refused: h.refused}
}

func (h *host) joined(c *room.Conn) {
	withClient(h.info(clientOf(c)), clientOf(c)).Int32("players", h.players.Load()).Msg("joined")
}

func (h *host) resumed(c *room.Conn) { withClient(h.info(clientOf(c)), clientOf(c)).Msg("resumed") }

func (h *host) left(c *room.Conn) {
	withClient(h.info(clientOf(c)), clientOf(c)).Int32("players", h.players.Load()).Dict("refused", refusalCounts(c.Refusals())).Msg("left")
}

// refused logs the first refusal of each kind on a connection. The rest are in
// the counts when it leaves.
func (h *host) refused(c *room.Conn, why room.Refusal) {
	switch {
	case why.Routine() || c.Refusals()[why] > 1:
	case why == room.BadTicket || why == room.Banned || why == room.Unavailable: // which vet has logged
	default:
		withClient(h.warn(clientOf(c)), clientOf(c)).Stringer("reason", why).Msg("refused a message")
	}
}

func withClient(e *zerolog.Event, g *clientConn) *zerolog.Event {
	if g.player != "" {
		e.Str("id", g.player)
	}
	if g.conn == nil { // the room is too full even to open it
		return e
	}
	if id, name := g.conn.Player(); name != "" {
		e.Uint8("player", uint8(id)).Str("name", name)
	}
	return e
}

func refusalCounts(refusals room.Refusals) *zerolog.Event {
	dict := zerolog.Dict()
	for why, count := range refusals {
		if count > 0 {
			dict.Uint64(room.Refusal(why).String(), count)
		}
	}
	return dict
}

func (h *host) info(g *clientConn) *zerolog.Event {
	return h.server.log.Limited(g.peer, h.log.Info)
}

func (h *host) warn(g *clientConn) *zerolog.Event {
	return h.server.log.Limited(g.peer, h.log.Warn)
}
