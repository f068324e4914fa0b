package server

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/hindsight/hindsight/server/internal/state"
	"github.com/hindsight/hindsight/server/ticket"
)

var errTicketNotSaved = errors.New("the server cannot save that a ticket is used, so it accepts none for now")

// redemption is the using up of a ticket. The room asks each tick whether it is done,
// so that it neither waits for the disk nor seats a player whose ticket a crash could revive.
type redemption struct {
	done   atomic.Bool // and the other fields may be read
	ticket ticket.Ticket
	err    error // for the ticket's bearer to read
}

// redeem never waits for the disk.
func (g *clientConn) redeem(signed string) *redemption {
	s := g.host.server
	r := &redemption{}
	if s.state.usedTickets == nil {
		r.ticket, r.err = s.tickets.Redeem(signed, g.host.name)
		r.done.Store(true)
		return r
	}
	verified, err := s.tickets.Verify(signed, g.host.name)
	if err != nil {
		r.err = err
		r.done.Store(true)
		return r
	}
	r.ticket = verified.Ticket
	peer := g.peer
	go func() {
		defer r.done.Store(true)
		ctx, cancel := context.WithTimeout(context.Background(), state.Timeout)
		defer cancel()
		r.err = verified.Use(ctx, s.state.usedTickets)
		if r.err != nil && !errors.Is(r.err, ticket.ErrUsed) && !errors.Is(r.err, ticket.ErrTooMany) {
			s.metrics.StateFailed()
			s.log.Limited(peer, s.log.Error).Err(r.err).Msg("the state folder cannot be written")
			r.err = errTicketNotSaved // which names no path
		}
	}()
	return r
}
