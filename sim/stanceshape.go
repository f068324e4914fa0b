package sim

import "github.com/hindsight/hindsight/sim/geom"

// waistShare is the share of the eye's height above which a lean moves a body.
const waistShare = 0.55

// LieDown makes the shape that of a body which can go prone, with a capsule of some height and its eye at another.
// Each hitbox that has no place for that yet gets the one of [Shape.LyingOf].
func (s *Shape) LieDown(height, eye float64) {
	s.Height.Prone = height
	s.Eye.Prone = eye
	s.Pivot.Prone = eye
	for i := range s.Hitboxes {
		if box := &s.Hitboxes[i]; box.Follows != FollowsJoint && box.Prone == (geom.Segment{}) {
			box.Prone = s.LyingOf(box)
		}
	}
}

// LyingOf returns where a hitbox is on a prone body, by where it is on a standing one. What is above the
// pivot or follows the aim keeps its place relative to the eye. The rest lies on the ground behind that.
func (s *Shape) LyingOf(box *Hitbox) geom.Segment {
	lay := func(p geom.Vec3) geom.Vec3 {
		belowEye := s.Eye.Standing - p.Z
		if box.Follows == FollowsAim || p.Z > s.Pivot.Standing {
			return p.Flat().Up(max(s.Eye.Prone-belowEye, box.Radius))
		}
		return geom.Vec3{X: -belowEye, Y: p.Y, Z: box.Radius + max(-p.X, 0)}
	}
	return geom.Segment{A: lay(box.Standing.A), B: lay(box.Standing.B)}
}

// placeInStance is placeFixed for a body that leans or is prone.
func (s *Shape) placeInStance(dst []geom.Capsule, hitboxes []Hitbox, pose *Pose) []geom.Capsule {
	upright := *pose
	upright.Prone = 0
	upright.Lean = 0
	if pose.Prone > 0 {
		upright.Facing = geom.Euler{Yaw: yawOf(pose.Facing)}.Quat()
	}
	first := len(dst)
	dst = s.placeFixed(dst, hitboxes, &upright)

	aim := geom.Euler{Yaw: pose.Aim.Yaw, Pitch: pose.Aim.Pitch}.Quat()
	aside := s.leanOffset(pose.Aim.Yaw, pose.Lean)
	eye := s.Eye.At(pose.Crouch)
	for i := range hitboxes {
		box := &hitboxes[i]
		place := func(placed, standing, crouched, prone geom.Vec3) geom.Vec3 {
			lying := pose.Facing.Rotate(prone)
			if box.Follows == FollowsAim {
				lying = aim.Rotate(prone.Up(-s.Pivot.Prone)).Up(s.Pivot.Prone)
			}
			share := leanShare(geom.Lerp(standing.Z, crouched.Z, pose.Crouch), float64(waistShare*eye), eye)
			return placed.Lerp(pose.Pos.Add(lying), pose.Prone).AddScaled(aside, share)
		}
		axis := &dst[first+i].Segment
		axis.A = place(axis.A, box.Standing.A, box.Crouched.A, box.Prone.A)
		axis.B = place(axis.B, box.Standing.B, box.Crouched.B, box.Prone.B)
	}
	return dst
}

// leanShare returns the share of a lean by which a point at a height moves: none at the waist, and all at the eye.
func leanShare(height, waist, eye float64) float64 {
	switch {
	case height <= waist || eye <= waist:
		return 0
	case height >= eye:
		return 1
	}
	return (height - waist) / (eye - waist)
}

func yawOf(facing geom.Quat) geom.Angle {
	ahead := facing.Rotate(geom.Vec3{X: 1})
	return geom.Atan2(ahead.Y, ahead.X)
}
