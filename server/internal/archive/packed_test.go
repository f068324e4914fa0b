package archive

import (
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// Every field of a sample is random, so one that is added to the type and not packed fails this.
func TestPackedFramesGiveBackTheirSpanExactly(t *testing.T) {
	const span, every = 60, 2

	random := rand.New(rand.NewSource(1))
	packed := NewPackedFrames(span, every)
	added := map[sim.Tick]history.Frame{}
	samples := make([]history.Sample, sim.MaxBodies)
	for tick := sim.Tick(every); tick <= 400; tick += every {
		frame := history.Frame{Tick: tick}
		for range random.Intn(int(tick)/4 + 1) {
			id := sim.BodyID(random.Intn(sim.MaxBodies))
			frame.Present.Put(id, true)
			samples[id].Pose.Pos[0]--
			if random.Intn(4) == 0 {
				value, _ := quick.Value(reflect.TypeFor[history.Sample](), random)
				samples[id] = value.Interface().(history.Sample)
			}
		}
		frame.Samples = append(frame.Samples, samples...)
		added[tick] = frame
		packed.Add(&frame)

		for past := max(tick-span, every); past <= tick; past += every {
			want := added[past]
			if present, ok := packed.Present(past); !ok || present != want.Present {
				t.Fatalf("in tick %d, frame %d has %v, %v; want %v", tick, past, present, ok, want.Present)
			}
			some := sim.BodySet{random.Uint64(), random.Uint64(), random.Uint64()}
			got := history.Frame{Tick: past, Present: want.Present.And(some)}
			packed.Load(&got)
			for id := range got.Present.All() {
				if got.Samples[id] != want.Samples[id] {
					t.Fatalf("in tick %d, body %d of frame %d is %+v; want %+v", tick, id, past, got.Samples[id], want.Samples[id])
				}
			}
		}
		for _, missing := range []sim.Tick{0, tick - span - 2*every, tick - 1, tick + every} {
			if _, ok := packed.Present(missing); ok {
				t.Fatalf("in tick %d it has frame %d", tick, missing)
			}
		}
	}
}

func TestPackedFramesOfRunningBodiesAreSmallAndSteady(t *testing.T) {
	const span, mostBytes = 500, 24 // for each body in each frame

	packed := NewPackedFrames(span, 1)
	frame := history.Frame{Present: sim.SetOf(0, 1, 2, 3, 4, 5, 128, 129, 130, 191)}
	frame.Fit()
	play := func() {
		for range span {
			frame.Tick++
			for id := range frame.Present.All() {
				pose := &frame.Samples[id].Pose
				pose.Pos[0] += 30
				pose.Pos[1] -= 20
				pose.Aim[0] += 100
			}
			packed.Add(&frame)
		}
	}
	play()
	play()
	if allocs := testing.AllocsPerRun(10, play); allocs != 0 {
		t.Errorf("a span of frames allocates %v times", allocs)
	}
	if bytes := len(packed.rows.log.bytes) / span / frame.Present.Len(); bytes > mostBytes {
		t.Errorf("a body takes %d bytes in a frame; want at most %d", bytes, mostBytes)
	}
}
