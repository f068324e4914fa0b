package sim

import "github.com/hindsight/hindsight/sim/geom"

// Pose is how a body stands: what others draw, and what places its hitboxes.
type Pose struct {
	Pos         geom.Vec3
	Facing      geom.Quat
	Aim         geom.Aim
	Crouch      float64
	Prone, Lean float64
	Animation   AnimationPose
}

// Pose returns the exact pose of b.
func (b Body) Pose() Pose {
	return Pose{b.Pos, b.Facing.Quat(), b.Aim, b.Crouch, b.Prone, b.Lean, b.Animation.Pose()}
}

// Lowered returns how far the body is down: 0 standing, 1 crouched and 2 prone.
func (p *Pose) Lowered() float64 { return p.Crouch + p.Prone }

// Lowered is as for a Pose.
func (b *Body) Lowered() float64 { return b.Crouch + b.Prone }

// Lerp returns the pose that is the fraction t of the way from p to q, turning
// the short way round.
func (p Pose) Lerp(q Pose, t float64) Pose {
	return Pose{
		Pos:       p.Pos.Lerp(q.Pos, t),
		Facing:    p.Facing.Lerp(q.Facing, t),
		Aim:       p.Aim.Lerp(q.Aim, t),
		Crouch:    geom.Lerp(p.Crouch, q.Crouch, t),
		Prone:     geom.Lerp(p.Prone, q.Prone, t),
		Lean:      geom.Lerp(p.Lean, q.Lean, t),
		Animation: p.Animation.lerp(q.Animation, t),
	}
}

// Precision is how finely a game publishes poses. It costs bytes and never
// hits, because shots are judged against the poses as published.
type Precision struct {
	PosSteps   int // to the metre; positions reach ±2³¹ steps
	AimBits    int // to the turn
	FacingBits int
}

// PackedPose is a pose as it is published, in whole steps of a Precision. Its animation
// is published beside it.
type PackedPose struct {
	Pos, Facing [3]int32
	Aim         [2]int32
	Crouch      int32
	Prone, Lean int32
}

// Pack rounds the pose of b.
func (p Precision) Pack(b Body) PackedPose {
	return PackedPose{
		Pos:    packVec(b.Pos, float64(p.PosSteps)),
		Facing: packEuler(b.Facing, p.FacingBits),
		Aim:    packAim(b.Aim, p.AimBits),
		Crouch: packFloat(b.Crouch, crouchSteps),
		Prone:  packFloat(b.Prone, crouchSteps),
		Lean:   packFloat(b.Lean, crouchSteps),
	}
}

// Unpack returns the pose that packed stands for.
func (p Precision) Unpack(packed PackedPose) (pose Pose) {
	p.UnpackBetween(&pose, &packed, &packed, 0)
	return pose
}

// UnpackBetween sets a pose to the [Pose.Lerp] of two packed ones, or to the first if they are the same.
func (p Precision) UnpackBetween(pose *Pose, from, to *PackedPose, t float64) {
	pose.Pos = unpackVec(from.Pos, float64(p.PosSteps))
	pose.Facing = unpackEuler(from.Facing, p.FacingBits).Quat()
	pose.Aim = unpackAim(from.Aim, p.AimBits)
	pose.Crouch = unpackStance(from.Crouch)
	pose.Prone = unpackStance(from.Prone)
	pose.Lean = unpackStance(from.Lean)
	pose.Animation = AnimationPose{}
	if *from == *to {
		return
	}
	facing := pose.Facing
	if to.Facing != from.Facing {
		facing = unpackEuler(to.Facing, p.FacingBits).Quat()
	}
	pose.Pos = pose.Pos.Lerp(unpackVec(to.Pos, float64(p.PosSteps)), t)
	pose.Facing = pose.Facing.Lerp(facing, t)
	pose.Aim = pose.Aim.Lerp(unpackAim(to.Aim, p.AimBits), t)
	pose.Crouch = geom.Lerp(pose.Crouch, unpackStance(to.Crouch), t)
	pose.Prone = geom.Lerp(pose.Prone, unpackStance(to.Prone), t)
	pose.Lean = geom.Lerp(pose.Lean, unpackStance(to.Lean), t)
}

// UnpackPos returns only the position of a packed pose.
func (p Precision) UnpackPos(pose *PackedPose) geom.Vec3 {
	return unpackVec(pose.Pos, float64(p.PosSteps))
}

// UnpackAim returns only the aim of a packed pose, and its [Pose.Lowered].
func (p Precision) UnpackAim(pose *PackedPose) (aim geom.Aim, lowered float64) {
	return unpackAim(pose.Aim, p.AimBits), unpackStance(pose.Crouch) + unpackStance(pose.Prone)
}

func unpackStance(steps int32) float64 { return float64(float64(steps) / crouchSteps) }
