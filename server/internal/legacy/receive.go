package legacy

import (
	"bytes"
	"errors"

	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/legacy"
)

// valueUnit is how many JSON values count as one more message. A real message has fewer.
const valueUnit = 32

// channel is what a client numbers its messages on.
type channel int

const (
	datagramChannel channel = iota
	eventChannel
	voiceChannel
	channels
)

// client handles one connection. A legacy seat is never resumed, so this is its player's state too.
type client struct {
	*Dialect
	conn *seats.Conn
	seat *seats.Seat // nil until it has one

	joiner  jsonwire.Joiner
	lastSeq [channels]float64

	hello   *jsonwire.Hello // once it is authorized
	helloAt sim.Tick
	ownID   string // the id in its hello, which a ticket may overrule
	gate    gate
	told    jsonwire.Team

	track       track
	evidence    linkEvidence
	namesViews  bool // it has said what it draws, in a shot or a pose
	latestView  sim.Time
	lastShotLag sim.Time
	claimsHits  bool // it has claimed a hit of one of its shots
	voiceSeq    int64
	crashed     [legacy.MaxSeats]sim.Tick // until when a crash with each other player is ignored
}

// ParsingCost charges for JSON by its values.
func (*client) ParsingCost(payload []byte) int { return bytes.Count(payload, []byte{','}) / valueUnit }

// Datagram takes in a datagram.
func (c *client) Datagram(payload []byte) { c.receive(datagramChannel, payload, false) }

// Event takes in an event.
func (c *client) Event(payload []byte) { c.receive(eventChannel, payload, false) }

// receive takes in a message of either channel, or one joined from fragments. A bad one does not close its connection.
func (c *client) receive(on channel, payload []byte, joined bool) {
	parsed, seq, err := jsonwire.Parse(payload)
	if err != nil {
		c.conn.Refuse(refusalOf(err, on))
		return
	}
	if _, voice := parsed.(jsonwire.Voice); voice {
		on = voiceChannel
	}
	if seq != nil {
		if *seq <= c.lastSeq[on] {
			c.conn.Refuse(refusal.OldSeq)
			return
		}
		if on == datagramChannel && c.lastSeq[on] > 0 && *seq > c.lastSeq[on]+1 {
			c.noteLostPose()
		}
		c.lastSeq[on] = *seq
	}

	switch m := parsed.(type) {
	case jsonwire.Frag:
		whole, err := c.joiner.Add(m)
		if err != nil || joined {
			c.conn.Refuse(refusalOf(err, on))
		} else if whole != nil {
			c.receive(on, whole, true)
		}
	case jsonwire.Hello:
		c.receiveHello(m)
	case jsonwire.Ping:
		c.tell(jsonwire.Pong(m))
	default:
		c.receivePlay(m, seq)
	}
}

// receivePlay takes in a message that needs a seat.
func (c *client) receivePlay(parsed jsonwire.Message, seq *float64) {
	if c.seat == nil {
		c.conn.Refuse(refusal.NoHello)
		return
	}
	switch m := parsed.(type) {
	case jsonwire.Pong:
		c.receivePong(m)
	case jsonwire.Upd:
		c.notePose(&m)
		c.receivePose(m)
	case jsonwire.Fire:
		c.receiveFire(m)
	case jsonwire.HitRep:
		c.receiveClaim(m)
	case jsonwire.Died:
		c.receiveDeath(m)
	case jsonwire.Crash:
		c.receiveCrash(m)
	case jsonwire.EnvDmg:
		c.harm(c.game.Environment.Clamp(m.Damage))
	case jsonwire.Voice:
		c.relayVoice(m, seq)
	}
}

// relayVoice passes a frame of speech on under its speaker's own number, if it has one.
func (c *client) relayVoice(m jsonwire.Voice, seq *float64) {
	if !c.seat.AllowVoice(len(m.Data)) {
		return
	}
	c.voiceSeq++
	if seq != nil {
		c.voiceSeq = int64(*seq)
	}
	m.From = c.seat.ID
	c.sendDatagrams(c.seats.Listeners(c.seat), m, c.voiceSeq)
}

func refusalOf(err error, on channel) refusal.Reason {
	switch {
	case errors.Is(err, jsonwire.ErrUnknown):
		return refusal.UnknownType
	case errors.Is(err, jsonwire.ErrTooLarge):
		return refusal.TooLarge
	case errors.Is(err, jsonwire.ErrTooDeep):
		return refusal.TooDeep
	case errors.Is(err, jsonwire.ErrNotFinite):
		return refusal.NotFinite
	case on == eventChannel:
		return refusal.BadEvent
	default:
		return refusal.BadDatagram
	}
}

// tell sends an event to this client alone.
func (c *client) tell(m jsonwire.Message) {
	c.out = jsonwire.Append(c.out[:0], m, jsonwire.Host, 0)
	c.conn.SendEvent(c.out)
}

// kick refuses a message, and closes the connection after a last one.
func (c *client) kick(why refusal.Reason, last jsonwire.Message) {
	c.conn.Refuse(why)
	c.tell(last)
	c.conn.Close()
}

func (c *client) status() sim.Status { return c.match.World.Status(c.seat.Body) }
func (c *client) body() sim.Body     { return c.match.World.Body(c.seat.Body) }
func (c *client) alive() bool        { return c.match.World.Alive().Has(c.seat.Body) }
func (c *client) unit() *legacy.Unit { return &c.game.Units[c.status().Kind] }

// reach returns a distance from the player's position that holds all its hitboxes.
func (c *client) reach() float64 { return c.match.Judge.Reach(c.seat.Body) }

// inRound reports whether a round is running that the player has a body in, dead or alive.
func (c *client) inRound() bool {
	return c.flow.phase == playing && c.match.World.Present().Has(c.seat.Body)
}
