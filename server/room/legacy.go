package room

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/legacy"
)

// The files named legacy translate between the JSON dialect and the room. They
// have no ledger, damage path or match rules of their own.

// legacyRoom is what a room needs in order to speak the legacy dialect.
type legacyRoom struct {
	*legacy.Game
	eased sceneCache

	events, datagrams int64 // the seq of the last broadcast of each
	frags             int64

	phase       string
	pick, round int
	score       jsonwire.Score
	playing     sim.BodySet // those who have been told to go
	nextMap     int
	shownMap    int

	states []jsonwire.State // scratch space
}

// legacyConn is what a connection needs for the same.
type legacyConn struct {
	hello  *jsonwire.Hello // while it waits for a seat
	joiner jsonwire.Joiner
	seq    [3]float64 // the last of each channel
	named  string     // the id in its hello

	gate       gate
	told       jsonwire.Team
	spoken     int64
	track      track
	shots      rateLimit
	latestView sim.Time
	crashed    [MaxPlayers]sim.Tick // until when a crash with each other player is ignored
}

// The channels that a client numbers its messages on.
const (
	datagramSeq = iota
	eventSeq
	voiceSeq
)

func (r *Room) speakLegacy(game *legacy.Game) {
	l := &legacyRoom{Game: game}
	r.legacy, r.interpolated.frame = l, r.Rate().Time(game.Frame)
	l.eased = sceneCache{easer: history.NewSmoothedPoses(r.history, r.cfg.Game.Precision, game.Easing, r.Rate()), frame: r.interpolated.frame, scenes: history.NewRing[keptScene](r.history.Span())}
	r.loadMap()
}

// SetMap chooses, by name, the map of a legacy room's next match.
func (r *Room) SetMap(name string) error {
	if r.legacy == nil {
		return errors.New("only a room of the legacy dialect has maps")
	}
	var names []string
	for _, m := range r.legacy.Maps {
		names = append(names, m.Name)
	}
	i := slices.Index(names, name)
	if i < 0 {
		return fmt.Errorf("the game has no map %.40q: there are %q", name, names)
	}
	r.legacy.nextMap = i
	return nil
}

// loadMap puts the level of the map that is chosen in place.
func (r *Room) loadMap() {
	l := r.legacy
	l.shownMap = l.nextMap
	r.env.Level = l.Maps[l.nextMap].Level
	if r.env.Level == nil {
		r.env.Level = r.cfg.Level
	}
	r.tracer = newTracer(r.env.Level, &r.cfg)
}

// legacyMessage takes in a message of either channel. A bad one does not close its connection.
func (c *Conn) legacyMessage(channel int, payload []byte, whole bool) {
	r, l := c.room, c.legacy
	m, seq, err := jsonwire.Parse(payload)
	if err != nil {
		c.refuse(refusalOf(err, channel))
		return
	}
	if _, voice := m.(jsonwire.Voice); voice {
		channel = voiceSeq
	}
	if seq != nil && *seq <= l.seq[channel] {
		c.refuse(OldSeq)
		return
	} else if seq != nil {
		l.seq[channel] = *seq
	}

	switch m := m.(type) {
	case jsonwire.Frag:
		payload, err = l.joiner.Add(m)
		if err != nil || whole {
			c.refuse(refusalOf(err, channel))
		} else if payload != nil {
			c.legacyMessage(channel, payload, true)
		}
	case jsonwire.Hello:
		c.legacyHello(m)
	case jsonwire.Ping:
		c.tell(jsonwire.Pong(m))
	default:
		if c.player == nil {
			c.refuse(NoHello)
		} else {
			r.legacyPlay(c.player, m, seq)
		}
	}
}

func (r *Room) legacyPlay(p *player, m jsonwire.Message, seq *float64) {
	switch m := m.(type) {
	case jsonwire.Pong:
		p.conn.pong(m)
	case jsonwire.Upd:
		r.legacyUpd(p, m)
	case jsonwire.Fire:
		r.legacyFire(p, m)
	case jsonwire.HitRep:
		r.legacyClaim(p, m)
	case jsonwire.Died:
		r.legacyDied(p, m)
	case jsonwire.Crash:
		r.legacyCrash(p, m)
	case jsonwire.EnvDmg:
		r.harm(p, r.legacy.Environment.Clamp(m.Damage))
	case jsonwire.Voice:
		r.legacyVoice(p, m, seq)
	}
}

// legacyVoice relays a frame of speech under its speaker's own number, if it has one.
func (r *Room) legacyVoice(p *player, m jsonwire.Voice, seq *float64) {
	l := p.conn.legacy
	if !r.spend(&p.speech, max(len(m.Data), minVoiceCost), maxLegacyVoice) {
		p.conn.refuse(OverLimit)
		return
	}
	l.spoken++
	if seq != nil {
		l.spoken = int64(*seq)
	}
	m.From = p.playerID
	r.legacyDatagram(r.listeners(p), m, l.spoken)
}

func newLegacyConn() *legacyConn {
	never := math.Inf(-1)
	return &legacyConn{seq: [...]float64{never, never, never}}
}

func refusalOf(err error, channel int) Refusal {
	switch {
	case errors.Is(err, jsonwire.ErrUnknown):
		return UnknownType
	case errors.Is(err, jsonwire.ErrTooLarge):
		return TooLarge
	case errors.Is(err, jsonwire.ErrTooDeep):
		return TooDeep
	case errors.Is(err, jsonwire.ErrNotFinite):
		return NotFinite
	case channel == eventSeq:
		return BadEvent
	default:
		return BadDatagram
	}
}

// tell sends an event to one client.
func (c *Conn) tell(m jsonwire.Message) {
	if r := c.room; !c.parted {
		r.out = jsonwire.Append(r.out[:0], m, jsonwire.Host, 0)
		c.peer.SendEvent(r.out)
	}
}

// tellAll broadcasts an event.
func (r *Room) tellAll(audience sim.BodySet, m jsonwire.Message) {
	audience = audience.And(r.seated)
	if audience.Len() > 0 {
		r.legacy.events++
		r.out = jsonwire.Append(r.out[:0], m, jsonwire.Host, r.legacy.events)
		r.sendAll(audience)
	}
}

// legacyDatagram sends a message in as many datagrams as it takes.
func (r *Room) legacyDatagram(audience sim.BodySet, m jsonwire.Message, seq int64) {
	r.legacy.frags++
	r.out = jsonwire.Append(r.out[:0], m, jsonwire.Host, seq)
	for _, datagram := range jsonwire.Split(r.out, jsonwire.Host, r.legacy.frags) {
		for id := range audience.All() {
			r.units[id].player.conn.peer.SendDatagram(datagram)
		}
	}
}
