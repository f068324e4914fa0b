package replay

import (
	"math"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// frameCodec codes the frames of one chunk. It guesses that each number of a pose keeps
// changing as it last did, and stores only where that is wrong.
type frameCodec struct {
	tick    sim.Tick
	present sim.BodySet
	tracks  [sim.MaxBodies]track
}

// track is one body in the last frame, and how its pose changed from the frame before that.
type track struct {
	looks        history.Looks
	animation    sim.PublishedAnimation // less its stride, which is one of the numbers
	pose, change poseNumbers
}

// poseNumbers are a pose in its stored order.
type poseNumbers [12]int32

func numbersOf(s *history.Sample) poseNumbers {
	p := &s.Pose
	return poseNumbers{
		p.Pos[0], p.Pos[1], p.Pos[2], p.Aim[0], p.Aim[1], p.Facing[0], int32(s.Animation.Stride),
		p.Crouch, p.Facing[1], p.Facing[2], p.Lean, p.Prone,
	}
}

// fill is the reverse of numbersOf.
func (n *poseNumbers) fill(s *history.Sample) {
	s.Pose = sim.PackedPose{
		Pos:    [3]int32(n[:3]),
		Aim:    [2]int32(n[3:5]),
		Facing: [3]int32{n[5], n[8], n[9]},
		Crouch: n[7],
		Lean:   n[10],
		Prone:  n[11],
	}
	s.Animation.Stride = uint16(n[6]) % sim.StrideSteps
}

// The bits, after those of a pose's numbers, that say what else has changed.
const (
	newLooks = 1 << (len(poseNumbers{}) + iota)
	newMotion
)

// reset starts a chunk.
func (fc *frameCodec) reset() {
	fc.tick = 0
	fc.present = sim.BodySet{}
}

func (fc *frameCodec) frame(c *codec, f *history.Frame) {
	delta(c, &f.Tick, fc.tick)
	c.require(f.Tick > fc.tick)
	c.bodySet(&f.Present, fc.present)
	if c.reading {
		f.Fit()
	}
	for id := range f.Present.All() {
		if !fc.present.Has(id) {
			fc.tracks[id] = track{}
		}
		fc.tracks[id].sample(c, &f.Samples[id])
	}
	fc.tick = f.Tick
	fc.present = f.Present
}

// bodySet codes which words of a set differ from a guess, and then how each of those does.
func (c *codec) bodySet(set *sim.BodySet, guess sim.BodySet) {
	differing := 0
	for i := range set {
		if set[i] != guess[i] {
			differing |= 1 << i
		}
	}
	upTo(c, &differing, 1<<len(set)-1)
	for i := range set {
		var changed uint64
		if differing>>i&1 != 0 {
			changed = c.uvarint(set[i] ^ guess[i])
		}
		if c.reading {
			set[i] = guess[i] ^ changed
		}
	}
}

func (t *track) sample(c *codec, s *history.Sample) {
	pose := numbersOf(s)
	stored := 0 // a bit for each number that is not its guess
	for i := range pose {
		if pose[i] != t.pose[i]+t.change[i] {
			stored |= 1 << i
		}
	}
	if s.Looks != t.looks {
		stored |= newLooks
	}
	animation := s.Animation
	animation.Stride = 0
	if animation != t.animation {
		stored |= newMotion
	}
	upTo(c, &stored, 2*newMotion-1)
	if stored&newMotion != 0 {
		c.motion(&animation, t.animation.Start)
		t.animation = animation
	}

	looks := t.looks
	if stored&newLooks != 0 {
		c.looks(&s.Looks)
		looks = s.Looks
	}
	jumped := looks.Stint != t.looks.Stint || t.looks == history.Looks{}
	for i := range pose {
		if guess := t.pose[i] + t.change[i]; stored>>i&1 != 0 {
			delta(c, &pose[i], guess)
		} else {
			pose[i] = guess
		}
		t.change[i] = pose[i] - t.pose[i]
		if jumped {
			t.change[i] = 0
		}
	}
	t.looks = looks
	t.pose = pose
	if c.reading {
		s.Looks = looks
		s.Animation = t.animation
		pose.fill(s)
	}
}

func (c *codec) looks(l *history.Looks) {
	uint8Value(c, &l.Kind)
	uint8Value(c, &l.Life)
	uint8Value(c, &l.Teleports)
	upTo(c, &l.Health, math.MaxInt)
	uint8Value(c, &l.Team)
	uint8Value(c, &l.Weapon)
	c.flags(&l.Grounded, &l.Reloading)
	upTo(c, &l.States, math.MaxUint16)
}

// motion is an animation without its stride. before is when the last motion started.
func (c *codec) motion(a *sim.PublishedAnimation, before int32) {
	uint8Value(c, &a.Rate)
	upTo(c, &a.Motion, sim.Motions-1)
	upTo(c, &a.Previous, sim.Motions-1)
	delta(c, &a.Start, before)
	delta(c, &a.Lasted, 0)
}

// animationPose is exact.
func (c *codec) animationPose(a *sim.AnimationPose) {
	upTo(c, &a.Motion, sim.Motions-1)
	upTo(c, &a.Previous, sim.Motions-1)
	for _, number := range [...]*float32{&a.Stride, &a.Age, &a.PreviousAge} {
		wide := float64(*number)
		c.floats(&wide)
		if c.reading {
			*number = float32(wide)
		}
	}
}
