package core

import (
	"errors"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// handleWelcome sets the client up for the game that a welcome describes.
func (c *Client) handleWelcome(w *message.Welcome) error {
	if c.change.answered {
		c.forgetMatch()
	}
	switch {
	case c.welcome != nil:
		return errors.New("the server sent a second welcome")
	case w.Version != wire.Version:
		return errors.New(wire.VersionMismatch(w.Version, wire.Version))
	case w.Level != c.cfg.Level.Hash():
		return fmt.Errorf("the room's level is %v, and this client has %v", w.Level, c.cfg.Level.Hash())
	case w.You >= sim.MaxBodies:
		return fmt.Errorf("the server gave this client the body %d, which cannot exist", w.You)
	}
	game := &w.Game
	if err := game.Check(); err != nil {
		return fmt.Errorf("the server's game cannot be played: %w", err)
	}
	if w.Revision != sim.Revision {
		c.warn("the server runs simulation revision %d, and this client %d: expect corrections", w.Revision, sim.Revision)
	}
	movers := make([]sim.Mover, len(game.Kinds))
	for i, kind := range game.Kinds {
		mover, err := c.cfg.Movers.ForKind(&game.Kinds[i])
		if err != nil {
			mover = unpredicted{}
			c.warn("the body %q is not predicted: %v", kind.Name, err)
		}
		movers[i] = mover
	}
	c.welcome = w
	c.game = game
	c.tracer = ballistics.NewTracer(c.cfg.Level, game.Kinds)
	c.clock = newClock(game, game.TickRate.Time(w.RTT))
	c.outbox.policy = game.Send
	c.interp = newInterpolator(game, c.snapshots)
	if c.clock.initialLead > message.MaxInputLead.Time() {
		c.warn("a round trip of %v is too long to play at %d ticks a second", w.RTT.Round(time.Millisecond), game.TickRate)
	}
	if game.HasEntities() {
		c.entities.memory = entityMemory
		if w.Features&message.WithKillcam != 0 {
			c.entities.memory += game.TickRate.Ticks(killcamEntityMemory)
		}
		c.entities.table = sim.NewEntities(game.Entities, c.cfg.Level, c.entities.memory)
		c.entities.list = new(entityList)
	}
	c.props = ballistics.PropSource{Physics: &game.Physics, Rate: game.TickRate, Entities: c.entities.table}
	env := sim.NewEnv(c.cfg.Level, game.TickRate)
	env.Physics = game.Physics
	env.Self = w.You
	env.Entities = c.entities.table
	c.self = newPrediction(game, env, movers)
	c.self.blasts = ownBlasts{tracer: c.tracer, props: c.props}
	c.outbox.stateButtons = game.StateButtons()
	if c.ownPolicy != nil {
		if err := c.SetSendPolicy(*c.ownPolicy); err != nil {
			c.warn("the send policy does not suit the room's new game: %v", err)
		}
	}
	return nil
}

// explainRelease1 turns the two ways in which a server of release 1 refuses this client into advice.
// That server takes the ping before the hello for a wrong first event.
func explainRelease1(goodbye message.Goodbye) message.Goodbye {
	switch goodbye.Text {
	case "the first event must be hello, in the binary dialect", fmt.Sprintf("the server speaks protocol 1, and this client %d", wire.Version):
		return message.Goodbye{Reason: message.WrongVersion, Text: wire.VersionMismatch(1, wire.Version)}
	}
	return goodbye
}

// warn adds a reason to the warning.
func (c *Client) warn(format string, args ...any) {
	if c.warning != "" {
		c.warning += "; "
	}
	c.warning += fmt.Sprintf(format, args...)
}
