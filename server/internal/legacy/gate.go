package legacy

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/jsonwire"
)

const unanswered = time.Duration(math.MaxInt64)

// gate measures a new player's round trip. Passing it makes the player ready.
type gate struct {
	passed bool
	sent   int
	due    sim.Tick  // of the next ping, or of giving up after the last
	open   []float64 // the times of the pings that are not answered
	best   time.Duration
}

func (d *Dialect) anyAtGate() bool {
	for id := range d.match.Seated().All() {
		if !d.clients[id].gate.passed {
			return true
		}
	}
	return false
}

// tickGate is a tick of a player who is at the gate.
func (c *client) tickGate() {
	g := &c.gate
	due := c.match.Now() >= g.due
	allSent := g.sent == c.game.Pings
	finished := allSent && (len(g.open) == 0 || due)
	switch {
	case c.maxPing == 0 || finished && g.best < c.maxPing:
		g.passed = true
		c.match.PlayerEvent(c.seat.Player, "ready", "1")
	case finished && due && len(g.open) == g.sent:
		c.kick(refusal.PingTooHigh, jsonwire.Kick{Reason: "ping", Millis: c.game.PingTimeout.Milliseconds(), Text: "no ping was answered"})
	case finished:
		ms := g.best.Milliseconds()
		text := fmt.Sprintf("a ping of %d ms is not under the room's limit of %v", ms, c.maxPing)
		c.kick(refusal.PingTooHigh, jsonwire.Kick{Reason: "ping", Millis: ms, Text: text})
	case due:
		c.ping()
	}
}

func (c *client) ping() {
	g := &c.gate
	g.sent++
	wait := c.game.PingInterval
	if g.sent == c.game.Pings {
		wait = max(c.game.PingTimeout, c.maxPing)
	}
	now := c.match.Now()
	g.due = now + c.match.Rate().Ticks(wait)
	g.open = append(g.open, c.pingTime(now))
	c.tell(jsonwire.Ping{Time: c.pingTime(now)})
}

// receivePong takes in the answer to one of the gate's pings, to the nearest millisecond.
func (c *client) receivePong(m jsonwire.Pong) {
	g := &c.gate
	i := slices.Index(g.open, m.Time)
	if i < 0 {
		return
	}
	ms := c.pingTime(c.match.Now()+1) - m.Time
	trip := time.Duration(float64(ms*float64(time.Millisecond))) - c.conn.Waited()
	g.open = slices.Delete(g.open, i, i+1)
	g.best = min(g.best, max(trip, 0).Round(time.Millisecond))
}

// pingTime is the server's time in ms, as pings carry it. It is never 0.
func (d *Dialect) pingTime(tick sim.Tick) float64 {
	return 1 + float64(d.match.Rate().Duration(tick.Time()).Microseconds())/1000
}
