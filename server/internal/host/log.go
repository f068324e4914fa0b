package host

import (
	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
)

// clientLogHooks returns hooks that log the joins, departures and refused messages of clients.
func (h *Host) clientLogHooks() room.Hooks {
	return room.Hooks{Joined: h.logJoined, Resumed: logResumed, Left: h.logLeft, Refused: logRefused}
}

func (h *Host) logJoined(conn *room.Conn) {
	clientOf(conn).logInfo().Int32("players", h.players.Load()).Msg("joined")
}

func logResumed(conn *room.Conn) { clientOf(conn).logInfo().Msg("resumed") }

func (h *Host) logLeft(conn *room.Conn) {
	clientOf(conn).logInfo().Int32("players", h.players.Load()).Dict("refused", refusalCounts(conn.Refusals())).Msg("left")
}

// logRefused logs the first refusal of each kind on a connection. The rest are in
// the counts when it leaves.
func logRefused(conn *room.Conn, why refusal.Reason) {
	c := clientOf(conn)
	repeated := conn.Refusals()[why] > 1
	switch {
	case why.Routine() || repeated || c.turnedAway:
	case c.bot && (why == refusal.Full || why == refusal.NotAdmitted): // reap logs the first that matters
	case why == refusal.NotAdmitted:
		c.logWarn().Stringer("reason", message.Refused).Msg("turned away")
	default:
		c.logWarn().Stringer("reason", why).Msg("refused a message")
	}
}

// logInfo and logWarn start a line that the client has caused, which counts against the budget of its address.
func (c *clientConn) logInfo() *zerolog.Event {
	return c.identify(c.host.cfg.Log.Limited(c.peer, c.host.log.Info))
}

func (c *clientConn) logWarn() *zerolog.Event {
	return c.identify(c.host.cfg.Log.Limited(c.peer, c.host.log.Warn))
}

// identify adds to a line who the client is, as far as that is known.
func (c *clientConn) identify(line *zerolog.Event) *zerolog.Event {
	if c.player != "" {
		line.Str("id", c.player)
	}
	if c.conn == nil { // the room is too full even to open it
		return line
	}
	if id, name := c.conn.Player(); name != "" {
		line.Uint8("player", uint8(id)).Str("name", name)
	}
	return line
}

func refusalCounts(refusals refusal.Counts) *zerolog.Event {
	dict := zerolog.Dict()
	for why, count := range refusals {
		if count > 0 {
			dict.Uint64(refusal.Reason(why).String(), count)
		}
	}
	return dict
}
