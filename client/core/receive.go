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
	payload, current := c.epoch.Open(payload, &c.opened)
	if !current || c.Changing() { // it is of another match
		return
	}
	if wire.IsKillcam(payload) {
		c.handleKillcamPart(payload)
		return
	}
	if batch, ok := wire.BatchOf(payload); ok {
		c.stats.SyncBytes.add(float64(len(payload)))
		c.handleEntities(batch)
		return
	}
	if wire.IsEffects(payload) {
		c.handleEffectsDatagram(payload)
		return
	}
	part, err := c.snapshots.Parse(payload)
	if errors.Is(err, wire.ErrUnknown) || errors.Is(err, wire.ErrMalformed) {
		c.stats.Skipped++
		return
	}
	c.stats.SyncBytes.add(float64(len(payload) - len(part.Effects)))
	if err != nil {
		return
	}
	s := part.Snapshot
	c.err = c.checkSnapshot(s)
	if c.err != nil {
		return
	}
	c.roster.snapshot(s)
	if part.Entities != nil {
		c.handleEntities(part.Entities)
	}
	if part.Effects != nil {
		c.stats.EventBytes.add(float64(len(part.Effects)))
	}
	c.effects.AddPart(part)
	if part.Whole {
		c.handleEffects()
		c.handleWholeSnapshot(c.game.TickRate.Time(now), s)
	}
	if part.Self && s.Tick > c.self.confirmed {
		c.handleOwnState(c.game.TickRate.Time(now), s.Tick, &s.Self)
	}
}

// handleWholeSnapshot takes in a snapshot of which every part has arrived, so that it can be drawn.
func (c *Client) handleWholeSnapshot(local sim.Time, s *wire.Snapshot) {
	newest := c.interp.newest
	if c.game.Physics.Solid && s.Tick > newest {
		c.self.others.update(s, c.snapshots.Whole(newest), c.welcome.You)
	}
	c.stats.snapshot(s.Tick, newest, c.game.PublishEvery)
	c.interp.arrived(s)
	if newest != 0 {
		c.clock.link.measureSnapshot(s.Tick, c.game.TickRate.Time(c.stepped), local)
		c.noteLoss(local, (s.Tick-newest)/c.game.PublishEvery-1)
	}
}

// noteLoss tells the jitter buffers that so many snapshots in a row are missing.
func (c *Client) noteLoss(local sim.Time, missing sim.Tick) {
	const shortestRun = 2

	if missing > 0 {
		c.clock.link.noteLoss(local)
	}
	if missing >= shortestRun {
		c.clock.lead.observeLostRun(local)
		c.interp.delay.observeLostRun(local)
	}
}

// handleOwnState takes in what a newer snapshot says of the client itself.
func (c *Client) handleOwnState(local sim.Time, tick sim.Tick, self *wire.Self) {
	c.roster.health(c.welcome.You, tick, self.Status)
	c.detectStall(tick, self)
	c.handleInputAck(local, tick, self)
	if self.Stint != c.self.state.Stint {
		c.interp.place(tick)
	}
	correction := c.self.reconcile(tick, self, c.shots.undelivered(tick, self), c.ownSmoothing())
	if correction > 0 {
		c.stats.Correction.add(correction)
	}
}

// Event takes in an event from the server.
func (c *Client) Event(payload []byte) {
	if c.err != nil {
		return
	}
	c.stats.EventBytes.add(float64(len(payload)))
	payload, whole, err := c.pieces.Add(payload)
	if err != nil {
		c.err = fmt.Errorf("the server sent a %w", err)
	}
	if !whole {
		return
	}
	event, err := wire.ParseEvent(payload, c.self.confirmed)
	switch e := event.(type) {
	case nil:
		c.stats.Skipped++
		if !errors.Is(err, wire.ErrUnknown) {
			c.err = fmt.Errorf("the server sent a %w", err)
		}
		return
	case *message.Goodbye:
		c.err = &GoodbyeError{explainRelease1(*e)}
	case *message.Change:
		c.handleChange(e)
	case *message.Welcome:
		c.err = c.handleWelcome(e)
	default:
		if c.welcome == nil {
			c.err = errors.New("the server sent an event before its welcome")
			return
		}
		shown := c.handleMatchEvent(e)
		if shown {
			return
		}
	}
	appendPending(&c.pending.events, event)
}

// handleMatchEvent takes in an event of the match. It reports whether a frame shows that in another
// way instead: as a settled shot, a beam, or the path of a projectile.
func (c *Client) handleMatchEvent(event message.Event) (shown bool) {
	c.roster.event(event)
	switch e := event.(type) {
	case *message.FireAck:
		c.handleFireAck(e)
		return true
	case *message.Fired:
		if int(e.Weapon) >= len(c.game.Weapons) {
			c.err = errors.New("the server fired a weapon that its game does not have")
			return true
		}
		if e.Unseen && c.game.Weapons[e.Weapon].Beam {
			c.handleUnseenBeam(e)
			return true
		}
		c.handleFired(e)
		return e.Shooter == c.welcome.You
	case *message.Landed:
		placed := !e.Unseen || c.placeUnseenLanding(e)
		c.handleLanded(e)
		return !placed
	case *message.Sound:
		return e.What > message.BlastSound || int(e.Weapon) >= len(c.game.Weapons)
	case *message.Course:
		c.handleCourse(e)
		return true
	case *message.Beam:
		c.handleBeam(e)
		return true
	case *message.EntityHit:
		c.checkEntityKind(e.Kind)
		return c.err != nil
	case *message.Pickup:
		c.checkEntityKind(e.Kind)
		return c.err != nil
	case *message.Following:
		c.handleFollowing(e)
		return true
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
	return false
}

// handleFireAck settles one of the client's shots, and undoes what was predicted of a refused one.
// Its round comes back with the next snapshot.
func (c *Client) handleFireAck(ack *message.FireAck) {
	if ack.Result.Refused() {
		shot := message.ShotRef{Shooter: c.welcome.You, Shot: ack.Shot, Held: ack.Held}
		c.dropProjectiles(shot)
		c.forgetBlasts(func(b ownBullet) bool { return b.shot == ack.Shot && !ack.Held })
	}
	if ack.Result == weapons.TooFast && c.frame.Ready {
		c.self.gun().ResetSchedule()
	}
	settled := c.shots.settle(ack)
	c.settleImpacts(&settled)
	appendPending(&c.pending.settled, settled)
}

// handleFired launches the projectiles of anyone's shot. For the client's own shot they replace
// the predicted ones, unless the client claims for those.
func (c *Client) handleFired(e *message.Fired) {
	if e.Shooter == c.welcome.You {
		c.shots.lastFired = *e
		if !e.Held && c.self.blasts.relaunch(e) {
			c.self.outdated = true
		}
		if c.shots.claimed(e.ShotRef) {
			return
		}
	}
	c.launchProjectiles(e, false)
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
	bodiesKnown := int(kind) < len(c.game.Kinds) && int(weapon) < len(c.game.Weapons)
	armsKnown := int(arms.Loadout) < len(c.game.Loadouts) && arms.Slot < weapons.MaxSlots && arms.Weapons[arms.Slot] != weapons.EmptySlot
	for _, held := range arms.Weapons {
		armsKnown = armsKnown && (held == weapons.EmptySlot || int(held) < len(c.game.Weapons))
	}
	if !bodiesKnown || !armsKnown {
		return errors.New("the server sent a kind of body or a weapon that its game does not have")
	}
	return nil
}

func (c *Client) checkEntityKind(kind uint8) {
	if int(kind) >= len(c.game.Entities) {
		c.err = errors.New("the server named a kind of entity that its game does not have")
	}
}
