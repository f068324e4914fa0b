package sim

import (
	"cmp"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
)

// The joints and clips of stickShape.
const (
	hipsJoint = iota
	chestJoint
	headJoint
	legJoint
)

const (
	idleClip = iota
	runClip
	strafeClip
	crouchClip
	fallClip
	deathClip
	rollClip
)

// stickShape has hips 1 m up, a chest and a head 0.3 m above each other, and one leg of 1 m that swings as it runs.
func stickShape() Shape {
	pitched := func(degrees ...float64) (samples [][4]int16) {
		for _, d := range degrees {
			q := geom.Euler{Pitch: geom.Degrees(d)}.Quat()
			samples = append(samples, [4]int16{0, int16(packFloat(q.Y, RotationSteps)), 0, int16(packFloat(q.W, RotationSteps))})
		}
		return samples
	}
	up := func(metres float64) [][3]int32 { return [][3]int32{packVec(v(0, 0, metres), PositionSteps)} }
	clip := func(timing Timing, hips float64, leg ...float64) Clip {
		return Clip{Timing: timing, Duration: 1, Stride: 4, Tracks: []Track{
			{pitched(0), up(hips)}, {pitched(0), up(0.3)}, {pitched(0), up(0.3)}, {pitched(leg...), up(0)},
		}}
	}
	c := &Character{
		Joints: []Joint{
			{Name: "hips", Parent: NoJoint},
			{Name: "chest", Parent: hipsJoint, Twist: 1, Pitch: 0.5},
			{Name: "head", Parent: chestJoint, Twist: 1, Pitch: 1},
			{Name: "leg", Parent: hipsJoint},
		},
		Head: headJoint,
		Clips: []Clip{
			idleClip:   clip(Looping, 1, 0, 4, 0),
			runClip:    clip(ByDistance, 1, 90, 30, -30, 30, 90),
			strafeClip: clip(ByDistance, 1, 20, -20, 20),
			crouchClip: clip(Looping, 0.5, 60),
			fallClip:   clip(Looping, 1, -10),
			deathClip:  clip(Once, 0.1, 0, 90),
			rollClip:   clip(Once, 0.4, 0, 45),
		},
		StateClips: 1,
	}
	c.Clips[strafeClip].FacesAim = true
	c.Clips[deathClip].Unbent = true
	c.Plays[Standing] = [Motions]uint8{
		Walking: runClip, Jogging: runClip, Sprinting: runClip, Backing: runClip, StrafingLeft: strafeClip, StrafingRight: runClip,
		Rising: fallClip, Falling: fallClip, Dying: deathClip, FirstStateMotion: rollClip,
	}
	for motion := range Motions {
		c.Plays[Crouching][motion] = crouchClip
		c.Plays[LyingProne][motion] = deathClip
	}
	return Shape{Character: c, LeanReach: 0.2, Hitboxes: []Hitbox{
		{Part: "head", Follows: FollowsJoint, Joint: headJoint, Radius: 0.1, Standing: geom.Segment{B: v(0.1, 0, 0)}},
		{Part: "legs", Follows: FollowsJoint, Joint: legJoint, Radius: 0.1, Standing: geom.Segment{B: v(0, 0, -1)}},
		{Part: "shield", Follows: FollowsYaw, Radius: 0.3, Standing: geom.Segment{A: v(1, 0, 1)}, Crouched: geom.Segment{A: v(1, 0, 1)}},
	}}
}

func nearPoint(t *testing.T, what string, got, want geom.Vec3) {
	t.Helper()
	if !(got.Dist(want) < 0.002) {
		t.Errorf("%s is at %.4v, want %.4v", what, got, want)
	}
}

func TestHitboxesFollowTheirJoints(t *testing.T) {
	shape := stickShape()
	steady := func(motion Motion, stride, age float32) AnimationPose {
		return AnimationPose{Motion: motion, Stride: stride, Age: age}
	}
	left := geom.Euler{Yaw: geom.QuarterTurn}.Quat()
	half := math.Sqrt2 / 2
	for name, c := range map[string]struct {
		pose             Pose
		head, nose, foot geom.Vec3
	}{
		"before its first step": {Pose{}, v(0, 0, 1.6), v(0.1, 0, 1.6), v(0, 0, 0)},
		"running":               {Pose{Animation: steady(Jogging, 0, 9)}, v(0, 0, 1.6), v(0.1, 0, 1.6), v(1, 0, 1)},
		"between two samples":   {Pose{Animation: steady(Jogging, 0.375, 9)}, v(0, 0, 1.6), v(0.1, 0, 1.6), v(0, 0, 0)},
		"in a fade, on the arc": {Pose{Animation: steady(Jogging, 0, FadeSeconds/2)}, v(0, 0, 1.6), v(0.1, 0, 1.6), v(half, 0, 1-half)},
		"half crouched":         {Pose{Crouch: 0.5}, v(0, 0, 1.35), v(0.1, 0, 1.35), v(0.5, 0, 0.75-math.Sqrt(0.75))},
		"aiming up": {
			Pose{Aim: geom.Aim{Pitch: geom.QuarterTurn}}, v(-0.3*half, 0, 1.3+0.3*half), v(-0.3*half, 0, 1.4+0.3*half), v(0, 0, 0),
		},
		"running left, aiming ahead": {Pose{Facing: left, Animation: steady(Jogging, 0, 9)}, v(0, 0, 1.6), v(0.1, 0, 1.6), v(0, 1, 1)},
		"strafing": {
			Pose{Facing: left, Animation: steady(StrafingLeft, 0, 9)}, v(0, 0, 1.6), v(0.1, 0, 1.6), v(0.342, 0, 1-0.9397),
		},
		"leaning right": {Pose{Lean: 1}, v(0, -0.2, 1.3+math.Sqrt(0.08)), v(0.1, -0.2, 1.3+math.Sqrt(0.08)), v(0, 0, 0)},
		"long dead": {
			Pose{Lean: 1, Aim: geom.Aim{Yaw: 1 << 29, Pitch: 1 << 29}, Animation: steady(Dying, 0, 9)}, v(0, 0, 0.7), v(0.1, 0, 0.7), v(1, 0, 0.1),
		},
	} {
		c.pose.Facing = cmp.Or(c.pose.Facing, geom.Quat{W: 1})
		c.pose.Pos = v(10, 20, 30)
		boxes := shape.Place(nil, c.pose)
		nearPoint(t, name+": the head", boxes[0].A.Sub(c.pose.Pos), c.head)
		nearPoint(t, name+": the nose", boxes[0].B.Sub(c.pose.Pos), c.nose)
		nearPoint(t, name+": the foot", boxes[1].B.Sub(c.pose.Pos), c.foot)
		nearPoint(t, name+": the shield", boxes[2].A.Sub(c.pose.Pos), geom.Aim{Yaw: c.pose.Aim.Yaw}.Dir().Up(1))
	}
}

func TestReachHoldsACharacterInEveryPose(t *testing.T) {
	shape := stickShape()
	shape.Hitboxes = shape.Hitboxes[:2]
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		pose := Pose{
			Facing: geom.Euler{Yaw: geom.Angle(r.Uint32())}.Quat(),
			Aim:    geom.Aim{Yaw: geom.Angle(r.Uint32()), Pitch: geom.Angle(r.Uint32()) / 2},
			Crouch: r.Float64() * 1.2, Prone: r.Float64() - 0.5, Lean: 2*r.Float64() - 1,
			Animation: AnimationPose{Motion(r.IntN(256)), Motion(r.IntN(256)), r.Float32(), r.Float32() - 0.5, r.Float32()},
		}
		for _, box := range shape.Place(nil, pose) {
			if far := max(box.A.Len(), box.B.Len()) + box.Radius; !(far <= shape.Reach()) {
				t.Fatalf("%+v reaches %v m, beyond %v", pose, far, shape.Reach())
			}
		}
	}
}

func TestPlacingACharacterAllocatesNothing(t *testing.T) {
	shape := stickShape()
	boxes := make([]geom.Capsule, 0, len(shape.Hitboxes))
	pose := Pose{Facing: geom.Quat{W: 1}, Crouch: 0.5, Lean: 1, Animation: AnimationPose{Motion: Jogging, Age: 0.05}}
	if allocs := testing.AllocsPerRun(10, func() { shape.Place(boxes, pose) }); allocs != 0 {
		t.Errorf("it allocates %v times", allocs)
	}
}

func TestSourceTimeUndoesTheOffsetAndTheReversal(t *testing.T) {
	clip := Clip{Source: ClipSource{Duration: 2, Offset: 0.5}}
	near(t, "forward", clip.SourceTime(0.75), 0.5, 0)
	clip.Source.Reversed = true
	near(t, "reversed", clip.SourceTime(0.75), 1.5, 0)
}
