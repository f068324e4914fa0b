package core

import (
	"errors"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// Datagram takes in a datagram from the server.
func (c *Client) Datagram(now time.Duration, payload []byte) {
	if c.err != nil || c.welcome == nil { // a datagram can overtake the welcome
		return
	}
	part, err := c.snapshots.Parse(payload)
	if errors.Is(err, wire.ErrUnknown) || errors.Is(err, wire.ErrMalformed) {
		c.stats.Skipped++
		return
	}
	c.stats.SyncBytes.add(float64(len(payload)))
	if err != nil {
		return
	}
	s := part.Snapshot
	if c.err = c.checkSnapshot(s); c.err != nil {
		return
	}
	c.roster.snapshot(s)
	if part.Whole {
		c.timeline.arrived(s.Tick)
	}
	if part.Self && s.Tick > c.self.confirmed {
		local := c.game.TickRate.Time(now)
		c.roster.health(c.welcome.You, s.Tick, s.Self.Status)
		c.acknowledged(local, s.Tick, &s.Self)
		if correction := c.self.confirm(s.Tick, &s.Self, c.cfg.SnapDistance); correction > 0 {
			c.stats.Correction.add(correction)
		}
	}
}

// Event takes in an event from the server.
func (c *Client) Event(payload []byte) {
	if c.err != nil {
		return
	}
	c.stats.EventBytes.add(float64(len(payload)))
	event, err := wire.ParseEvent(payload, c.self.confirmed)
	switch e := event.(type) {
	case nil:
		if c.stats.Skipped++; !errors.Is(err, wire.ErrUnknown) {
			c.err = fmt.Errorf("the server sent a %w", err)
		}
		return
	case *message.Goodbye:
		c.err = &GoodbyeError{*e}
	case *message.Welcome:
		c.err = c.begin(e)
	case *message.FireAck:
		if c.welcome != nil {
			report(&c.news.settled, c.ledger.settle(e))
		}
		if e.Result == weapons.TooFast {
			c.self.gun.Rest()
		}
		return
	default:
		c.roster.event(e)
	}
	report(&c.news.events, event)
}

// begin sets the client up for the game that a welcome describes.
func (c *Client) begin(w *message.Welcome) error {
	switch {
	case c.welcome != nil:
		return errors.New("the server sent a second welcome")
	case w.Version != wire.Version:
		return fmt.Errorf("the server speaks protocol %d, and this client %d", w.Version, wire.Version)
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
		c.warning = fmt.Sprintf("the server runs simulation revision %d, and this client %d: expect corrections", w.Revision, sim.Revision)
	}
	movers := make([]sim.Mover, len(game.Kinds))
	for i, kind := range game.Kinds {
		var err error
		if movers[i], err = c.cfg.Movers.New(kind.Mover); err != nil {
			movers[i], c.warning = unpredicted{}, fmt.Sprintf("the body %q is not predicted: %v", kind.Name, err)
		}
	}
	c.welcome, c.game = w, game
	c.tracer = weapons.NewTracer(c.cfg.Level, game.Kinds)
	c.clock = newClock(game, game.TickRate.Time(w.RTT))
	c.timeline = newTimeline(game, c.snapshots)
	c.self = newPrediction(game, sim.NewEnv(c.cfg.Level, game.TickRate), movers)
	return nil
}

// checkSnapshot makes sure that a snapshot's indexes are within the game's tables.
func (c *Client) checkSnapshot(s *message.Snapshot) error {
	kind, weapon := s.Self.Kind, s.Self.Weapon
	for id := range s.Present.All() {
		kind, weapon = max(kind, s.Samples[id].Kind), max(weapon, s.Samples[id].Weapon)
	}
	if int(kind) >= len(c.game.Kinds) || int(weapon) >= len(c.game.Weapons) {
		return errors.New("the server sent a kind of body or a weapon that its game does not have")
	}
	return nil
}
