package room

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/message"
)

// gate measures a new player's round trip. Passing it makes the player ready.
type gate struct {
	passed bool
	sent   int
	due    sim.Tick  // of the next ping, or of giving up after the last
	open   []float64 // the times of the pings that are not answered
	best   time.Duration
}

const unanswered = time.Duration(math.MaxInt64)

func (c *Conn) legacyHello(hello jsonwire.Hello) {
	switch game := c.room.cfg.Game.Name; {
	case c.player != nil || c.legacy.hello != nil || c.undecided != nil:
		c.refuse(BadEvent)
	case hello.Game != "" && hello.Game != game:
		c.refuse(WrongGame)
		c.tell(jsonwire.ModeMismatch{Host: game, Mine: hello.Game})
		c.Close()
	case !c.authorize(Applicant{Ticket: hello.Ticket}, func() { c.legacyHello(hello) }):
	case c.pass.Spectator:
		c.expel(BadTicket, message.BadTicket, "the ticket is a spectator's, and this game has none")
	default:
		c.legacy.named = hello.ID
		hello.ID = cmp.Or(c.pass.ID, hello.ID)
		c.legacy.hello = &hello
		c.opened = c.room.now
		c.legacySeat()
	}
}

// legacySeat seats a client that has said hello. While the room is full only
// because of players at the gate, the client waits for a kick to free a seat.
func (c *Conn) legacySeat() {
	r := c.room
	hello := c.legacy.hello
	if old := r.holder(&c.pass); old != nil {
		r.replace(old)
	}
	gated := false
	for id := range r.seated.All() {
		gated = gated || !r.units[id].player.conn.legacy.gate.passed
	}
	switch full := r.seated.Len() >= 2*r.legacy.TeamSize; {
	case hello.ID == "" || hello.ID == jsonwire.Host:
		c.kick(BadID, jsonwire.Kick{Reason: "id", Text: `hello needs an id, other than "host"`})
	case r.FindPlayer(hello.ID) != sim.Nobody:
		c.kick(BadID, jsonwire.Kick{Reason: "id", Text: "the id is taken"})
	case full && gated && r.now-c.opened < r.Rate().Ticks(defaultHelloTimeout):
	case full:
		c.kick(Full, jsonwire.Kick{Reason: "full", Text: "the room is full"})
	default:
		p := r.newPlayer(c, hello.Name, r.legacy.MaxName)
		p.playerID = hello.ID
		c.legacy.gate = gate{best: unanswered}
		r.seat(p)
		r.tellSeats(true)
		c.send(r.judging())
	}
}

func (c *Conn) kick(why Refusal, kick jsonwire.Kick) {
	c.refuse(why)
	c.tell(kick)
	c.Close()
}

// tellSeats tells each player whose place has changed, and then everyone the roster.
func (r *Room) tellSeats(changed bool) {
	for id := range r.seated.All() {
		p := r.units[id].player
		place := jsonwire.Team{Team: sideOf(p.team), Slot: p.slot, HostTeam: -1, HostID: jsonwire.Host, Game: r.cfg.Game.Name}
		if p.playerID != p.conn.legacy.named {
			place.ID = p.playerID
		}
		if l := p.conn.legacy; l.told != place {
			l.told = place
			changed = true
			p.conn.tell(place)
		}
	}
	if !changed {
		return
	}
	roster := jsonwire.Roster{Players: []jsonwire.Seat{}, Size: 2 * r.legacy.TeamSize}
	for id := range r.seated.All() {
		p := r.units[id].player
		roster.Players = append(roster.Players, jsonwire.Seat{ID: p.playerID, Team: sideOf(p.team), Slot: p.slot, Name: p.name})
	}
	r.tellAll(r.seated, roster)
}

// sideOf returns a team as the dialect counts: from 0, and -1 for none.
func sideOf(team sim.Team) int { return int(team) - 1 }

// clock is the server's time in ms, as pings carry it. It is never 0.
func (r *Room) clock(tick sim.Tick) float64 {
	return 1 + float64(r.Rate().Duration(tick.Time()).Microseconds())/1000
}

// keepGate is a tick of a player who is at the gate.
func (r *Room) keepGate(p *player) {
	c := p.conn
	g := &p.conn.legacy.gate
	limit := r.cfg.MaxPing
	switch all := g.sent == r.legacy.Pings; {
	case limit == 0 || all && (len(g.open) == 0 || r.now >= g.due) && g.best < limit:
		g.passed = true
		r.rules.Event(r, p.id, "ready", "1")
	case all && len(g.open) == g.sent && r.now >= g.due:
		c.kick(PingTooHigh, jsonwire.Kick{Reason: "ping", Millis: r.legacy.PingTimeout.Milliseconds(), Text: "no ping was answered"})
	case all && (len(g.open) == 0 || r.now >= g.due):
		ms := g.best.Milliseconds()
		c.kick(PingTooHigh, jsonwire.Kick{Reason: "ping", Millis: ms, Text: fmt.Sprintf("a ping of %d ms is not under the room's limit of %v", ms, limit)})
	case !all && r.now >= g.due:
		wait := r.legacy.PingInterval
		g.sent++
		if g.sent == r.legacy.Pings {
			wait = max(r.legacy.PingTimeout, limit)
		}
		g.due, g.open = r.now+r.Rate().Ticks(wait), append(g.open, r.clock(r.now))
		c.tell(jsonwire.Ping{Time: r.clock(r.now)})
	}
}

// pong takes in the answer to one of the gate's pings, to the nearest millisecond.
func (c *Conn) pong(m jsonwire.Pong) {
	g := &c.legacy.gate
	r := c.room
	if i := slices.Index(g.open, m.Time); i >= 0 {
		trip := time.Duration(float64((r.clock(r.now+1)-m.Time)*float64(time.Millisecond))) - c.waited
		g.open, g.best = slices.Delete(g.open, i, i+1), min(g.best, max(trip, 0).Round(time.Millisecond))
	}
}

// legacyTick is the dialect's part of a tick.
func (r *Room) legacyTick() {
	for id := range r.seated.All() {
		if p := r.units[id].player; !p.conn.legacy.gate.passed {
			r.keepGate(p)
		}
	}
	r.tellSeats(false)
}
