package sim

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// JointPose is where a joint is in the world. Rotation takes the joint's own axes to the world's.
type JointPose struct {
	Pos      geom.Vec3
	Rotation geom.Quat
}

// Point takes a point from the joint's frame to the world.
func (j *JointPose) Point(local geom.Vec3) geom.Vec3 { return j.Pos.Add(j.Rotation.Rotate(local)) }

// AppendJoints appends the joints of the shape's character in a pose, in their order. It appends
// nothing for a shape without one.
func (s *Shape) AppendJoints(dst []JointPose, pose *Pose) []JointPose {
	c := s.Character
	if c == nil {
		return dst
	}
	var usual [MaxLayers]Layer
	layers := c.AppendLayers(usual[:0], pose)
	bend := c.bendFor(pose, layers)

	first := len(dst)
	dst = slices.Grow(dst, len(c.Joints))[:first+len(c.Joints)]
	joints := dst[first:]
	c.placeJoints(joints, pose.Pos, layers, &bend)
	if pose.Prone > 0 {
		c.layOnGround(joints, pose, &bend)
	}
	if aside := float64(float64(s.LeanReach*pose.Lean) * bend.weight); aside != 0 {
		c.lean(joints, aside, pose.Aim.Yaw, pose.Pos.Z+s.Eye.At(pose.Lowered()))
	}
	return dst
}

// aimBend is how the aim turns a character's joints in one pose.
type aimBend struct {
	root              geom.Quat  // of the lower body
	aimed             geom.Quat  // the frame of the head and the arms, which take all of the aim
	yaw, twist, pitch geom.Angle // of the lower body; from there to the aim; of the aim
	tilt              geom.Angle // of a prone body on a slope, which root leaves out
	weight            float64    // the share of the layers that bend at all
	spinePitch        float64    // scales the pitch of the joints that take only a part of it
}

func (c *Character) bendFor(pose *Pose, layers []Layer) aimBend {
	const pronePitch = 0.2 // so that a chest stays out of the floor

	bend := aimBend{root: pose.Facing, weight: 1, spinePitch: geom.Lerp(1, pronePitch, pose.Prone)}
	facesAim := 0.0
	for _, layer := range layers {
		if c.Clips[layer.Clip].FacesAim {
			facesAim += layer.Weight
		}
		if c.Clips[layer.Clip].Unbent {
			bend.weight -= layer.Weight
		}
	}
	if pose.Prone > 0 {
		lying := geom.AimAlong(pose.Facing.Rotate(geom.Vec3{X: 1}))
		bend.root = geom.Euler{Yaw: lying.Yaw}.Quat()
		bend.tilt = geom.Angle(0).Lerp(lying.Pitch, pose.Prone)
		facesAim = float64(facesAim * (1 - pose.Prone))
	}
	if facesAim > 0 {
		bend.root = bend.root.Lerp(geom.Euler{Yaw: pose.Aim.Yaw}.Quat(), facesAim)
	}
	bend.yaw = yawOf(bend.root)
	twist := pose.Aim.Yaw - bend.yaw
	if pose.Prone > 0 {
		twist = twist.Lerp(proneTwist(twist), pose.Prone)
	}
	bend.twist = geom.Angle(0).Lerp(twist, bend.weight)
	bend.pitch = geom.Angle(0).Lerp(pose.Aim.Pitch-bend.tilt, bend.weight)
	bend.aimed = geom.Euler{Yaw: bend.yaw + bend.twist, Pitch: bend.pitch}.Quat()
	return bend
}

// proneTwist returns how far a prone body's shoulders follow an aim that is some way from its facing. They
// turn no further than a spine does, and come back for an aim that is behind, so that they never jump.
func proneTwist(toAim geom.Angle) geom.Angle {
	const most = geom.QuarterTurn / 2

	size := min(toAim.Abs(), most, math.MaxInt32-toAim.Abs())
	if toAim < 0 {
		return -size
	}
	return size
}

// layOnGround keeps a prone body's head over its position, where its eye is, and tilts the rest about that.
func (c *Character) layOnGround(joints []JointPose, pose *Pose, bend *aimBend) {
	head := joints[c.Head].Pos
	moved := head.AddScaled(pose.Pos.Sub(head).Flat(), float64(pose.Prone*bend.weight))
	pitch := bend.tilt - c.liftOfLegs(joints, pose.Pos.Z)
	tilt := geom.Euler{Yaw: bend.yaw, Pitch: pitch}.Quat().Mul(geom.Euler{Yaw: bend.yaw}.Quat().Inverse())
	for i := range joints {
		joints[i].Pos = moved.Add(tilt.Rotate(joints[i].Pos.Sub(head)))
		joints[i].Rotation = tilt.Mul(joints[i].Rotation)
	}
}

// liftOfLegs returns by how much a body must pitch about its head to have no leg in the floor. Halfway
// from a crouch to prone, the blend of the two has the legs straight down from low hips.
func (c *Character) liftOfLegs(joints []JointPose, floor float64) (lift geom.Angle) {
	const sunk = 0.05 // metres that a clip's own toes may be in the floor

	head := joints[c.Head].Pos
	room := head.Z - floor + sunk
	for i := range joints {
		toJoint := joints[i].Pos.Sub(head)
		if c.Joints[i].Twist != 0 || room <= 0 || -toJoint.Z <= room {
			continue
		}
		along := math.Sqrt(toJoint.Dot(toJoint) - float64(room*room))
		lift = max(lift, geom.Atan2(-toJoint.Z, toJoint.Flat().Len())-geom.Atan2(room, along))
	}
	return lift
}

// frameOf returns the way that the body's frame is turned for a joint.
func (b *aimBend) frameOf(j *Joint) geom.Quat {
	if j.Twist == 0 && j.Pitch == 0 {
		return b.root
	}
	if j.Twist == 1 && j.Pitch == 1 {
		return b.aimed
	}
	pitch := j.Pitch
	if pitch < 1 {
		pitch = float64(pitch * b.spinePitch)
	}
	return geom.Euler{Yaw: b.yaw + geom.Angle(0).Lerp(b.twist, j.Twist), Pitch: geom.Angle(0).Lerp(b.pitch, pitch)}.Quat()
}

// placeJoints blends each joint's tracks, and hangs it on its parent.
func (c *Character) placeJoints(joints []JointPose, feet geom.Vec3, layers []Layer, bend *aimBend) {
	var frames [MaxJoints]geom.Quat
	body := JointPose{Pos: feet, Rotation: bend.root}
	for i := range joints {
		joint := &c.Joints[i]
		parent := &body
		frame := bend.root
		bends := joint.Twist != 0 || joint.Pitch != 0
		if p := joint.Parent; p != NoJoint {
			parent = &joints[p]
			frame = frames[p]
			bends = joint.Twist != c.Joints[p].Twist || joint.Pitch != c.Joints[p].Pitch
		}
		offset, turn := c.blend(i, layers)
		rotation := parent.Rotation.Mul(turn)
		frames[i] = frame
		if bends {
			frames[i] = bend.frameOf(joint)
			rotation = frames[i].Mul(frame.Inverse()).Mul(rotation)
		}
		joints[i].Pos = parent.Point(offset)
		joints[i].Rotation = rotation
	}
}

// blend returns a joint relative to its parent, as the layers have it together.
func (c *Character) blend(joint int, layers []Layer) (offset geom.Vec3, turn geom.Quat) {
	if len(layers) == 1 {
		track := &c.Clips[layers[0].Clip].Tracks[joint]
		return track.position(layers[0].Phase).Scale(1.0 / PositionSteps), track.rotation(layers[0].Phase).Unit()
	}
	for i := range layers {
		layer := &layers[i]
		track := &c.Clips[layer.Clip].Tracks[joint]
		offset = offset.AddScaled(track.position(layer.Phase), layer.Weight)
		turn = turn.AddWeighted(track.rotation(layer.Phase), layer.Weight)
	}
	return offset.Scale(1.0 / PositionSteps), turn.Unit()
}

// At returns a joint relative to its parent at a phase from 0 to 1.
func (t *Track) At(phase float64) JointPose {
	return JointPose{Pos: t.position(phase).Scale(1.0 / PositionSteps), Rotation: t.rotation(phase).Unit()}
}

// position is in PositionSteps.
func (t *Track) position(phase float64) geom.Vec3 {
	if len(t.Positions) == 1 {
		return unpackVec(t.Positions[0], 1)
	}
	i, share := sampleBefore(phase, len(t.Positions))
	return unpackVec(t.Positions[i], 1).Lerp(unpackVec(t.Positions[i+1], 1), share)
}

// rotation is about RotationSteps long.
func (t *Track) rotation(phase float64) geom.Quat {
	if len(t.Rotations) == 1 {
		q := &t.Rotations[0]
		return geom.Quat{X: float64(q[0]), Y: float64(q[1]), Z: float64(q[2]), W: float64(q[3])}
	}
	i, share := sampleBefore(phase, len(t.Rotations))
	from, to := &t.Rotations[i], &t.Rotations[i+1]
	return geom.Quat{
		X: geom.Lerp(float64(from[0]), float64(to[0]), share),
		Y: geom.Lerp(float64(from[1]), float64(to[1]), share),
		Z: geom.Lerp(float64(from[2]), float64(to[2]), share),
		W: geom.Lerp(float64(from[3]), float64(to[3]), share),
	}
}

// sampleBefore returns the one of two or more samples that a phase follows, and how far it is to the next.
func sampleBefore(phase float64, samples int) (index int, share float64) {
	at := float64(phase * float64(samples-1))
	index = min(int(at), samples-2)
	return index, at - float64(index)
}

// lean rolls the joints that twist about the lowest of them, until the head is some metres
// further to the right. A player who sees round a corner therefore shows a head there.
// Half of that is a shift and not a roll, which would sink the head below the eye.
func (c *Character) lean(joints []JointPose, aside float64, yaw geom.Angle, eyeZ float64) {
	const steepest = 0.9 // the sine of the largest roll

	waist := slices.IndexFunc(c.Joints, func(j Joint) bool { return j.Twist != 0 })
	if waist < 0 {
		return
	}
	pivot := joints[waist].Pos
	height := joints[c.Head].Pos.Z - pivot.Z
	if !(height > 0) {
		return
	}
	toEye := max(eyeZ-pivot.Z, height) // the head's joint is at its neck
	sin := min(max(aside/(2*toEye), -steepest), steepest)
	cos := math.Sqrt(1 - float64(sin*sin))
	axis := geom.Aim{Yaw: yaw}.Dir().Scale(sin)
	roll := geom.Quat{X: axis.X, Y: axis.Y, W: 1 + cos}.Unit()
	shift := geom.Aim{Yaw: yaw - geom.QuarterTurn}.Dir().Scale(aside - float64(sin*toEye))
	for i := range joints {
		if c.Joints[i].Twist != 0 {
			share := leanShare(joints[i].Pos.Z-pivot.Z, 0, height)
			joints[i].Pos = pivot.Add(roll.Rotate(joints[i].Pos.Sub(pivot))).AddScaled(shift, share)
			joints[i].Rotation = roll.Mul(joints[i].Rotation)
		}
	}
}

// jointReach returns, for each joint, a distance from the feet that holds it in every pose.
func (c *Character) jointReach() (reach [MaxJoints]float64) {
	for i, joint := range c.Joints {
		for _, clip := range c.Clips {
			for _, position := range clip.Tracks[i].Positions {
				reach[i] = max(reach[i], unpackVec(position, PositionSteps).Len())
			}
		}
		if joint.Parent != NoJoint {
			reach[i] += reach[joint.Parent]
		}
	}
	return reach
}
