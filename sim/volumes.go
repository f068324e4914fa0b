package sim

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

const (
	// lookingDown is the pitch below which forward means down a ladder.
	lookingDown = -geom.QuarterTurn / 3
	// waterDrag is the share of the difference from its wished velocity that a swimmer loses in a second.
	waterDrag = 5
	// swimDepth is the share of its height at which a body must be in water to swim.
	swimDepth = 0.6
)

// enterVolumes applies the level's volumes that a body is in to its motion. floating says
// that it climbs or swims, so that it does not fall. A pad wins over a ladder, and that over water.
func (w *Walker) enterVolumes(m *motion, b *Body, in Input, env *Env) (floating bool) {
	height := w.height(b.Crouch)
	env.touched = env.Level.AppendTouched(env.touched[:0], geom.Upright(b.Pos, w.Radius, height))
	var ladder, water *level.Volume
	for _, i := range env.touched {
		volume := &env.Level.Volumes()[i]
		if volume.Launch != (geom.Vec3{}) {
			launch(m, volume.Launch)
			return false
		}
		if volume.Climb > 0 && b.Prone == 0 {
			ladder = volume
		}
		if volume.Swim > 0 && volume.Contains(b.Pos.Up(float64(swimDepth*height))) {
			water = volume
		}
	}
	if ladder != nil && w.climb(m, b, in, float64(ladder.Climb*env.Scale(Speed)), env) {
		return true
	}
	if water == nil {
		return false
	}
	atSurface := !water.Contains(b.Pos.Up(float64(0.8 * height)))
	return w.swim(m, b, in, float64(water.Swim*env.Scale(Speed)), atSurface, env)
}

// floating returns Climbing or Swimming for a body off the ground that a ladder or water holds up, and otherwise Idle.
func (w *Walker) floating(b *Body, env *Env) Motion {
	height := w.height(b.Crouch)
	env.touched = env.Level.AppendTouched(env.touched[:0], geom.Upright(b.Pos, w.Radius, height))
	for _, i := range env.touched {
		volume := &env.Level.Volumes()[i]
		if volume.Climb > 0 && b.Prone == 0 && !outclimbs(b, float64(volume.Climb*env.Scale(Speed))) {
			return Climbing
		}
		if volume.Swim > 0 && volume.Contains(b.Pos.Up(float64(swimDepth*height))) {
			return Swimming
		}
	}
	return Idle
}

// outclimbs reports whether a body rises faster than it could climb, so that it has jumped or been thrown.
func outclimbs(b *Body, speed float64) bool {
	const margin = 0.01 // m/s, for rounding

	return b.Vel.Z > speed+margin
}

// launch gives a body the velocity of a pad. One that only throws it up leaves it its run.
func launch(m *motion, velocity geom.Vec3) {
	if velocity.Flat() != (geom.Vec3{}) {
		m.vel = velocity.Flat().Up(m.vel.Z)
		m.steering = geom.Vec3{}
	}
	if velocity.Z > 0 || velocity.Z < 0 && !m.grounded {
		m.vel.Z = velocity.Z
		m.grounded = false
	}
}

// climb moves a body on a ladder: forward is up, unless it looks down. It reports false
// if the body is not holding on: it stands at an end, or has jumped or been thrown off.
func (w *Walker) climb(m *motion, b *Body, in Input, speed float64, env *Env) (holding bool) {
	const kickOff = 4 // m/s

	ahead, right := env.axes(in.Aim)
	forward := float64(in.Forward) / FullAxis
	sideways := float64(in.Right) / FullAxis
	up := forward
	switch {
	case env.Perspective == TopDown: // where any push is toward the ladder
		up = min(math.Abs(forward)+math.Abs(sideways), 1)
	case in.Aim.Pitch < lookingDown:
		up = -forward
	}
	up = min(max(up+float64(in.Up)/FullAxis, -1), 1)

	if outclimbs(b, speed) || b.Grounded && (up <= 0 || !m.grounded) {
		return false
	}
	m.grounded = false
	m.steering = geom.Vec3{}
	if in.Buttons.Has(Jump) {
		m.vel = ahead.Scale(-kickOff).Up(max(w.jumpSpeed(), speed+1))
		return false
	}
	// Going up it leans on the ladder, and so steps off at the top. Going down it must not walk off.
	if up <= 0 {
		forward = 0
	}
	m.vel = ahead.Scale(forward).AddScaled(right, sideways).Up(up).Scale(speed)
	return true
}

// swim moves a body through water along its aim. Jump is up and crouch is down, and at the surface
// it can jump out. It reports false if the body does that, or walks on the bottom.
func (w *Walker) swim(m *motion, b *Body, in Input, speed float64, atSurface bool, env *Env) (floating bool) {
	ahead, right := env.axes(in.Aim)
	if env.Perspective != TopDown {
		ahead = in.Aim.Dir()
	}
	up := float64(in.Up)
	if in.Buttons.Has(Jump) {
		up = FullAxis
	} else if in.Buttons.Has(Crouch) {
		up = -FullAxis
	}
	axes := ahead.Scale(float64(in.Forward)).AddScaled(right, float64(in.Right)).Up(up)
	wish := axes.Scale(speed / max(axes.Len(), FullAxis))

	m.vel = b.Vel.Lerp(wish, min(float64(waterDrag*env.Dt), 1))
	m.steering = geom.Vec3{}
	m.grounded = b.Grounded && wish.Z <= 0
	switch {
	case atSurface && in.Buttons.Has(Jump):
		m.vel.Z = max(m.vel.Z, w.jumpSpeed())
		m.grounded = false
		return false
	case m.grounded:
		m.vel = m.vel.Flat()
		return false
	}
	return true
}
