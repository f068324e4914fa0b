package sim

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// Shape is what can be hit of a body, and where it sees from. Its points are in
// the body's own frame: the origin at the feet, +X ahead, +Y to the left.
type Shape struct {
	Eye      Heights // shots start here
	Pivot    Heights // hitboxes that follow the aim pitch about this height
	Hitboxes []Hitbox
	// Character moves the hitboxes that follow a joint. It is nil for a body of fixed capsules.
	Character *Character
	// LeanReach is how far a full lean moves the eye to the side.
	LeanReach float64

	// Radius and Height give the upright capsule that blocks other bodies, where
	// a game makes them solid. With no radius the body blocks nothing.
	Radius float64
	Height Heights
}

// Heights is a height above the feet in each stance.
// Prone is 0 for a body that cannot lie down.
type Heights struct{ Standing, Crouched, Prone float64 }

// At returns the height of a body that is lowered by 0 to 2, see [Pose.Lowered].
func (h Heights) At(lowered float64) float64 {
	if lowered > 1 && h.Prone != 0 {
		return geom.Lerp(h.Crouched, h.Prone, lowered-1)
	}
	return geom.Lerp(h.Standing, h.Crouched, lowered)
}

// Hitbox is one capsule of a Shape.
type Hitbox struct {
	Part               string // several hitboxes may share a part
	Follows            Follows
	Radius             float64
	Standing, Crouched geom.Segment
	Multiplier         float64      // scales the damage of every weapon; 0 means 1
	Joint              uint8        // for FollowsJoint, which has Standing in that joint's frame and no use for the other stances
	Prone              geom.Segment // in a shape that can lie down, see [Shape.LyingOf]
}

// Follows says what turns a hitbox.
type Follows uint8

// What a hitbox can turn with.
const (
	FollowsFacing Follows = iota // legs, a hull
	FollowsYaw                   // a torso, a turret
	FollowsAim                   // a head, arms: yaw and pitch
	FollowsJoint                 // of the shape's character
)

// EyeOf returns where the eye of b is.
func (s *Shape) EyeOf(b Body) geom.Vec3 {
	if b.Lean == 0 {
		return s.AxisEyeOf(b)
	}
	return s.AxisEyeOf(b).Add(s.leanOffset(b.Aim.Yaw, b.Lean))
}

// EyeIn is EyeOf for a pose.
func (s *Shape) EyeIn(pose *Pose) geom.Vec3 {
	return s.EyeOf(Body{Pos: pose.Pos, Aim: pose.Aim, Crouch: pose.Crouch, Prone: pose.Prone, Lean: pose.Lean})
}

// AxisEyeOf returns where the eye of b would be if it did not lean.
func (s *Shape) AxisEyeOf(b Body) geom.Vec3 { return b.Pos.Up(s.Eye.At(b.Lowered())) }

// leanOffset returns how far a lean moves the eye of a body that aims along a yaw.
func (s *Shape) leanOffset(yaw geom.Angle, lean float64) geom.Vec3 {
	sin, cos := yaw.SinCos()
	return geom.Vec3{X: sin, Y: -cos}.Scale(float64(s.LeanReach * lean))
}

// Capsule returns the upright capsule of a body whose feet are at pos. That of a prone body is around its head.
func (s *Shape) Capsule(pos geom.Vec3, lowered float64) geom.Capsule {
	height := s.Height.At(lowered)
	if lowered > 1 {
		return geom.Upright(pos, min(s.Radius, float64(height/2)), height)
	}
	return geom.Upright(pos, s.Radius, height)
}

// Solid returns a body of this shape as others run into it.
func (s *Shape) Solid(id BodyID, pose Pose) Solid {
	return Solid{ID: id, Capsule: s.Capsule(pose.Pos, pose.Lowered())}
}

// Chest returns a point that is worth aiming at: three quarters of the way up to the eye.
func (s *Shape) Chest(pose Pose) geom.Vec3 {
	return pose.Pos.Up(float64(0.75 * s.Eye.At(pose.Lowered())))
}

// Place appends the hitboxes of a body in the given pose to dst, in their order.
func (s *Shape) Place(dst []geom.Capsule, pose Pose) []geom.Capsule {
	if s.Character == nil {
		return s.placeFixed(dst, s.Hitboxes, &pose)
	}
	var usual [MaxJoints]JointPose
	joints := s.AppendJoints(usual[:0], &pose)
	for i := range s.Hitboxes {
		box := &s.Hitboxes[i]
		if box.Follows != FollowsJoint {
			dst = s.placeFixed(dst, s.Hitboxes[i:i+1], &pose)
			continue
		}
		joint := &joints[box.Joint]
		dst = slices.Grow(dst, 1)[:len(dst)+1]
		capsule := &dst[len(dst)-1]
		capsule.A = joint.Point(box.Standing.A)
		capsule.B = joint.Point(box.Standing.B)
		capsule.Radius = box.Radius
	}
	return dst
}

// placeFixed is Place for hitboxes that follow no joint.
func (s *Shape) placeFixed(dst []geom.Capsule, hitboxes []Hitbox, pose *Pose) []geom.Capsule {
	if pose.Prone > 0 || pose.Lean != 0 {
		return s.placeInStance(dst, hitboxes, pose)
	}
	turns := [...]geom.Quat{
		FollowsFacing: pose.Facing,
		FollowsYaw:    geom.Euler{Yaw: pose.Aim.Yaw}.Quat(),
		FollowsAim:    geom.Euler{Yaw: pose.Aim.Yaw, Pitch: pose.Aim.Pitch}.Quat(),
	}
	for i := range hitboxes {
		box := &hitboxes[i]
		pivot := 0.0
		if box.Follows == FollowsAim {
			pivot = s.Pivot.At(pose.Crouch)
		}
		place := func(standing, crouched geom.Vec3) geom.Vec3 {
			local := standing.Lerp(crouched, pose.Crouch).Up(-pivot)
			return pose.Pos.Up(pivot).Add(turns[box.Follows].Rotate(local))
		}
		axis := geom.Segment{A: place(box.Standing.A, box.Crouched.A), B: place(box.Standing.B, box.Crouched.B)}
		dst = append(dst, geom.Capsule{Segment: axis, Radius: box.Radius})
	}
	return dst
}

// Reach returns a distance from the feet that holds every hitbox in every pose.
func (s *Shape) Reach() float64 {
	reach := 0.0
	var joints [MaxJoints]float64
	if s.Character != nil {
		joints = s.Character.jointReach()
	}
	for _, box := range s.Hitboxes {
		if box.Follows == FollowsJoint {
			reach = max(reach, joints[box.Joint]+max(box.Standing.A.Len(), box.Standing.B.Len())+box.Radius)
			continue
		}
		var pivot Heights
		if box.Follows == FollowsAim {
			pivot = s.Pivot
		}
		far := func(axis geom.Segment, height float64) float64 {
			centre := geom.Vec3{Z: height}
			return centre.Len() + max(centre.Dist(axis.A), centre.Dist(axis.B)) + box.Radius
		}
		reach = max(reach, far(box.Standing, pivot.Standing), far(box.Crouched, pivot.Crouched))
		if s.Height.Prone > 0 {
			reach = max(reach, far(box.Prone, pivot.Prone))
		}
	}
	if s.Character != nil {
		reach += math.Abs(s.Eye.Prone) // it tilts about its head
	}
	return reach + s.LeanReach
}
