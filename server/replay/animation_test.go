package replay

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// withSwayingBodies gives the first kind a character whose one hitbox swings a metre from side to side, in
// clips that make the welcome longer than a frame of the stream.
func withSwayingBodies(cfg *room.Config) {
	const clips = 40
	random := rand.New(rand.NewPCG(1, 2))
	c := &sim.Character{Joints: []sim.Joint{{Name: "hips", Parent: sim.NoJoint}}, Model: sim.ModelTransform{Scale: 1, Rotation: geom.Quat{W: 1}}}
	for i := range clips {
		var track sim.Track
		for sample := range sim.MaxSamples {
			aside := math.Sin(2 * math.Pi * float64(sample) / (sim.MaxSamples - 1))
			track.Positions = append(track.Positions, [3]int32{0, int32(aside * sim.PositionSteps / 2), sim.PositionSteps})
			track.Rotations = append(track.Rotations, [4]int16{int16(random.IntN(99)), int16(random.IntN(99)), 0, sim.RotationSteps})
		}
		clip := sim.Clip{Duration: 0.7, Tracks: []sim.Track{track}}
		if i%2 == 1 {
			clip.Timing = sim.ByDistance
			clip.Stride = 3
		}
		c.Clips = append(c.Clips, clip)
	}
	for stance := range c.Plays {
		for motion := range c.Plays[stance] {
			c.Plays[stance][motion] = uint8(motion % clips)
		}
	}
	shape := &cfg.Game.Kinds[0].Shape
	shape.Character = c
	cfg.Game.Weapons[0].Multipliers = nil
	shape.Hitboxes = []sim.Hitbox{{Part: "torso", Follows: sim.FollowsJoint, Radius: 0.7, Multiplier: 1}}
}

func TestARecordingHasEachPublishedAnimationAndALongWelcome(t *testing.T) {
	var published [][]history.Body
	setup := rangeSetup{targets: []geom.Vec3{{X: 10}}, pitch: chestAtTen, config: func(cfg *room.Config) {
		withSwayingBodies(cfg)
		cfg.Hooks.Published = func(f *history.Frame) { published = append(published, history.Blend(nil, cfg.Game.Precision, f, f, 0)) }
	}}
	withRange(t, setup, func(r *shootingRange) {
		runner := r.place(2, geom.Vec3{Y: 10})
		for _, in := range []sim.Input{{Forward: sim.FullAxis}, {Buttons: sim.Jump}, {Forward: -sim.FullAxis, Buttons: sim.Crouch}, {}} {
			r.Drive(runner, in)
			r.run(1)
		}
		f, v := r.fireOnce()
		if size := len(encodeHeader(&f.Header, level.Hash{})); size <= math.MaxUint16 {
			t.Errorf("the header has only %d bytes", size)
		}
		if diff := cmp.Diff(r.Game().Kinds[0].Shape, f.Game.Kinds[0].Shape); diff != "" {
			t.Error(diff)
		}
		var read [][]history.Body
		motions := map[sim.Motion]bool{}
		for _, c := range all(t, f.Chunks(0)) {
			for i := range c.Frames {
				read = append(read, history.Blend(nil, f.Game.Precision, &c.Frames[i], &c.Frames[i], 0))
				if c.Frames[i].Present.Has(runner) {
					motions[c.Frames[i].Samples[runner].Animation.Motion] = true
				}
			}
		}
		if !reflect.DeepEqual(read, published) || len(motions) < 4 {
			t.Errorf("%d frames with the motions %v were read, and %d others published", len(read), motions, len(published))
		}

		if v.Damage() == 0 || v.TargetBody().Pose.Animation.Age == 0 {
			t.Fatalf("%s %+v", v.Sentence(&f.Game), v.TargetBody())
		}
		wantMismatch(t, f, "from where the frames have that", func(c *Chunk) {
			for _, frame := range c.Frames {
				if frame.Present.Has(firstTarget) {
					frame.Samples[firstTarget].Animation.Start += 20
				}
			}
		})
	})
}

func TestProneAndLeanAreStoredInFramesAndVerdicts(t *testing.T) {
	withRange(t, rangeSetup{targets: []geom.Vec3{{X: 10}}}, func(r *shootingRange) {
		f, _ := r.fireOnce()
		var want []*Chunk
		got := all(t, tampered(t, f, func(c *Chunk) {
			for _, frame := range c.Frames {
				pose := &frame.Samples[0].Pose
				pose.Prone = int32(frame.Tick % 65)
				pose.Lean = int32(frame.Tick*7%129) - 64
			}
			inVerdict(func(v *verdict.Verdict) {
				v.Bodies[0].Pose.Prone = 0.3
				v.Contacts[0].Pose.Lean = -0.7
			})(c)
			want = append(want, c)
		}).Chunks(0))
		if !reflect.DeepEqual(got, want) {
			t.Error(cmp.Diff(want, got))
		}
	})
}
