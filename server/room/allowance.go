package room

import (
	"bytes"
	"cmp"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// What a client may send in one second. The rest is dropped and counted.
const (
	defaultMessageRate = 1024
	unseatedRate       = 32 // messages, of which it needs one
	// JSON costs by its values, and a real message has fewer than so many.
	valueUnit      = 32
	messageUnit    = 2048 // bytes; a longer message counts once for each
	maxShotRate    = 256  // no weapon fires over 100
	maxCustomRate  = 32
	maxVoiceRate   = 16_000 // bytes, each frame counting as at least minVoiceCost
	minVoiceCost   = 128
	maxLegacyShots = 128
	maxLegacyVoice = 96_000 // bytes of base64; the original's 25 frames take 44,000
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

func (r *Room) spend(a *rateLimit, cost, limit int) bool {
	if second := r.Rate().Ticks(time.Second); r.now >= a.until {
		a.over++
		if a.used <= limit || r.now >= a.until+second {
			a.over = 0
		}
		a.until = r.now + second
		a.used = 0
	}
	a.used += cost
	return a.used <= limit
}

// spareBacklog starts a second that also allows what a client may have sent during some lost ticks.
func (r *Room) spareBacklog(a *rateLimit, limit int, lost sim.Tick) {
	second := r.Rate().Ticks(time.Second)
	a.until = r.now + second
	a.used = -int(lost) * limit / int(second)
}

// withinRate reports whether a message is within the connection's rate, and ends a
// connection that keeps exceeding that.
func (c *Conn) withinRate(payload []byte) bool {
	r := c.room
	cost := 1 + len(payload)/messageUnit
	limit := cmp.Or(r.cfg.MessageRate, defaultMessageRate)
	if c.legacy != nil {
		cost += bytes.Count(payload, []byte{','}) / valueUnit
	}
	if c.player == nil {
		limit = min(limit, unseatedRate)
	} else {
		c.player.backlog.heard(r.now, r.Rate())
	}
	switch {
	case r.spend(&c.messages, cost, limit):
		return true
	case c.messages.over+1 >= floodSeconds:
		c.expel(Flood, message.Flooding, "far too many messages")
	default:
		c.refuse(OverLimit)
	}
	return false
}
