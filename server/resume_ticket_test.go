package server_test

import (
	"testing"
	"testing/synctest"

	"github.com/hindsight/hindsight/server/ticket"
	"github.com/hindsight/hindsight/transport/message"
)

// A tab keeps its token when one player signs out of the game's site and another signs in.
func TestATokenDoesNotSeatAnotherPlayersTicket(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTicketServer(t, load(t, "deathmatch"))
		used := s.sign(ticket.Ticket{Player: "ada"})
		ada := s.connect("main", message.Hello{Ticket: used})
		token := ada.welcome.Token

		bo := s.connect("main", message.Hello{Ticket: s.sign(ticket.Ticket{Player: "bo"}), Resume: token})
		s.wantOutcome(bo, "seated")
		s.wantOutcome(ada, "seated")
		if bo.welcome.Resumed || bo.welcome.You == ada.welcome.You || bo.welcome.Token == token {
			t.Errorf("another player got %+v", bo.welcome)
		}

		for name, own := range map[string]string{"no": "", "a used": used, "a new": s.sign(ticket.Ticket{Player: "ada"}), "a bad": "x"} {
			back := s.connect("main", message.Hello{Ticket: own, Resume: token})
			if back.welcome == nil || !back.welcome.Resumed || back.welcome.You != ada.welcome.You {
				t.Errorf("with %s ticket the player is %q, with %+v", name, back.outcome(), back.welcome)
			}
		}
	})
}
