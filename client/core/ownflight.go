package core

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// This file flies those of the client's own projectiles that the server judges. Each step is
// tested in the scene of its own time, and a projectile is not drawn past a place where it may
// have met something until the snapshot of that time has come: see pace.go.

// landingWait is the longest that a projectile waits at a body for the server's landing, which
// a lost packet can delay by more than a round trip.
const landingWait = 500 * time.Millisecond

// ProjectileEnd is where the client ended one of its own projectiles.
type ProjectileEnd struct {
	message.ShotRef
	Index uint8
	// Result is Miss, Wall or Hit, or Launched if the server ended it and the client found nothing there.
	Result weapons.Result
	Target sim.BodyID
	Entity sim.EntityID
	Point  geom.Vec3 // always on the flight that the client drew
	// Told is set if the client took the server's word that it had met Target.
	Told bool
}

// ownFlight is what one of the client's own projectiles has besides.
type ownFlight struct {
	drawnAt sim.Time // the moment of its flight that the last frame showed
	delay   sim.Time // from then to the client's clock

	end   ProjectileEnd // valid once the projectile has stopped
	ended bool          // a frame has listed end
}

// fliesAsOwn reports whether a projectile is one that this file flies.
func (c *Client) fliesAsOwn(p *predictedProjectile) bool {
	return p.Shooter == c.welcome.You && !p.claimed
}

// drawOwnProjectile flies a projectile up to this frame, and appends it unless it has ended.
func (c *Client) drawOwnProjectile(dst []Projectile, p *predictedProjectile) []Projectile {
	if p.own.ended {
		return dst
	}
	now := c.frame.View.Time()
	if !c.game.Weapons[p.weapon].Projectile.Compensated {
		now = max(now, c.pacedTime(p))
	}
	c.flyOwn(p, now, true)
	if p.stopped != 0 && now >= p.stopped {
		c.endOwn(p)
		return dst
	}
	p.own.drawnAt = min(now, p.to.Time)
	p.own.delay = c.clock.now - p.own.drawnAt
	return append(dst, p.at(p.own.drawnAt))
}

// flyOwn steps a projectile up to a moment, or until it stops or has to wait at a body.
func (c *Client) flyOwn(p *predictedProjectile, until sim.Time, withBodies bool) {
	spec := &c.game.Weapons[p.weapon]
	for p.to.Time < until && p.stopped == 0 {
		next := ballistics.Step(&spec.Projectile, p.to, c.game.TickRate)
		shot := ballistics.Shot{Weapon: spec, Shooter: p.Shooter, From: &p.to, To: &next}
		scene := c.sceneOfOwnStep(spec, next.Time, withBodies)
		nearBody := c.mayMeetBody(p, spec, next, scene)
		outcome := c.tracer.Resolve(shot, scene)
		if nearBody || outcome.Last().Result == weapons.Hit && !spec.Projectile.Compensated {
			if c.landingMayCome(next.Time) {
				return
			}
			outcome = c.tracer.Resolve(shot, c.sceneOfOwnStep(spec, next.Time, false)) // the server found no body there
		}
		c.listImpacts(p, &outcome)
		p.from = p.to
		p.to = outcome.Next
		if outcome.Ended {
			p.stopAt(&outcome.Segments[len(outcome.Segments)-1], next)
		}
	}
}

// landingMayCome reports whether the server's landing for a moment may still be on its way. It is sent with that
// moment's snapshot, so it has come when the view is a tick past there, unless a lost packet holds up the stream.
func (c *Client) landingMayCome(t sim.Time) bool {
	wait := c.game.TickRate.Ticks(landingWait)
	switch {
	case t > c.frame.View.Time()-sim.OneTick:
		return true
	case t.Tick() < c.self.confirmed-wait:
		return false
	}
	return c.interp.lostSince(max(t.Tick()-wait, c.interp.newest-wire.MaxBaselineAge+1), c.game.PublishEvery)
}

// mayMeetBody reports whether a step in the present passes so near to a body that only the server can
// say whether it met that. The server tests exact poses, and snapshots have rounded ones or are lost.
func (c *Client) mayMeetBody(p *predictedProjectile, spec *weapons.Spec, next ballistics.Bullet, scene *ballistics.Scene) bool {
	const rounded, lost = 0.05, 0.25 // metres

	pierces := spec.Penetration.Bodies > 0
	if len(scene.Bodies) == 0 || spec.Projectile.Compensated || !spec.MeetsBodies() || pierces {
		return false
	}
	margin := rounded
	if view := history.ViewAt(next.Time-1, c.interp.newest, c.interp.maxSpan, c.interp.has); view.To-view.From != c.game.PublishEvery {
		margin = lost
	}
	wider := spec.Projectile
	wider.Fuse += wider.Radius + margin
	return c.tracer.Sweep(&wider, p.to, next, scene, p.Shooter).Result == weapons.Hit
}

// stopAt cuts a projectile's last step short. next is where that step would have taken it.
func (p *predictedProjectile) stopAt(end *weapons.Segment, next ballistics.Bullet) {
	p.own.end = ProjectileEnd{Result: end.Result, Target: end.Target, Entity: end.Entity, Point: end.Point}
	p.to = next
	if end.Result != weapons.Miss {
		p.to.Time = max(p.timeAt(end.Point), p.from.Time+1)
	}
	p.to.Pos = end.Point
	p.stopped = p.to.Time
}

// timeAt returns when a projectile is at a point of its last step.
func (p *predictedProjectile) timeAt(point geom.Vec3) sim.Time {
	share := min(p.from.Pos.Dist(point)/max(p.from.Pos.Dist(p.to.Pos), 1e-9), 1)
	return p.from.Time + sim.Time(float64(p.to.Time-p.from.Time)*share)
}

// sceneOfOwnStep returns the scene in which the server tests a step to a moment, as far as the client knows it.
func (c *Client) sceneOfOwnStep(spec *weapons.Spec, t sim.Time, withBodies bool) *ballistics.Scene {
	if spec.Projectile.Compensated && withBodies {
		return c.sceneAt(t)
	}
	// The snapshot of a tick shows what that tick's projectiles have done. They flew
	// among the entities and the living of the tick before.
	tick := (t + sim.OneTick - 1).Tick()
	s := &c.ownScene
	s.SetAt(c.props, tick.Time())
	s.Entities.Tick = tick - 1
	s.Bodies = s.Bodies[:0]
	s.Moved = s.Moved[:0]
	if !withBodies || tick > c.interp.newest {
		return s
	}
	after := c.sceneAt(tick.Time())
	c.earlier = c.interp.bodiesAt(c.earlier[:0], (tick - 1).Time())
	for _, before := range c.earlier {
		if body := after.Body(before.ID); body != nil && body.Life == before.Life {
			s.Bodies = append(s.Bodies, history.Body{ID: before.ID, Looks: before.Looks, Pose: body.Pose})
			s.Moved = append(s.Moved, body.Pose.Pos.Sub(before.Pose.Pos))
		}
	}
	return s
}

// landOwn ends a projectile that the server has ended first. It flies on to the landing's tick, and
// takes from the server only which body it met, and how far along its own step.
func (c *Client) landOwn(p *predictedProjectile, e *message.Landed) {
	const rounding = 0.001 // metres

	nearest := func() geom.Vec3 { return geom.Segment{A: p.from.Pos, B: p.to.Pos}.Nearest(e.Point) }
	// A compensated one can land in a step before that tick, while it catches up.
	for p.to.Time < e.Tick.Time() && p.stopped == 0 && (e.Target == sim.Nobody || nearest().Dist(e.Point) > rounding) {
		c.flyOwn(p, p.to.Time+1, false)
	}
	switch {
	case e.Target != sim.Nobody:
		point := nearest()
		if p.timeAt(point) < p.own.drawnAt {
			point = p.at(p.own.drawnAt).Pos
		}
		p.own.end = ProjectileEnd{Result: weapons.Hit, Target: e.Target, Point: point, Told: true}
	case p.stopped == 0:
		p.own.end = ProjectileEnd{Result: weapons.Launched, Target: sim.Nobody, Point: p.to.Pos}
	}
	c.endOwn(p)
}

// endOwn has the next frame list a projectile's end.
func (c *Client) endOwn(p *predictedProjectile) {
	p.own.ended = true
	p.own.end.ShotRef = p.ShotRef
	p.own.end.Index = p.index
	appendPending(&c.pending.ended, p.own.end)
}
