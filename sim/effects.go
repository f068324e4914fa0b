package sim

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// slowSteps is how many steps of Effects.Slow leave the speed as it is.
const slowSteps = 256

// Effects is the part of a body that its states, and what the rules have done to it, keep from
// one tick to the next. Each timer counts ticks, the one just run included.
type Effects struct {
	Left     [MaxStates]uint16 // of each of its kind's states; 0 while it is not in that one
	Cooldown [MaxStates]uint16
	AirUses  [MaxStates]uint8  // since it came into the air
	Raised   [MaxStates]uint16 // how far a state that takes time has come in, in 8192ths

	SlowLeft uint16
	Slow     uint16 // the share of its speed that it keeps meanwhile, in 256ths
	StunLeft uint16

	Buttons Buttons // those of its states that were down in the last tick
	// Imposed counts what blasts and the rules have done to it, so that a client can tell those from an error.
	Imposed uint8
}

// States returns the states that the body is in.
func (e *Effects) States() (set StateSet) {
	if e.Left != [MaxStates]uint16{} {
		for i, left := range e.Left {
			if left > 0 {
				set |= 1 << i
			}
		}
	}
	if e.SlowLeft > 0 {
		set |= Slowed
	}
	if e.StunLeft > 0 {
		set |= Stunned
	}
	return set
}

// Disabled returns what a body with some states cannot do now.
func (e *Effects) Disabled(states []State) (actions Actions) {
	if e.StunLeft > 0 {
		actions = AllActions &^ GoingProne
	}
	for i := range states {
		if e.Left[i] > 0 || e.Raised[i] > 0 {
			actions |= states[i].Disables
		}
	}
	return actions
}

// SpeedScale returns the share of its speed that slowing leaves the body.
func (e *Effects) SpeedScale() float64 {
	if e.SlowLeft == 0 {
		return 1
	}
	return float64(float64(e.Slow) / slowSteps)
}

// SetSlow scales the body's speed by 0 to 16 for the next ticks, in place of any slowing before.
func (e *Effects) SetSlow(scale float64, ticks Tick) {
	e.Imposed++
	e.SlowLeft = timerFrom(ticks)
	e.Slow = 0
	if ticks > 0 {
		e.Slow = uint16(packFloat(scale, slowSteps))
	}
}

// SetStun keeps the body from acting for the next ticks, in place of any stun before.
func (e *Effects) SetStun(ticks Tick) {
	e.Imposed++
	e.StunLeft = timerFrom(ticks)
}

// Endless is the timer of a state that lasts until it is ended. It is longer than MaxEffect at any tick rate.
const Endless = math.MaxUint16

// UntilEnded is the ticks for which [Env.StartState] starts such a state.
const UntilEnded Tick = Endless - 1

// timerFrom returns a timer that is set after a step, and covers the next ticks.
func timerFrom(ticks Tick) uint16 {
	if ticks == 0 {
		return 0
	}
	return uint16(ticks + 1)
}

func countDown(timer *uint16) {
	if *timer > 0 {
		*timer--
	}
}

// Push returns a body whose velocity has changed, between two steps. An upward change lifts it off the ground.
func (e *Env) Push(b Body, change geom.Vec3) Body {
	e.addVelocity(&b, change)
	b.Effects.Imposed++
	if b.Check() != nil {
		b.Vel = b.Vel.Unit().Scale(maxVel)
	}
	return b.Pack().Unpack()
}

func (e *Env) addVelocity(b *Body, change geom.Vec3) {
	switch {
	case !b.Grounded:
		b.Vel = b.Vel.Add(change)
	case change.Z > 0:
		b.Vel = b.Vel.Add(change).Add(e.propVelocity(b.Riding))
		b.Grounded = false
	default:
		b.Vel = b.Vel.Add(change.Flat())
	}
}

// applyImpulse makes a body at least as fast as an impulse in its direction. The level
// and the upright part count apart, so that a jump in the air ends a fall and keeps the run.
func (e *Env) applyImpulse(b *Body, impulse geom.Vec3) {
	var change geom.Vec3
	for _, part := range [...]geom.Vec3{impulse.Flat(), {Z: impulse.Z}} {
		dir := part.Unit()
		change = change.AddScaled(dir, max(part.Len()-b.Vel.Dot(dir), 0))
	}
	e.addVelocity(b, change)
}

// StartState returns a body that the rules have put in a state between two steps, for the next
// ticks. With 0 ticks the state ends. It ignores the state's condition and its cooldown.
func (e *Env) StartState(b Body, in Input, states []State, index int, ticks Tick) Body {
	b.Effects.Left[index] = timerFrom(ticks)
	b.Effects.Imposed++
	if state := &states[index]; ticks > 0 && state.Impulse != (geom.Vec3{}) {
		in.Aim = b.Aim
		e.applyImpulse(&b, state.impulseFor(in, &e.Physics))
	}
	return b.Pack().Unpack()
}
