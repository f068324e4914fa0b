package host

import (
	"net/netip"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
)

// Control is what an operator can do to a room and its clients. It is valid only
// within [Host.Command], on the room's goroutine. Each id must be that of a seat in use.
type Control struct{ host *Host }

// Room returns the room.
func (c Control) Room() *room.Room { return c.host.room }

// Link returns the address and the link of a player's latest session.
func (c Control) Link(id sim.BodyID) (netip.Addr, transport.Stats) {
	client := c.host.seats[id]
	return client.peer, client.session.Stats()
}

// ShapeLink adds delay and loss to a player's link. It reports false unless the player is connected over a network.
func (c Control) ShapeLink(id sim.BodyID, conditions link.Conditions) bool {
	client := c.host.seats[id]
	if client.closed {
		return false
	}
	shaped := client.session.Shape(conditions)
	if !shaped {
		return false
	}
	client.conn.Relink()
	client.identify(c.host.log.Info()).
		Stringer("rtt", conditions.RTT).
		Stringer("jitter", conditions.Jitter).
		Float64("loss", conditions.Loss).
		Int("loss_run", conditions.LossRun.Max).
		Stringer("stall", conditions.Stall.Max).
		Stringer("queue", conditions.Queue.Delay).
		Stringer("reroute", conditions.Reroute.Delay).
		Msg("link shaped")
	return true
}

// Kick removes a player, and logs that.
func (c Control) Kick(id sim.BodyID, reason string) {
	c.host.seats[id].identify(c.host.log.Info()).Str("reason", reason).Msg("kicked")
	c.host.room.Kick(id, reason)
}

// Verdicts returns copies of the latest verdicts that a query picks, oldest first.
func (c Control) Verdicts(query *VerdictQuery) []verdict.Verdict {
	return c.host.verdicts.latest(query)
}

// Figures returns each player's figures, over all of the room's verdicts.
func (c Control) Figures() []verdict.Figures { return c.host.verdicts.ledger.Players() }
