package legacybot

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/jsonwire"
)

const (
	grazeDepth  = 0.2  // of a hitbox's radius
	blastOffset = 0.05 // metres by which a blast is set back from a surface
)

// bullet is one of the bot's own shots in flight.
type bullet struct {
	id            int64
	gun           *gun
	pos, velocity geom.Vec3
	flown         float64 // metres
	left          float64 // seconds
}

// flyBullets is a frame of each bullet, against units that stand where they are now drawn.
func (p *player) flyBullets(dt float64) {
	flying := p.bullets[:0]
	for _, b := range p.bullets {
		if flight := &b.gun.Projectile; b.flown >= flight.Straight {
			b.velocity = b.velocity.Scale(max(1-flight.Drag*dt, 0)).Up(-flight.Gravity * dt)
		}
		next := b.pos.AddScaled(b.velocity, min(dt, b.left))
		if next != b.pos && p.sweep(&b, next) {
			continue
		}
		b.flown += next.Dist(b.pos)
		b.pos = next
		b.left -= dt
		if b.left > 0 {
			flying = append(flying, b)
		}
	}
	p.bullets = flying
}

// sweep claims what a bullet meets on its way to a point, and reports whether it has ended.
func (p *player) sweep(b *bullet, to geom.Vec3) bool {
	ray := geom.Ray{Origin: b.pos, Dir: to.Sub(b.pos).Unit()}
	length := b.pos.Dist(to)
	part := ""
	wall, ended := p.level.Cast(ray, length)
	if ended {
		length = wall.Distance
	}
	var victim *remoteUnit
	for _, o := range p.remote.others {
		if distance, name, met := o.intersect(ray, length, b.gun.Projectile.Fuse); met {
			victim = o
			length = distance
			part = name
			ended = true
		}
	}
	if !ended {
		return false
	}

	centre := ray.At(max(length-blastOffset, 0))
	switch {
	case victim == nil:
	case b.gun.Projectile.Fuse > 0:
		p.claimSplash(b, victim, centre, float64(b.gun.Damage))
	default:
		p.claim(jsonwire.HitRep{Shot: b.id, Target: victim.id, Part: part, Pos: new(jsonwire.Vec(victim.pose.Pos))})
		p.recordHit(ray, victim)
	}
	p.claimBlast(b, centre, victim)
	return true
}

// claimBlast claims each unit that a bullet's blast reaches, but for the one that it met, which may be nil.
func (p *player) claimBlast(b *bullet, centre geom.Vec3, victim *remoteUnit) {
	blast := &b.gun.Splash
	for _, o := range p.remote.others {
		distance := o.pose.Pos.Dist(centre)
		switch {
		case o == victim || !o.hittable() || distance >= blast.Radius || !p.inSight(centre, o.chestIn(0)):
		case distance <= blast.Lethal:
			p.claimSplash(b, o, centre, float64(p.Legacy.Splash.Max))
		default:
			p.claimSplash(b, o, centre, max(math.Round(float64(blast.Damage)*(1-distance/blast.Radius)), 1))
		}
	}
}

// intersect returns the first hitbox in the unit's list that a ray touches within a
// length. A fuse goes off by the distance to the unit's centre.
func (o *remoteUnit) intersect(ray geom.Ray, length, fuse float64) (distance float64, part string, met bool) {
	if d, near := ray.Sphere(o.pose.Pos, o.reach+fuse); !near || d > length || !o.hittable() {
		return 0, "", false
	}
	if d, near := ray.Sphere(o.pose.Pos, fuse); fuse > 0 && near && d <= length {
		return d, "", true
	}
	for i, box := range o.shape.Place(nil, o.pose) {
		if d, touches := ray.Capsule(box); touches && d <= length {
			return d, o.shape.Hitboxes[i].Part, true
		}
	}
	return 0, "", false
}

func (p *player) claimSplash(b *bullet, o *remoteUnit, centre geom.Vec3, damage float64) {
	p.claim(jsonwire.HitRep{Shot: b.id, Target: o.id, Part: b.gun.SplashPart, Pos: new(jsonwire.Vec(centre)), Splash: 1, Damage: damage})
}

func (p *player) claim(m jsonwire.HitRep) {
	p.send(transport.Event, m)
	p.report.Claims++
	p.Log.Info().Int64("shot", m.Shot).Str("target", m.Target).Str("part", m.Part).Msg("claim")
}

// recordHit records how hard a direct hit was to judge.
func (p *player) recordHit(ray geom.Ray, o *remoteUnit) {
	line := geom.Segment{A: ray.Origin, B: ray.At(ray.Origin.Dist(o.pose.Pos) + o.reach)}
	depth := 0.0
	for _, box := range o.shape.Place(nil, o.pose) {
		onLine, onAxis := line.Closest(box.Segment)
		depth = max(depth, 1-onLine.Dist(onAxis)/box.Radius)
	}
	if depth < grazeDepth {
		p.report.Grazes++
	}
	speed := o.velocity.Len()
	addSample(&p.report.TargetSpeed, speed)
	addSample(&p.report.TargetTurn, o.velocity.Cross(o.acceleration).Len()/max(speed*speed, 1)*180/math.Pi)
}
