package abi

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// hopper has one joint, which is 1 m up at rest, and rises from 0 to 2 m in a gait that is its file's clip backwards.
func hopper() *message.Game {
	clip := func(timing sim.Timing, source sim.ClipSource, heights ...int32) sim.Clip {
		track := sim.Track{Rotations: [][4]int16{{0, 0, 0, sim.RotationSteps}}}
		for _, height := range heights {
			track.Positions = append(track.Positions, [3]int32{0, 0, height * sim.PositionSteps})
		}
		return sim.Clip{Timing: timing, Duration: 1, Stride: 1, Source: source, Tracks: []sim.Track{track}}
	}
	c := &sim.Character{
		Joints: []sim.Joint{{Name: "hips", Parent: sim.NoJoint}},
		Clips: []sim.Clip{
			clip(sim.Looping, sim.ClipSource{Name: "Idle", Duration: 2}, 1),
			clip(sim.ByDistance, sim.ClipSource{Name: "Hop", Duration: 4, Reversed: true}, 0, 2),
		},
	}
	c.Plays[sim.Standing][sim.Backing] = 1
	return &message.Game{Kinds: []sim.Kind{{Shape: sim.Shape{Character: c}}, {}}}
}

// halfFaded is halfway from standing idle to backing.
var halfFaded = sim.Pose{
	Pos:       geom.Vec3{X: 3, Y: 4, Z: 5},
	Facing:    geom.Quat{W: 1},
	Animation: sim.AnimationPose{Motion: sim.Backing, Stride: 0.25, Age: sim.FadeSeconds / 2, PreviousAge: 1.75},
}

func TestASkeletonHasTheFilesClipsAndTheJoints(t *testing.T) {
	var answer Numbers
	output := NewOutput(&answer, nil, nil)
	output.writer.game = hopper()
	write := func() {
		answer.Reset()
		output.Skeleton(0, halfFaded)
	}
	write()
	clips := []float64{2, 1, 3, 0.5, 0, 1.5, 0.5}
	joints := []float64{1, 3, 4, 5.75, 0, 0, 0, 1}
	if want := slices.Concat(clips, joints); !slices.Equal(answer.Values, want) {
		t.Errorf("got %v, want %v", answer.Values, want)
	}
	if allocations := testing.AllocsPerRun(10, write); allocations > 0 {
		t.Errorf("it allocates %v times", allocations)
	}

	for _, kind := range []int{-1, 1, 2} {
		answer.Reset()
		output.Skeleton(kind, halfFaded)
		if len(answer.Values) > 0 {
			t.Errorf("kind %d has no character, and gives %v", kind, answer.Values)
		}
	}
}

func bytesOfPose(p sim.Pose) (input []byte) {
	var numbers Numbers
	pose.write(&writer{Encoder: &numbers}, &p)
	for _, n := range numbers.Values {
		input = binary.LittleEndian.AppendUint64(input, math.Float64bits(n))
	}
	return input
}

func TestAPoseComesBackAsItWasWritten(t *testing.T) {
	leaning := sim.Pose{
		Pos:    geom.Vec3{X: 1, Y: 2, Z: 3},
		Facing: geom.Quat{X: 0.1, Y: 0.2, Z: 0.3, W: 0.9},
		Aim:    geom.Aim{Yaw: geom.Degrees(-100), Pitch: geom.Degrees(30)},
		Crouch: 1, Prone: 0.25, Lean: -0.5,
	}
	for _, want := range []sim.Pose{leaning, halfFaded} {
		input := bytesOfPose(want)
		if got, err := ReadPose(input); got != want || err != nil {
			t.Errorf("got %+v, %v, want %+v", got, err, want)
		}
		for _, wrong := range [][]byte{nil, input[:len(input)-1], append(input, 0)} {
			if _, err := ReadPose(wrong); err == nil {
				t.Errorf("%d bytes are taken for a pose of %d", len(wrong), len(input))
			}
		}
	}
}

func TestNoNumberInAPoseStopsTheCore(t *testing.T) {
	var answer Numbers
	output := NewOutput(&answer, nil, nil)
	output.writer.game = hopper()
	for at := 0; at < len(bytesOfPose(halfFaded)); at += 8 {
		for _, number := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), -1, 255, 1e300} {
			input := bytesOfPose(halfFaded)
			binary.LittleEndian.PutUint64(input[at:], math.Float64bits(number))
			p, err := ReadPose(input)
			answer.Reset()
			output.Skeleton(0, p)
			if err != nil || len(answer.Values) == 0 {
				t.Errorf("with %v at byte %d: %v, %v", number, at, answer.Values, err)
			}
		}
	}
}
