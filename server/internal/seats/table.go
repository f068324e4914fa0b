// Package seats joins connections to the players of a match: who may come in, how much each
// may send, and whose place is held after a lost connection. It knows no message's bytes,
// which it leaves to a [Dialect].
package seats

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

const (
	// DefaultHelloTimeout is how long a connection may take to say hello, unless a Config says otherwise.
	DefaultHelloTimeout = 5 * time.Second
	// connsPerSeat bounds the connections that a room has at once. One more pushes out the longest to have said no hello.
	connsPerSeat = 2
)

// Dialect is what seats need of a protocol.
type Dialect interface {
	// Accept returns the handler of a new connection.
	Accept(c *Conn) Handler
	// EncodeGoodbye returns the last event of a connection. Any goroutine may call it.
	EncodeGoodbye(goodbye *message.Goodbye) []byte
}

// Handler reads one connection's messages, once they have passed its rate limit.
type Handler interface {
	Datagram(payload []byte)
	Event(payload []byte)
	// ParsingCost returns as how many more messages a payload counts, beyond what its length says.
	ParsingCost(payload []byte) int
	// AwaitsSeat reports whether the client has said hello, and has to wait before it is seated.
	AwaitsSeat() bool
	// TrySeat is called each tick while it does.
	TrySeat()
}

// Config configures a Table. Package room documents the settings.
type Config struct {
	Resume       time.Duration
	HelloTimeout time.Duration
	MessageRate  int
	TeamVoice    bool
	Secret       weapons.Secret
	Policy       Policy

	Resumed func(c *Conn)
	Refused func(c *Conn, why refusal.Reason)
}

// Table has a room's connections and seats. It belongs to the match's goroutine.
type Table struct {
	// Dialect must be set before the first connection.
	Dialect Dialect

	cfg      Config
	match    *match.Match
	conns    []*Conn // those that are seated, and those that are not yet
	seats    [match.MaxPlayers]*Seat
	away     sim.BodySet // the seats whose connection has ended
	bots     sim.BodySet
	held     []heldSeat // for players who have yet to come
	tokens   int        // that have been made
	refusals refusal.Counts
}

// New returns a table with no connections.
func New(m *match.Match, cfg Config) *Table { return &Table{cfg: cfg.withDefaults(), match: m} }

func (cfg Config) withDefaults() Config {
	cfg.HelloTimeout = cmp.Or(cfg.HelloTimeout, DefaultHelloTimeout)
	cfg.MessageRate = cmp.Or(cfg.MessageRate, defaultMessageRate)
	return cfg
}

// Connect opens a connection, which gets a seat when it says hello.
func (t *Table) Connect(peer Peer) *Conn {
	c := &Conn{table: t, peer: peer, opened: t.match.Now()}
	c.handler = t.Dialect.Accept(c)
	t.forgetClosed()
	if len(t.conns) >= connsPerSeat*t.match.Seats() {
		silent := slices.IndexFunc(t.conns, (*Conn).silent)
		if silent < 0 {
			c.ExpelAsFull()
			return c
		}
		// Otherwise strangers could keep everyone out by saying nothing.
		t.conns[silent].Expel(refusal.NoHello, message.NoHello, "no hello arrived before the place was needed")
		t.conns = slices.Delete(t.conns, silent, silent+1)
	}
	t.conns = append(t.conns, c)
	return c
}

// Tick gives up the seats that have been held for long enough, and moves on the connections that have none yet.
func (t *Table) Tick() {
	for id := range t.away.All() {
		if t.away.Has(id) && t.match.Now() > t.seats[id].heldUntil {
			t.Vacate(t.seats[id])
		}
	}
	for _, c := range t.conns {
		switch {
		case c.closed:
		case c.loading:
			c.tickLoading()
		case c.seat == nil:
			c.tickUnseated()
		}
	}
	t.expireHeld()
	t.dismissSpareBots()
	t.forgetClosed()
}

func (t *Table) forgetClosed() {
	t.conns = slices.DeleteFunc(t.conns, func(c *Conn) bool { return c.closed })
}

// Close says goodbye to everyone, ends their connections and gives up every seat.
func (t *Table) Close(goodbye *message.Goodbye) {
	for _, c := range t.conns {
		c.sayGoodbye(goodbye.Reason, goodbye.Text)
	}
	for _, c := range t.conns {
		c.Close()
	}
	for id := range t.away.All() {
		t.Vacate(t.seats[id])
	}
	t.conns = nil
}

// Seat returns the seat of a player or spectator, or nil.
func (t *Table) Seat(id sim.BodyID) *Seat { return t.seats[id] }

// Away returns the seats that have no connection.
func (t *Table) Away() sim.BodySet { return t.away }

// Connected returns the seats that have one.
func (t *Table) Connected() sim.BodySet { return t.match.Seated().Without(t.away) }

// Refusals returns the count of refused messages.
func (t *Table) Refusals() refusal.Counts { return t.refusals }

// SendEvent sends an event to some seats.
func (t *Table) SendEvent(audience sim.BodySet, payload []byte) {
	for id := range audience.All() {
		t.seats[id].Conn.SendEvent(payload)
	}
}

// SendDatagram sends a datagram to some seats.
func (t *Table) SendDatagram(audience sim.BodySet, payload []byte) {
	for id := range audience.All() {
		t.seats[id].Conn.SendDatagram(payload)
	}
}

// Listeners returns who hears a speaker. Spectators are heard only by each other,
// so that they cannot call out what they see. One who sees only what a player does
// hears only what that player can. Those who watch late hear no player.
func (t *Table) Listeners(speaker *Seat) (audience sim.BodySet) {
	for id := range t.Connected().All() {
		listener := t.seats[id]
		audience.Put(id, listener != speaker && t.hears(listener, speaker))
	}
	return audience
}

func (t *Table) hears(listener, speaker *Seat) bool {
	switch {
	case speaker.Spectator:
		return listener.Spectator
	case t.match.Delayed().Has(listener.Body):
		return false
	case !t.cfg.TeamVoice:
		return true
	case !listener.Spectator:
		return listener.Team == speaker.Team
	case t.match.SeesAll(listener.Body):
		return true
	}
	followed := listener.Following().Player
	return t.match.Players().Has(followed) && t.match.Player(followed).Team == speaker.Team
}
