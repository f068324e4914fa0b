package core

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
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

// bulletAims returns the direction of each bullet of a shot, as far as the client can know it.
func (c *Client) bulletAims(shot *Shot, line weapons.Line, recoil geom.Aim) []geom.Aim {
	spec := c.game.Weapons[shot.Weapon]
	if !shot.Claimed {
		spec.Spread = 0
	}
	aims := make([]geom.Aim, spec.Bullets())
	for i := range aims {
		aims[i] = ballistics.Scatter(line, &spec, recoil, c.game.Physics.Perspective, &c.judging.Seed, ballistics.Draw(c.welcome.You, shot.ID, i))
	}
	return aims
}

// traceHitscan traces the bullets of a hitscan shot through the last frame. The shot stands
// for the first that hits, as its ack does.
func (c *Client) traceHitscan(shot *Shot, aims []geom.Aim) {
	spec := &c.game.Weapons[shot.Weapon]
	if !shot.Claimed {
		aims = aims[:1] // they are all alike
	}
	scene := &c.scene
	if shot.Claimed {
		scene = c.sceneWithSelf(c.scene.Covers)
	}
	for i, aim := range aims {
		ray := geom.Ray{Origin: shot.Origin, Dir: aim.Dir()}
		outcome := c.tracer.Resolve(ballistics.Shot{Weapon: spec, Shooter: c.welcome.You, Ray: ray}, scene)
		if i == 0 || shot.Predicted.Result != weapons.Hit && outcome.Result == weapons.Hit {
			shot.Aim = aim
			shot.Predicted = outcome.Impact
		}
		if shot.Claimed {
			c.sendClaims(shot.ID, uint8(i), &outcome)
		}
	}
}
