package server

import (
	"errors"
	"fmt"
	"net/netip"

	"github.com/hindsight/hindsight/server/internal/bans"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
)

// clientConn joins a session to its connection in a room.
type clientConn struct {
	host    *host
	session transport.Session
	local   bool // it came through Server.Connect, and is trusted
	peer    netip.Addr
	player  string // as its ticket names it

	redemption *redemption // of its ticket, once it has shown one

	conn    *room.Conn
	deliver func(transport.Channel, []byte) // receive, bound once
	closed  bool                            // by the room, which may have given its id to another
	voice   voiceQueue
}

// authorize decides on the guest's hello. The ticket is used up last, so that one which
// meets a busy server is still good.
func (g *clientConn) authorize(a room.Applicant) (room.Pass, *message.Goodbye) {
	s := g.host.server
	switch ban, banned := s.bans.Find(bans.AddressKey(g.peer)); {
	case g.local && s.tickets != nil: // whose number could be taken for a ticket's id
		return room.Pass{ID: fmt.Sprint("local-", s.localClients.Add(1))}, nil
	case g.local:
		return room.Pass{}, nil
	case banned:
		return g.refuse(message.Banned, ban.Notice())
	case g.redemption != nil:
		return g.authorizeTicket()
	case a.Resuming && !g.hasAnotherPlayersTicket(a):
		return room.Pass{}, nil
	case s.draining.Load():
		return g.refuse(message.Unavailable, "the server is shutting down")
	case s.lateTicks.overloaded() || g.host.lateTicks.overloaded():
		return g.refuse(message.Unavailable, "the server is overloaded")
	case s.tickets == nil:
		return room.Pass{}, nil
	}
	g.redemption = g.redeem(a.Ticket)
	return g.authorizeTicket()
}

// hasAnotherPlayersTicket reports whether a sound ticket names somebody else than the token's seat.
// A browser tab keeps its token when another player signs in there.
func (g *clientConn) hasAnotherPlayersTicket(a room.Applicant) bool {
	tickets := g.host.server.tickets
	if tickets == nil || a.Ticket == "" {
		return false
	}
	verified, err := tickets.Verify(a.Ticket, g.host.name)
	return err == nil && verified.Player != a.SeatID
}

func (g *clientConn) authorizeTicket() (room.Pass, *message.Goodbye) {
	r := g.redemption
	switch {
	case !r.done.Load():
		return room.Pass{Undecided: true}, nil
	case errors.Is(r.err, errTicketNotSaved):
		return g.refuse(message.Unavailable, r.err.Error())
	case r.err != nil:
		return g.refuse(message.BadTicket, r.err.Error())
	}
	t := r.ticket
	g.player = t.Player
	if ban, banned := g.host.server.bans.Find(bans.PlayerKey(t.Player)); banned {
		return g.refuse(message.Banned, ban.Notice())
	}
	return room.Pass{ID: t.Player, Name: t.Name, Team: t.Team, Spectator: t.Spectator, IgnoreToken: true}, nil
}

func (g *clientConn) refuse(reason message.Farewell, text string) (room.Pass, *message.Goodbye) {
	withClient(g.host.warn(g), g).Stringer("reason", reason).Str("told", text).Msg("turned away")
	return room.Pass{}, &message.Goodbye{Reason: reason, Text: text}
}

func (g *clientConn) receive(ch transport.Channel, payload []byte) {
	g.host.stats.BytesIn[ch] += len(payload)
	if ch == transport.Datagram {
		g.conn.Datagram(payload)
	} else {
		g.conn.Event(payload)
	}
}

func (g *clientConn) SendDatagram(payload []byte) bool {
	if g.host.polling {
		return g.voice.push(payload)
	}
	return g.send(transport.Datagram, payload)
}

// SendEvent can ignore a failure: it has ended the session, and the next Poll says so.
func (g *clientConn) SendEvent(payload []byte) { g.send(transport.Event, payload) }

func (g *clientConn) send(ch transport.Channel, payload []byte) (left bool) {
	left = g.session.Send(ch, payload) == nil
	if left {
		g.host.stats.BytesOut[ch] += len(payload)
	}
	return left
}

func (g *clientConn) Close() {
	g.closed = true
	g.session.Close()
}
