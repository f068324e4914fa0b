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
	if voice, err := wire.ParseVoice(payload); err == nil && voice.From < sim.MaxBodies {
		c.voices.receive(now, voice, &c.pending.voice)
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
	c.err = c.checkSnapshot(s)
	if c.err != nil {
		return
	}
	c.roster.snapshot(s)
	if part.Whole {
		if c.game.Physics.Solid && s.Tick > c.interp.newest {
			c.self.others.update(s, c.snapshots.Whole(c.interp.newest), c.welcome.You)
		}
		c.stats.snapshot(s.Tick, c.interp.newest, c.game.PublishEvery)
		c.interp.arrived(s.Tick)
	}
	if part.Self && s.Tick > c.self.confirmed {
		local := c.game.TickRate.Time(now)
		c.roster.health(c.welcome.You, s.Tick, s.Self.Status)
		c.detectStall(s.Tick, &s.Self)
		c.handleInputAck(local, s.Tick, &s.Self)
		if correction := c.self.reconcile(s.Tick, &s.Self, c.ownSmoothing()); correction > 0 {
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
		c.stats.Skipped++
		if !errors.Is(err, wire.ErrUnknown) {
			c.err = fmt.Errorf("the server sent a %w", err)
		}
		return
	case *message.Goodbye:
		c.err = &GoodbyeError{*e}
	case *message.Welcome:
		c.err = c.handleWelcome(e)
	default:
		if c.welcome == nil {
			c.err = errors.New("the server sent an event before its welcome")
			return
		}
		if c.handleMatchEvent(e) {
			return
		}
	}
	appendPending(&c.pending.events, event)
}

// handleMatchEvent takes in an event of the match. It reports whether that was about one of
// the client's own shots, which a frame reports as a settled shot instead.
func (c *Client) handleMatchEvent(event message.Event) (own bool) {
	c.roster.event(event)
	switch e := event.(type) {
	case *message.FireAck:
		if e.Result.Refused() {
			c.dropProjectiles(message.ShotRef{Shooter: c.welcome.You, Shot: e.Shot, Held: e.Held}, 0, weapons.MaxPellets)
		}
		if e.Result == weapons.TooFast && c.frame.Ready {
			c.self.gun().Rest()
		}
		appendPending(&c.pending.settled, c.shots.settle(e))
		return true
	case *message.Fired:
		if int(e.Weapon) >= len(c.game.Weapons) {
			c.err = errors.New("the server fired a weapon that its game does not have")
			return true
		}
		own = e.Shooter == c.welcome.You
		if own {
			c.shots.lastFired = *e
		}
		if !own || !c.shots.claimed(e.ShotRef) {
			c.launchProjectiles(e, false)
		}
	case *message.Landed:
		c.handleLanded(e)
	case *message.Judging:
		c.judging = *e
	case *message.Stall:
		c.stalls.reported = *e
	case *message.Rejected:
		c.stats.Rejected++
	case *message.Joined: // a datagram of the id's last owner may have come after it left
		c.voices.forget(e.Player)
	case *message.Left:
		c.voices.forget(e.Player)
		c.ResetSmoothing(e.Player)
	case *message.State:
		c.setState(e)
	}
	return own
}

// checkSnapshot makes sure that a snapshot's indexes are within the game's tables.
func (c *Client) checkSnapshot(s *wire.Snapshot) error {
	kind := s.Self.Kind
	weapon := uint8(0)
	arms := &s.Self.Arms
	for id := range s.Present.All() {
		kind = max(kind, s.Samples[id].Kind)
		weapon = max(weapon, s.Samples[id].Weapon)
	}
	if int(kind) >= len(c.game.Kinds) || int(weapon) >= len(c.game.Weapons) ||
		int(arms.Loadout) >= len(c.game.Loadouts) || int(arms.Slot) >= len(c.game.Loadouts[arms.Loadout].Weapons) {
		return errors.New("the server sent a kind of body or a weapon that its game does not have")
	}
	return nil
}
