package sim

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// collider answers what one upright capsule runs into during one tick.
type collider struct {
	env                *Env
	radius, height     float64
	stepHeight         float64
	slopeSin, slopeCos float64 // of the steepest walkable ground

	reach geom.Box  // around all that the move could meet
	ahead geom.Vec3 // the direction in which later sweeps are likely to lie
}

// lookAhead is for how many seconds of a body's path the level's triangles are kept.
const lookAhead = 0.2

// reset readies c for a move of b of up to travel metres, with only the level in its way.
func (c *collider) reset(w *Walker, b *Body, travel float64, env *Env) {
	c.env = env
	c.radius = w.Radius
	c.height = w.height(b.Crouch)
	c.stepHeight = w.StepHeight
	c.slopeSin, c.slopeCos = geom.Radians(w.MaxSlope).SinCos()
	c.ahead = b.Vel.Scale(lookAhead).Up(-w.StepHeight)

	// The second radius is for the search for a ledge, which looks beyond what the body touches.
	c.reach = geom.BoxAt(b.Pos).Grow(w.Radius + w.Radius + travel + maxShift + maxPush)
	// It may follow the steepest slope, and take a step in each substep. It may also stand up, and be lifted out of the floor.
	steps := 2 + float64(2*travel)/w.Radius
	upOrDown := float64(steps*w.StepHeight) + float64(2*(w.Radius+travel))/c.slopeCos
	c.reach.Min.Z -= upOrDown
	c.reach.Max.Z += upOrDown + float64(1.5*w.height(0))
	env.obstacles = env.obstacles[:0]
}

// addProps puts cover and solid entities in the way, except one prop and any that is already well inside the body.
func (c *collider) addProps(b *Body, except PropID) {
	env := c.env
	c.findProps(EntityView{Table: env.Entities, Tick: env.Tick - 1, Time: env.Tick.Time()})
	for i := range env.props {
		if p := &env.props[i]; p.ID != except && !penetrates(p, geom.Upright(b.Pos, c.radius, c.height)) {
			c.addProp(p)
		}
	}
}

// findProps sets env.props to the cover and the solid entities that are within reach at a moment.
func (c *collider) findProps(view EntityView) {
	env := c.env
	env.props = env.props[:0]
	for i := range env.Covers {
		if box := env.Covers[i].At(env.Rate, view.Time); box.Overlaps(c.reach) {
			env.props = append(env.props, CoverProp(i, box))
		}
	}
	if view.Table != nil {
		env.props = view.AppendNear(env.props, c.reach, level.Bodies)
	}
}

func (c *collider) addProp(p *Prop) {
	env := c.env
	env.faces = p.AppendTriangles(env.faces[:0], c.reach)
	for _, t := range env.faces {
		if bounds := t.Bounds(); bounds.Overlaps(c.reach) {
			env.obstacles = append(env.obstacles, obstacle{t, bounds, surfaceOwner{ride: p.ID}})
		}
	}
}

// addSolids puts the other solid bodies in the way.
func (c *collider) addSolids() {
	env := c.env
	for _, other := range env.Solids {
		if bounds := other.Bounds(); other.ID != env.Self && bounds.Overlaps(c.reach) {
			axis := geom.Triangle{A: other.A, B: other.B, C: other.B}
			env.obstacles = append(env.obstacles, obstacle{axis, bounds, surfaceOwner{radius: other.Radius}})
		}
	}
}

// rise returns pos raised by height, or as far as there is room.
func (c *collider) rise(pos geom.Vec3, height float64) geom.Vec3 {
	if contact, hit := c.sweep(pos, geom.Vec3{Z: height}); hit {
		height = float64(height * contact.Fraction)
	}
	return pos.Up(height)
}

// outOfFloor lifts a body that was placed up to its middle in the level's floor. A sweep
// cannot do that, since it ignores a triangle that cuts the body's axis.
func (c *collider) outOfFloor(feet geom.Vec3) geom.Vec3 {
	const resting = 4 * geom.Slop // a body that only stands on the floor is never this far into it

	lowerAxis := geom.Segment{A: feet.Up(resting), B: feet.Up(float64(c.height/2) + geom.Slop)}
	bounds := geom.Box{Min: lowerAxis.A, Max: lowerAxis.B}
	depth := 0.0
	for _, t := range c.near(&bounds).ofLevel() {
		onFloor, onAxis := t.Closest(lowerAxis)
		if onFloor.Dist(onAxis) < geom.Slop && math.Abs(t.Normal().Z) >= c.slopeCos {
			depth = max(depth, onFloor.Z-feet.Z)
		}
	}
	if depth == 0 {
		return feet
	}
	return c.rise(feet, depth)
}

// shift returns where a body gets to when something else moves it.
func (c *collider) shift(b *Body, move geom.Vec3) geom.Vec3 {
	m := motion{pos: b.Pos, vel: move, time: 1}
	if b.Grounded && move.Z == 0 {
		return c.slideOnGround(m).pos
	}
	return c.slide(m, c.radius).pos
}
