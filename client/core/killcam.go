package core

import (
	"errors"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// stopRepeats is in how many steps the server is told that a killcam has been stopped, since a datagram may be lost.
const stopRepeats = 8

// Killcam describes a frame that replays the client's death. Its Self is then the killer, with the killer's Eye, Camera and
// Look, and the victim is among its Others. It is zero in a live frame.
type Killcam struct {
	Playing  bool
	Progress float64       // from 0 at its start to 1 at the fatal shot
	Length   time.Duration // of that stretch
	// Fatal is set in the last frames, which rest on the fatal shot and have exactly the poses that it was tested against.
	Fatal bool

	Killer, Victim sim.BodyID
	Name           string // the killer's, who may have left since
	Weapon         message.WeaponIndex
	// Sentence is the verdict, for people. It has the killer's name in it.
	Sentence string
	// Rewind is how far in the past the victim was tested, and Covered for how much of that it had been out of the killer's sight.
	Rewind, Covered time.Duration
}

// killcams is the client's side of its killcams.
type killcams struct {
	parts   wire.KillcamJoiner
	ack     []byte
	playing *replay // or nil
	shown   *Frame  // that Step last returned
	// skipped is set if the killcam of the present death is not wanted.
	skipped   bool
	stopsLeft int // to send
}

// StopKillcam ends the killcam that is playing, or gives up the one of this death that is still on its way. The next frame is live.
func (c *Client) StopKillcam() {
	k := &c.killcams
	if k.playing != nil {
		k.stopsLeft = stopRepeats
	}
	k.playing = nil
	k.skipped = true
}

// ackKillcam tells the server which parts of the newest killcam the client has, or that it has stopped that.
func (c *Client) ackKillcam(stopped bool) {
	k := &c.killcams
	ack := k.parts.Ack()
	if stopped {
		ack.Parts = 0
	}
	k.ack = wire.AppendKillcamAck(k.ack[:0], ack)
	c.sendDatagram(k.ack)
}

// handleKillcamPart takes in a datagram of a killcam, and starts to play that once it is whole.
func (c *Client) handleKillcamPart(payload []byte) {
	k := &c.killcams
	joined, err := k.parts.Add(payload)
	if err != nil || !c.cfg.Killcam {
		c.stats.Skipped++
		return
	}
	c.ackKillcam(k.skipped)
	if joined == nil || k.skipped {
		return
	}
	killcam, err := wire.ParseKillcam(joined)
	if err == nil {
		k.playing, err = c.newReplay(killcam)
	}
	if err != nil {
		c.stats.Skipped++
	}
}

// frameToShow returns the live frame, or the killcam's while that plays.
func (c *Client) frameToShow(now time.Duration) *Frame {
	k := &c.killcams
	live := &c.frame
	if live.Self.Alive() {
		k.skipped = false
		k.stopsLeft = 0
	}
	if k.stopsLeft > 0 && c.err == nil {
		k.stopsLeft--
		c.ackKillcam(true)
	}
	if r := k.playing; r != nil && (c.err != nil || c.livesAgain(r.Killcam) || r.over(now)) {
		k.playing = nil
	}
	next := live
	if k.playing != nil && live.Ready {
		next = k.playing.draw(now, c)
	}
	if k.shown != nil && k.shown != next {
		next.replaceEntities(k.shown)
	}
	k.shown = next
	return next
}

// livesAgain reports whether the life that a killcam ends is no longer the client's latest.
func (c *Client) livesAgain(k *wire.Killcam) bool {
	return c.self.confirmed >= k.Tick && c.self.state.Life != k.Life
}

// replaceEntities makes the frame's lists of changes relative to another frame than its own last one.
func (f *Frame) replaceEntities(before *Frame) {
	// If that is the live frame, it has moved on by a step since it was shown.
	stale := f.RemovedEntities[:0]
	if f.Killcam.Playing {
		stale = append(stale, before.RemovedEntities...)
	}
	for i := range before.Entities {
		stale = append(stale, before.Entities[i].ID)
	}
	f.RemovedEntities = stale[:0]
	for _, id := range stale {
		if f.Entity(id) == nil {
			f.RemovedEntities = append(f.RemovedEntities, id)
		}
	}
	f.ChangedEntities = f.ChangedEntities[:0]
	for i := range f.Entities {
		f.ChangedEntities = append(f.ChangedEntities, f.Entities[i].ID)
	}
	f.EntitiesChanged = len(f.ChangedEntities)+len(f.RemovedEntities) > 0
}

var errBadKillcam = errors.New("the killcam does not fit the game")

// checkKillcam makes sure that a killcam can be drawn.
func (c *Client) checkKillcam(k *wire.Killcam) error {
	known := func(looks *history.Looks) bool {
		return int(looks.Kind) < len(c.game.Kinds) && int(looks.Weapon) < len(c.game.Weapons)
	}
	fatal := &k.Fatal
	sound := len(k.Frames) > 0 && len(k.Moments) > 0 && findBody(fatal.Bodies, k.Killer) != nil &&
		int(k.Weapon) < len(c.game.Weapons) && fatal.Eye.Finite() && fatal.Camera.Finite()
	var seen sim.BodySet
	for i := range fatal.Bodies {
		body := &fatal.Bodies[i]
		sound = sound && body.ID < sim.MaxBodies && !seen.Has(body.ID) && known(&body.Looks) && body.Pose.Pos.Finite()
		seen.Put(body.ID, true)
	}
	for i := range k.Frames {
		for id := range k.Frames[i].Present.All() {
			sound = sound && known(&k.Frames[i].Samples[id].Looks)
		}
	}
	earliest := k.Tick - c.game.TickRate.Ticks(2*message.MaxKillcam)
	for _, moment := range k.Moments {
		sound = sound && moment.Tick > earliest
		earliest = moment.Tick
		for _, far := range moment.Far {
			sound = sound && far.ID < sim.MaxBodies && far.Delay >= 0 && far.Delay <= c.game.TickRate.Time(message.MaxKillcam)
		}
	}
	if !sound {
		return errBadKillcam
	}
	return nil
}

func findBody(bodies []history.Body, id sim.BodyID) *history.Body {
	for i := range bodies {
		if bodies[i].ID == id {
			return &bodies[i]
		}
	}
	return nil
}
