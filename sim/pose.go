package sim

import "github.com/hindsight/hindsight/sim/geom"

// Pose is how a body stands: what others draw, and what places its hitboxes.
type Pose struct {
	Pos    geom.Vec3
	Facing geom.Quat
	Aim    geom.Aim
	Crouch float64
}

// Pose returns the exact pose of b.
func (b Body) Pose() Pose { return Pose{b.Pos, b.Facing.Quat(), b.Aim, b.Crouch} }

// Lerp returns the pose that is the fraction t of the way from p to q, turning
// the short way round.
func (p Pose) Lerp(q Pose, t float64) Pose {
	return Pose{p.Pos.Lerp(q.Pos, t), p.Facing.Lerp(q.Facing, t), p.Aim.Lerp(q.Aim, t), geom.Lerp(p.Crouch, q.Crouch, t)}
}

// Precision is how finely a game publishes poses. It costs bytes and never
// hits, because shots are judged against the poses as published.
type Precision struct {
	PosSteps   int // to the metre; positions reach ±2³¹ steps
	AimBits    int // to the turn
	FacingBits int
}

// PackedPose is a pose as it is published, in whole steps of a Precision.
type PackedPose struct {
	Pos, Facing [3]int32
	Aim         [2]int32
	Crouch      int32
}

// Pack rounds the pose of b.
func (p Precision) Pack(b Body) PackedPose {
	return PackedPose{
		Pos:    packVec(b.Pos, float64(p.PosSteps)),
		Facing: packEuler(b.Facing, p.FacingBits),
		Aim:    packAim(b.Aim, p.AimBits),
		Crouch: packFloat(b.Crouch, crouchSteps),
	}
}

// Unpack returns the pose that packed stands for.
func (p Precision) Unpack(packed PackedPose) Pose {
	return Pose{
		Pos:    unpackVec(packed.Pos, float64(p.PosSteps)),
		Facing: unpackEuler(packed.Facing, p.FacingBits).Quat(),
		Aim:    unpackAim(packed.Aim, p.AimBits),
		Crouch: float64(packed.Crouch) / crouchSteps,
	}
}
