package ballistics

import (
	"iter"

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

// Step returns the bullet at the next tick, or at the end of its life.
func Step(p *weapons.Projectile, b Bullet, rate sim.Rate) Bullet {
	next := b.NextTime()
	dt := float64(next-b.Time) / float64(sim.Time(rate)*sim.OneTick)
	vel := b.Vel
	if b.Flown >= p.Straight {
		vel = vel.Scale(1 / (1 + float64(p.Drag*dt))).Up(-float64(p.Gravity * dt))
	}
	move := b.Vel.Lerp(vel, 0.5).Scale(dt)
	return Bullet{Pos: b.Pos.Add(move), Vel: vel, Time: next, End: b.End, Flown: b.Flown + move.Len()}
}

// Flight yields the two ends of each step of a bullet, until a moment or the end of its life.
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
	if t.placed == nil {
		t.keepPlacements()
	}
	ray, length := rayBetween(from.Pos, to.Pos)
	impact := weapons.Impact{Result: weapons.Miss, Distance: length, Target: sim.Nobody}
	first := 1.0 // the share of the step before the nearest hit so far
	for i := range scene.Near(geom.Segment{A: from.Pos, B: to.Pos}, p.Fuse).All {
		body := &scene.Bodies[i]
		moved, sweptBy := scene.Motion(i)
		relative, span := rayBetween(RelativeStart(from, to, moved), to.Pos)
		if body.ID == shooter || span == 0 {
			continue
		}
		d, hitbox, ok := t.traceBody(relative, float64(span*first), body, p.Fuse, sweptBy)
		if ok && p.Fuse > 0 { // a fuse does not sense through walls
			hitbox = weapons.NoHitbox
			_, ok = t.exposure(ray.At(float64(length*d)/span), body, scene)
		}
		if ok {
			first = d / span
			impact = weapons.Impact{Result: weapons.Hit, Distance: float64(length * first), Target: body.ID, Life: body.Life, Hitbox: hitbox}
		}
	}
	if length == 0 {
		return impact
	}
	ignored := t.ignoredProps(ray, length, scene, shooter)
	return t.clipToWorld(ray, impact, t.without(ignored, scene))
}
