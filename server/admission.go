package server

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"sync/atomic"

	"github.com/hindsight/hindsight/server/internal/bans"
	"github.com/hindsight/hindsight/server/internal/host"
	"github.com/hindsight/hindsight/server/internal/state"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/ticket"
	"github.com/hindsight/hindsight/transport/message"
)

// This file decides who gets a seat. It runs within the ticks of rooms, so it never waits for the disk.

var errTicketNotSaved = errors.New("the server cannot save that a ticket is used, so it accepts none for now")

// admission implements [host.Admission].
type admission struct{ server *Server }

func (a admission) NewAuthorizer() func(host.Hello) host.Decision {
	return (&authorizer{server: a.server}).authorize
}

func (a admission) BanNotices(player string, peer netip.Addr) (notices []string) {
	for _, key := range []string{bans.PlayerKey(player), bans.AddressKey(peer)} {
		if ban, banned := a.server.bans.Find(key); banned {
			notices = append(notices, ban.Notice())
		}
	}
	return notices
}

// authorizer decides on the hello of one client.
type authorizer struct {
	server     *Server
	redemption *redemption // of its ticket, once it has shown one
}

// authorize uses the ticket up last, so that one which meets a busy server, a full room or the rules' refusal is still good.
func (a *authorizer) authorize(hello host.Hello) host.Decision {
	s := a.server
	ban, banned := s.bans.Find(bans.AddressKey(hello.Peer))
	switch {
	case hello.Local && s.tickets != nil: // whose number could be taken for a ticket's id
		number := s.localClients.Add(1)
		return host.Decision{Pass: room.Pass{ID: fmt.Sprint("local-", number)}}
	case hello.Local:
		return accept()
	case banned:
		return refuse(message.Banned, ban.Notice())
	case a.redemption != nil:
		return a.authorizeTicket()
	case hello.Resuming && !s.hasAnotherPlayersTicket(hello):
		return accept()
	case s.rooms.Draining():
		return refuse(message.Unavailable, "the server is shutting down")
	case hello.Host.Overloaded():
		return refuse(message.Unavailable, "the server is overloaded")
	case s.tickets == nil:
		return accept()
	}
	verified, err := s.tickets.Verify(hello.Ticket, hello.Host.Name())
	if err != nil {
		return refuse(message.BadTicket, err.Error())
	}
	if decision := s.passOf(verified.Ticket); decision.Refusal == nil { // the rules never hear of one who is banned
		decision.Refusal = hello.Vet(decision.Pass)
		if decision.Refusal != nil {
			return decision
		}
	}
	a.redemption = s.redeem(hello, verified)
	return a.authorizeTicket()
}

func (a *authorizer) authorizeTicket() host.Decision {
	r := a.redemption
	switch {
	case !r.done.Load():
		return host.Decision{Pass: room.Pass{Undecided: true}}
	case errors.Is(r.err, errTicketNotSaved):
		return refuse(message.Unavailable, r.err.Error())
	case r.err != nil:
		return refuse(message.BadTicket, r.err.Error())
	}
	return a.server.passOf(r.ticket)
}

// passOf returns who the bearer of a valid ticket is, unless that player is banned.
func (s *Server) passOf(t ticket.Ticket) host.Decision {
	if ban, banned := s.bans.Find(bans.PlayerKey(t.Player)); banned {
		decision := refuse(message.Banned, ban.Notice())
		decision.Player = t.Player
		return decision
	}
	pass := room.Pass{ID: t.Player, Name: t.Name, Team: t.Team, Spectator: t.Spectator, IgnoreToken: true}
	return host.Decision{Pass: pass, Player: t.Player}
}

// accept admits a client as whoever its hello says that it is.
func accept() host.Decision { return host.Decision{} }

func refuse(reason message.GoodbyeReason, text string) host.Decision {
	return host.Decision{Refusal: &message.Goodbye{Reason: reason, Text: text}}
}

// hasAnotherPlayersTicket reports whether a valid ticket names somebody else than the resume token's seat.
// A browser tab keeps its token when another player signs in there.
func (s *Server) hasAnotherPlayersTicket(hello host.Hello) bool {
	if s.tickets == nil || hello.Ticket == "" {
		return false
	}
	verified, err := s.tickets.Verify(hello.Ticket, hello.Host.Name())
	return err == nil && verified.Player != hello.SeatID
}

// redemption is the using up of a ticket. The room asks each tick whether it is done,
// so that it neither waits for the disk nor seats a player whose ticket a crash could revive.
type redemption struct {
	done   atomic.Bool // and the other fields may be read
	ticket ticket.Ticket
	err    error // for the ticket's bearer to read
}

// redeem starts to save that a hello's ticket is used.
func (s *Server) redeem(hello host.Hello, verified ticket.Verified) *redemption {
	r := &redemption{}
	if s.state.usedTickets == nil {
		r.ticket, r.err = s.tickets.Redeem(hello.Ticket, hello.Host.Name())
		r.done.Store(true)
		return r
	}
	r.ticket = verified.Ticket
	go func() {
		defer r.done.Store(true)
		r.err = s.saveUsedTicket(verified, hello.Peer)
	}()
	return r
}

// saveUsedTicket waits for the disk. Its error is for the ticket's bearer to read, so it names no path.
func (s *Server) saveUsedTicket(verified ticket.Verified, peer netip.Addr) error {
	ctx, cancel := context.WithTimeout(context.Background(), state.Timeout)
	defer cancel()
	err := verified.Use(ctx, s.state.usedTickets)
	if err == nil || errors.Is(err, ticket.ErrUsed) || errors.Is(err, ticket.ErrTooMany) {
		return err
	}
	s.metrics.StateFailed()
	s.log.Limited(peer, s.log.Error).Err(err).Msg("the state folder cannot be written")
	return errTicketNotSaved
}
