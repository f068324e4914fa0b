package sim

import (
	"math/bits"

	"github.com/hindsight/hindsight/sim/geom"
)

// animator picks the motions of one kind's character, as part of each step.
type animator struct {
	character *Character
	walker    *Walker // nil for a kind that does not walk
	ownMover  bool    // which need not set Grounded

	walkBelow, sprintAbove float64 // m/s
}

func newAnimator(kind *Kind, walker *Walker) *animator {
	speeds := DefaultWalker()
	if walker != nil {
		speeds = *walker
	}
	const walkShare = 0.55 // of the running speed
	const margin = 0.1     // m/s, so that a body with no faster sprint does not sprint by rounding
	return &animator{
		character:   kind.Shape.Character,
		ownMover:    kind.Mover.Name != walkerName,
		walker:      walker,
		walkBelow:   float64(walkShare * speeds.Speed),
		sprintAbove: geom.Lerp(speeds.Speed, speeds.SprintSpeed, 0.5) + margin,
	}
}

// step returns an animation one tick on, for a body that has just moved. riseBefore is its vertical velocity before that.
func (an *animator) step(a Animation, b *Body, riseBefore float64, env *Env) Animation {
	motion := an.motionOf(b, riseBefore, env)
	if a.Rate == 0 { // a new life has nothing to fade from
		return Animation{Rate: uint8(env.Rate), Motion: motion, Previous: motion}
	}
	a.Age++
	// A third motion in a fade would make the joints jump, so it waits for the end.
	if a.faded() && an.character.clipOf(b, motion) != an.character.clipOf(b, a.Motion) {
		a = an.character.begin(a, motion)
	}
	a.Stride = (a.Stride + an.strideOfTick(a, b, env.Dt)) % StrideSteps
	return a
}

// StepDead returns a dead body one tick on. Only its animation moves.
func (s *Shape) StepDead(b Body) Body {
	if s.Character == nil || b.Animation.Rate == 0 {
		return b
	}
	b.Animation.Age++
	if b.Animation.Motion != Dying {
		b.Animation = s.Character.begin(b.Animation, Dying)
	}
	return b
}

// begin starts the fade to a motion.
func (c *Character) begin(a Animation, motion Motion) Animation {
	next := Animation{Rate: a.Rate, Motion: motion, Previous: a.Motion, Stride: a.Stride}
	for stance := range c.Plays {
		if c.Clips[c.Plays[stance][a.Motion%Motions]].Timing != ByDistance {
			next.Lasted = a.Age
		}
	}
	return next
}

// clipOf returns the clip of a motion in the stance that a body is nearest to.
func (c *Character) clipOf(b *Body, motion Motion) *Clip {
	stance := Standing
	switch {
	case b.Prone >= 0.5:
		stance = LyingProne
	case b.Crouch >= 0.5:
		stance = Crouching
	}
	return &c.Clips[c.Plays[stance][motion%Motions]]
}

func (an *animator) motionOf(b *Body, riseBefore float64, env *Env) Motion {
	if states := b.Effects.States() & an.character.StateClips; states != 0 {
		return FirstStateMotion + Motion(bits.TrailingZeros16(uint16(states)))
	}
	if b.Grounded {
		return an.gaitOf(b)
	}
	if an.walker != nil && len(env.Level.Volumes()) > 0 {
		if motion := an.walker.floating(b, env); motion != Idle {
			return motion
		}
	}
	switch {
	case an.ownMover && b.Vel.Z == 0 && riseBefore == 0: // it keeps its height, as a turret or a target on a rail does
		return an.gaitOf(b)
	case b.Vel.Z > 0:
		return Rising
	}
	return Falling
}

// gaitOf returns the motion of a body on the ground, by its speed and the angle from its aim to its way.
func (an *animator) gaitOf(b *Body) Motion {
	const (
		still    = 0.3   // m/s
		sideways = 0.5   // the cosine of 60°
		backward = -0.17 // that of 100°, beyond which the walker turns its legs round
	)
	speed := b.Vel.Flat().Len()
	if speed < still {
		return Idle
	}
	sin, cos := b.Aim.Yaw.SinCos()
	way := rotateYaw(b.Vel.Flat(), -sin, cos).Scale(1 / speed)
	strafe := StrafingRight
	if way.Y > 0 {
		strafe = StrafingLeft
	}
	switch {
	case way.X < backward:
		return Backing
	case way.X < sideways && an.character.clipOf(b, strafe).FacesAim:
		return strafe
	case speed < an.walkBelow:
		return Walking
	case speed > an.sprintAbove:
		return Sprinting
	}
	return Jogging
}

// strideOfTick returns by how many steps a body's speed advances its gait.
func (an *animator) strideOfTick(a Animation, b *Body, dt float64) uint16 {
	const (
		fastest = 2.0  // times a clip's own pace; beyond that the feet slide
		most    = 0.25 // of a cycle
	)
	clip := an.character.clipOf(b, a.Motion)
	if clip.Timing != ByDistance {
		clip = an.character.clipOf(b, a.Previous)
		if clip.Timing != ByDistance || a.faded() {
			return 0
		}
	}
	speed := b.Vel.Flat().Len()
	if a.Motion == Swimming || a.Motion == Climbing {
		speed = b.Vel.Len()
	}
	cycles := float64(min(speed/clip.Stride, fastest/clip.Duration) * dt)
	return uint16(packFloat(min(cycles, most), StrideSteps))
}
