package room

import (
	"fmt"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// Applicant is a client that has said hello.
type Applicant struct {
	Ticket string // as it gave it; may be empty
	// Resuming says that its token is that of a seat, which it gets unless the Pass has IgnoreToken.
	Resuming bool
	SeatID   string // the ID of the Pass with which that seat was taken
}

// Pass is who a client is, on better authority than its own. With an empty ID, the
// client is taken at its word.
type Pass struct {
	ID        string // it takes the seat of a player who has the same
	Name      string // if empty, the client's own stands
	Team      sim.Team
	Spectator bool
	// IgnoreToken makes the client join as if it had no token.
	IgnoreToken bool
	// Undecided says that the guard needs more time, which it must itself bound. It is asked again each tick.
	Undecided bool
}

// Guard sets who decides on the connection's hello: with a pass, or else with a
// goodbye. Without a guard, everyone is let in. It must not change the room.
func (c *Conn) Guard(guard func(Applicant) (Pass, *message.Goodbye)) { c.guard = guard }

// authorize asks the guard, and reports whether the client may go on. If the guard is
// undecided, retry is called at the next tick.
func (c *Conn) authorize(a Applicant, retry func()) bool {
	if c.guard == nil {
		return true
	}
	var goodbye *message.Goodbye
	c.pass, goodbye = c.guard(a)
	if goodbye == nil && c.pass.Undecided {
		c.undecided = &undecided{retry: retry}
		return false
	}
	if goodbye == nil {
		return true
	}
	why := Unavailable
	switch goodbye.Reason {
	case message.BadTicket:
		why = BadTicket
	case message.Banned:
		why = Banned
	}
	c.expel(why, goodbye.Reason, goodbye.Text)
	return false
}

// greet takes in a binary hello of this protocol's version.
func (c *Conn) greet(hello *message.Hello) {
	r := c.room
	if hello.Game != "" && hello.Game != r.cfg.Game.Name {
		c.expel(WrongGame, message.WrongGame, fmt.Sprintf("the room plays %q, and this client %.40q", r.cfg.Game.Name, hello.Game))
		return
	}
	seat := r.seatOf(hello.Resume)
	if seat == nil && hello.Resume != "" {
		c.refuse(BadResume)
		hello.Resume = "" // so that it counts once, however often the guard is asked
	}
	applicant := Applicant{Ticket: hello.Ticket}
	if seat != nil {
		applicant.Resuming = true
		applicant.SeatID = seat.pass.ID
	}
	if !c.authorize(applicant, func() { c.greet(hello) }) {
		return
	}
	if c.pass.ID != "" {
		hello.Spectator = c.pass.Spectator
	}
	switch {
	case seat != nil && !c.pass.IgnoreToken:
		r.resume(seat, c, hello)
	case r.cfg.MaxPing > 0 && !hello.Spectator:
		c.hello = hello
		c.opened = r.now
		c.bestRTT = c.rtt
	default:
		r.join(c, hello)
	}
}

// holder returns the player who was admitted under the id of a pass, or nil.
func (r *Room) holder(pass *Pass) *player {
	for id := range r.seated.All() {
		if p := r.units[id].player; pass.ID != "" && p.pass.ID == pass.ID {
			return p
		}
	}
	return nil
}

// replace makes way for the same player on a new connection.
func (r *Room) replace(p *player) {
	r.evict(p, message.Replaced, replacedText)
	r.leave(p)
}

const replacedText = "the same player has joined on another connection"

// GivenTeam returns the team that a player's ticket names, or sim.NoTeam. The player
// starts in it, and rules that choose teams should respect it.
func (r *Room) GivenTeam(id sim.BodyID) sim.Team {
	if !r.onRoster(id) || r.units[id].player.spectator {
		return sim.NoTeam
	}
	return r.units[id].player.pass.Team
}

// Kick ends the connection of a player or spectator, with a text for it to read. Its
// seat cannot be resumed, and is given up at the start of the next tick.
func (r *Room) Kick(id sim.BodyID, text string) {
	if r.seated.Has(id) {
		r.evict(r.units[id].player, message.Kicked, fmt.Sprintf("%.200s", text))
	}
}

// evict leaves the seat for sweepSeats to give up, since rules may call it in the
// middle of a shot.
func (r *Room) evict(p *player, reason message.Farewell, text string) {
	p.conn.goodbye(reason, text)
	p.conn.hangUp()
	p.token, p.heldUntil = "", 0
	r.away.Put(p.id, true)
}
