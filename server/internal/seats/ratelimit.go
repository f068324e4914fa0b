package seats

import (
	"time"

	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// What a client may send in one second. The rest is dropped and counted.
const (
	defaultMessageRate = 1024
	unseatedRate       = 32   // messages, of which it needs one
	messageUnit        = 2048 // bytes; a longer message counts once for each
	maxCustomRate      = 32
	minVoiceCost       = 128 // bytes, as which a shorter frame of speech counts
)

// floodSeconds is for how many seconds running a client may exceed the message rate.
// A link that has stalled delivers its backlog in fewer.
const floodSeconds = 5

// rateLimit is how much of something a client has used in the current second.
type rateLimit struct {
	until sim.Tick
	used  int
	over  int // seconds running, before this one, in which it used too much
}

// spend reports whether a cost is still within a limit for each second.
func (t *Table) spend(l *rateLimit, cost, limit int) bool {
	now := t.match.Now()
	if now >= l.until {
		second := t.match.Rate().Ticks(time.Second)
		l.over++
		if l.used <= limit || now >= l.until+second {
			l.over = 0
		}
		l.until = now + second
		l.used = 0
	}
	l.used += cost
	return l.used <= limit
}

// withinRate reports whether a message is within the connection's rate, and ends a
// connection that keeps exceeding that.
func (c *Conn) withinRate(payload []byte) bool {
	t := c.table
	cost := 1 + len(payload)/messageUnit + c.handler.ParsingCost(payload)
	limit := t.cfg.MessageRate
	if c.seat == nil {
		limit = min(limit, unseatedRate)
	} else {
		c.seat.backlog.heard(t.match.Now(), t.match.Rate())
	}
	switch {
	case t.spend(&c.messages, cost, limit):
		return true
	case c.messages.over+1 >= floodSeconds:
		c.Expel(refusal.Flood, message.Flooding, "far too many messages")
	default:
		c.Refuse(refusal.OverLimit)
	}
	return false
}

// AllowShot counts a shot, and reports whether it is within the seat's rate. If not, it is refused.
func (s *Seat) AllowShot() bool { return s.allow(s.table.spend(&s.shots, 1, s.limits.Shots)) }

// AllowVoice is AllowShot for a frame of speech.
func (s *Seat) AllowVoice(bytes int) bool {
	return s.allow(s.table.spend(&s.speech, max(bytes, minVoiceCost), s.limits.Voice))
}

// AllowCustom is AllowShot for a custom event, which is also refused if it is too large.
func (s *Seat) AllowCustom(event *message.Custom) bool {
	return s.allow(event.Check() == nil && (s.table.spend(&s.customs, 1, maxCustomRate) || s.backlog.take()))
}

func (s *Seat) allow(within bool) bool {
	if !within {
		s.Conn.Refuse(refusal.OverLimit)
	}
	return within
}

// AllowForStall lets each client send, besides its rate, what it may have sent during some lost ticks.
func (t *Table) AllowForStall(lost sim.Tick) {
	rate := t.match.Rate()
	second := rate.Ticks(time.Second)
	for id := range t.Connected().All() {
		s := t.seats[id]
		s.shots.until = t.match.Now() + second
		s.shots.used = -int(lost) * s.limits.Shots / int(second)
		s.backlog.allow(lost, rate)
	}
}
