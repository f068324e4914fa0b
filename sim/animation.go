package sim

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// Motion is what a character is doing. [Character.Plays] has the clip for it.
type Motion uint8

// The motions. Their values are part of the wire protocol.
const (
	Idle Motion = iota
	Walking
	Jogging
	Sprinting
	Backing
	StrafingLeft
	StrafingRight
	Rising // in the air
	Falling
	Swimming
	Climbing
	Dying

	// FirstStateMotion is that of a kind's first state. Those of the others follow.
	FirstStateMotion

	// Motions is how many there are.
	Motions = FirstStateMotion + MaxStates
)

// FadeSeconds is how long one motion takes to replace another.
const FadeSeconds = 0.125

// StrideSteps is into how many steps a cycle of the gaits is divided.
const StrideSteps = 2048

// Animation is the part of a body that says what its character plays. It is zero for a body that has none.
type Animation struct {
	Rate             uint8 // ticks a second
	Motion, Previous Motion
	Stride           uint16 // the phase of every gait, in StrideSteps
	Age              int32  // ticks since Motion began
	Lasted           int32  // ticks that Previous had run by then; 0 if it goes by distance
}

// PublishedAnimation is an Animation as a frame has it. It does not change while a body stands idle.
type PublishedAnimation struct {
	Rate             uint8
	Motion, Previous Motion
	Stride           uint16
	Start            int32 // the tick in which Motion began, wrapped
	Lasted           int32
}

// AnimationPose is the animation of one moment, which may lie between two ticks.
type AnimationPose struct {
	Motion, Previous Motion
	Stride           float32 // 0 to 1
	Age, PreviousAge float32 // seconds since each began
}

// faded reports whether Motion has wholly replaced Previous.
func (a Animation) faded() bool { return float64(a.Age) >= float64(FadeSeconds*float64(a.Rate)) }

// Published returns the animation of a body after a tick, as the frame of that tick has it.
func (a Animation) Published(tick Tick) PublishedAnimation {
	if a.Rate == 0 {
		return PublishedAnimation{}
	}
	return PublishedAnimation{a.Rate, a.Motion, a.Previous, a.Stride, int32(tick) - a.Age, a.Lasted}
}

// AsOf is the reverse of [Animation.Published].
func (p PublishedAnimation) AsOf(tick Tick) Animation {
	if p.Rate == 0 {
		return Animation{}
	}
	return Animation{p.Rate, p.Motion, p.Previous, p.Stride, int32(tick) - p.Start, p.Lasted}
}

// Between sets a pose to the animation a fraction of the way from the frame of one tick to a later frame.
func (p *PublishedAnimation) Between(pose *AnimationPose, next *PublishedAnimation, from, to Tick, fraction float64) {
	ticks := float64(float64(to-from) * fraction)
	playing := p
	if float64(int32(from)-next.Start)+ticks >= 0 && next.Rate != 0 {
		playing = next
	}
	pose.Motion = playing.Motion
	pose.Previous = playing.Previous
	pose.Stride = lerpStride(strideOf(p.Stride), strideOf(next.Stride), fraction)
	pose.setAges(float64(int32(from)-playing.Start)+ticks, playing.Lasted, playing.Rate)
}

// Pose returns the animation at the end of its tick.
func (a Animation) Pose() (pose AnimationPose) {
	if a.Rate != 0 {
		pose = AnimationPose{Motion: a.Motion, Previous: a.Previous, Stride: strideOf(a.Stride)}
		pose.setAges(float64(a.Age), a.Lasted, a.Rate)
	}
	return pose
}

func (a *AnimationPose) setAges(ticks float64, lasted int32, rate uint8) {
	a.Age = float32(ticks / float64(rate))
	a.PreviousAge = float32((ticks + float64(lasted)) / float64(rate))
}

// Fade returns how far Motion has replaced Previous, from 0 to 1.
func (a *AnimationPose) Fade() float64 {
	if a.Age > 0 {
		return min(float64(a.Age)/FadeSeconds, 1)
	}
	return 0
}

// lerp blends toward the animation of the next tick. A motion that begins there has no weight before it.
func (a AnimationPose) lerp(next AnimationPose, t float64) AnimationPose {
	if a == next {
		return a
	}
	a.Stride = lerpStride(a.Stride, next.Stride, t)
	if next.Age >= a.Age {
		a.Age = float32(geom.Lerp(float64(a.Age), float64(next.Age), t))
		a.PreviousAge = float32(geom.Lerp(float64(a.PreviousAge), float64(next.PreviousAge), t))
	}
	return a
}

func strideOf(steps uint16) float32 { return float32(float32(steps) / StrideSteps) }

// lerpStride goes forward, as a stride always does.
func lerpStride(from, to float32, t float64) float32 {
	if to < from {
		to++
	}
	stride := geom.Lerp(float64(from), float64(to), t)
	return float32(stride - math.Floor(stride))
}
