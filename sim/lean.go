package sim

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// A lean moves the eye out of the capsule that keeps it from walls. So each step sweeps the head from the
// body's axis to the side, and leans no further than that gets. Between two steps, [Env.ClearEye] does the same.

// Leaning is how a kind of body leans, if its shape has a LeanReach.
type Leaning struct {
	Time     float64 // seconds from upright to a full lean
	Slowdown float64 // the share of its speed that a full lean takes
}

// The distance that a leaning eye keeps from walls, as a share of the body's radius: after a step, and at any moment.
const (
	headClearance = 0.45
	eyeClearance  = 0.3
)

// leanWish returns the lean that an input asks for.
func (k *kindMover) leanWish(b *Body, in Input, env *Env) (lean float64) {
	if !in.Buttons.Has(LeanLeft | LeanRight) {
		return 0
	}
	sprints := in.Buttons.Has(Sprint) && in.Forward > 0 && b.Crouch == 0
	floats := !b.Grounded && k.walker != nil && len(env.Level.Volumes()) > 0 && k.walker.floating(b, env) != Idle
	if sprints || floats || b.Prone > 0 {
		return 0
	}
	if in.Buttons.Has(LeanLeft) {
		lean--
	}
	if in.Buttons.Has(LeanRight) {
		lean++
	}
	return lean
}

// nextLean returns the lean of a body that has just moved.
func (k *kindMover) nextLean(b *Body, was float64, in Input, env *Env) float64 {
	wish := k.leanWish(b, in, env)
	if wish == 0 && was == 0 {
		return 0
	}
	change := stanceChange(k.leaning.Time, env)
	lean := was + min(max(wish-was, -change), change)

	// The props of the ticks on either side count too, so that none passes through the head between two.
	axis := k.shape.AxisEyeOf(*b)
	aside := k.shape.leanOffset(b.Aim.Yaw, math.Copysign(1, lean))
	radius := float64(headClearance * k.shape.Radius)
	c := env.colliderAlong(axis, aside, radius)
	for tick := env.Tick - 1; tick <= env.Tick+1; tick++ {
		c.addPropsAt(EntityView{Table: env.Entities, Tick: env.Tick - 1, Time: tick.Time()}, axis, 0)
	}
	room := float64(math.Floor(float64(c.clearShare(axis, aside, radius)*crouchSteps)) / crouchSteps)
	return min(max(lean, -room), room)
}

// ClearEye returns an eye that lies between those of two steps, drawn back toward the body's axis if a wall is in
// the way. axis is where it would be with no lean. Props are as its player sees them, but for the one that it rides.
func (e *Env) ClearEye(shape *Shape, axis, eye geom.Vec3, seen Time, riding PropID) geom.Vec3 {
	if eye == axis {
		return eye
	}
	aside := eye.Sub(axis)
	radius := float64(eyeClearance * shape.Radius)
	c := e.colliderAlong(axis, aside, radius)
	c.addPropsAt(e.Entities.ViewAt(seen), axis, riding)
	if share := c.clearShare(axis, aside, radius); share < 1 {
		return axis.AddScaled(aside, share)
	}
	return eye
}

// colliderAlong returns a collider for one move of a sphere, with only the level in its way.
func (e *Env) colliderAlong(centre, move geom.Vec3, radius float64) collider {
	e.obstacles = e.obstacles[:0]
	return collider{env: e, reach: geom.BoxAt(centre).With(centre.Add(move)).Grow(2 * radius)}
}

// addPropsAt puts the props of one moment in the way, except one, and any that has shut on a point.
func (c *collider) addPropsAt(view EntityView, point geom.Vec3, except PropID) {
	c.findProps(view)
	for i := range c.env.props {
		if p := &c.env.props[i]; p.ID != except && !p.Contains(point) {
			c.addProp(p)
		}
	}
}
