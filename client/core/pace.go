package core

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

const (
	// dodgeSpeed is the m/s that a body or a door may gain unseen, after the newest snapshot.
	dodgeSpeed = 6
	// paceHorizon is how many seconds ahead a projectile looks for what it may meet.
	paceHorizon = 1
)

// pacer knows where the other bodies were in the newest snapshot.
type pacer struct {
	tick   sim.Tick
	bodies []bodyBounds

	// Scratch space.
	hitboxes []geom.Capsule
	props    []sim.Prop
}

// bodyBounds is a sphere around a body's hitboxes.
type bodyBounds struct {
	centre geom.Vec3
	radius float64
	speed  float64 // m/s
}

// pacedTime returns the moment of its flight at which to draw one of the client's own projectiles.
// That is the client's clock while its way is clear. The client cannot know where a body or a door is
// by then, so a projectile that is headed for one slows down, and gets there with the snapshot of that moment.
func (c *Client) pacedTime(p *predictedProjectile) sim.Time {
	from := max(p.own.drawnAt, p.start.Time)
	elapsed := c.clock.now - p.own.delay - from
	known := c.interp.newest.Time()
	if elapsed <= 0 || from+elapsed <= known {
		return from + max(elapsed, 0)
	}
	free, limited := c.freeFlight(p, from)
	if !limited {
		return from + elapsed
	}
	untilKnown := from + free - known
	return max(known, from+elapsed*free/max(untilKnown, free, elapsed))
}

// freeFlight returns for how long after a moment a projectile can meet no body and no entity,
// if it flies straight. limited is false if that is beyond paceHorizon.
func (c *Client) freeFlight(p *predictedProjectile, from sim.Time) (free sim.Time, limited bool) {
	spec := &c.game.Weapons[p.weapon]
	rate := c.game.TickRate
	drawn := p.at(from)
	ray := geom.Ray{Origin: drawn.Pos, Dir: drawn.Vel.Unit()}
	speed := drawn.Vel.Len()
	horizon := float64(speed * paceHorizon)
	unseen := rate.Duration(c.clock.now - c.interp.newest.Time()).Seconds()
	margin := spec.Projectile.Fuse + spec.Projectile.Radius

	distance := horizon
	for _, body := range c.bodiesThatMayEnd(spec) {
		leaving := ray.Dir.Dot(body.centre.Sub(ray.Origin)) < -(body.radius + margin)
		reach := body.radius + margin + float64((body.speed+dodgeSpeed)*unseen)
		if d, met := ray.Sphere(body.centre, reach); met && !leaving {
			distance = min(distance, d)
		}
	}
	entities := c.props.Entities.ViewAt(from)
	c.pacer.props = entities.AppendAlong(c.pacer.props[:0], ray, distance, level.Shots)
	for i := range c.pacer.props {
		if d, met := ray.Box(c.pacer.props[i].Bounds.Grow(margin + float64(dodgeSpeed*unseen))); met {
			distance = min(distance, d)
		}
	}
	if distance >= horizon {
		return 0, false
	}
	// A step is tested whole, as soon as it is begun.
	ticks := float64(distance/speed*float64(rate)) - 1
	return sim.Time(max(ticks, 0) * float64(sim.OneTick)), true
}

// bodiesThatMayEnd returns the other living bodies, unless a weapon's projectiles pass through bodies.
func (c *Client) bodiesThatMayEnd(spec *weapons.Spec) []bodyBounds {
	if !spec.MeetsBodies() {
		return nil
	}
	p := &c.pacer
	if p.tick == c.interp.newest {
		return p.bodies
	}
	p.tick = c.interp.newest
	p.bodies = p.bodies[:0]
	scene := c.sceneAt(p.tick.Time())
	for i := range scene.Bodies {
		body := &scene.Bodies[i]
		if body.ID == c.welcome.You || !body.Alive() {
			continue
		}
		shape := &c.game.Kinds[body.Kind].Shape
		bounds := bodyBounds{centre: shape.Chest(body.Pose), speed: float64(scene.Moved[i].Len() * float64(c.game.TickRate))}
		p.hitboxes = shape.Place(p.hitboxes[:0], body.Pose)
		for _, box := range p.hitboxes {
			bounds.radius = max(bounds.radius, box.A.Dist(bounds.centre)+box.Radius, box.B.Dist(bounds.centre)+box.Radius)
		}
		p.bodies = append(p.bodies, bounds)
	}
	return p.bodies
}
