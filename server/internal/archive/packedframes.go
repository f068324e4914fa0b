package archive

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// sampleFields is how many fields a [history.Sample] has.
const sampleFields = 22

// PackedFrames keeps the bodies of the latest published frames, for an owner that seldom reads them.
type PackedFrames struct{ rows PackedRows }

// NewPackedFrames is as [NewRows].
func NewPackedFrames(span, every sim.Tick) PackedFrames {
	return PackedFrames{NewPackedRows(span, every, sampleFields)}
}

// Add keeps the bodies of a frame that is later than any before.
func (f *PackedFrames) Add(frame *history.Frame) {
	f.rows.Add(frame.Tick, frame.Present, func(id sim.BodyID, fields []int64) { packSample(fields, &frame.Samples[id]) })
}

// Present returns the bodies of a tick's frame. ok is false if it is not kept.
func (f *PackedFrames) Present(tick sim.Tick) (present sim.BodySet, ok bool) { return f.rows.IDs(tick) }

// Load fills in the samples of a frame that has its tick, and some of the bodies that were then present.
func (f *PackedFrames) Load(frame *history.Frame) {
	frame.Fit()
	f.rows.Read(frame.Tick, frame.Present, func(id sim.BodyID, fields []int64) { unpackSample(&frame.Samples[id], fields) })
}

const (
	groundedFlag = 1 << iota
	reloadingFlag
)

func packSample(fields []int64, s *history.Sample) {
	pose := &s.Pose
	animation := &s.Animation
	var flags int64
	if s.Grounded {
		flags |= groundedFlag
	}
	if s.Reloading {
		flags |= reloadingFlag
	}
	*(*[sampleFields]int64)(fields) = [...]int64{
		int64(pose.Pos[0]), int64(pose.Pos[1]), int64(pose.Pos[2]),
		int64(pose.Aim[0]), int64(pose.Aim[1]),
		int64(pose.Facing[0]), int64(animation.Stride),
		flags, int64(s.Health),
		int64(animation.Motion)<<8 | int64(animation.Previous), int64(animation.Start), int64(animation.Lasted),
		int64(pose.Crouch), int64(pose.Prone), int64(pose.Lean),
		int64(pose.Facing[1]), int64(pose.Facing[2]),
		int64(s.Weapon), int64(s.States), int64(s.Teleports)<<8 | int64(s.Life),
		int64(s.Kind)<<8 | int64(s.Team), int64(animation.Rate),
	}
}

func unpackSample(s *history.Sample, fields []int64) {
	f := (*[sampleFields]int64)(fields)
	s.Pose = sim.PackedPose{
		Pos:    [3]int32{int32(f[0]), int32(f[1]), int32(f[2])},
		Aim:    [2]int32{int32(f[3]), int32(f[4])},
		Facing: [3]int32{int32(f[5]), int32(f[15]), int32(f[16])},
		Crouch: int32(f[12]),
		Prone:  int32(f[13]),
		Lean:   int32(f[14]),
	}
	s.Animation = sim.PublishedAnimation{
		Stride:   uint16(f[6]),
		Motion:   sim.Motion(f[9] >> 8),
		Previous: sim.Motion(f[9]),
		Start:    int32(f[10]),
		Lasted:   int32(f[11]),
		Rate:     uint8(f[21]),
	}
	stint := sim.Stint{Teleports: uint8(f[19] >> 8), Life: sim.Life(f[19])}
	s.Looks = history.Looks{
		Status:    sim.Status{Kind: uint8(f[20] >> 8), Stint: stint, Health: int(f[8])},
		Team:      sim.Team(f[20]),
		Weapon:    uint8(f[17]),
		Grounded:  f[7]&groundedFlag != 0,
		Reloading: f[7]&reloadingFlag != 0,
		States:    sim.StateSet(f[18]),
	}
}
