package ballistics

import (
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

// A projectile that bounces is a ball, which meets whatever blocks shots. Its path depends only on its start, the
// level and the props at the moments of its own steps: not on the bodies, nor on when its scene was drawn.

const (
	// maxContacts is how many surfaces a ball meets in one step. It waits out the rest of a step that has more.
	maxContacts = 8
	// minBounce is the speed in m/s below which a ball stays on a surface, and a contact is no bounce.
	minBounce = 0.5
	// propMargin is the most metres that an entity is expected to move toward a ball in one step.
	propMargin = 1
)

// movingProp is a prop as it stands at the start of a step, and how far it moves in that.
type movingProp struct {
	sim.Prop
	move geom.Vec3
}

// contact is where a ball meets a surface.
type contact struct {
	geom.Contact
	prop *movingProp // nil for the level
}

// ball is a projectile that bounces, in the course of one step.
type ball struct {
	*Tracer
	*Bullet
	shot     *Shot
	spec     *weapons.Projectile
	outcome  *Outcome
	scene    *Scene
	left     float64 // the share of the step
	supports supports
}

// bounce moves a ball through a step, and fills in the outcome's segments.
func (t *Tracer) bounce(shot *Shot, o *Outcome, scene *Scene) {
	o.Next = *shot.From
	o.Next.Time = shot.To.Time
	o.Next.seconds = shot.To.seconds
	o.Ray = geom.Ray{Origin: o.Next.Pos}
	o.Distance = 0
	o.Length = 0
	b := ball{Tracer: t, Bullet: &o.Next, shot: shot, spec: &shot.Weapon.Projectile, outcome: o, scene: scene, left: 1}
	b.findProps()
	if b.staysAtRest() {
		b.advance(geom.Vec3{}, 1)
		return
	}

	b.Resting = false
	b.Riding = 0
	for range maxContacts {
		seconds := float64(b.left * b.seconds)
		vel, support, ok := b.supports.slide(accelerate(b.spec, b.Bullet, seconds), b.spec.Friction)
		if !ok { // a prop has it pinned, and will pass over it
			b.Vel = geom.Vec3{}
			return
		}
		move := b.Vel.Lerp(vel, 0.5).Scale(seconds)
		c := b.firstContact(move)
		b.advance(move, c.Fraction)
		if o.Ended {
			return
		}
		if c.Fraction == 1 {
			b.settle(vel, support)
			return
		}
		b.Vel = b.Vel.Lerp(vel, c.Fraction)
		b.left = float64(b.left * (1 - c.Fraction))
		b.collide(&c)
	}
}

// Bounds returns a box that holds the ball in its next step, and the props that could meet it there.
func (b *Bullet) Bounds(p *weapons.Projectile, seconds float64) geom.Box {
	fastest := b.Vel.Len() + float64(math.Abs(p.Gravity)*seconds)
	return geom.BoxAt(b.Pos).Grow(float64(fastest*seconds) + p.Radius + propMargin)
}

// findProps fills b.movers with the props that the ball can meet in this step. It passes through one that it is inside.
func (b *ball) findProps() {
	props := &b.scene.Props
	source := &props.source
	from, to := b.shot.From.Time, b.Time
	box := b.Bounds(b.spec, b.seconds)
	b.movers = b.movers[:0]
	for i, start := range props.Covers {
		end := start
		if source.Physics != nil {
			start = source.Physics.Covers[i].At(source.Rate, from)
			end = source.Physics.Covers[i].At(source.Rate, to)
		}
		if start.With(end.Min).With(end.Max).Overlaps(box) {
			b.addProp(sim.CoverProp(i, start), end.Min.Sub(start.Min))
		}
	}

	view := props.Entities.Table.ViewAt(from)
	b.near = view.AppendNear(b.near[:0], box, level.Shots)
	for _, p := range b.near {
		entity, pos := view.At(p.Entity.Slot())
		b.addProp(p, entity.Path.At(to).Sub(pos))
	}
}

func (b *ball) addProp(p sim.Prop, move geom.Vec3) {
	if !p.Contains(b.Pos) {
		b.movers = append(b.movers, movingProp{p, move})
	}
}

// staysAtRest reports whether the ball lies on the level with nothing moving near it. One that
// lies on a prop takes on that prop's velocity, so that it stays there as a lift starts and stops.
func (b *ball) staysAtRest() bool {
	if !b.Resting {
		return false
	}
	still := b.Riding == 0
	for i := range b.movers {
		p := &b.movers[i]
		still = still && p.move == geom.Vec3{}
		if p.ID == b.Riding {
			b.Vel = b.velocityOf(p)
		}
	}
	return still
}

// velocityOf returns that of a prop, or with nil of the level.
func (b *ball) velocityOf(p *movingProp) geom.Vec3 {
	if p == nil {
		return geom.Vec3{}
	}
	return p.move.Scale(1 / b.seconds)
}

// firstContact returns the first surface that the ball meets on a move that takes the rest of the step. Without any, its fraction is 1.
func (b *ball) firstContact(move geom.Vec3) contact {
	first := contact{Contact: geom.Contact{Fraction: 1}}
	b.sweepPast(nil, b.Pos, move, &first)
	for i := range b.movers {
		p := &b.movers[i]
		b.sweepPast(p, b.Pos.AddScaled(p.move, b.left-1), move.AddScaled(p.move, -b.left), &first)
	}
	return first
}

// sweepPast keeps the contact with a prop, or with nil the level, if it is the first. The start and the move are relative to that.
func (b *ball) sweepPast(p *movingProp, start, move geom.Vec3, first *contact) {
	box := geom.BoxAt(start).With(start.Add(move)).Grow(b.spec.Radius + geom.Slop)
	if p == nil {
		b.triangles = b.level.Near(b.triangles[:0], box)
	} else {
		b.triangles = p.AppendTriangles(b.triangles[:0], box)
	}
	sphere := geom.Capsule{Segment: geom.Segment{A: start, B: start}, Radius: b.spec.Radius}
	for _, triangle := range b.triangles {
		if c, ok := sphere.Sweep(move, triangle); ok && c.Fraction < first.Fraction {
			*first = contact{c, p}
		}
	}
}

// advance moves the ball by a share of a move that takes the rest of the step. It ends at a body that sets it off.
func (b *ball) advance(move geom.Vec3, share float64) {
	o := b.outcome
	from := Bullet{Pos: b.Pos}
	to := Bullet{Pos: b.Pos.AddScaled(move, share)}
	ray, length := rayBetween(from.Pos, to.Pos)
	if length > 0 {
		o.Ray = ray
		o.Flown = b.Flown
		o.Distance = length
		o.Length = length
	}

	if weapon := b.shot.Weapon; weapon.MeetsBodies() {
		to.Time = sim.Time(float64(b.left*share) * float64(b.Time-b.shot.From.Time))
		if impact := b.sweepBodies(b.spec, &from, &to, b.scene, only(b.shot.Shooter)); impact.Result == weapons.Hit {
			o.Ray = ray
			o.Flown = b.Flown
			piece := Shot{Weapon: weapon, Shooter: b.shot.Shooter, Team: b.shot.Team, From: &from, To: &to}
			b.stopInBody(&piece, o, impact, b.scene)
			to.Pos = o.End()
			length = impact.Distance
		}
	}
	b.Pos = to.Pos
	b.Flown += length
}

// collide has the ball bounce off a surface, or else lean on it for the rest of the step.
func (b *ball) collide(c *contact) {
	surface := support{normal: c.Normal, vel: b.velocityOf(c.prop)}
	if c.prop != nil {
		surface.prop = c.prop.ID
	}
	speed := max(-b.Vel.Sub(surface.vel).Dot(c.Normal), 0)
	rebound := float64(speed * b.spec.Bounce)
	if rebound < max(minBounce, float64(math.Abs(b.spec.Gravity)*b.seconds)) { // a hop would be over within two steps
		rebound = 0
		b.supports.add(surface)
	}
	along := surface.slow(b.Vel.AddScaled(c.Normal, speed), float64(b.spec.Friction*(speed+rebound)))
	b.Vel, _ = b.supports.allow(along.AddScaled(c.Normal, rebound))
	if speed >= minBounce {
		b.addBounce(c)
	}
}

// addBounce adds a segment that ends where the ball's centre is.
func (b *ball) addBounce(c *contact) {
	s := weapons.Segment{
		Impact:   weapons.Impact{Result: weapons.Wall, Distance: b.Flown, Target: sim.Nobody},
		Effect:   weapons.Bounced,
		Point:    b.Pos,
		Normal:   c.Normal,
		Exit:     b.Pos,
		Left:     1,
		Time:     b.Time,
		Velocity: b.Vel,
	}
	toFace := geom.Ray{Origin: c.Point.AddScaled(c.Normal, geom.Slop), Dir: c.Normal.Scale(-1)}
	if c.prop != nil {
		s.Prop = c.prop.ID
		s.Entity = c.prop.Entity
		if met, ok := c.prop.Face(toFace, 2*geom.Slop); ok && met.Surface != nil {
			s.Surface = met.Surface.Name
		}
	} else if met, ok := b.level.Cast(toFace, 2*geom.Slop); ok {
		s.Surface = b.level.Surfaces()[met.Surface].Name
	}
	b.outcome.Segments = append(b.outcome.Segments, s)
}

// settle ends a step with a velocity. The ball is at rest if it has kept still on a support, which may be nil.
func (b *ball) settle(vel geom.Vec3, on *support) {
	if on != nil && vel == on.vel && b.Vel.Dist(vel) < still {
		b.Resting = true
		b.Riding = on.prop
	}
	b.Vel = vel
}
