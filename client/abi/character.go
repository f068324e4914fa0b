package abi

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// This file has the records of a kind's character, and of that character in a pose.

var (
	jointOrNone = optional(index, sim.NoJoint)
	handOrNone  = optional(index, 0)
)

func jointOf(h *sim.Hitbox) uint8 {
	if h.Follows != sim.FollowsJoint {
		return sim.NoJoint
	}
	return h.Joint
}

var jointSpec = record("JointSpec", "A node of a character's file that the server poses.",
	field("name", text, func(j *sim.Joint) string { return j.Name }, "As in the file. An engine may have changed it on import."),
	field("node", integer, func(j *sim.Joint) int { return j.Node }, "Its index among the file's nodes, since names may repeat."),
	field("parent", jointOrNone, func(j *sim.Joint) uint8 { return j.Parent }, "An earlier index into `Character.joints`."),
)

var clipSpec = record("ClipSpec", "A clip that the server plays.",
	field("name", optional(text, ""), func(c *sim.Clip) string { return c.Source.Name },
		"Of the file's clip that it was made from, if there is one."),
	field("facesAim", flag, func(c *sim.Clip) bool { return c.FacesAim }, "It turns the lower body to the aim's yaw, as a strafe does."),
)

var modelTransform = record("ModelTransform",
	"Takes a point of a character's file to the body's frame, which has the feet at its origin, +X ahead and +Z up.",
	field("scale", number, func(m *sim.ModelTransform) float64 { return m.Scale }, "Applied first."),
	field("rotation", quat, func(m *sim.ModelTransform) geom.Quat { return m.Rotation }, "Applied second."),
	field("offset", vec3, func(m *sim.ModelTransform) geom.Vec3 { return m.Offset }, "Added last."),
)

var character = record("Character", "The rigged model whose joints carry a kind's hitboxes.",
	field("joints", listOfRecords(jointSpec), func(c *sim.Character) []sim.Joint { return c.Joints }, "Each after its parent."),
	field("head", index, func(c *sim.Character) uint8 { return c.Head }, "An index into `joints`."),
	field("leftHand", handOrNone, func(c *sim.Character) uint8 { return c.LeftHand }, "An index into `joints`."),
	field("rightHand", handOrNone, func(c *sim.Character) uint8 { return c.RightHand }, "An index into `joints`."),
	field("clips", listOfRecords(clipSpec), func(c *sim.Character) []sim.Clip { return c.Clips },
		"Several may be made from one of the file's."),
	field("model", modelTransform, func(c *sim.Character) *sim.ModelTransform { return &c.Model }, "How the file's model stands on the body."),
)

var animation = record("AnimationState", "What a character is doing. The core makes a `Skeleton` of it.",
	field("motion", index, func(a *sim.AnimationPose) uint8 { return uint8(a.Motion) },
		"From 0: idle, walk, run, sprint, back, left, right, jump, fall, swim, climb, death, and then each of `Kind.states`."),
	field("previous", index, func(a *sim.AnimationPose) uint8 { return uint8(a.Previous) }, "The motion that it fades from."),
	field("stride", number, func(a *sim.AnimationPose) float64 { return float64(a.Stride) }, "The phase that all gaits share, from 0 to 1."),
	field("age", number, func(a *sim.AnimationPose) float64 { return float64(a.Age) }, "Seconds since `motion` began."),
	field("previousAge", number, func(a *sim.AnimationPose) float64 { return float64(a.PreviousAge) },
		"Seconds for which `previous` has played, if it goes by time."),
)

func animationOf(p *sim.Pose) *sim.AnimationPose {
	if p.Animation == (sim.AnimationPose{}) {
		return nil
	}
	return &p.Animation
}

// skeleton is a character in one pose.
type skeleton struct {
	clips  []playingClip
	joints []sim.JointPose
}

// playingClip is a layer of a pose, in the time of its source clip.
type playingClip struct {
	clip         uint8
	time, weight float64
}

func (s *skeleton) update(shape *sim.Shape, pose *sim.Pose) {
	var layers [sim.MaxLayers]sim.Layer
	s.clips = s.clips[:0]
	for _, layer := range shape.Character.AppendLayers(layers[:0], pose) {
		time := shape.Character.Clips[layer.Clip].SourceTime(layer.Phase)
		s.clips = append(s.clips, playingClip{layer.Clip, time, layer.Weight})
	}
	s.joints = shape.AppendJoints(s.joints[:0], pose)
}

var playingClipType = record("PlayingClip", "One of the clips that make up a pose. A clip may be there twice, at different times.",
	field("clip", index, func(p *playingClip) uint8 { return p.clip }, "An index into `Character.clips`."),
	addedBySDK[*playingClip]("name", optional(text, "").Type, "As its `ClipSpec` has it."),
	field("time", number, func(p *playingClip) float64 { return p.time }, "Seconds into the file's clip."),
	field("weight", number, func(p *playingClip) float64 { return p.weight }, "Those of a pose add up to 1."),
)

var jointPose = record("JointPose", "Where a joint is in the world.",
	field("position", vec3, func(j *sim.JointPose) geom.Vec3 { return j.Pos }, "Of its node's origin."),
	field("rotation", quat, func(j *sim.JointPose) geom.Quat { return j.Rotation }, "Takes its node's own axes to the world's."),
)

var skeletonType = refilled(record("Skeleton", "A character in one pose.",
	field("clips", listOfRecords(playingClipType), func(s *skeleton) []playingClip { return s.clips },
		"For the bones that are not among `joints`, such as fingers."),
	field("joints", listOfRecords(jointPose), func(s *skeleton) []sim.JointPose { return s.joints },
		"One for each of `Character.joints`, with aim, lean and stance applied. The hitboxes hang on these."),
))
