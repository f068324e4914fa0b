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
// it is settled by its ack, what the server made of it. A shot that the server fired
// for a held fire button has only its Ack and Bullets.
type Shot struct {
	ID     weapons.ShotID
	Weapon uint8
	Origin geom.Vec3
	Aim    geom.Aim     // with recoil; and with spread if Claimed, which otherwise only the ack reveals
	Cone   weapons.Cone // that its bullets fall in
	View   history.View
	// Claimed is set if the room's judge left the shot's hits to this client.
	Claimed bool
	// Predicted is against the frame that was on screen. For a projectile it is
	// Launched, and the frame's Projectiles show the rest.
	Predicted weapons.Impact
	// Impacts has all that a hitscan shot's bullets go through and stop on, in order. Once
	// it is settled they are along the true directions, spread included.
	Impacts []Impact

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
// It predicts the result and queues the request. It returns [weapons.Accepted], or why there is no shot.
func (c *Client) fire(aim geom.Aim, at sim.Time) (Shot, weapons.Result) {
	drawnBloom := c.self.drawnBloom()
	recoil, result := c.spendRound(at)
	if result.Refused() {
		return Shot{}, result
	}
	bloom := c.self.gun().ChargeBloom(at, drawnBloom)
	c.shots.lastID++
	sight, line := c.shotLine(aim)
	shot := Shot{
		ID:      c.shots.lastID,
		Weapon:  c.self.arms.Weapon(c.self.arms.Slot()),
		Origin:  line.Origin,
		Cone:    c.self.cone(bloom),
		View:    c.frame.View,
		Claimed: c.claimsHits(),
	}

	aims := c.bulletAims(&shot, line, recoil)
	if c.game.Weapons[shot.Weapon].Hitscan() {
		c.traceHitscan(&shot, aims)
		c.holdBeam(shot.Weapon)
	} else {
		c.predictLaunch(&shot, aims, at)
	}

	c.queueRequest(shot, sight, at, bloom)
	appendPending(&c.pending.fired, shot)
	return shot, weapons.Accepted
}

// spendRound checks a shot as the server will, and takes its round from the predicted gun.
func (c *Client) spendRound(at sim.Time) (recoil geom.Aim, result weapons.Result) {
	p := &c.self
	switch {
	case c.err != nil || !c.frame.Ready || c.health() == 0:
		return recoil, weapons.Dead
	case !p.onScreen || len(c.shots.unacked) == maxUnackedShots:
		return recoil, weapons.TooFast // which has the trigger try again
	case p.disarmed():
		return recoil, weapons.Disabled
	}
	slot := p.arms.Slot()
	recoil, result = p.arms.Fire(slot, p.predicted+1, at)
	if !result.Refused() {
		p.nextShots[slot]++
	}
	return recoil, result
}

// queueRequest builds the fire request of a shot, which the next upd carries. The request
// belongs to the first input after the frame on screen.
func (c *Client) queueRequest(shot Shot, sight weapons.Sight, at sim.Time, bloom geom.Angle) {
	p := &c.self
	tick := p.drawnTick + 1
	request := message.Fire{
		Shot:   shot.ID,
		Life:   p.state.Life,
		Round:  p.state.Round,
		Seq:    p.seq(tick),
		Moment: p.drawnFraction,
		Delay:  at - p.drawnAt(),
		Slot:   p.arms.Slot(),
		Sight:  sight,
		Eye:    c.frame.Eye,
		View:   shot.View,
		Claims: shot.Claimed,
		Bloom:  bloom,
	}
	c.shots.unacked = append(c.shots.unacked, trackedShot{Shot: shot, request: request, tick: tick})
}

// bulletAims returns the direction of each bullet of a shot, as far as the client can know it.
func (c *Client) bulletAims(shot *Shot, line weapons.Line, recoil geom.Aim) []geom.Aim {
	var cone geom.Angle
	if shot.Claimed {
		cone = shot.Cone.Angle
	}
	aims := make([]geom.Aim, c.game.Weapons[shot.Weapon].Bullets())
	for i := range aims {
		number := ballistics.BulletNumber(c.welcome.You, shot.ID, i)
		aims[i] = ballistics.BulletAim(line, cone, recoil, c.game.Physics.Perspective, &c.judging.Seed, number)
	}
	return aims
}

// predictLaunch starts the projectiles of a shot at once, ahead of the server's fired event.
func (c *Client) predictLaunch(shot *Shot, aims []geom.Aim, at sim.Time) {
	shot.Aim = aims[0]
	shot.Predicted = weapons.Impact{Result: weapons.Launched, Target: sim.Nobody}

	spec := &c.game.Weapons[shot.Weapon].Projectile
	fired := message.Fired{
		Time:    at,
		ShotRef: message.ShotRef{Shooter: c.frame.Self.ID, Shot: shot.ID},
		Weapon:  shot.Weapon,
		Origin:  shot.Origin,
	}
	if spec.Compensated {
		fired.Time = c.frame.View.Time()
	}
	shooterVel := c.self.steps.Get(c.self.drawnTick).body.Vel
	for _, aim := range aims {
		fired.Bullets = append(fired.Bullets, ballistics.Velocity(spec, aim, shooterVel))
	}
	c.launchProjectiles(&fired, shot.Claimed)
	c.self.blasts.addProjectiles(&c.game.Weapons[shot.Weapon], &fired, c.self.predicted+1)
}

// traceHitscan traces the bullets of a hitscan shot through the last frame. Like its ack,
// the shot reports the first bullet that hits, or else the first bullet.
func (c *Client) traceHitscan(shot *Shot, aims []geom.Aim) {
	spec := &c.game.Weapons[shot.Weapon]
	scene := &c.scene
	if shot.Claimed {
		scene = c.sceneWithSelf(c.scene.Props)
	} else if spec.Splash.Push == 0 {
		aims = aims[:1] // without the spread, they are all alike
	}
	for i, aim := range aims {
		ray := geom.Ray{Origin: shot.Origin, Dir: aim.Dir()}
		outcome := c.tracer.Resolve(ballistics.Shot{Weapon: spec, Shooter: c.welcome.You, Team: c.frame.Self.Team, Ray: ray}, scene)
		like := Impact{ShotRef: message.ShotRef{Shooter: c.welcome.You, Shot: shot.ID}, Index: uint8(i), Weapon: shot.Weapon}
		shot.Impacts = appendImpacts(shot.Impacts, like, outcome.Segments)
		firstHit := outcome.Result == weapons.Hit && shot.Predicted.Result != weapons.Hit
		if i == 0 || firstHit {
			shot.Aim = aim
			shot.Predicted = outcome.Impact
		}
		c.self.blasts.addHitscan(spec, shot.ID, &outcome, c.self.predicted+1)
		if shot.Claimed {
			c.sendClaims(shot.ID, uint8(i), &outcome)
		}
	}
}
