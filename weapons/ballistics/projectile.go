package ballistics

import (
	"iter"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// Bullet is a projectile in flight. The server and every client fly it from the
// same rounded start with the same steps, so they agree on its whole path.
type Bullet struct {
	Pos, Vel geom.Vec3
	Time     sim.Time // at which it is there
	End      sim.Time
	Flown    float64 // metres
	Wear     Wear

	// Resting says that one that bounces lies still, on the level or on the prop that it is Riding.
	Resting bool
	Riding  sim.PropID

	seconds float64 // that the step took which brought it here
}

// Velocity returns the velocity of a bullet fired along an aim from a moving carrier.
func Velocity(p *weapons.Projectile, aim geom.Aim, carrier geom.Vec3) geom.Vec3 {
	return aim.Dir().Scale(p.Speed).AddScaled(carrier, p.Inherit).Float32()
}

// Launch returns a bullet at the start of its flight.
func Launch(p *weapons.Projectile, origin, velocity geom.Vec3, at sim.Time, rate sim.Rate) Bullet {
	return Bullet{Pos: origin.Float32(), Vel: velocity, Time: at, End: at + max(rate.Time(p.Lifetime), 1)}
}

// Spent reports whether the bullet's lifetime is over.
func (b Bullet) Spent() bool { return b.Time >= b.End }

// NextTime returns the moment that the bullet's next step takes it to.
func (b Bullet) NextTime() sim.Time { return min((b.Time.Tick() + 1).Time(), b.End) }

// Step returns the bullet at the next tick, or at the end of its life, if it meets nothing. [Tracer.Resolve] finds if it does.
func Step(p *weapons.Projectile, b Bullet, rate sim.Rate) Bullet {
	next := b.NextTime()
	b.seconds = float64(next-b.Time) / float64(sim.Time(rate)*sim.OneTick)
	b.Time = next
	if b.Resting {
		return b
	}
	vel := accelerate(p, &b, b.seconds)
	move := b.Vel.Lerp(vel, 0.5).Scale(b.seconds)
	b.Pos = b.Pos.Add(move)
	b.Vel = vel
	b.Flown += move.Len()
	return b
}

// accelerate returns a bullet's velocity after some seconds of free flight.
func accelerate(p *weapons.Projectile, b *Bullet, seconds float64) geom.Vec3 {
	if b.Flown < p.Straight {
		return b.Vel
	}
	return b.Vel.Scale(1 / (1 + float64(p.Drag*seconds))).Up(-float64(p.Gravity * seconds))
}

// Flight yields the two ends of each step of a bullet that bounces off nothing, until a moment or the end of its life.
func Flight(p *weapons.Projectile, start Bullet, rate sim.Rate, until sim.Time) iter.Seq2[Bullet, Bullet] {
	return func(yield func(from, to Bullet) bool) {
		for from := start; from.Time < until && !from.Spent(); {
			to := Step(p, from, rate)
			if !yield(from, to) {
				return
			}
			from = to
		}
	}
}

// Sweep returns the first thing that a bullet meets between two of its steps, in
// the scene at the later one. Each body is swept in its own frame of motion, so
// neither a fast bullet nor a fast target passes through the other.
func (t *Tracer) Sweep(p *weapons.Projectile, from, to Bullet, scene *Scene, shooter sim.BodyID) weapons.Impact {
	return t.sweep(p, &from, &to, scene, shooter, new(face))
}

// Touches reports whether a projectile on a straight path meets a body that stands still. It takes no account of scenery.
func (t *Tracer) Touches(p *weapons.Projectile, path geom.Segment, body *history.Body) bool {
	ray, length := rayBetween(path.A, path.B)
	_, _, touches := t.traceBody(ray, length, body, max(p.Fuse, p.Radius), geom.Vec3{})
	return touches
}

// sweep is Sweep, and for a Wall it fills in the face that was met.
func (t *Tracer) sweep(p *weapons.Projectile, from, to *Bullet, scene *Scene, shooter sim.BodyID, met *face) weapons.Impact {
	impact := t.sweepBodies(p, from, to, scene, from.Wear.Passed.Or(only(shooter)))
	ray, length := rayBetween(from.Pos, to.Pos)
	if length == 0 {
		return impact
	}
	ignored := t.ignoredProps(ray, length, scene, shooter)
	return t.clipFace(ray, impact, t.without(ignored, scene), met)
}

// sweepBodies is Sweep through the level and props, and through some bodies.
func (t *Tracer) sweepBodies(p *weapons.Projectile, from, to *Bullet, scene *Scene, skipped sim.BodySet) weapons.Impact {
	t.keepPlacements()
	ray, length := rayBetween(from.Pos, to.Pos)
	impact := weapons.Impact{Result: weapons.Miss, Distance: length, Target: sim.Nobody}
	margin := max(p.Fuse, p.Radius)
	first := 1.0 // the share of the step before the nearest hit so far
	for i := range scene.Near(geom.Segment{A: from.Pos, B: to.Pos}, margin).All {
		body := &scene.Bodies[i]
		moved, sweptBy := scene.Motion(i)
		relative, span := rayBetween(relativeStart(from, to, moved), to.Pos)
		if span == 0 && p.Bounces { // a mine that lies still senses a body that stands still
			relative.Dir = geom.Vec3{Z: 1}
			span = touching
		}
		if skipped.Has(body.ID) || span == 0 {
			continue
		}
		d, hitbox, ok := t.traceBody(relative, float64(span*first), body, margin, sweptBy)
		if ok && margin > 0 { // neither a fuse nor a ball senses through walls
			_, ok = t.exposure(ray.At(float64(length*d)/span), body, scene)
		}
		if p.Fuse > 0 {
			hitbox = weapons.NoHitbox
		}
		if ok {
			first = d / span
			impact = weapons.Impact{Result: weapons.Hit, Distance: float64(length * first), Target: body.ID, Life: body.Life, Hitbox: hitbox}
		}
	}
	return impact
}
