package core

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Impact is where a bullet has gone through, bounced off or stopped on something: the place for a decal, sparks or a sound.
type Impact struct {
	message.ShotRef
	Index, Weapon uint8 // Index is the bullet's in its shot
	weapons.Segment
}

// appendImpacts appends those of a bullet's segments that end on something. like has all but the segment.
func appendImpacts(dst []Impact, like Impact, segments []weapons.Segment) []Impact {
	for i := range segments {
		if segments[i].Result != weapons.Miss {
			like.Segment = segments[i]
			dst = append(dst, like)
		}
	}
	return dst
}

// listImpacts has the next frame list what a projectile has met in a step, unless it has been flown through that before.
func (c *Client) listImpacts(p *predictedProjectile, outcome *ballistics.Outcome) {
	if outcome.Next.Time <= p.listed {
		return
	}
	p.listed = outcome.Next.Time
	if len(c.pending.impacts) < maxPendingEvents {
		c.pending.impacts = appendImpacts(c.pending.impacts, Impact{ShotRef: p.ShotRef, Index: p.index, Weapon: p.weapon}, outcome.Segments)
	}
}

// settleImpacts finds a hitscan shot's impacts again along its true directions, where the client could not know those.
func (c *Client) settleImpacts(shot *Shot) {
	ack := &shot.Ack
	if ack.Result.Refused() {
		shot.Impacts = nil
		return
	}
	spec := &c.game.Weapons[shot.Weapon]
	if ack.Held || shot.Claimed || !spec.Hitscan() || ack.Aim == shot.Aim && len(shot.Bullets) == 0 {
		return
	}
	ways := shot.Bullets
	if len(ways) == 0 {
		ways = []geom.Vec3{ack.Aim.Dir()}
	}
	scene := &c.ownScene
	*scene = ballistics.Scene{Bodies: c.interp.bodiesAt(scene.Bodies[:0], shot.View.Time()), Moved: scene.Moved[:0], Props: scene.Props}
	scene.SetAt(c.props, shot.View.Time())
	scene.Except = c.scene.Except

	like := Impact{ShotRef: message.ShotRef{Shooter: c.welcome.You, Shot: shot.ID}, Weapon: shot.Weapon}
	shot.Impacts = nil
	for i, way := range ways {
		ray := geom.Ray{Origin: ack.Origin, Dir: way.Unit()}
		outcome := c.tracer.Resolve(ballistics.Shot{Weapon: spec, Shooter: c.welcome.You, Team: c.frame.Self.Team, Ray: ray}, scene)
		like.Index = uint8(i)
		shot.Impacts = appendImpacts(shot.Impacts, like, outcome.Segments)
	}
}

// handleCourse flies a projectile on from where the server has it.
func (c *Client) handleCourse(e *message.Course) {
	if e.Shooter >= sim.MaxBodies || !e.Pos.Finite() || !e.Vel.Finite() {
		return
	}
	if e.Shooter == c.welcome.You && !e.Held && c.self.blasts.correct(e) {
		c.self.outdated = true
	}
	p := c.projectiles.find(e.ShotRef, e.Bullet)
	if p == nil || p.own.ended || p.claimed && p.stopped != 0 {
		return
	}
	p.start = onCourse(p.start, e)
	p.from = p.start
	p.to = p.start
	p.stopped = 0
}

// onCourse returns a projectile in the state that a course gives, at a time between an earlier state's and its end.
func onCourse(earlier ballistics.Bullet, e *message.Course) ballistics.Bullet {
	at := min(max(e.Time, earlier.Time), earlier.End)
	return ballistics.Bullet{Pos: e.Pos, Vel: e.Vel, Time: at, End: earlier.End, Flown: e.Flown, Resting: e.Resting, Riding: e.Riding}
}
