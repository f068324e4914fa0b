package history

import (
	"math"
	"testing"

	"github.com/hindsight/hindsight/sim"
)

// publish records a frame of one body, in the smoothed poses and their buffer.
func publish(e *SmoothedPoses, tick sim.Tick, sample Sample) {
	frame := e.buffer.Record(tick, sim.BodySet{1})
	frame.Samples[0] = sample
	e.Record(frame)
}

func drawnAt(t *testing.T, e *SmoothedPoses, moment sim.Time) float64 {
	t.Helper()
	bodies := e.At(nil, moment)
	if len(bodies) != 1 {
		t.Fatalf("at %d, %d bodies are drawn", moment, len(bodies))
	}
	return bodies[0].Pose.Pos.X
}

func TestSmoothedPosesDrawWhatAnEasingClientDoes(t *testing.T) {
	const speed, rate, last = 12, 64, 300
	for _, every := range []sim.Tick{1, 3} {
		for _, frame := range []sim.Time{32, 128, 256} {
			e := NewSmoothedPoses(NewBuffer(64, precision), precision, speed, rate)
			var x, target float64
			var drawn []float64
			for now := sim.Time(0); now < last*sim.OneTick; now += frame {
				if tick := now.Tick(); now == tick.Time() && tick%every == 0 {
					target = math.Round(64*5*math.Sin(float64(tick)/9)) / 64
					publish(e, tick+1, at(target))
				}
				drawn = append(drawn, x)
				for _, back := range []int{0, min(len(drawn)-1, 40)} { // now, and as history
					want := drawn[len(drawn)-1-back]
					if got := drawnAt(t, e, now+sim.OneTick-sim.Time(back)*frame); math.Abs(got-want) > 1e-4 {
						t.Fatalf("every %d ticks, in frames of %d: %d frames before %d it is at %v, want %v", every, frame, back, now, got, want)
					}
				}
				x += (target - x) * (1 - math.Exp(-speed*float64(frame)/(rate*float64(sim.OneTick))))
			}
		}
	}
}

func TestSmoothedPosesSnapToANewStint(t *testing.T) {
	e := NewSmoothedPoses(NewBuffer(64, precision), precision, 12, 64)
	moved := at(50)
	moved.Teleports++
	publish(e, 1, at(0))
	publish(e, 2, moved)
	before := drawnAt(t, e, 2*sim.OneTick-1)
	after := drawnAt(t, e, 2*sim.OneTick)
	if before != 0 || after != 50 {
		t.Errorf("drawn at %v and then at %v", before, after)
	}
}

func TestSmoothedPosesWithNoSpeedDrawTheNewestSnapshotInHistory(t *testing.T) {
	e := NewSmoothedPoses(NewBuffer(64, precision), precision, 0, 64)
	for tick := sim.Tick(1); tick <= 100; tick++ {
		publish(e, tick, at(float64(tick)))
	}
	if got := drawnAt(t, e, 90*sim.OneTick+200); got != 90 {
		t.Errorf("drawn at %v, want 90", got)
	}
	if got := e.At(nil, 36*sim.OneTick); len(got) != 0 {
		t.Errorf("before history it draws %+v", got)
	}
}

func TestDecayIsTheExponential(t *testing.T) {
	for x := 0.0; x < 100; x += 0.01 {
		got, want := decay(x), math.Exp(-x)
		if math.Abs(got-want) > 5e-5 {
			t.Fatalf("decay(%v) = %v, want %v", x, got, want)
		}
	}
}
