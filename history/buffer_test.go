package history

import (
	"fmt"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// runner returns a buffer of 64 ticks that has recorded ticks 1 to last, with
// one body that is as many metres along X as the tick's number.
func runner(last sim.Tick) *Buffer {
	b := NewBuffer(64, precision)
	for tick := sim.Tick(1); tick <= last; tick++ {
		b.Record(tick, sim.BodySet{1}).Samples[0] = at(float64(tick))
	}
	return b
}

func TestRewindRebuildsAView(t *testing.T) {
	b := runner(100)
	for view, want := range map[View]float64{
		{From: 100, To: 100, Fraction: 0}: 100, {From: 90, To: 91, Fraction: 128}: 90.5,
		{From: 90, To: 94, Fraction: 64}: 91, {From: 37, To: 38, Fraction: 0}: 37,
	} {
		if got := b.Rewind(nil, view); len(got) != 1 || got[0].Pose.Pos.X != want {
			t.Errorf("%+v shows %+v, want one body at %v", view, got, want)
		}
	}
}

func TestRewindShowsNothingOutsideTheBuffer(t *testing.T) {
	b := runner(100)
	for _, view := range []View{{From: 36, To: 37, Fraction: 0}, {From: 100, To: 101, Fraction: 0}, {From: -1, To: -1, Fraction: 0}} {
		if got := b.Rewind(nil, view); len(got) != 0 {
			t.Errorf("%+v shows %+v", view, got)
		}
	}
}

func TestNewestIsTheLastFrameRecorded(t *testing.T) {
	if got := runner(0).Newest(); got != nil {
		t.Errorf("an empty buffer has the frame %+v", got)
	}
	if got := runner(100).Newest().Tick; got != 100 {
		t.Errorf("the newest frame is of tick %d, want 100", got)
	}
}

func TestPassed(t *testing.T) {
	whole := runner(100)
	sparse := runner(0)
	teleported := runner(100)
	absent := runner(100)
	for tick := sim.Tick(4); tick <= 100; tick += 4 {
		sparse.Record(tick, sim.BodySet{1}).Samples[0] = at(float64(tick))
	}
	teleported.frames.Get(90).Samples[0].Teleports++
	absent.frames.Get(90).Present = sim.BodySet{}
	stint := at(0).Stint

	for name, c := range map[string]struct {
		buffer *Buffer
		point  geom.Vec3
		since  sim.Tick
		want   bool
	}{
		"where it is":               {whole, geom.Vec3{X: 100.2}, 100, true},
		"where it is going":         {whole, geom.Vec3{X: 100.3}, 0, false},
		"beside its way":            {whole, geom.Vec3{X: 80.5, Y: 0.2}, 0, true},
		"too far beside it":         {whole, geom.Vec3{X: 80.5, Y: 0.3}, 0, false},
		"at the first tick asked":   {whole, geom.Vec3{X: 80}, 80, true},
		"before it":                 {whole, geom.Vec3{X: 79.5}, 80, false},
		"before history":            {whole, geom.Vec3{X: 36}, 0, false},
		"between distant snapshots": {sparse, geom.Vec3{X: 82}, 0, true},
		"since a teleport":          {teleported, geom.Vec3{X: 91}, 0, true},
		"across one":                {teleported, geom.Vec3{X: 90.5}, 0, false},
		"before it was absent":      {absent, geom.Vec3{X: 85}, 0, false},
		"in an empty buffer":        {runner(0), geom.Vec3{}, 0, false},
	} {
		if got := c.buffer.WasNear(0, stint, c.point, 0.25, c.since); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
	if whole.WasNear(5, stint, geom.Vec3{X: 100}, 0.25, 0) || whole.WasNear(0, sim.Stint{Life: 99}, geom.Vec3{X: 100}, 0.25, 0) {
		t.Error("another body, or another life, has been there")
	}
}

func TestAFullBufferAllocatesNothing(t *testing.T) {
	b := runner(64)
	tick := sim.Tick(64)
	bodies := make([]Body, 0, 1)
	allocs := testing.AllocsPerRun(100, func() {
		tick++
		b.Record(tick, sim.BodySet{1}).Samples[0] = at(float64(tick))
		bodies = b.Rewind(bodies[:0], View{From: tick - 9, To: tick - 8, Fraction: 100})
	})
	if allocs != 0 || len(bodies) != 1 {
		t.Errorf("%v allocations a tick, for %d bodies", allocs, len(bodies))
	}
}

// BenchmarkRewind rebuilds bodies that all move and turn, as one shot does.
func BenchmarkRewind(b *testing.B) {
	for _, count := range []int{10, 64} {
		b.Run(fmt.Sprint(count, " bodies"), func(b *testing.B) {
			buffer := NewBuffer(64, precision)
			everyone := sim.BodySet{^uint64(0) >> (64 - count)}
			for tick := range sim.Tick(64) {
				frame := buffer.Record(tick, everyone)
				for id := range everyone.All() {
					yaw := geom.Degrees(float64(7*id) + float64(tick))
					frame.Samples[id].Pose = precision.Pack(sim.Body{Pos: geom.Vec3{X: float64(tick) / 10, Y: float64(id)}, Facing: geom.Euler{Yaw: yaw}, Aim: geom.Aim{Yaw: yaw}})
				}
			}
			var bodies []Body
			for tick := sim.Tick(0); b.Loop(); tick = (tick + 1) % 63 {
				bodies = buffer.Rewind(bodies[:0], View{From: tick, To: tick + 1, Fraction: 100})
			}
		})
	}
}
