package core

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// cone returns the spread of a shot into the last frame, to which earlier shots have added some bloom.
// As on the server, the body counts as it was after the newest step of that frame.
func (p *prediction) cone(firing geom.Angle) weapons.Cone {
	s := p.steps.Get(p.drawnTick)
	return p.arms.Cone(p.arms.Slot(), weapons.PostureOf(&p.game.Kinds[p.state.Kind], &s.body, s.slot), firing)
}

// drawnBloom returns what earlier shots add to the crosshair of the last frame. A shot into that frame
// asks for this, although the gun may have recovered a little more by the time that it fires.
func (p *prediction) drawnBloom() geom.Angle {
	if p.confirmed == 0 {
		return 0
	}
	return p.gun().Bloom(p.drawnAt())
}

// drawAiming fills in the frame's crosshair and sights.
func (c *Client) drawAiming() {
	f := &c.frame
	p := &c.self
	kind := &c.game.Kinds[p.state.Kind]
	f.Cone = p.cone(p.drawnBloom())
	f.Spread = f.Cone.Angle
	f.Sights = 0
	if f.Self.Alive() {
		before := kind.SightsUp(&p.steps.Get(p.predicted - 1).body.Effects)
		f.Sights = geom.Lerp(before, kind.SightsUp(&f.Body.Effects), p.drawnFraction.Float())
	}
	f.Zoom = kind.Zoom(&p.gun().Spec.Sights, f.Sights)
}

// Aims reports whether a living body of a frame, the client's own or another, has its sights up or is raising them.
func (c *Client) Aims(body *history.Body) bool {
	return body.Alive() && c.game.Kinds[body.Kind].Aims(body.States)
}

// predictButtonShots spends the rounds that the server will for the fire button of the next input, so that bloom
// builds and a reload lowers the sights as they do there. A gun that has neither waits for the server's count.
func (p *prediction) predictButtonShots(in sim.Input) {
	gun := p.gun()
	if !in.Buttons.Has(sim.Fire) && !p.button.Wants() || !p.state.Alive() {
		p.button.Set(gun.Spec, false)
		return
	}
	if gun.Spec.Bloom.PerShot == 0 && p.game.Kinds[p.state.Kind].SightsIndex() < 0 {
		return
	}
	tick := p.predicted + 1
	p.button.Set(gun.Spec, in.Buttons.Has(sim.Fire) && !p.disarmed())
	for {
		at, wanted := p.button.Next(gun, message.FiredAt(tick, 0), tick.Time())
		if !wanted {
			return
		}
		_, result := p.arms.Fire(p.arms.Slot(), tick, at)
		p.button.Tried(gun.Spec, result)
		if result.Refused() {
			return
		}
		p.nextShots[p.arms.Slot()]++
	}
}
