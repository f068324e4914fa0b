package wire

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

var roomSizes = rapid.SampledFrom([]int{0, 1, 5, 64, 127, sim.MaxBodies})

func TestSyncRoundTripsAgainstAnyBaseline(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := newGenerator(rapid.Uint64().Draw(t, "seed"))
		bodies := roomSizes.Draw(t, "bodies")
		client := NewSnapshots()
		s := &Snapshot{Frame: history.Frame{Tick: clocks.Draw(t, "start")}}
		baselines := []*Snapshot{nil}
		for range 4 {
			s = d.next(s, s.Tick+sim.Tick(rapid.IntRange(1, 12).Draw(t, "ticks")), bodies)
			deliver(t, client, s, rapid.SampledFrom(baselines).Draw(t, "baseline"), rapid.SampledFrom(baselines).Draw(t, "prior"))
			baselines = append(baselines, s)
		}
	})
}

func TestEveryFateOfABodyFollowsEveryOther(t *testing.T) {
	fates := map[string]func(*Snapshot, sim.BodyID){
		"absent": func(*Snapshot, sim.BodyID) {},
		"hidden": func(s *Snapshot, id sim.BodyID) { s.Hidden.Put(id, true) },
		"zero":   func(s *Snapshot, id sim.BodyID) { s.Present.Put(id, true); s.Samples[id] = history.Sample{} },
		"as is":  func(s *Snapshot, id sim.BodyID) { s.Present.Put(id, true) },
		"reborn": func(s *Snapshot, id sim.BodyID) { s.Present.Put(id, true); s.Samples[id].Life++ },
	}
	for before, was := range fates {
		for after, is := range fates {
			t.Run(before+" then "+after, func(t *testing.T) {
				// An id's sample stays in memory while the body is away, and must not leak.
				base, s := uniformSnapshot(100, 5), uniformSnapshot(101, 5)
				base.Present = sim.BodySet{}
				s.Present = sim.BodySet{}
				for _, id := range []sim.BodyID{0, 64, 127, 128, 191} {
					was(base, id)
					is(s, id)
				}
				client := NewSnapshots()
				deliver(t, client, base, nil, nil)
				deliver(t, client, s, base, nil)
				deliver(t, client, uniformSnapshot(102, 6), s, base)
			})
		}
	}
}

// uniformSnapshot returns a full room in which every number is n, or as much of n's top
// bits as its field holds.
func uniformSnapshot(tick sim.Tick, n int32) *Snapshot {
	b := uint8(n >> 31)
	on := n != 0
	status := sim.Status{Kind: b, Stint: sim.Stint{Life: sim.Life(b), Teleports: b}, Health: int(n)}
	s := &Snapshot{Frame: history.Frame{Tick: tick, Present: span(0, sim.MaxBodies)}}
	s.Self = Self{
		Round: sim.Round(b), Seq: message.Seq(n >> 16), Status: status, Team: sim.Team(b), Arms: weapons.ArmsState{Slot: b, ReloadLeft: sim.Tick(n), Ammo: [8]weapons.Ammo{7: {Rounds: int(n)}}}, Ahead: int8(n >> 24), Margin: int8(n >> 24),
		Body: sim.PackedBody{
			Pos: [3]int32{n, n, n}, Vel: [3]int32{n, n, n}, Facing: [3]int32{n, n, n}, Aim: [2]int32{n, n},
			Crouch: n, Grounded: on, Own: [8]int32{n, n, n, n, n, n, n, n},
		},
	}
	for range sim.MaxBodies {
		s.Samples = append(s.Samples, history.Sample{
			Looks: history.Looks{Status: status, Weapon: b, Grounded: on, Reloading: on},
			Pose:  sim.PackedPose{Pos: [3]int32{n, n, n}, Facing: [3]int32{n, n, n}, Aim: [2]int32{n, n}, Crouch: n},
		})
	}
	return s
}

func TestExtremeValuesRoundTrip(t *testing.T) {
	extremes := []int32{math.MinInt32, -1, 0, 1, math.MaxInt32}
	for _, from := range extremes {
		for _, to := range extremes {
			client := NewSnapshots()
			prior := uniformSnapshot(1<<48-6, from)
			base := uniformSnapshot(1<<48-4, to)
			deliver(t, client, prior, nil, nil)
			deliver(t, client, base, prior, nil)
			deliver(t, client, uniformSnapshot(1<<48-1, from), base, prior)
		}
	}
}

// longestRow returns the bits of one in which every field changes by the most that it can.
func longestRow(l *layout, change int32) int {
	row := slices.Repeat([]int32{change}, len(l.orders))
	longest := 0
	for busy := range 1 << slices.Index(l.busyOrders[:], 0) {
		longest = max(longest, len(bitsOf(func(w *bitWriter) { l.writeBusy(w, row, make([]int32, len(row)), busyFields(busy)) })))
	}
	return longest
}

// longestStart returns the most bits of a part's header and self.
func longestStart() int {
	const header = 8 + 6 + 48 + 1
	self := longestRow(&selfLayout, math.MinInt32) + longestAnimation()
	return header + self + longestRow(&armsLayout, math.MinInt32) + longestRow(&effectsLayout, math.MaxUint16)
}

func TestEveryPartFitsADatagram(t *testing.T) {
	const run, marks = 2 + 15, 5 + 6
	if bits := 8*partBytes - 1 + run + marks + longestRow(&bodyLayout, math.MinInt32) + longestAnimation(); bits > 8*transport.MaxDatagram {
		t.Errorf("a part can have %d bits", bits)
	}

	// Each body that is left out shifts where the parts end.
	s := uniformSnapshot(1, math.MinInt32)
	for id := range sim.BodyID(sim.MaxBodies) {
		for _, part := range split(s, nil, nil) {
			if len(part) > transport.MaxDatagram {
				t.Fatalf("a part has %d bytes", len(part))
			}
		}
		s.Present.Put(id, false)
	}
}

func TestStillBodiesCostNothing(t *testing.T) {
	base, s := uniformSnapshot(100, 77), uniformSnapshot(101, 77)
	s.Self.Seq++
	const header, self, end = 8 + 6 + 16 + 2 + 1, 15, 3
	const want = (header + self + end + 7) / 8
	if got := len(split(s, base, nil)[0]); got != want {
		t.Errorf("a full room at rest takes %d bytes, want %d", got, want)
	}
}

func TestBodiesThatStayHiddenCostNothingBetweenTheOthers(t *testing.T) {
	size := func(apart sim.BodyID) int {
		at := func(tick sim.Tick) *Snapshot {
			s := uniformSnapshot(tick, 77)
			s.Present = sim.BodySet{}
			for i := range sim.BodyID(16) {
				s.Present.Put(i*apart, true)
				s.Samples[i*apart].Pose.Pos[0] += int32(tick)
			}
			s.Hidden = span(0, sim.MaxBodies).Without(s.Present)
			return s
		}
		return len(split(at(107), at(100), at(98))[0])
	}
	together := size(1)
	scattered := size(12)
	if scattered != together {
		t.Errorf("bodies with hidden ones between them take %d bytes, and otherwise %d", scattered, together)
	}
}

func TestASteadyRunCostsTheSameAtAnySpeed(t *testing.T) {
	size := func(speed int32) int {
		at := func(tick sim.Tick) *Snapshot {
			s := running(tick, 8)
			pos := [3]int32{speed * int32(tick), -speed * int32(tick), speed * int32(tick)}
			s.Self.Body.Pos = pos
			for i := range s.Samples {
				s.Samples[i].Pose.Pos = pos
			}
			return s
		}
		return len(split(at(107), at(100), at(98))[0])
	}
	slow := size(1)
	fast := size(5000)
	if fast != slow {
		t.Errorf("a run takes %d bytes, and a crawl %d", fast, slow)
	}
}

func TestABaselineThatCannotBeNamedIsNotUsed(t *testing.T) {
	s := uniformSnapshot(100, 1)
	for _, age := range []sim.Tick{-1, 0, MaxBaselineAge + 1} {
		deliver(t, NewSnapshots(), s, uniformSnapshot(s.Tick-age, 2), nil)
	}
	for _, age := range []sim.Tick{9, 10, MaxBaselineAge + 1} {
		client := NewSnapshots()
		base := uniformSnapshot(s.Tick-10, 2)
		deliver(t, client, base, nil, nil)
		deliver(t, client, s, base, uniformSnapshot(s.Tick-age, 3))
	}
}
