package sim

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// A prone body collides as a short upright capsule around its head. Its legs are a rod behind that, along
// Facing. They push nothing, but the body makes no move and no turn that would put them in a wall.

// Lying is how a walker goes prone. With no Height it cannot.
type Lying struct {
	Height    float64 // of its capsule, whose radius is then at most half of that
	Length    float64 // from its head to its heels
	Speed     float64
	Time      float64 // from a full crouch to prone, and back
	TurnSpeed float64 // of the body on the ground, a second
}

// DefaultLying returns how a walker of some size lies.
func DefaultLying(w *Walker) Lying {
	const degree = math.Pi / 180
	return Lying{
		Height:    min(2*w.Radius, w.CrouchHeight),
		Length:    float64(0.92 * w.Height),
		Speed:     float64(0.45 * w.CrouchSpeed),
		Time:      0.4,
		TurnSpeed: 120 * degree,
	}
}

const (
	// The legs' radius and the height of the heels, as shares of the capsule's radius.
	legsRadius  = 0.45
	heelsHeight = 0.57
	// tiltStep is by how much the legs follow the ground in one try: 3°. It is more than they clear a level floor by.
	tiltStep = geom.QuarterTurn / 30
)

// stepLow is the step of a body that is prone, or asks to be.
func (w *Walker) stepLow(b Body, in Input, env *Env) Body {
	wanted := in.Buttons.Has(Prone) && b.Grounded && !w.tooDeepToLie(&b, env)
	if wanted || b.Prone > 0 {
		in.Buttons |= Crouch
	}
	if b.Prone == 0 {
		w.stepUpright(&b, in, env)
		if wanted && b.Grounded && b.Crouch == 1 {
			w.startLying(&b, env)
		}
		return b
	}

	low := w.lowered(b.Prone)
	low.carry(&b, env)
	from := b
	in.Buttons &^= Jump
	low.separate(&b, env)
	low.move(&b, in, env)

	var c collider
	low.surround(&c, &b, env)
	fits := low.dragLegs(&b, &from, &c)
	if wanted && fits {
		b.Prone = min(b.Prone+stanceChange(w.Prone.Time, env), 1)
	} else {
		w.getUp(&b, &c)
	}
	return b
}

// stanceChange returns how far a stance that takes some seconds changes in this tick. It is in whole
// steps, of which some ticks get one more than others, so that the time is kept at any tick rate.
func stanceChange(seconds float64, env *Env) float64 {
	steps := min(float64(crouchSteps*env.Dt)/seconds, crouchSteps)
	tick := float64(env.Tick)
	return float64((math.Floor(float64(steps*(tick+1))) - math.Floor(float64(steps*tick))) / crouchSteps)
}

// lowered returns a walker whose crouch is this one some way toward prone.
func (w *Walker) lowered(prone float64) Walker {
	low := *w
	low.CrouchHeight = geom.Lerp(w.CrouchHeight, w.Prone.Height, prone)
	low.CrouchSpeed = geom.Lerp(w.CrouchSpeed, w.Prone.Speed, prone)
	low.Radius = min(w.Radius, float64(low.CrouchHeight/2))
	return low
}

// surround readies c for sweeps of a body's legs, and of its capsule as it gets up.
func (w *Walker) surround(c *collider, b *Body, env *Env) {
	c.reset(w, b, w.Prone.Length, env)
	c.addProps(b, 0)
}

// tooDeepToLie reports whether a body would swim if it lay down where it is.
func (w *Walker) tooDeepToLie(b *Body, env *Env) bool {
	if len(env.Level.Volumes()) == 0 {
		return false
	}
	env.touched = env.Level.AppendTouched(env.touched[:0], geom.Upright(b.Pos, w.Radius, w.CrouchHeight))
	for _, i := range env.touched {
		if volume := &env.Level.Volumes()[i]; volume.Swim > 0 && volume.Contains(b.Pos.Up(float64(swimDepth*w.Prone.Height))) {
			return true
		}
	}
	return false
}

// startLying begins to lay a crouched body down, if there is room for its legs. Failing
// that behind it, each tick tries one more angle to either side, up to a right angle.
func (w *Walker) startLying(b *Body, env *Env) {
	const coarse = 4 * tiltStep

	change := stanceChange(w.Prone.Time, env)
	if change == 0 {
		return
	}
	var c collider
	w.surround(&c, b, env)
	aside := geom.QuarterTurn / 3 * geom.Angle(1+env.Tick%3)
	for _, turn := range [...]geom.Angle{0, aside, -aside} {
		if facing, fits := w.layLegs(b.Pos, geom.Euler{Yaw: b.Aim.Yaw + turn}, coarse, &c); fits {
			b.Facing = facing
			b.Prone = change
			return
		}
	}
}

// dragLegs turns a body that has just moved toward its aim, as far as its legs let it, and takes back a
// move that leaves them no room. It reports false if they have none even then, because a door has shut on
// them, and for a body that crawls off a ledge. That one must get up.
func (w *Walker) dragLegs(b, from *Body, c *collider) (fits bool) {
	turn := geom.Radians(min(w.Prone.TurnSpeed*c.env.Dt, 3))
	was := from.Facing.Yaw
	heels := from.Pos.AddScaled(geom.Aim{Yaw: was}.Dir(), -w.Prone.Length)
	trailing := geom.AimAlong(b.Pos.Sub(heels)).Yaw
	b.Facing = from.Facing
	yaws := [...]geom.Angle{was.Toward(b.Aim.Yaw, turn), was, was.Toward(trailing, turn)}
	for i, yaw := range yaws {
		if i > 0 && yaw == yaws[i-1] {
			continue
		}
		if facing, fits := w.layLegs(b.Pos, geom.Euler{Yaw: yaw, Pitch: from.Facing.Pitch}, tiltStep, c); fits {
			b.Facing = facing
			return true
		}
	}
	moved := b.Pos.Sub(from.Pos)
	offLedge := moved.Z < -geom.Slop && moved.Dot(geom.Aim{Yaw: was}.Dir()) > 0
	// Where it was, the legs are let off what rounding has done to its place since they were found to fit.
	start, legs, thickness := w.legsOf(from.Pos, from.Facing)
	if offLedge || !from.Grounded || c.clearShare(start, legs, float64(0.98*thickness)) < 1 {
		return false
	}
	b.Pos = from.Pos
	b.Vel = geom.Vec3{}
	b.Grounded = true
	b.Riding = from.Riding
	return true
}

// layLegs returns the facing near the one given at which the legs of a body at pos are lowest and meet nothing.
// They rise only to lie on ground, and so never climb a wall.
func (w *Walker) layLegs(pos geom.Vec3, facing geom.Euler, step geom.Angle, c *collider) (laid geom.Euler, fits bool) {
	steepest := geom.Radians(w.MaxSlope) + tiltStep
	for _, steps := range [...]geom.Angle{1, 0, -1, 2, -2, 3, -3, 4, -4} { // a positive pitch lowers the heels
		pitch := facing.Pitch + steps*step
		if pitch.Abs() > steepest {
			continue
		}
		laid = geom.Euler{Yaw: facing.Yaw, Pitch: pitch}
		start, legs, thickness := w.legsOf(pos, laid)
		if c.clearShare(start, legs, thickness) < 1 {
			continue
		}
		raised := pitch < min(facing.Pitch, -tiltStep/2)
		if !raised || c.clearShare(start.Add(legs), geom.Vec3{Z: -2 * thickness}, thickness) < 1 {
			return laid, true
		}
	}
	return facing, false
}

// legsOf returns the legs of a prone body as the sweep of a sphere to its heels.
// That starts at the middle of its capsule, and so clears a kerb.
func (w *Walker) legsOf(pos geom.Vec3, facing geom.Euler) (start, move geom.Vec3, radius float64) {
	body := min(w.Radius, float64(w.Prone.Height/2))
	radius = float64(legsRadius * body)
	back := geom.Aim{Yaw: facing.Yaw, Pitch: facing.Pitch}.Dir().Scale(-max(w.Prone.Length-radius, 0))
	return pos.Up(body), back.Up(float64((heelsHeight - 1) * body)), radius
}

// getUp takes a body toward a crouch, if there is room. One in the air is quicker, since nothing holds its legs.
func (w *Walker) getUp(b *Body, c *collider) {
	const inAir = 3

	change := stanceChange(w.Prone.Time, c.env)
	if !b.Grounded {
		change = float64(change * inAir)
	}
	prone := max(b.Prone-change, 0)
	risen := w.lowered(prone)
	c.addSolids()
	if _, blocked := c.sweep(b.Pos, geom.Vec3{Z: risen.CrouchHeight - c.height}); blocked {
		return
	}
	if risen.Radius > c.radius {
		pos, fits := c.widen(b.Pos, risen.Radius, risen.CrouchHeight)
		if !fits {
			return
		}
		b.Pos = pos
	}
	b.Prone = prone
	if prone == 0 {
		b.Facing.Pitch = 0
	}
}

// widen returns a place near pos with room for a larger capsule, clear of the walls that the smaller one leans on.
func (c *collider) widen(pos geom.Vec3, radius, height float64) (moved geom.Vec3, fits bool) {
	const tries = 6

	moved = pos
	for range tries {
		body := geom.Upright(moved, radius, height)
		bounds := body.Bounds()
		var push geom.Vec3
		deepest := 2 * geom.Slop
		near := c.near(&bounds)
		for i, t := range near.triangles {
			onWall, onAxis := t.Closest(body.Segment)
			if depth := radius - onWall.Dist(onAxis); depth > deepest && near.owner(i).radius == 0 {
				deepest = depth
				push = onAxis.Sub(onWall).Unit().Scale(depth)
			}
		}
		if push == (geom.Vec3{}) {
			return moved, moved.Dist(pos) < c.radius
		}
		moved = moved.Add(push)
	}
	return pos, false
}

// clearShare returns the share of a move that a sphere can make before it meets something.
func (c *collider) clearShare(centre, move geom.Vec3, radius float64) float64 {
	sphere := *c
	sphere.radius = radius
	sphere.height = 2 * radius
	if contact, hit := sphere.sweep(centre.Up(-radius), move); hit {
		return contact.Fraction
	}
	return 1
}

// GoesProne reports whether a body of the kind can lie down.
func (k *Kind) GoesProne() bool {
	walker, walks := k.Walking()
	return walks && walker.Prone.Height > 0
}

// HasStances reports whether a kind leans, or has more numbers for its walker than one that cannot lie down.
func (k *Kind) HasStances() bool {
	return k.Shape.LeanReach != 0 || len(k.walkerNumbers()) > uprightNumbers
}
