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
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Config configures a client. Only Level is required.
type Config struct {
	Name   string
	Level  *level.Level // the room's, as fetched from the server
	Movers sim.Movers   // the game's own, if any

	Game      string // if set, only a room of this game is joined
	Spectator bool   // watch, without a body
	Evidence  bool   // ask for the [message.Evidence] and [message.Explanation] of each shot
	// Killcam asks for a replay of each death as the killer saw it. [Client.Step] returns its frames in place of live ones.
	Killcam bool

	Ticket string // from the game's backend, for a server that wants one
	Seat   string // the key of a seat that the room holds, as quick play gives it
	// Resumable asks the room to hold the seat if the connection is lost, where the game
	// allows that. The welcome then has a token.
	Resumable bool
	// Resume is such a token, to get that seat back. If the seat is gone, the client joins
	// afresh if it may; the welcome says which happened. It implies Resumable.
	Resume string

	// OwnProjectilesOnly leaves the others' projectiles out of frames. A bot that does not
	// look at them saves flying them.
	OwnProjectilesOnly bool

	// Smoothing eases corrections of the predicted body out of the picture.
	Smoothing Smoothing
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
	// Trigger fires by the weapon's mode, with a request for each shot. A frame fires
	// every shot that has fallen due since the last, so it can have several.
	Trigger bool

	// Look turns the camera and its shots away from the body's aim: free look.
	Look geom.Aim
	// Boom is where a third-person camera would like to be, as in [weapons.Camera].
	// Zero is the game's own. Swap shoulders and zoom with it.
	Boom geom.Vec3
}

// Client is one connection's state.
type Client struct {
	cfg     Config
	peer    Peer
	welcome *message.Welcome
	pieces  wire.PieceJoiner // of the welcome
	game    *message.Game
	warning string
	err     error
	stats   Stats

	change    change
	epoch     wire.Epoch
	ownPolicy *message.SendPolicy // that SetSendPolicy was given, or nil

	snapshots   *wire.Snapshots
	effects     wire.EffectReader
	roster      roster
	clock       clock
	interp      interpolator
	self        prediction
	outbox      outbox
	shots       shotTracker
	voices      voices
	projectiles projectileTable
	beams       beamTable
	entities    entityReceiver
	stalls      stalls
	killcams    killcams
	following   message.Following
	followed    viewpoint         // as last drawn
	state       map[string]string // the room's, as its rules set it

	trigger weapons.Trigger
	boom    geom.Vec3 // as the last Controls asked
	tracer  *ballistics.Tracer
	props   ballistics.PropSource
	judging message.Judging
	scene   ballistics.Scene // of the last frame

	// Scratch space.
	targets    ballistics.Scene
	stepScenes stepScenes
	ownScene   ballistics.Scene
	pacer      pacer
	earlier    []history.Body
	opened     []byte // a datagram, without its epoch

	smoothed   sim.BodySet // the bodies that have a smoothing of their own
	smoothings [sim.MaxBodies]bodySmoothing

	stepped time.Duration // when Step last ran
	frame   Frame
	pending pendingEvents
}

// GoodbyeError is the server's reason for ending the connection.
type GoodbyeError struct{ message.Goodbye }

func (e *GoodbyeError) Error() string { return fmt.Sprintf("the server said goodbye: %q", e.Text) }

// New returns a client, and sends its hello.
func New(cfg Config, peer Peer) (*Client, error) {
	if cfg.Level == nil {
		return nil, errors.New("a client needs the room's level")
	}
	hello := message.Hello{
		Version:   wire.Version,
		Name:      cfg.Name,
		Game:      cfg.Game,
		Spectator: cfg.Spectator,
		Ticket:    cfg.Ticket,
		Resume:    cfg.Resume,
		Seat:      cfg.Seat,
		Features:  message.WithLevel,
		Level:     cfg.Level.Hash(),
	}
	if cfg.Evidence {
		hello.Features |= message.WithEvidence
	}
	if cfg.Resumable || cfg.Resume != "" {
		hello.Features |= message.WithResume
	}
	if cfg.Killcam {
		hello.Features |= message.WithKillcam
	}
	if cfg.Ticket != "" {
		hello.Features |= message.WithTicket
	}
	if cfg.Seat != "" {
		hello.Features |= message.WithSeat
	}
	peer.SendEvent(wire.AppendEvent(nil, &hello))
	c := &Client{cfg: cfg, peer: peer}
	c.open()
	return c, nil
}

// open sets what is not zero in a client that waits for its welcome.
func (c *Client) open() {
	c.snapshots = wire.NewSnapshots()
	c.state = map[string]string{}
	c.following.Player = sim.Nobody
	c.frame.Following = sim.Nobody
}

// Step runs the ticks that are due with the given controls, sends what the send
// policy calls for, and returns the frame to draw.
func (c *Client) Step(now time.Duration, controls Controls) *Frame {
	if c.playing(now) {
		c.advance(now, controls)
	}
	c.stepped = now
	c.voices.release(now, &c.pending.voice)
	c.pending.moveTo(&c.frame)
	c.answerChange()
	return c.frameToShow(now)
}

// playing reports whether the client has a body to predict and snapshots to draw.
func (c *Client) playing(now time.Duration) bool {
	if c.err != nil || c.self.confirmed == 0 || c.Changing() {
		return false
	}
	return c.frame.Ready || c.interp.primed(c.game.TickRate.Time(now))
}

// advance does the work of one frame: clock, shots and inputs, sending, drawing.
func (c *Client) advance(now time.Duration, controls Controls) {
	local := c.game.TickRate.Time(now)
	c.clock.advance(local, c.self.confirmed, c.interp.delay.offset())
	c.interp.steady = c.clock.steady
	look := controls.Aim.Plus(controls.Look)
	c.boom = controls.Boom

	var pull triggerPull
	if c.outdated(now) {
		c.self.skipTo(c.clock.now.Tick() - 1)
		c.frame.View = c.interp.view(local)
	} else {
		pull = c.newTriggerPull(controls.Trigger, look)
	}
	c.makeInputs(local, controls.Input, pull)
	c.sendInputs(local)
	c.draw(local, now-c.stepped, look)
	c.stats.FacingError.add(controls.Aim.Apart(c.outbox.aim).Degrees())
}

// Leave tells the room not to hold the seat. The owner then closes the connection.
func (c *Client) Leave() {
	if c.cfg.Resumable || c.cfg.Resume != "" {
		c.peer.SendEvent(wire.AppendEvent(nil, &message.Goodbye{}))
	}
}

// Err returns why the client cannot go on, or nil while it can.
func (c *Client) Err() error { return c.err }

// Welcome returns the server's answer to hello, or nil before that. Each change of game or level brings another. The caller
// must not change it.
func (c *Client) Welcome() *message.Welcome { return c.welcome }

// Warning gives every reason why play with this server will be poor, or is empty.
func (c *Client) Warning() string { return c.warning }

// Stats returns the figures so far.
func (c *Client) Stats() Stats { return c.stats }

// outdated reports whether the last frame is too old to act on, as after a
// hidden tab or an outage.
func (c *Client) outdated(now time.Duration) bool {
	return !c.frame.Ready || now-c.stepped > maxCatchUp || c.interp.newest-c.frame.View.To > wire.MaxBaselineAge
}
