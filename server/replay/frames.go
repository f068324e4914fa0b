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

type track struct {
	looks        history.Looks
	pose, change poseNumbers
}

type poseNumbers [9]int32

// newLooks is the bit, after those of a pose's numbers, that says its looks have changed.
const newLooks = 1 << len(poseNumbers{})

// reset starts a chunk.
func (m *frameCodec) reset() { m.tick, m.present = 0, sim.BodySet{} }

func (m *frameCodec) frame(t *codec, f *history.Frame) {
	delta(t, &f.Tick, m.tick)
	t.require(f.Tick > m.tick)
	for i, before := range m.present {
		if changed := t.uvarint(f.Present[i] ^ before); t.reading {
			f.Present[i] = before ^ changed
		}
	}
	if t.reading {
		f.Fit()
	}
	for id := range f.Present.All() {
		if !m.present.Has(id) {
			m.tracks[id] = track{}
		}
		m.tracks[id].sample(t, &f.Samples[id])
	}
	m.tick, m.present = f.Tick, f.Present
}

func (k *track) sample(t *codec, s *history.Sample) {
	p := &s.Pose
	pose := poseNumbers{p.Pos[0], p.Pos[1], p.Pos[2], p.Aim[0], p.Aim[1], p.Facing[0], p.Crouch, p.Facing[1], p.Facing[2]}
	wrong := 0
	for i := range pose {
		if pose[i] != k.pose[i]+k.change[i] {
			wrong |= 1 << i
		}
	}
	if s.Looks != k.looks {
		wrong |= newLooks
	}
	upTo(t, &wrong, 2*newLooks-1)

	looks := k.looks
	if wrong&newLooks != 0 {
		t.looks(&s.Looks)
		looks = s.Looks
	}
	jumped := looks.Stint != k.looks.Stint || k.looks == history.Looks{}
	for i := range pose {
		if guess := k.pose[i] + k.change[i]; wrong>>i&1 != 0 {
			delta(t, &pose[i], guess)
		} else {
			pose[i] = guess
		}
		k.change[i] = pose[i] - k.pose[i]
		if jumped {
			k.change[i] = 0
		}
	}
	k.looks = looks
	k.pose = pose
	if t.reading {
		s.Looks = looks
		*p = sim.PackedPose{Pos: [3]int32(pose[:3]), Aim: [2]int32(pose[3:5]), Facing: [3]int32{pose[5], pose[7], pose[8]}, Crouch: pose[6]}
	}
}

func (t *codec) looks(l *history.Looks) {
	uint8Value(t, &l.Kind)
	uint8Value(t, &l.Life)
	uint8Value(t, &l.Teleports)
	upTo(t, &l.Health, math.MaxInt)
	uint8Value(t, &l.Team)
	uint8Value(t, &l.Weapon)
	t.flags(&l.Grounded, &l.Reloading)
}
