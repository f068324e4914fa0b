package room

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

const (
	// maxName is the longest name in characters. A longer one is cut.
	maxName = 32
	// frameLag is the lag that a client at 30 frames a second adds by itself: a
	// frame each to read a snapshot, draw it, and send an input.
	frameLag = 100 * time.Millisecond
)

// player is a seat in the room, a spectator's too.
type player struct {
	*unit
	name, playerID string
	pass           Pass
	spectator      bool
	joined         sim.Tick
	kills, deaths  int
	hidden         sim.BodySet // the bodies withheld from this player
	lastHidden     sim.Tick    // of the last snapshot from which any was

	token     string   // empty unless the seat is to be held
	heldUntil sim.Tick // while it is away
	session
}

// session is the part of a player that starts afresh with each connection.
type session struct {
	conn      *Conn
	evidence  bool     // it has asked for that of its shots
	armed     sim.Tick // the first whose shots are fired
	recovered sim.Tick // the first in which it can no longer show a stall

	inputs          inputQueue
	requests        requests
	viewer          *history.ViewBounds
	docket          claimLog
	customs, speech rateLimit
	backlog         backlog

	sent history.Ring[wire.Snapshot] // their samples are the history's
	// The newest snapshot that it has acknowledged, and the one that was until then.
	acked, ackedBefore sim.Tick
}

// join seats a binary client.
func (r *Room) join(c *Conn, hello *message.Hello) {
	if old := r.holder(&c.pass); old != nil && r.cfg.Resume > 0 && old.pass == c.pass && (old.token != "" || !r.away.Has(old.id)) {
		old.token = "" // whoever has that is not to take the seat back
		r.resume(old, c, hello)
		return
	} else if old != nil {
		r.replace(old)
	}
	if held := r.longestHeld(); held != nil && r.seated.Len() == MaxPlayers {
		r.leave(held)
	}
	if r.seated.Len() == MaxPlayers {
		c.expel(Full, message.RoomFull, "the room is full")
		return
	}
	p := r.newPlayer(c, hello.Name, maxName)
	p.spectator = hello.Spectator
	r.welcome(p, hello, false)
	r.seat(p)
}

// welcome tells a binary client all that it needs to start with.
func (r *Room) welcome(p *player, hello *message.Hello, resumed bool) {
	c, w := p.conn, message.Welcome{
		Version: wire.Version, Features: hello.Features & message.WithEvidence, Revision: sim.Revision, You: p.id,
		RTT: r.Rate().Duration(p.conn.link.RTT), Level: r.cfg.Level.Hash(), Game: r.cfg.Game,
	}
	p.evidence = w.Features != 0
	if hello.Features&message.WithResume == 0 || r.cfg.Resume == 0 {
		p.token = ""
	} else {
		p.token = cmp.Or(p.token, r.newToken())
		w.Features = w.Features | message.WithResume
		w.Token = p.token
		w.Grace = r.cfg.Resume
		w.Resumed = resumed
	}
	c.send(&w)
	for other := range r.seated.All() {
		c.send(r.units[other].player.entry())
	}
	if !resumed {
		c.send(p.entry())
	}
	c.send(r.judging())
	for i := range r.state {
		c.send(&r.state[i])
	}
	r.showFlights(p)
}

// newPlayer returns a player with the lowest free id, in a room that is not full.
func (r *Room) newPlayer(c *Conn, name string, longest int) *player {
	id := sim.BodyID(0)
	for r.seated.Has(id) {
		id++
	}
	return &player{
		unit: r.freshUnit(id), name: cleanName(cmp.Or(c.pass.Name, name), longest, id), playerID: cmp.Or(c.pass.ID, fmt.Sprint(id)),
		pass: c.pass, joined: r.now, session: r.newSession(c),
	}
}

func (r *Room) newSession(c *Conn) session {
	game := &r.cfg.Game
	rate := game.TickRate
	return session{
		conn: c, inputs: newInputQueue(rate.Ticks(game.InputTimeout)),
		viewer: history.NewViewBounds(r.history, history.ViewLimits{
			MaxRewind: rate.Time(game.MaxRewind),
			MaxSpan:   game.MaxSpan(),
			MaxDelay:  game.MaxViewDelay() + (game.PublishEvery + 1).Time() + rate.Time(game.Send.MinInterval+frameLag),
		}),
		sent: history.NewRing[wire.Snapshot](wire.MaxBaselineAge + 1),
	}
}

func (r *Room) seat(p *player) {
	r.broadcast(r.seated, p.entry())
	p.conn.player, p.player, r.refresh = p, p, true
	r.seated.Put(p.id, true)
	r.players.Put(p.id, !p.spectator)
	r.SetTeam(p.id, p.pass.Team)
	if hook := r.cfg.Hooks.Joined; hook != nil {
		hook(p.conn)
	}
	if !p.spectator {
		r.rules.Join(r, p.id)
	}
}

func (r *Room) leave(p *player) {
	r.dropRequests(p)
	r.endStint(p.id, verdict.Left)
	r.world.Remove(p.id)
	r.away.Put(p.id, false)
	r.seated.Put(p.id, false)
	if r.seated.Len() == 0 {
		r.flushVerdicts(true)
	}
	r.players.Put(p.id, false)
	r.forget(p.id)
	r.departed.add(p.row(true))
	r.broadcast(r.seated, &message.Left{Player: p.id})
	r.leaving.Put(p.id, true)
	if hook := r.cfg.Hooks.Left; hook != nil {
		hook(p.conn)
	}
	if !p.spectator {
		r.rules.Leave(r, p.id)
	}
	r.leaving.Put(p.id, false)
	// The unit keeps its last player, whom verdicts may still name, but not that one's connection.
	p.session = session{}
}

func (p *player) entry() *message.Joined {
	return &message.Joined{Player: p.id, Name: p.name, Kills: p.kills, Deaths: p.deaths, Team: p.team, Spectator: p.spectator}
}

// tickOf returns the tick that a sequence number of the current life belongs to.
func (p *player) tickOf(seq message.Seq, now sim.Tick) sim.Tick {
	return p.seqZeroTick() + sim.Unwrap(seq, now-p.seqZeroTick())
}

// seqZeroTick returns the tick that sequence number 0 of the current life belongs to.
func (p *player) seqZeroTick() sim.Tick { return p.born - p.lostTicks }

// cleanName drops what would let a name steer a terminal or reorder the text
// around it, and names a player who is left without one.
func cleanName(name string, longest int, id sim.BodyID) string {
	var kept []rune
	for _, r := range strings.TrimSpace(name) {
		if len(kept) < longest && !unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			kept = append(kept, r)
		}
	}
	name = strings.TrimSpace(string(kept))
	if name == "" {
		return fmt.Sprint("player ", id)
	}
	return name
}
