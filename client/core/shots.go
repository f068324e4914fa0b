package core

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Shot is one of the client's shots: what it looked like when fired and, once
// it is settled, what the server made of it. A shot of the held button has only
// its Ack and Bullets.
type Shot struct {
	ID     weapons.ShotID
	Weapon uint8
	Origin geom.Vec3
	Aim    geom.Aim // with recoil; and with spread if Claimed, which otherwise only the ack reveals
	View   history.View
	// Claimed is set if the room's judge left the shot's hits to this client.
	Claimed bool
	// Predicted is against the frame that was on screen. For a projectile it is
	// Launched, and the frame's Projectiles show the rest.
	Predicted weapons.Impact

	Ack     message.FireAck
	Bullets []geom.Vec3 // as in [message.Fired], for pellets and projectiles
}

// Surprise reports whether a settled shot met another body than predicted, or
// none: only then does the ack call for an effect of its own.
func (s *Shot) Surprise() bool {
	return s.Ack.Result != weapons.Deferred && s.Predicted.Target != s.Ack.Target
}

// Fire fires one shot into the last frame, if the body lives and its gun is ready.
// In third person the aim is the camera's. The request leaves with the next input.
// For automatic fire, hold [Controls.Trigger], whose rate does not depend on the frames.
func (c *Client) Fire(aim geom.Aim) (shot Shot, fired bool) {
	shot, result := c.fire(aim, c.self.drawnAt())
	return shot, !result.Refused()
}

// fire fires a shot into the last frame, at a moment of the tick whose input is made next.
func (c *Client) fire(aim geom.Aim, at sim.Time) (Shot, weapons.Result) {
	p, f := &c.self, &c.frame
	switch {
	case c.err != nil || !f.Ready || c.health() == 0:
		return Shot{}, weapons.Dead
	case !p.onScreen || len(c.shots.unacked) == maxUnackedShots:
		return Shot{}, weapons.TooFast
	}
	slot := p.arms.Slot()
	spec := p.gun().Spec
	recoil, result := p.arms.Fire(slot, p.predicted+1, at)
	if result.Refused() {
		return Shot{}, result
	}
	p.nextShots[slot]++
	c.shots.lastID++

	sight, line := c.shotLine(aim)
	shot := Shot{ID: c.shots.lastID, Weapon: p.arms.Weapon(slot), Origin: line.Origin, View: f.View, Claimed: c.claimsHits()}
	if aims := c.bulletAims(&shot, line, recoil); spec.Hitscan() {
		c.traceHitscan(&shot, aims)
	} else {
		shot.Aim = aims[0]
		shot.Predicted = weapons.Impact{Result: weapons.Launched, Target: sim.Nobody}
		fired := message.Fired{Time: at, ShotRef: message.ShotRef{Shooter: f.Self.ID, Shot: shot.ID}, Weapon: shot.Weapon, Origin: shot.Origin}
		for _, aim := range aims {
			fired.Bullets = append(fired.Bullets, ballistics.Velocity(&spec.Projectile, aim, p.steps.Get(p.drawnTick).body.Vel))
		}
		if spec.Projectile.Compensated {
			fired.Time = f.View.Time()
		}
		c.launchProjectiles(&fired, shot.Claimed)
	}
	tick := p.drawnTick + 1
	c.shots.unacked = append(c.shots.unacked, trackedShot{Shot: shot, tick: tick, request: message.Fire{
		Shot: shot.ID, Life: p.state.Life, Round: p.state.Round, Seq: p.seq(tick), Moment: p.drawnFraction, Slot: slot, Sight: sight, View: shot.View,
		Claims: shot.Claimed, Delay: at - p.drawnAt(),
	}})
	appendPending(&c.pending.fired, shot)
	return shot, shot.Predicted.Result
}

// Unsettled returns how many shots are waiting for their acks.
func (c *Client) Unsettled() int { return len(c.shots.unacked) }

// maxUnackedShots is how many shots may wait for their acks. Then the gun waits too.
const maxUnackedShots = 128

// shotTracker sees to it that each shot reaches the server, and pairs it with its ack.
type shotTracker struct {
	lastID    weapons.ShotID
	unacked   []trackedShot // oldest first
	lastFired message.Fired // the last of the client's own, which its ack follows
}

type trackedShot struct {
	Shot
	request   message.Fire
	tick      sim.Tick
	delivered bool // the server has it, or the stream does
}

// appendRequests appends the requests that an upd must carry beside its inputs, the
// last of which is for newest.
func (l *shotTracker) appendRequests(dst []message.Fire, newest sim.Tick) []message.Fire {
	for i := range l.unacked {
		if e := &l.unacked[i]; !e.delivered && e.tick <= newest {
			dst = append(dst, e.request)
		}
	}
	return dst
}

// markDelivered notes that the server has the inputs up to a tick, and so their shots.
func (l *shotTracker) markDelivered(tick sim.Tick) {
	for i := range l.unacked {
		l.unacked[i].delivered = l.unacked[i].delivered || l.unacked[i].tick <= tick
	}
}

// resendReliably moves to the stream the requests that an upd no longer carries: those
// of inputs before oldest, and those that there is no room for.
func (l *shotTracker) resendReliably(oldest sim.Tick, peer Peer) {
	waiting := 0
	for i := range l.unacked {
		if !l.unacked[i].delivered {
			waiting++
		}
	}
	for i := range l.unacked {
		if e := &l.unacked[i]; !e.delivered && (e.tick < oldest || waiting > wire.MaxUpdShots) {
			peer.SendEvent(wire.AppendEvent(nil, &e.request))
			e.delivered = true
			waiting--
		}
	}
}

// claimed reports whether a shot that is still open is one that the client claims for.
func (l *shotTracker) claimed(shot message.ShotRef) bool {
	return !shot.Held && slices.ContainsFunc(l.unacked, func(e trackedShot) bool { return e.ID == shot.Shot && e.Claimed })
}

func (l *shotTracker) settle(ack *message.FireAck) Shot {
	shot := Shot{ID: ack.Shot, Predicted: weapons.Impact{Target: sim.Nobody}}
	if i := slices.IndexFunc(l.unacked, func(e trackedShot) bool { return e.ID == ack.Shot }); i >= 0 && !ack.Held {
		shot = l.unacked[i].Shot
		l.unacked = slices.Delete(l.unacked, i, i+1)
	}
	shot.Ack = *ack
	if l.lastFired.Shot == ack.Shot && l.lastFired.Held == ack.Held {
		shot.Bullets = l.lastFired.Bullets
		l.lastFired.Bullets = nil
	}
	return shot
}
