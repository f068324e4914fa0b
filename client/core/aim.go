package core

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Preview is what a shot into the last frame would do, without recoil or spread,
// if it flew straight.
type Preview struct {
	weapons.Line
	weapons.Impact
	// Blocked is set if the level or cover keeps the muzzle from what the crosshair
	// is on. A game shows that on its crosshair.
	Blocked bool
}

// Preview asks what a shot along an aim would do. It is zero before the first frame.
func (c *Client) Preview(aim geom.Aim) Preview {
	const near = 0.25 // metres short of the crosshair's point that still count as reaching it

	if !c.frame.Ready {
		return Preview{}
	}
	f := &c.frame
	spec := c.self.gun().Spec
	sight, line := c.shotLine(aim)
	ray := geom.Ray{Origin: line.Origin, Dir: line.Aim.Dir()}
	straight := asHitscan(spec)
	outcome := c.tracer.Resolve(ballistics.Shot{Weapon: &straight, Shooter: f.Self.ID, Team: f.Self.Team, Ray: ray}, &c.scene)
	p := Preview{Line: line, Impact: outcome.Impact}
	if p.Result != weapons.Wall || line.Jammed || c.game.Physics.Perspective == sim.TopDown {
		p.Blocked = p.Result == weapons.Wall && line.Jammed
		return p
	}
	if sight.Distance == 0 {
		sight = c.tracer.Look(spec, f.Eye, sight.Aim, &c.scene, f.Self.ID)
	}
	crosshair := sight.Camera.AddScaled(sight.Aim.Dir(), sight.Distance)
	p.Blocked = p.Distance < line.Origin.Dist(crosshair)-near
	return p
}

// asHitscan returns a weapon whose bullets go through what another's do, but fly straight and have no blast.
func asHitscan(spec *weapons.Spec) weapons.Spec {
	straight := *spec
	straight.Penetration.Surfaces = spec.SurfacePenetration()
	straight.Penetration.NoSurfaces = straight.Penetration.Surfaces == 0
	straight.Projectile = weapons.Projectile{}
	straight.Splash = weapons.Splash{}
	return straight
}

// shotLine works out a shot into the last frame as the server will.
func (c *Client) shotLine(aim geom.Aim) (weapons.Sight, weapons.Line) {
	p := &c.self
	f := &c.frame
	physics := &c.game.Physics
	spec := p.gun().Spec
	sight := weapons.Sight{Aim: physics.Turn(p.steps.Get(p.drawnTick).body.Aim, aim, p.env.Dt)}
	if physics.Perspective == sim.ThirdPerson {
		sight = c.tracer.Look(spec, c.camera(sight.Aim), sight.Aim, &c.scene, f.Self.ID)
	}
	return sight, c.tracer.Line(spec, physics.Perspective, f.Eye, sight, &c.scene, f.Self.ID)
}

// camera returns where the camera is in the last frame when it looks along an aim.
func (c *Client) camera(aim geom.Aim) geom.Vec3 { return c.cameraFrom(c.frame.Eye, aim) }

// cameraFrom is camera for any eye.
func (c *Client) cameraFrom(eye geom.Vec3, aim geom.Aim) geom.Vec3 {
	if c.game.Physics.Perspective != sim.ThirdPerson {
		return eye
	}
	boom := c.boom
	if boom == (geom.Vec3{}) || !boom.Finite() {
		boom = c.game.Camera.Boom
	}
	// A prop that encloses the player is still drawn, so the camera stays on this side of it.
	return c.tracer.PlaceCamera(&c.game.Camera, boom, eye, aim, &ballistics.Scene{Props: c.drawnProps()})
}
