package wire

import (
	"errors"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/sim"
)

// nextAnimation draws what an animation may be at a later tick: gone, the same, further on, in the next motion, or anything.
func (d generator) nextAnimation(a sim.PublishedAnimation, tick sim.Tick) sim.PublishedAnimation {
	motion := func() sim.Motion { return sim.Motion(d.IntN(int(sim.Motions))) }
	a.Rate = 64
	switch d.IntN(6) {
	case 0:
		return sim.PublishedAnimation{}
	case 1, 2:
		a.Stride = uint16(d.IntN(sim.StrideSteps))
	case 3:
		start := int32(tick) - d.Int32N(8)
		return sim.PublishedAnimation{Rate: 64, Motion: motion(), Previous: a.Motion, Stride: a.Stride, Start: start, Lasted: start - a.Start}
	case 4:
		return sim.PublishedAnimation{Rate: 20, Motion: motion(), Previous: motion(), Start: int32(d.Uint32()), Lasted: int32(d.Uint32())}
	}
	return a
}

func longestAnimation() int {
	base := animationBase{tick: -1}
	worst := sim.PublishedAnimation{Previous: 1, Stride: sim.StrideSteps / 2, Lasted: -1}
	return len(bitsOf(func(w *bitWriter) { base.write(w, &worst) }))
}

func TestASteadyGaitTakesTwoBitsAndAnIdleBodyNone(t *testing.T) {
	at := func(tick sim.Tick, stepsATick int, animated bool) *Snapshot {
		s := uniformSnapshot(tick, 0)
		for id := range s.Samples {
			s.Samples[id].Pose.Pos[0] = int32(tick) * int32(stepsATick)
			if animated {
				a := sim.Animation{Rate: 64, Stride: uint16(int(tick)*stepsATick) % sim.StrideSteps, Age: int32(tick) - 3}
				s.Samples[id].Animation = a.Published(tick)
			}
		}
		return s
	}
	size := func(stepsATick int, animated bool) int {
		return len(slices.Concat(split(at(60, stepsATick, animated), at(50, stepsATick, animated), at(40, stepsATick, animated))...))
	}
	if added := size(11, true) - size(11, false); added != 2*sim.MaxBodies/8 {
		t.Errorf("%d running bodies add %d bytes", sim.MaxBodies, added)
	}
	if added := size(0, true) - size(0, false); added != 0 {
		t.Errorf("%d idle bodies add %d bytes", sim.MaxBodies, added)
	}
}

func TestAMotionThatDoesNotExistIsMalformed(t *testing.T) {
	s := uniformSnapshot(1, 0)
	s.Samples[0].Animation = sim.PublishedAnimation{Rate: 64, Motion: sim.Motions}
	if _, err := NewSnapshots().Parse(split(s, nil, nil)[0]); !errors.Is(err, ErrMalformed) {
		t.Errorf("got %v", err)
	}
}
