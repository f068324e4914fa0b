package playtest

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// AimAt turns the player to the middle of a part of another body, such as "head", as the latest
// frame has it. It reports false if the frame has no such body, or the body no such part.
func (p *Player) AimAt(id sim.BodyID, part string) bool {
	body := p.Sees(id)
	if body == nil {
		return false
	}
	shape := &p.Welcome().Game.Kinds[body.Kind].Shape
	i := slices.IndexFunc(shape.Hitboxes, func(h sim.Hitbox) bool { return h.Part == part })
	if i < 0 {
		return false
	}
	hitbox := shape.Place(nil, body.Pose)[i]
	p.Aim = geom.AimAlong(hitbox.A.Lerp(hitbox.B, 0.5).Sub(p.Frame.Camera))
	return true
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
