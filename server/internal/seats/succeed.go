package seats

import (
	"time"

	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// LoadTimeout is how long a client may take to load a level that it has been told to.
const LoadTimeout = time.Minute

// Succeed moves every connection and seat to a match that has succeeded the table's. Each deadline stays as far off in time.
func (t *Table) Succeed(next *match.Match, cfg Config) {
	last := t.match
	rescale := func(tick *sim.Tick) {
		*tick = next.Now() + (*tick-last.Now())*sim.Tick(next.Rate())/sim.Tick(last.Rate())
	}
	t.match = next
	t.cfg = cfg.withDefaults()
	for _, c := range t.conns {
		rescale(&c.opened)
		rescale(&c.loadBy)
		rescale(&c.messages.until)
		c.Measure(c.link.RTT, last.Rate().Duration(c.link.Time.Jitter))
	}
	for i := range t.held {
		rescale(&t.held[i].until)
	}
	for id := range next.Seated().All() {
		s := t.seats[id]
		s.Player = next.Player(id)
		if s.heldUntil != 0 {
			rescale(&s.heldUntil)
		}
	}
}

// ForgetHeldTeams is for a game without teams, in which a party would otherwise be the only allies. A ticket's team stays.
func (t *Table) ForgetHeldTeams() {
	for i := range t.held {
		t.held[i].team = sim.NoTeam
	}
	for id := range t.match.Seated().All() {
		s := t.seats[id]
		s.GivenTeam = s.pass.Team
		s.HeldTeam = sim.NoTeam
	}
}

// AwaitLoad sends an event that tells the client to load a level. It is sent no other but a goodbye until
// [Conn.Loaded], and gets one after [LoadTimeout]. A second call does not give it more time.
func (c *Conn) AwaitLoad(event []byte) {
	if !c.loading {
		c.loadBy = c.table.match.Now() + c.table.match.Rate().Ticks(LoadTimeout)
	}
	c.loading = false
	c.SendEvent(event)
	c.loading = true
}

// Loading reports whether the connection is between [Conn.AwaitLoad] and [Conn.Loaded].
func (c *Conn) Loading() bool { return c.loading }

// Loaded ends [Conn.AwaitLoad].
func (c *Conn) Loaded() { c.loading = false }

// Handler returns what reads the connection's messages.
func (c *Conn) Handler() Handler { return c.handler }

func (c *Conn) tickLoading() {
	if c.table.match.Now() > c.loadBy {
		c.sayGoodbye(message.NotLoaded, "the room's level was not loaded in time")
		c.Close()
	}
}
