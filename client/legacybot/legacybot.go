// Package legacybot plays a room of the legacy dialect as its browser clients do:
// it moves its own unit, flies its own bullets against what it draws, and claims
// its hits whoever the judge is.
//
// It shares no hit test with the server, so that where the two agree, that is evidence.
package legacybot

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/legacy"
	"github.com/hindsight/hindsight/transport/message"
)

// Side is what a team plays as.
type Side struct {
	Kind, Loadout uint8
	Spawns        []level.Spawn // one for each slot
}

// Config configures a bot. The dialect sends none of a game's numbers, so the bot
// must be given the same ones as the room.
type Config struct {
	Game   *message.Game
	Legacy *legacy.Game
	// Sides have a spawn for each slot. In a room of another size, or without spawns,
	// a bot starts where the round's first sync has it.
	Sides [2]Side
	Level *level.Level // of the maps that have none of their own

	ID, Name string // no two in a room may share an ID
	Ticket   string // for a server that wants one
	Seat     string // the key of a seat that the room holds
	Seed     uint64
	// By default the bot draws and sends as a page does that uses the adapter. With NoAdapter it
	// interpolates by itself, and adds only a view to each shot. With Ease it eases toward the
	// newest sync, and adds nothing.
	NoAdapter, Ease bool
	// Frame is the time between frames. The default is 1/60 s.
	Frame time.Duration
	// Log gets the bot's seat, acks, claims, kills and deaths. The zero value logs nothing.
	Log zerolog.Logger
	// Joined, if set, is called once, when the bot has its seat.
	Joined func()
}

// Report is what a bot saw of its own play. Landings counts the shots that the
// server said had hurt somebody.
type Report struct {
	bot.Report
	Claims int
	// Grazes are the direct hits that went less than a fifth of its radius into any hitbox.
	Grazes int
	// How the target of each direct hit was moving, as drawn: m/s, and degrees a second.
	TargetSpeed, TargetTurn core.Series
}

const (
	updEvery        = 50 * time.Millisecond
	pingEvery       = time.Second
	joinTimeout     = 10 * time.Second
	lastShotTimeout = 4 * time.Second // how long a bot that is done waits for its bullets and acks
)

// Play joins a room on a session and plays until ctx ends, then holds its fire until
// its last shots are over. It closes the session. The report holds good even with an error.
func Play(ctx context.Context, session transport.Session, cfg Config) (Report, error) {
	defer func() {
		session.Close()
		<-session.Done()
	}()
	p := newPlayer(session, cfg)
	frames := time.NewTicker(cmp.Or(cfg.Frame, time.Second/60))
	defer frames.Stop()

	var playedAt time.Duration // the last frame in which it could fire
	for start := time.Now(); ; <-frames.C {
		done := ctx.Err() != nil
		if err := p.frame(time.Since(start), !done); err != nil {
			return p.report, err
		}
		shotsOver := len(p.bullets) == 0 && p.unacked == 0
		switch {
		case done && (shotsOver || p.now-playedAt > lastShotTimeout):
			return p.report, nil
		case p.report.Joined == 0 && p.now > joinTimeout:
			return p.report, fmt.Errorf("the server gave no seat in %v", joinTimeout)
		case !done:
			playedAt = p.now
		}
	}
}

// Session is what a bot needs of a [transport.Session].
type Session interface {
	Send(ch transport.Channel, payload []byte) error
	Poll(deliver func(ch transport.Channel, payload []byte)) error
}

// Bot is a bot whose frames its caller times, as a simulation does.
type Bot struct{ player *player }

// New returns a bot that has said hello.
func New(session Session, cfg Config) Bot { return Bot{newPlayer(session, cfg)} }

// Frame plays a frame at a time since New. The bot fires only if it is armed.
func (b Bot) Frame(now time.Duration, armed bool) error { return b.player.frame(now, armed) }

// Report returns what the bot has seen so far.
func (b Bot) Report() Report { return b.player.report }

func newPlayer(session Session, cfg Config) *player {
	p := &player{
		Config:  cfg,
		session: session,
		rand:    rand.New(rand.NewPCG(cfg.Seed, 2)),
		level:   cfg.Level,
		clock:   newDrawClock(cfg.Game.TickRate),
		frames:  newFrameTimer(),
	}
	p.send(transport.Event, jsonwire.Hello{ID: cfg.ID, Game: cfg.Game.Name, Name: cfg.Name, Ticket: cfg.Ticket, Seat: cfg.Seat})
	return p
}

// player is one bot's state.
type player struct {
	Config
	session Session
	rand    *rand.Rand
	report  Report
	err     error // why the server has sent it away
	out     []byte
	sent    [2]int64 // the last seq of each channel

	now, updDue, pingDue time.Duration
	frameTime            time.Duration // since the frame before

	match
	level   *level.Level
	remote  remoteUnits
	clock   drawClock
	frames  frameTimer
	self    ownUnit
	arms    arms
	bullets []bullet
	unacked int
}

// frame reads what has come, moves everything, and then shoots at what is on screen.
func (p *player) frame(now time.Duration, armed bool) error {
	elapsed := now - p.now
	p.frameTime = elapsed
	p.now = now
	if p.report.Joined > 0 {
		p.report.Played += elapsed
	}
	lost := p.session.Poll(p.receive)
	if p.err != nil {
		return p.err
	}
	if lost != nil {
		return fmt.Errorf("the connection ended: %w", lost)
	}
	dt := elapsed.Seconds()
	p.draw(dt)
	p.flyBullets(dt)
	if p.self.alive {
		enemy := p.nearestEnemy()
		p.move(dt, enemy)
		updDue := due(&p.updDue, now, updEvery)
		if updDue && (p.running || p.knowsSpawn()) {
			p.sendPose(jsonwire.Upd{Pose: jsonwire.PoseOf(p.self.pose, p.unitSpec().Ground), Speed: p.self.speed})
		}
		if armed && p.running && enemy != nil && p.self.alive {
			p.shoot(enemy)
		}
	}
	if due(&p.pingDue, now, pingEvery) {
		p.send(transport.Event, jsonwire.Ping{Time: 1 + 1000*now.Seconds()})
	}
	return nil
}

func (p *player) adapted() bool { return !p.NoAdapter && !p.Ease }

func (p *player) nowMs() float64 { return float64(p.now) / float64(time.Millisecond) }

func (p *player) sendPose(upd jsonwire.Upd) {
	if p.adapted() {
		upd.Fired = p.arms.fired
	}
	if p.adapted() && p.view() != nil {
		upd.Drawn = p.remote.view
	}
	p.send(transport.Datagram, upd)
}

func (p *player) sendShot(shot jsonwire.Fire) {
	shot.View = p.view()
	if p.adapted() && shot.View != nil {
		shot.Frame = p.frames.interval()
	}
	p.send(transport.Event, shot)
}

// send can ignore errors: one that ends the session comes back from Poll.
func (p *player) send(ch transport.Channel, m jsonwire.Message) {
	seq := &p.sent[0]
	if ch == transport.Event {
		seq = &p.sent[1]
	}
	*seq++
	switch {
	case !p.adapted():
		p.out = jsonwire.Append(p.out[:0], m, p.ID, *seq)
	case ch == transport.Datagram:
		p.out = jsonwire.Append(p.out[:0], m, "", *seq)
	default:
		p.out = jsonwire.Append(p.out[:0], m, "", 0)
	}
	if p.session.Send(ch, p.out) == nil && ch == transport.Datagram {
		addSample(&p.report.UpdBytes, float64(len(p.out)))
	}
}

// due reports whether it is time for something periodic, and if so sets the next
// time. It keeps the schedule through a late frame, and starts afresh after a pause.
func due(next *time.Duration, now, every time.Duration) bool {
	if now < *next {
		return false
	}
	if now-*next > every/2 {
		*next = now
	}
	*next += every
	return true
}

func addSample(t *core.Series, value float64) {
	t.Count++
	t.Sum += value
	t.Max = max(t.Max, value)
}
