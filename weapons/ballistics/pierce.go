package ballistics

import (
	"math"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// Wear is what the walls and bodies that a bullet has gone through have done to it.
type Wear struct {
	Lost    float64     // the share of its damage
	Pierced int         // how many there were
	Passed  sim.BodySet // the bodies, which it does not meet again
	// Paid is how many metres it will have flown when it leaves the last wall. A projectile
	// loses a wall's damage in the step in which it enters, and may leave in a later one.
	Paid float64
}

// left returns the share of its damage that a bullet still has. A claim can carry it exactly.
func (w *Wear) left() float64 { return float64(float32(1 - w.Lost)) }

// pierces reports whether a weapon's bullet could go through the first thing that it has met.
func pierces(spec *weapons.Spec, impact weapons.Impact, met *face) bool {
	if impact.Result == weapons.Hit {
		return spec.Penetration.Bodies > 0
	}
	return impact.Result == weapons.Wall && met.penetration() > 0 && spec.SurfacePenetration() > 0
}

// passage is a bullet on its way through walls and bodies, for one ray or one step.
type passage struct {
	*Tracer
	shot    *Shot
	scene   *Scene
	outcome *Outcome
	reach   float64
	wear    *Wear
	paid    float64 // along the ray, up to where earlier steps have been through walls
}

// pierce fills in an outcome's segments along its ray, up to a reach.
func (t *Tracer) pierce(shot *Shot, outcome *Outcome, reach float64, scene *Scene) {
	p := passage{Tracer: t, shot: shot, scene: scene, outcome: outcome, reach: reach, wear: &outcome.Next.Wear}
	p.paid = math.Inf(-1)
	if p.wear.Paid > 0 {
		p.paid = p.wear.Paid - outcome.Flown
	}
	shooter := shot.Shooter
	if shot.Weapon.Hitscan() {
		shooter = sim.Nobody // the scene's Except has the props around it
	}
	stop := t.findWalls(outcome.Ray, reach, &t.without(t.ignoredProps(outcome.Ray, reach, scene, shooter), scene).Props)

	walls := t.walls
	body := p.nextBody()
	for !outcome.Ended {
		nearest := &stop
		if len(walls) > 0 {
			nearest = &walls[0].entry
		}
		switch {
		case body.Result == weapons.Hit && body.Distance < nearest.Distance:
			p.enterBody(body)
			body = p.nextBody()
		case nearest.Distance > reach:
			return
		case len(walls) > 0:
			p.enterWall(walls[0])
			walls = walls[1:]
		default:
			outcome.stop(outcome.faceSegment(&stop), stop.Distance)
		}
	}
}

// nextBody returns the first body that the bullet has not yet been through, whatever walls are before it.
func (p *passage) nextBody() weapons.Impact {
	skipped := p.wear.Passed.Or(only(p.shot.Shooter))
	if p.shot.Weapon.Hitscan() {
		return p.traceBodies(p.outcome.Ray, p.reach, p.scene, skipped)
	}
	return p.sweepBodies(&p.shot.Weapon.Projectile, p.shot.From, p.shot.To, p.scene, skipped)
}

// enterWall takes the bullet through a wall, or ends it there.
func (p *passage) enterWall(w wall) {
	const bend = 0.01 // metres by which a projectile's arc may leave a wall later than its step foretold

	o := p.outcome
	if w.exit < p.paid+bend {
		return
	}
	if w.entry.Distance < p.paid {
		w.entry.Distance = p.paid
		w.thickness = w.exit - w.entry.Distance
	}
	s := o.faceSegment(&w.entry)
	depth := float64(w.entry.penetration() * p.shot.Weapon.SurfacePenetration())
	p.wear.Paid = max(p.wear.Paid, o.Flown+w.exit)
	p.enter(s, w.entry.Distance, w.thickness, depth, w.exit, facing(w.exitFace, o.Ray.Dir.Scale(-1)))
}

// enter takes the bullet through a thickness of something of which a depth takes all its damage, or ends it there.
// It is in that from one distance along its ray to another.
func (p *passage) enter(s weapons.Segment, from, thickness, depth, to float64, exitNormal geom.Vec3) {
	const spent = 1e-6 // of a bullet's damage

	most := float64((1 - p.wear.Lost) * depth)
	if p.wear.Pierced == weapons.MaxPierced {
		most = 0
	}
	if thickness >= most-float64(spent*depth) {
		s.Thickness = most
		p.outcome.stop(s, from)
		return
	}
	p.wear.Lost += thickness / depth
	p.wear.Pierced++
	s.Effect = weapons.Pierced
	s.Thickness = thickness
	s.Exit = p.outcome.Ray.At(to)
	s.ExitNormal = exitNormal
	s.Left = p.wear.left()
	p.outcome.add(s, from)
}

// enterBody hits a body, and takes the bullet through it or ends it there. Of the
// hitboxes that the bullet gets to, the one that it does most damage to counts.
func (p *passage) enterBody(impact weapons.Impact) {
	o := p.outcome
	spec := p.shot.Weapon
	index := p.scene.Find(impact.Target)
	body := &p.scene.Bodies[index]
	s := p.bodySegment(p.shot, o, impact, p.scene)
	left := p.wear.left()
	p.wear.Passed.Put(body.ID, true)
	depth := spec.Penetration.Bodies
	if depth == 0 {
		p.addDirectHit(p.shot, body, &s, left)
		o.stop(s, impact.Distance)
		return
	}

	line := bodyLine(p.shot, o, impact, index, p.scene)
	thickness := 0.0
	end := 0.0
	exitNormal := line.Dir
	most := 0
	hitLeft := left
	for _, c := range p.findChords(line, body) {
		reached := float64(float32(left - thickness/depth))
		if c.entry < end { // it starts within the one before
			reached = float64(float32(left - (thickness-(end-c.entry))/depth))
		}
		if damage := spec.DamageLeft(Hitbox(p.kinds, body.Kind, c.hitbox), s.Distance, reached); reached > 0 && damage > most {
			most = damage
			hitLeft = reached
			s.Hitbox = c.hitbox
		}
		if c.exit > end {
			thickness += c.exit - max(c.entry, end)
			end = c.exit
			exitNormal = c.exitNormal
		}
	}
	p.addDirectHit(p.shot, body, &s, hitLeft)
	p.enter(s, impact.Distance, thickness, depth, impact.Distance+end, exitNormal)
}

// chord is the stretch of a ray that is in one hitbox.
type chord struct {
	hitbox      uint8
	entry, exit float64
	exitNormal  geom.Vec3
}

// findChords returns those of a ray through a body, in the order of their entries. They are valid until the next call.
func (t *Tracer) findChords(ray geom.Ray, body *history.Body) []chord {
	far := ray.Origin.Dist(body.Pose.Pos) + t.reach[body.Kind] + 1
	back := geom.Ray{Origin: ray.At(far), Dir: ray.Dir.Scale(-1)}
	t.chords = t.chords[:0]
	for i, capsule := range t.placeHitboxes(body) {
		entry, enters := ray.Capsule(capsule)
		fromFar, leaves := back.Capsule(capsule)
		if !enters || !leaves {
			continue
		}
		t.chords = append(t.chords, chord{uint8(i), entry, far - fromFar, outOf(capsule, back.At(fromFar))})
		for j := len(t.chords) - 1; j > 0 && t.chords[j].entry < t.chords[j-1].entry; j-- {
			t.chords[j], t.chords[j-1] = t.chords[j-1], t.chords[j]
		}
	}
	return t.chords
}

// outOf returns the normal of a capsule at a point.
func outOf(c geom.Capsule, point geom.Vec3) geom.Vec3 { return point.Sub(c.Nearest(point)).Unit() }

// ReachThroughWalls returns how far along a ray, up to a reach, a bullet of a weapon gets if it meets no body.
func (t *Tracer) ReachThroughWalls(spec *weapons.Spec, ray geom.Ray, reach float64, scene *Scene) float64 {
	var met face
	impact := t.clipFace(ray, weapons.Impact{Distance: reach}, scene, &met)
	if !pierces(spec, impact, &met) {
		return impact.Distance
	}
	reach = min(reach, t.findWalls(ray, reach, &scene.Props).Distance)
	left := spec.SurfacePenetration()
	for i := range t.walls {
		w := &t.walls[i]
		left -= w.thickness / w.entry.penetration()
		if left <= 0 || i == weapons.MaxPierced {
			return min(reach, w.entry.Distance)
		}
	}
	return reach
}
