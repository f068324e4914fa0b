// Package aircraft is a mover that flies. A server and its clients both link it,
// so it does no input or output and gives the same bits on every platform: each
// product is wrapped in float64(), or left to package geom.
//
// The forward axis moves the throttle, the right axis rolls, and the up axis
// pulls the nose up. The aim is free, like a gunner's.
package aircraft

import (
	"fmt"
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Movers returns what a room and a client need in order to fly a body whose
// mover is "aircraft".
func Movers() sim.Movers { return sim.Movers{"aircraft": New} }

// New builds an aircraft from the six numbers of a game file:
//
//	idle speed, full speed   m/s
//	throttle time            seconds from idle to full
//	roll rate, pitch rate    degrees a second
//	grip                     the share of the skid that is lost each second
func New(numbers []float64) (sim.Mover, error) {
	if len(numbers) != 6 {
		return nil, fmt.Errorf("an aircraft has 6 numbers, and this one %d", len(numbers))
	}
	for i, n := range numbers {
		if !(n >= 0.01 && n <= 1000) { // which NaN fails too
			return nil, fmt.Errorf("an aircraft's number %d is %v, and must be from 0.01 to 1000", i+1, n)
		}
	}
	return &mover{numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]}, nil
}

// mover never changes, since one serves every body of its kind.
type mover struct{ idleSpeed, fullSpeed, throttleTime, rollRate, pitchRate, grip float64 }

// The levers, as indexes into sim.Body.Own. All are 0 at a spawn.
const (
	throttle = iota // 0 to full
	aileron         // -full to full, as is the elevator
	elevator
)

const (
	full      = 1 << 16 // a lever that is pushed all the way
	stickTime = 0.2     // seconds from centre to full
)

// Step implements sim.Mover. An aircraft that meets the level stops there, Grounded.
func (m *mover) Step(b sim.Body, in sim.Input, env *sim.Env) sim.Body {
	b.Aim = in.Aim
	if b.Grounded {
		return b
	}
	if in.Forward != 0 { // the throttle stays where it is left
		b.Own[throttle] = max(push(b.Own[throttle], in.Forward, env.Dt/m.throttleTime), 0)
	}
	b.Own[aileron] = push(b.Own[aileron], in.Right, env.Dt/stickTime)
	b.Own[elevator] = push(b.Own[elevator], in.Up, env.Dt/stickTime)

	// Turning about its own axes, as a quaternion, lets it loop through the vertical.
	facing := b.Facing.Quat().Mul(geom.Euler{
		Roll:  turn(b.Own[aileron], m.rollRate, env.Dt),
		Pitch: turn(b.Own[elevator], m.pitchRate, env.Dt),
	}.Quat())
	b.Facing = facing.Euler()

	speed := geom.Lerp(m.idleSpeed, m.fullSpeed, share(b.Own[throttle]))
	b.Vel = b.Vel.Lerp(facing.Rotate(geom.Vec3{X: speed}), min(float64(m.grip*env.Dt), 1))

	way := b.Vel.Scale(env.Dt)
	ray := geom.Ray{Origin: b.Pos, Dir: way.Unit()}
	if hit, crashed := env.Level.Cast(ray, way.Len()); crashed {
		b.Pos = ray.At(hit.Distance)
		b.Vel = geom.Vec3{}
		b.Grounded = true
	} else {
		b.Pos = b.Pos.Add(way)
	}
	return b
}

// push moves a lever toward where an axis points, by at most a share of full.
func push(lever int32, axis int8, most float64) int32 {
	wanted := int32(axis) * full / sim.FullAxis
	limit := int32(math.Ceil(float64(most * full)))
	return lever + min(max(wanted-lever, -limit), limit)
}

// turn returns how far a lever turns the aircraft in dt seconds.
func turn(lever int32, degreesPerSecond, dt float64) geom.Angle {
	return geom.Degrees(float64(share(lever) * float64(degreesPerSecond*dt)))
}

func share(lever int32) float64 { return float64(float64(lever) / full) }
