package core

import (
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Judge returns who decides the hits of the shots fired from now on. Under the client
// and the shadow judge, the client claims its own hits with no help from its owner.
func (c *Client) Judge() message.Judge { return c.judging.Judge }

// claimsHits is false under a judge from a later release, which the server then stands in for.
func (c *Client) claimsHits() bool {
	return c.Judge() == message.ClientJudge || c.Judge() == message.ShadowJudge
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

// sendClaims sends a hitRep for each body that a bullet of a shot hurts.
func (c *Client) sendClaims(shot weapons.ShotID, bullet uint8, outcome *ballistics.Outcome) {
	for _, hit := range outcome.Hits {
		body := hit.Body
		claim := message.Claim{Shot: shot, Bullet: bullet, Target: body.ID, Life: body.Life, Pos: body.Pose.Pos, Splash: hit.BlastDamage}
		if hit.Direct {
			claim.Direct = true
			claim.Hitbox = hit.Hitbox
			claim.Distance = outcome.Flown + outcome.Distance
		}
		c.peer.SendEvent(wire.AppendEvent(nil, &claim))
		c.stats.Claims++
	}
}

// sceneWithSelf returns the bodies of the last frame as a scene, with the client's own, which a blast can hurt.
func (c *Client) sceneWithSelf(covers []geom.Box) *ballistics.Scene {
	c.targets.Bodies = append(c.targets.Bodies[:0], c.scene.Bodies...)
	c.targets.Bodies = append(c.targets.Bodies, c.frame.Self)
	c.targets.Covers = covers
	c.tracer.Index(&c.targets)
	return &c.targets
}
