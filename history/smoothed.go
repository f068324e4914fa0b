package history

import (
	"github.com/hindsight/hindsight/sim"
)

// SmoothedPoses rebuilds what a client draws that does not interpolate, but eases each
// body toward the newest snapshot by 1 - exp(-speed × seconds). Its times are
// those at which the snapshots were published, so it serves every such client.
type SmoothedPoses struct {
	buffer    *Buffer
	precision sim.Precision
	speed     float64      // for each unit of sim.Time
	drawn     Ring[[]Body] // at the moment that each frame arrives
	before    []Body       // scratch space
}

// NewSmoothedPoses returns the smoothed poses of the frames of b. With a speed of 0, it draws
// the newest snapshot as it is.
func NewSmoothedPoses(b *Buffer, precision sim.Precision, speed float64, rate sim.Rate) *SmoothedPoses {
	return &SmoothedPoses{
		buffer:    b,
		precision: precision,
		speed:     speed / float64(sim.Time(rate)*sim.OneTick),
		drawn:     NewRing[[]Body](b.Span()),
	}
}

// Record takes in each frame of the buffer, once it is filled in.
func (s *SmoothedPoses) Record(frame *Frame) {
	s.before = s.At(s.before[:0], frame.Tick.Time())
	drawn := s.drawn.Put(frame.Tick)
	*drawn = Blend((*drawn)[:0], s.precision, frame, frame, 0)
	for i := range *drawn {
		if was := FindBody(s.before, &(*drawn)[i]); was != nil && s.speed > 0 {
			(*drawn)[i].Pose = was.Pose
		}
	}
}

// At appends to dst the bodies as they are drawn at a moment, or none if that is
// before history.
func (s *SmoothedPoses) At(dst []Body, t sim.Time) []Body {
	for tick := t.Tick(); tick > t.Tick()-s.buffer.Span(); tick-- {
		drawn := s.drawn.Get(tick)
		frame := s.buffer.Frame(tick)
		if drawn == nil || frame == nil {
			continue
		}
		share := 1 - decay(float64(s.speed*float64(t-tick.Time())))
		for _, body := range *drawn {
			body.Pose = body.Pose.Lerp(s.precision.Unpack(frame.Samples[body.ID].Pose), share)
			dst = append(dst, body)
		}
		break
	}
	return dst
}

// decay is exp(-x) to within 1e-4, with the same bits on every platform.
func decay(x float64) float64 {
	x = float64(x / 16)
	y := 1 / (1 + float64(x*(1+float64(x*(0.5+x/6)))))
	for range 4 {
		y = float64(y * y)
	}
	return y
}
