package playtest

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// AimAt turns the player to a part of another body, such as "head", as the latest frame has it: to its middle, or if
// another part is in the way, to a point of it that shows. It reports false if the frame has no such body,
// or the body no such part.
func (p *Player) AimAt(id sim.BodyID, part string) bool {
	body := p.Sees(id)
	if body == nil {
		return false
	}
	shape := &p.Welcome().Game.Kinds[body.Kind].Shape
	placed := shape.Place(nil, body.Pose)
	camera := p.Frame.Camera
	points := pointsOn(shape, placed, part)
	if len(points) == 0 {
		return false
	}
	showing := slices.IndexFunc(points, func(point geom.Vec3) bool {
		return firstPart(shape, placed, geom.Ray{Origin: camera, Dir: point.Sub(camera).Unit()}) == part
	})
	p.Aim = geom.AimAlong(points[max(showing, 0)].Sub(camera))
	return true
}

// pointsOn returns points inside the placed hitboxes of a part, from their middles outward.
func pointsOn(shape *sim.Shape, placed []geom.Capsule, part string) (points []geom.Vec3) {
	const inset = 0.7 // of a radius

	for _, aside := range []geom.Vec3{{}, {Z: 1}, {Z: -1}, {X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
		for _, along := range []float64{0.5, 0, 1} {
			for i, hitbox := range placed {
				if shape.Hitboxes[i].Part == part {
					points = append(points, hitbox.A.Lerp(hitbox.B, along).AddScaled(aside, inset*hitbox.Radius))
				}
			}
		}
	}
	return points
}

// firstPart returns the part that a ray meets first.
func firstPart(shape *sim.Shape, placed []geom.Capsule, ray geom.Ray) (part string) {
	nearest := math.Inf(1)
	for i, hitbox := range placed {
		if distance, met := ray.Capsule(hitbox); met && distance < nearest {
			nearest = distance
			part = shape.Hitboxes[i].Part
		}
	}
	return part
}

// Shoot fires one shot at a part of another body, and returns it with its ack. It plays until
// the body is drawn and the gun is ready, and then until the ack has come. It allows for
// no spread, recoil or time of flight.
func (p *Player) Shoot(id sim.BodyID, part string) core.Shot {
	s := p.session
	s.t.Helper()
	s.Until(fmt.Sprintf("player %d draws a body %d with a part %q", p.ID, id, part), func() bool { return p.AimAt(id, part) })
	return p.shoot(func() bool { return p.AimAt(id, part) })
}

// ShootAt is [Player.Shoot] for a point, such as one on an entity or on the floor.
func (p *Player) ShootAt(point geom.Vec3) core.Shot {
	p.session.t.Helper()
	return p.shoot(func() bool {
		p.Aim = geom.AimAlong(point.Sub(p.Frame.Camera))
		return true
	})
}

// shoot fires as soon as the gun is ready and aim reports true, and waits for the ack.
func (p *Player) shoot(aim func() bool) core.Shot {
	s := p.session
	s.t.Helper()
	var shot core.Shot
	s.Until(fmt.Sprintf("player %d is alive and its gun is ready", p.ID), func() (fired bool) {
		if aim() {
			shot, fired = p.Fire(p.Aim)
		}
		return fired
	})

	before := len(p.Settled)
	isThisShot := func(settled core.Shot) bool { return settled.ID == shot.ID && !settled.Ack.Held }
	s.Until(fmt.Sprintf("the shot of player %d is acked", p.ID), func() bool { return slices.ContainsFunc(p.Settled[before:], isThisShot) })
	return p.Settled[before+slices.IndexFunc(p.Settled[before:], isThisShot)]
}
