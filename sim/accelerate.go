package sim

import "github.com/hindsight/hindsight/sim/geom"

// wishVelocity returns the velocity that the player asks for. A diagonal is no faster.
func (w *Walker) wishVelocity(in Input, crouch float64, env *Env) geom.Vec3 {
	speed := w.Speed
	if in.Buttons.Has(Sprint) && in.Forward > 0 {
		speed = w.SprintSpeed
	}
	ahead, right := env.axes(in.Aim)
	axes := ahead.Scale(float64(in.Forward)).AddScaled(right, float64(in.Right))
	return axes.Scale(geom.Lerp(speed, w.CrouchSpeed, crouch) / max(axes.Len(), FullAxis))
}

// nextVelocity returns a body's velocity after one tick of friction and acceleration.
func (w *Walker) nextVelocity(b *Body, wish geom.Vec3, env *Env) geom.Vec3 {
	if b.Grounded {
		return accelerate(w.friction(b.Vel, wish, env.Dt), wish, float64(w.Accel*env.Dt))
	}
	// Air control is relative to the prop that the body left, as running on it was.
	platform := env.propVelocity(b.Riding).Flat()
	return accelerate(b.Vel.Sub(platform), wish, float64(w.AirAccel*env.Dt)).Add(platform)
}

// friction slows a body, except for the part of its velocity that the player wishes
// for. So a body reaches its speed whatever its acceleration and friction are.
func (w *Walker) friction(vel, wish geom.Vec3, dt float64) geom.Vec3 {
	// A slower body brakes as if it were this fast, and so comes to rest. While it
	// steers that is low, or a gentle acceleration could not slide it along a wall.
	stopSpeed := 2.0
	if wish != (geom.Vec3{}) {
		stopSpeed = 0.25
	}
	dir := wish.Unit()
	wished := min(vel.Dot(dir), wish.Len())

	speed := vel.Len()
	vel = vel.Unit().Scale(max(speed-float64(max(speed, stopSpeed)*w.Friction*dt), 0))
	return vel.AddScaled(dir, max(wished-vel.Dot(dir), 0))
}

// accelerate adds up to gain m/s toward wish. Steering never lifts the speed
// above the wished one, so there is no strafe-jumping for a script to perfect.
func accelerate(vel, wish geom.Vec3, gain float64) geom.Vec3 {
	dir := wish.Unit()
	flat := vel.Flat()
	limit := max(flat.Len(), wish.Len())
	flat = flat.AddScaled(dir, min(max(wish.Len()-flat.Dot(dir), 0), gain))
	if speed := flat.Len(); speed > limit {
		flat = flat.Scale(limit / speed)
	}
	return flat.Up(vel.Z)
}
