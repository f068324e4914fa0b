package seats

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// This file decides whether a client gets a new seat.

const (
	maxRefusal = 200 // characters
	fullText   = "the room is full"
)

// Policy is what a room and its rules say of who may play. Package room documents it.
type Policy interface {
	// Capacity returns 0 for a room that has none of its own.
	Capacity() int
	// Bots returns up to how many players bots fill the room, and how many of them play even without a person.
	Bots() (fill, standing int)
	Teams() Teams
	Admit(who Candidate) (refusal string)
}

// Teams is as room.Teams documents it.
type Teams struct{ Count, Size int }

// Candidate is as room.Candidate documents it.
type Candidate struct {
	Name      string
	PlayerID  string
	Team      sim.Team
	Spectator bool
	Bot       bool
	Held      bool
	Early     bool
}

// Wish is what a hello asks for. A pass overrules it.
type Wish struct {
	ID, Name  string
	Spectator bool
	Key       string // of a held seat
	// LongestName is how many characters of a name the dialect keeps.
	LongestName int
	// Patient says that the client would wait in a full room, for a seat that may soon be free.
	Patient bool
}

// admission is how far a connection has come on its way to a seat.
type admission struct {
	wish     Wish
	address  string
	admitted bool // by the rules, which are asked once
	promised bool // a free seat is kept for it, while its ticket is used up

	dismissed bool // it is a bot that the room does not need
}

// SetWish notes what the connection's hello asks for, before it is authorized.
func (c *Conn) SetWish(wish Wish) { c.admission.wish = wish }

// Vet returns the goodbye that a client would get with a pass, or nil. The seat is then kept for it.
func (c *Conn) Vet(pass Pass) *message.Goodbye {
	t := c.table
	c.pass = pass
	old := t.SeatOfPass(c)
	if old != nil && t.CanResumeByPass(old, c) {
		return nil
	}
	fits := t.Fits(c)
	if !fits && c.admission.wish.Patient {
		return nil
	}
	if goodbye := t.objection(c); goodbye != nil {
		return goodbye
	}
	c.admission.promised = !c.spectates() && old == nil && t.heldFor(c) < 0
	return nil
}

// Admit reports whether a connection may have a new seat, and frees one for it: that of the same player on
// an older connection, or a bot's. Otherwise it ends the connection. Nobody has been told of it by then.
func (t *Table) Admit(c *Conn) bool {
	goodbye := t.objection(c)
	switch {
	case goodbye == nil:
	case c.pass.Bot && goodbye.Reason == message.RoomFull: // a person came first, which is no refusal to count
		c.admission.dismissed = true
		c.sayGoodbye(goodbye.Reason, goodbye.Text)
		c.Close()
		return false
	default:
		c.Expel(refusalOf(goodbye.Reason), goodbye.Reason, goodbye.Text)
		return false
	}
	c.admission.promised = false
	if old := t.SeatOfPass(c); old != nil {
		t.Replace(old)
	}
	t.makeWay(c)
	if !t.MakeRoom() {
		c.ExpelAsFull()
		return false
	}
	return true
}

// objection returns why a connection cannot have a new seat, or nil.
func (t *Table) objection(c *Conn) *message.Goodbye {
	if !t.Fits(c) {
		text := fullText
		if c.admission.wish.Key != "" && !c.spectates() {
			text += ", and no longer holds a seat for this key"
		}
		return &message.Goodbye{Reason: message.RoomFull, Text: text}
	}
	if c.admission.admitted {
		return nil
	}
	if text := t.cfg.Policy.Admit(t.candidate(c)); text != "" {
		return &message.Goodbye{Reason: message.Refused, Text: cleanRefusal(text)}
	}
	c.admission.admitted = true
	return nil
}

// Fits reports whether there is a seat for a connection, if need be a bot's.
func (t *Table) Fits(c *Conn) bool {
	n := t.count()
	old := t.SeatOfPass(c)
	switch {
	case c.pass.Bot:
		return n.bots < t.botsWanted(n)
	case c.spectates():
		return old != nil && old.Spectator || n.spectators < t.spectatorSeats() && (old != nil || t.freeIDs(n) > 0)
	case c.admission.promised, t.heldFor(c) >= 0, old != nil && !old.Spectator:
		return true
	}
	capacity := t.capacity()
	if capacity < t.match.Seats() && n.people+n.held >= capacity {
		return false
	}
	return old != nil || t.freeIDs(n) > 0
}

func (c *Conn) spectates() bool {
	if c.pass.ID != "" {
		return c.pass.Spectator
	}
	return c.admission.wish.Spectator
}

func (t *Table) candidate(c *Conn) Candidate {
	wish := &c.admission.wish
	who := Candidate{
		Name:      printable(cmp.Or(c.pass.Name, wish.Name), wish.LongestName),
		PlayerID:  cmp.Or(c.pass.ID, wish.ID),
		Spectator: c.spectates(),
		Bot:       c.pass.Bot,
	}
	if who.Spectator {
		return who
	}
	who.Team = c.pass.Team
	if i := t.heldFor(c); i >= 0 {
		who.Held = true
		who.Team = cmp.Or(who.Team, t.held[i].team)
	}
	return who
}

// cleanRefusal makes the rules' text fit to send and to log. It may quote a client.
func cleanRefusal(text string) string {
	return cmp.Or(printable(strings.ReplaceAll(text, "\n", " "), maxRefusal), "the room's rules refused this player")
}

// cleanName names a player who is left without a printable name.
func cleanName(name string, longest int, id sim.BodyID) string {
	return cmp.Or(printable(name, longest), fmt.Sprint("player ", id))
}

// printable cuts a text, and drops what would let it steer a terminal or reorder the text around it.
func printable(text string, longest int) string {
	var kept []rune
	for _, r := range strings.TrimSpace(text) {
		if len(kept) < longest && !unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			kept = append(kept, r)
		}
	}
	return strings.TrimSpace(string(kept))
}

func refusalOf(reason message.GoodbyeReason) refusal.Reason {
	switch reason {
	case message.BadTicket:
		return refusal.BadTicket
	case message.Banned:
		return refusal.Banned
	case message.RoomFull:
		return refusal.Full
	case message.Refused:
		return refusal.NotAdmitted
	}
	return refusal.Unavailable
}
