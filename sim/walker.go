package sim

import (
	"errors"
	"fmt"
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// Walker moves an upright capsule as a shooter's player expects: it runs,
// jumps, crouches, climbs stairs and slopes, slides along walls and rides lifts.
// Lengths are metres, times seconds, angles radians.
type Walker struct {
	Radius, Height, CrouchHeight    float64
	Speed, SprintSpeed, CrouchSpeed float64
	Accel, AirAccel                 float64 // m/s²
	Friction                        float64 // share of the unwished speed that is lost in a second
	Gravity, FallSpeed              float64 // m/s², and the fastest fall
	JumpHeight                      float64 // of the feet; the round foot catches a ledge up to Radius higher
	StepHeight                      float64
	MaxSlope                        float64 // steeper ground is a wall
	CrouchTime                      float64
	TurnSpeed                       float64 // of the lower body, a second
	MaxTwist                        float64 // between the lower body and the aim
	Prone                           Lying
}

// DefaultWalker returns the movement of the built-in games.
func DefaultWalker() Walker {
	const degree = math.Pi / 180
	return Walker{
		Radius:       0.35,
		Height:       1.8,
		CrouchHeight: 1.2,
		Speed:        5.5,
		SprintSpeed:  8,
		CrouchSpeed:  2.5,
		Accel:        80,
		AirAccel:     14,
		Friction:     8,
		Gravity:      20,
		FallSpeed:    60,
		JumpHeight:   1.1,
		StepHeight:   0.45,
		MaxSlope:     46 * degree,
		CrouchTime:   0.125,
		TurnSpeed:    600 * degree,
		MaxTwist:     70 * degree,
	}
}

// Spec returns w as data.
func (w Walker) Spec() MoverSpec {
	spec := MoverSpec{Name: walkerName}
	numbers := w.numbers()
	if w.Prone.Height > 0 {
		numbers = append(numbers, w.Prone.numbers()...)
	}
	for _, n := range numbers {
		spec.Numbers = append(spec.Numbers, *n)
	}
	return spec
}

// Step implements Mover.
func (w *Walker) Step(b Body, in Input, env *Env) Body {
	if env.scaled {
		scaled := w.scaledBy(env)
		w = &scaled
	}
	if w.Prone.Height > 0 && (b.Prone > 0 || in.Buttons.Has(Prone)) {
		return w.stepLow(b, in, env)
	}
	w.stepUpright(&b, in, env)
	return b
}

func (w *Walker) stepUpright(b *Body, in Input, env *Env) {
	w.carry(b, env)
	w.separate(b, env)
	w.move(b, in, env)
}

// move is the part of a step that the body takes by itself.
func (w *Walker) move(b *Body, in Input, env *Env) {
	b.Aim = in.Aim
	wish := w.wishVelocity(in, b.Crouch, env)

	m := motion{pos: b.Pos, vel: w.nextVelocity(b, wish, env), time: env.Dt, grounded: b.Grounded, riding: b.Riding}
	m.steering = m.vel.Sub(b.Vel).Flat()
	if m.grounded && in.Buttons.Has(Jump) {
		m.vel.Z = w.jumpSpeed()
		m.grounded = false
	}
	floating := len(env.Level.Volumes()) > 0 && w.enterVolumes(&m, b, in, env)

	var c collider
	maxTravel := float64((m.vel.Len() + float64(w.Gravity*env.Dt)) * env.Dt)
	c.reset(w, b, maxTravel, env)
	c.addProps(b, 0)
	c.addSolids()
	b.Crouch = w.nextCrouch(b, in, &c)
	c.height = w.height(b.Crouch)

	if !b.Grounded {
		m.pos = c.outOfFloor(m.pos)
	}
	if floating {
		m = c.slide(m, c.radius)
	} else if !m.grounded {
		m = w.fall(m, &c)
	}
	if m.grounded {
		m = c.walk(m)
	}
	// On the ground, a velocity is relative to the prop that the body stands on. In the air it is not.
	switch {
	case b.Grounded && !m.grounded:
		m.vel = m.vel.Add(env.propVelocity(b.Riding))
	case !b.Grounded && m.grounded:
		m.vel = m.vel.Sub(env.propVelocity(m.riding).Flat())
	}

	b.Pos = m.pos
	b.Vel = m.vel
	b.Grounded = m.grounded
	b.Riding = m.riding
	b.Facing = geom.Euler{Yaw: w.nextFacing(b, wish, env.Dt)}
}

func (w *Walker) jumpSpeed() float64 { return math.Sqrt(2 * w.Gravity * w.JumpHeight) }

// nextCrouch sinks toward a crouch, or rises if there is room overhead.
func (w *Walker) nextCrouch(b *Body, in Input, c *collider) float64 {
	change := max(c.env.Dt/w.CrouchTime, 1.0/crouchSteps)
	if in.Buttons.Has(Crouch) {
		return min(b.Crouch+change, 1)
	}
	if b.Crouch == 0 {
		return 0
	}
	risen := float64(packFloat(max(b.Crouch-change, 0), crouchSteps)) / crouchSteps
	if _, blocked := c.sweep(b.Pos, geom.Vec3{Z: w.height(risen) - c.height}); blocked {
		return b.Crouch
	}
	return risen
}

func (w *Walker) height(crouch float64) float64 { return geom.Lerp(w.Height, w.CrouchHeight, crouch) }

// fall moves a body through the air until the tick ends or it lands. Half the
// gravity comes before the move and half after, so that a jump has the same arc
// at every tick rate.
func (w *Walker) fall(m motion, c *collider) motion {
	half := float64(w.Gravity * c.env.Dt / 2)
	m.vel.Z = max(m.vel.Z-half, -w.FallSpeed)
	m = c.slide(m, c.radius)
	if !m.grounded {
		m.vel.Z = max(m.vel.Z-half, -w.FallSpeed)
	}
	return m
}

// nextFacing turns the lower body toward where it runs. A stopped body keeps its
// facing until the aim drags it round.
func (w *Walker) nextFacing(b *Body, wish geom.Vec3, dt float64) geom.Angle {
	const backward = geom.QuarterTurn + geom.QuarterTurn/9 // 100°: a pure strafe counts as forward
	yaw := b.Facing.Yaw
	twist := geom.Radians(w.MaxTwist)
	if wish != (geom.Vec3{}) {
		heading := geom.Atan2(wish.Y, wish.X)
		if (heading - b.Aim.Yaw).Abs() > backward {
			heading = geom.Atan2(-wish.Y, -wish.X)
		}
		yaw = yaw.Toward(b.Aim.Yaw.Toward(heading, twist), geom.Radians(min(w.TurnSpeed*dt, 3)))
	}
	return b.Aim.Yaw.Toward(yaw, twist)
}

const walkerName = "walker"

// uprightNumbers is how many numbers a walker has before those of [Lying].
const uprightNumbers = 17

// numbers lists the fields in the order of the wire protocol.
func (w *Walker) numbers() []*float64 {
	return []*float64{
		&w.Radius, &w.Height, &w.CrouchHeight, &w.Speed, &w.SprintSpeed, &w.CrouchSpeed,
		&w.Accel, &w.AirAccel, &w.Friction, &w.Gravity, &w.FallSpeed, &w.JumpHeight,
		&w.StepHeight, &w.MaxSlope, &w.CrouchTime, &w.TurnSpeed, &w.MaxTwist,
	}
}

func (l *Lying) numbers() []*float64 {
	return []*float64{&l.Height, &l.Length, &l.Speed, &l.Time, &l.TurnSpeed}
}

func newWalker(numbers []float64) (Mover, error) {
	w := &Walker{}
	fields := w.numbers()
	if len(numbers) < len(fields) {
		return nil, fmt.Errorf("a walker has %d numbers, not %d", len(fields), len(numbers))
	}
	if lying := w.Prone.numbers(); len(numbers) >= uprightNumbers+len(lying) {
		fields = append(fields, lying...)
	}
	for i, field := range fields {
		*field = numbers[i]
		if !(*field >= 0 && *field <= 1e4) {
			return nil, fmt.Errorf("a walker's numbers are 0 to 10000, not %v", *field)
		}
	}
	switch {
	case w.Radius < 0.05 || w.CrouchHeight < 2*w.Radius || w.Height < w.CrouchHeight:
		return nil, errors.New("a walker needs a radius of 0.05 m or more, and a height and crouch height of twice that")
	case w.Prone.Height != 0 && (w.Prone.Height < 0.1 || w.Prone.Height > w.CrouchHeight):
		return nil, errors.New("a walker's prone height is from 0.1 m to its crouch height")
	case w.MaxSlope > math.Pi/3:
		return nil, errors.New("a walker's steepest slope is at most 60°")
	case w.MaxTwist >= math.Pi:
		return nil, errors.New("a walker's twist is under 180°")
	}
	return w, nil
}
