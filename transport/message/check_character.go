package message

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/sim"
)

// checkCharacter checks all that posing a shape indexes or divides by.
func checkCharacter(shape *sim.Shape) error {
	c := cmp.Or(shape.Character, &sim.Character{})
	for i := range shape.Hitboxes {
		if h := &shape.Hitboxes[i]; h.Follows == sim.FollowsJoint && int(h.Joint) >= len(c.Joints) {
			return &FieldError{&h.Joint, "a hitbox follows a joint that its body does not have"}
		}
	}
	if shape.Character == nil {
		return nil
	}
	return cmp.Or(
		checkList("joints", &c.Joints, 1, sim.MaxJoints, checkJoint),
		checkJointOrder(c),
		require(int(c.Head) < len(c.Joints), &c.Head, "the head is not one of the joints"),
		require(int(max(c.LeftHand, c.RightHand)) < len(c.Joints), &c.LeftHand, "a hand is not one of the joints"),
		checkList("clips", &c.Clips, 1, sim.MaxClips, func(clip *sim.Clip) error { return checkClip(clip, len(c.Joints)) }),
		checkPlays(c),
		inRange("the set of states with clips", new(int(c.StateClips)), 0, 1<<sim.MaxStates-1),
		inRange("the model's scale", &c.Model.Scale, 1e-9, 1e9),
		bounded(&c.Model.Offset, 1e5),
	)
}

func checkJoint(j *sim.Joint) error {
	return firstErrorOf("joint", &j.Name,
		inRange("node", &j.Node, 0, math.MaxInt32),
		inRange("share of the twist", &j.Twist, 0, 1),
		inRange("share of the pitch", &j.Pitch, 0, 1),
	)
}

func checkJointOrder(c *sim.Character) error {
	for i := range c.Joints {
		if parent := &c.Joints[i].Parent; *parent != sim.NoJoint && int(*parent) >= i {
			return &FieldError{parent, "a joint must come after its parent"}
		}
	}
	return nil
}

func checkClip(clip *sim.Clip, joints int) error {
	const shortest, longest = 0.001, 3600
	return firstErrorOf("clip", &clip.Source.Name,
		inRange("timing", &clip.Timing, sim.Looping, sim.ByDistance),
		inRange("duration in seconds", &clip.Duration, shortest, longest),
		inRange("stride", &clip.Stride, 0, 10_000),
		require(clip.Timing != sim.ByDistance || clip.Stride > 0, &clip.Stride, "a gait needs a stride"),
		inRange("its source's start", &clip.Source.Start, 0, longest),
		inRange("its source's duration", &clip.Source.Duration, 0, longest),
		inRange("its source's offset", &clip.Source.Offset, 0, 1),
		checkList("tracks", &clip.Tracks, joints, joints, checkTrack),
	)
}

func checkTrack(t *sim.Track) error {
	if min(len(t.Rotations), len(t.Positions)) == 0 || max(len(t.Rotations), len(t.Positions)) > sim.MaxSamples {
		return &FieldError{t, "a track has no samples, or too many"}
	}
	return nil
}

func checkPlays(c *sim.Character) error {
	for stance := range c.Plays {
		for _, clip := range c.Plays[stance] {
			if int(clip) >= len(c.Clips) {
				return &FieldError{&c.Plays, "a motion plays a clip that the character does not have"}
			}
		}
	}
	return nil
}
