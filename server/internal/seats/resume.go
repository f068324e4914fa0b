package seats

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/transport/message"
)

// HoldTime returns for how long a seat with a token is held after its connection is lost. With 0 none is.
func (t *Table) HoldTime() time.Duration { return t.cfg.Resume }

// IssueToken returns the secret with which a seat can be resumed, and so has it held. Nobody can work out another from it.
func (t *Table) IssueToken(s *Seat) string {
	t.tokens++
	if s.token == "" {
		sum := sha256.Sum256(fmt.Appendf(nil, "resume %d %x", t.tokens, t.cfg.Secret))
		s.token = fmt.Sprintf("%x", sum[:16])
	}
	return s.token
}

// RevokeToken keeps a seat from being held, or resumed by whoever has its token.
func (s *Seat) RevokeToken() { s.token = "" }

// PassID returns the id of the pass with which the seat was taken.
func (s *Seat) PassID() string { return s.pass.ID }

// SeatOfToken returns the seat whose token that is, or nil.
func (t *Table) SeatOfToken(token string) *Seat {
	return t.find(func(s *Seat) bool {
		return token != "" && subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) == 1
	})
}

// CanResumeByPass reports whether a connection's pass is enough to take over a seat. One that was kicked cannot be.
func (t *Table) CanResumeByPass(s *Seat, c *Conn) bool {
	return t.cfg.Resume > 0 && s.pass == c.pass && (s.token != "" || !t.away.Has(s.Body))
}

// Resume gives a seat to a new connection, and calls welcome. The old one may not be known to be dead yet.
func (t *Table) Resume(s *Seat, c *Conn, welcome func()) {
	s.Conn.sayGoodbye(message.Replaced, replacedText)
	s.Conn.hangUp()
	t.match.Reconnect(s.Player, &c.link)
	t.away.Put(s.Body, false)
	s.Conn = c
	s.backlog = backlog{}
	c.seat = s
	t.takeHeld(c) // which it does not need
	welcome()
	t.cfg.Resumed(c)
}

// holdSeat keeps the seat of a player whose connection has ended without a goodbye.
func (t *Table) holdSeat(s *Seat) {
	s.heldUntil = t.match.Now() + t.match.Rate().Ticks(t.cfg.Resume)
	t.away.Put(s.Body, true)
	s.Inputs.Clear(s.Inputs.Current().Neutral())
}

// MakeRoom reports whether a seat is free. In a full room it gives up the one that has been held for
// longest for somebody without a pass, who could otherwise hold every seat by coming and going.
func (t *Table) MakeRoom() bool {
	if t.match.Seated().Len() < t.match.Seats() {
		return true
	}
	var oldest *Seat
	for id := range t.away.All() {
		if s := t.seats[id]; s.pass.ID == "" && (oldest == nil || s.heldUntil < oldest.heldUntil) {
			oldest = s
		}
	}
	if oldest == nil {
		return false
	}
	t.Vacate(oldest)
	return true
}
