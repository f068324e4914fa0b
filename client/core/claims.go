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

// claims is false under a judge from a later release, which the server then stands in for.
func (c *Client) claims() bool {
	return c.Judge() == message.ClientJudge || c.Judge() == message.ShadowJudge
}

// bullets returns the direction of each bullet of a shot, as far as the client can know it.
func (c *Client) bullets(shot *Shot, line weapons.Line, recoil geom.Aim) []geom.Aim {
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

// scan traces the bullets of a hitscan shot through the last frame. The shot stands
// for the first that hits, as its ack does.
func (c *Client) scan(shot *Shot, aims []geom.Aim) {
	spec := &c.game.Weapons[shot.Weapon]
	if !shot.Claimed {
		aims = aims[:1] // they are all alike
	}
	for i, aim := range aims {
		ray := geom.Ray{Origin: shot.Origin, Dir: aim.Dir()}
		impact := c.tracer.Trace(ray, spec.Range, &c.scene, c.welcome.You)
		if i == 0 || shot.Predicted.Result != weapons.Hit && impact.Result == weapons.Hit {
			shot.Aim = aim
			shot.Predicted = impact
		}
		if shot.Claimed {
			c.claim(message.Claim{Shot: shot.ID, Bullet: uint8(i)}, spec, ray, impact, c.drawnTargets())
		}
	}
}

// claim sends a hitRep for each body that a bullet hurts where it ends. Of the
// claim it is given the shot, the bullet and the distance flown before ray.
func (c *Client) claim(bullet message.Claim, spec *weapons.Spec, ray geom.Ray, impact weapons.Impact, scene *ballistics.Scene) {
	if impact.Result == weapons.Miss {
		return
	}
	for i := range scene.NearImpact(ray, impact, spec.Projectile.Fuse, &spec.Splash).All {
		body := &scene.Bodies[i]
		m := message.Claim{Shot: bullet.Shot, Bullet: bullet.Bullet, Target: body.ID, Life: body.Life, Pos: body.Pose.Pos}
		if body.ID == impact.Target {
			m.Direct = true
			m.Hitbox = impact.Hitbox
			m.Distance = bullet.Distance + impact.Distance
		}
		if spec.Splash.Radius > 0 {
			m.Splash = c.tracer.Blast(&spec.Splash, ballistics.BlastPoint(ray, impact.Distance), body, scene)
		}
		if m.Direct || m.Splash > 0 {
			c.peer.SendEvent(wire.AppendEvent(nil, &m))
			c.stats.Claims++
		}
	}
}

// drawnTargets returns the last frame as a scene, with the client's own body.
func (c *Client) drawnTargets() *ballistics.Scene {
	f := &c.frame
	c.targets.Bodies = append(append(c.targets.Bodies[:0], c.scene.Bodies...), f.Self)
	c.targets.Covers = f.Covers
	c.tracer.Index(&c.targets)
	return &c.targets
}
