// Package core is a client without its input and output: the clock, prediction,
// interpolation, the send policy and the ledger of shots. Time is an argument,
// any duration since a fixed moment.
//
// Its owner hands it what arrives with [Client.Datagram] and [Client.Event], and
// calls [Client.Step] once for each frame that it draws. A Client belongs to one
// goroutine.
package core

import (
	"errors"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// Config configures a client. Only Level is required.
type Config struct {
	Name   string
	Level  *level.Level // the room's, as fetched from the server
	Movers sim.Movers   // the game's own, if any

	// A correction to the predicted body eases out of the picture at
	// SmoothingSpeed, a share of what is left each second (default 15), unless it
	// is over SnapDistance (default 1 m).
	SmoothingSpeed, SnapDistance float64
}

// Peer is the way to the server. Neither method may block or keep its payload.
type Peer interface {
	// SendDatagram reports whether the datagram left.
	SendDatagram(payload []byte) bool
	SendEvent(payload []byte)
}

// Controls is what the player is doing in one frame. A button that is down for
// a single frame is not lost, whatever the frame rate.
type Controls struct {
	sim.Input
	// Trigger fires as fast as the weapon allows, with a request for each shot.
	Trigger bool
}

// Frame is what to draw. It is valid until the next Step.
type Frame struct {
	// Ready is false until there are snapshots to draw, and then only Events is set.
	Ready bool

	Self   history.Body // predicted; its health is the latest known
	Eye    geom.Vec3    // where the camera is
	Rounds int          // in the magazine, predicted

	View   history.View
	Others []history.Body // as they were at View

	// What has happened since the last frame.
	Events  []message.Event // from the server, but for acks
	Fired   []Shot          // play their effects now
	Settled []Shot          // their acks have come
}

// Client is one connection's state.
type Client struct {
	cfg     Config
	peer    Peer
	welcome *message.Welcome
	game    *message.Game
	warning string
	err     error
	stats   Stats

	snapshots *wire.Snapshots
	roster    roster
	clock     clock
	timeline  timeline
	self      prediction
	outbox    outbox
	ledger    ledger
	tracer    *weapons.Tracer

	stepped time.Duration // when Step last ran
	frame   Frame
	news    news
}

// GoodbyeError is the server's reason for ending the connection.
type GoodbyeError struct{ message.Goodbye }

func (e *GoodbyeError) Error() string { return fmt.Sprintf("the server said goodbye: %q", e.Text) }

// New returns a client, and sends its hello.
func New(cfg Config, peer Peer) (*Client, error) {
	if cfg.Level == nil {
		return nil, errors.New("a client needs the room's level")
	}
	if cfg.SmoothingSpeed <= 0 {
		cfg.SmoothingSpeed = 15
	}
	if cfg.SnapDistance <= 0 {
		cfg.SnapDistance = 1
	}
	peer.SendEvent(wire.AppendEvent(nil, &message.Hello{Version: wire.Version, Name: cfg.Name}))
	return &Client{cfg: cfg, peer: peer, snapshots: wire.NewSnapshots()}, nil
}

// Step runs the ticks that are due with the given controls, sends what the send
// policy calls for, and returns the frame to draw.
func (c *Client) Step(now time.Duration, controls Controls) *Frame {
	if c.err == nil && c.self.confirmed != 0 && (c.frame.Ready || c.timeline.primed(c.game.TickRate.Time(now))) {
		local := c.game.TickRate.Time(now)
		c.clock.advance(local, c.self.confirmed)
		if c.outdated(now) {
			c.self.skipTo(c.clock.now.Tick() - 1)
			c.frame.View = c.timeline.view(local)
		} else if controls.Trigger {
			c.Fire(controls.Aim) // at what the player was looking at: the last frame
		}
		c.makeInputs(local, controls.Input)
		c.flush(local)
		c.draw(local, now-c.stepped)
		c.stats.FacingError.add(controls.Aim.Apart(c.outbox.aim).Degrees())
	}
	c.stepped = now
	c.news.moveTo(&c.frame)
	return &c.frame
}

// Err returns why the client cannot go on, or nil while it can.
func (c *Client) Err() error { return c.err }

// Welcome returns the server's answer to hello, or nil before that. The caller
// must not change it.
func (c *Client) Welcome() *message.Welcome { return c.welcome }

// Warning says why prediction will need corrections with this server, or is empty.
func (c *Client) Warning() string { return c.warning }

// Stats returns the figures so far.
func (c *Client) Stats() Stats { return c.stats }

// outdated reports whether the last frame is too old to act on, as after a
// hidden tab or an outage.
func (c *Client) outdated(now time.Duration) bool {
	return !c.frame.Ready || now-c.stepped > maxCatchUp || c.timeline.newest-c.frame.View.To > wire.MaxBaselineAge
}

func (c *Client) draw(local sim.Time, elapsed time.Duration) {
	f := &c.frame
	f.Ready, f.View = true, c.timeline.view(local)
	if from, to := c.snapshots.Whole(f.View.From), c.snapshots.Whole(f.View.To); from != nil && to != nil {
		f.Others = history.Blend(f.Others[:0], c.game.Precision, &from.Frame, &to.Frame, f.View.Fraction)
	}

	c.self.ease(c.cfg.SmoothingSpeed * elapsed.Seconds())
	f.Self, f.Eye = c.self.draw(c.clock.now)
	f.Self.ID, f.Rounds = c.welcome.You, c.self.gun.Rounds
	f.Self.Health = c.health()
}

// health is the client's own, by the latest of snapshots and events.
func (c *Client) health() int {
	if me := &c.roster.players[c.welcome.You]; me.Life == c.self.state.Life {
		return min(me.Health, c.self.state.Health)
	}
	return c.self.state.Health
}

// maxNews is how many events wait for a Step. After that the oldest half is
// dropped; the roster and the bodies have taken them in all the same.
const maxNews = 4096

// news collects what the next frame reports.
type news struct {
	events         []message.Event
	fired, settled []Shot
}

func report[T any](list *[]T, item T) {
	if len(*list) == maxNews {
		*list = append((*list)[:0], (*list)[maxNews/2:]...)
	}
	*list = append(*list, item)
}

func (n *news) moveTo(f *Frame) {
	f.Events, n.events = n.events, f.Events[:0]
	f.Fired, n.fired = n.fired, f.Fired[:0]
	f.Settled, n.settled = n.settled, f.Settled[:0]
}
