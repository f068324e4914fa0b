package wire

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// job is one use of the codec, repeated as in a match. It returns the bytes
// that it handled.
type job struct {
	name string
	run  func() int
}

func jobs(t testing.TB) []job {
	all := slices.Concat(updJobs(t), batchJobs(t), syncJobs(t, 16), syncJobs(t, sim.MaxBodies))
	for _, v := range loadVectors(t) {
		if !slices.Contains([]string{"upd", "sync", "voice", "entities", "killcam", "killcamAck", "effects"}, v.Message) {
			e := v.event(t)
			buf := []byte(nil)
			all = append(all, job{"AppendEvent/" + v.Name, func() int {
				buf = AppendEvent(buf[:0], e)
				return len(buf)
			}})
		}
	}
	return all
}

// updJobs has a player run, turn and fire once, with 12 inputs unacknowledged.
func updJobs(t testing.TB) []job {
	u := &Upd{Life: 1, Round: 1, Ack: 5000, First: 900, Shots: []message.Fire{{Shot: 7}}}
	for i := range sim.Tick(12) {
		u.Inputs = append(u.Inputs, message.Input{
			Input: sim.Input{Forward: sim.FullAxis, Aim: geom.Aim{Yaw: geom.Degrees(float64(i) / 2), Pitch: geom.Degrees(float64(i) / 8)}},
			Shots: 7, View: history.View{From: 4985 + i, To: 4986 + i, Fraction: sim.Fraction(17 * i)},
		})
	}
	buf := AppendUpd(nil, u)
	parsed := &Upd{}
	parse := func(known int) func() int {
		return func() int {
			if err := ParseUpd(parsed, buf, 5010, func(sim.Life, sim.Round, message.Seq) int { return known }); err != nil {
				t.Fatal(err)
			}
			return len(buf)
		}
	}
	return []job{
		{"AppendUpd", func() int {
			buf = AppendUpd(buf[:0], u)
			return len(buf)
		}},
		{"ParseUpd/all-new", parse(0)},
		{"ParseUpd/one-new", parse(len(u.Inputs) - 1)},
	}
}

// batchJobs fill a batch with the largest entities, until one does not fit.
func batchJobs(t testing.TB) []job {
	game, e := largestEntity(1 << 40)
	var w BatchWriter
	var buf []byte
	write := func() int {
		w.Begin(1, 1<<40, 0)
		for fits := true; fits; {
			fits = w.Add(&e, game.FieldsOf(e.Kind), sim.SeenByOwner)
		}
		buf = w.AppendDatagram(buf[:0])
		return len(buf)
	}
	write()
	var batch Batch
	return []job{{"BatchWriter", write}, {"ParseEntities", func() int {
		if err := ParseEntities(&batch, buf[1:], game, maxParts); err != nil {
			t.Fatal(err)
		}
		return len(buf)
	}}}
}

// running returns a room whose bodies all run and turn, at 256 steps to the metre.
func running(tick sim.Tick, bodies int) *Snapshot {
	s := bare(tick)
	n := int32(tick)
	s.Self = Self{Seq: message.Seq(tick), Body: sim.PackedBody{Pos: [3]int32{300 * n, 180 * n}, Aim: [2]int32{90 * n}}}
	for id := range int32(bodies) {
		s.Present.Put(sim.BodyID(id), true)
		s.Samples = append(s.Samples, history.Sample{
			Looks: history.Looks{Status: sim.Status{Health: 100}, Grounded: true},
			Pose:  sim.PackedPose{Pos: [3]int32{19*n + 99*id, -11*n - 77*id}, Aim: [2]int32{6*n + id, n}, Facing: [3]int32{n}},
		})
	}
	return s
}

// syncJobs sends snapshots against a baseline 10 ticks old, and as keyframes. The first
// receiver of a tick has its rows coded, and each further one has them copied.
func syncJobs(t testing.TB, bodies int) (jobs []job) {
	s := running(110, bodies)
	base := running(100, bodies)
	prior := running(99, bodies)
	for _, c := range []struct {
		name string
		base *Snapshot
	}{{"delta", base}, {"keyframe", nil}} {
		name := fmt.Sprintf("%s/%d", c.name, bodies)
		buf := []byte(nil)
		parts := split(s, c.base, prior)
		client := NewSnapshots()
		deliver(t, client, prior, nil, nil)
		deliver(t, client, base, nil, nil)
		var sw SyncWriter
		write := func() (size int) {
			for first := 0; first < sim.MaxBodies; size += len(buf) {
				buf, first = sw.Append(buf[:0], s, c.base, prior, first)
			}
			return size
		}
		jobs = append(jobs, job{"SyncWriter/first/" + name, func() int {
			sw.rows.tick = 0 // so that the tick is new again
			return write()
		}}, job{"SyncWriter/further/" + name, write}, job{"ParseSync/" + name, func() (size int) {
			client.ring.Put(s.Tick - 2*(MaxBaselineAge+1)) // the slot's last user, so that s is new again
			for _, part := range parts {
				if _, err := client.Parse(part); err != nil {
					t.Fatal(err)
				}
				size += len(part)
			}
			return size
		}})
	}
	return jobs
}

func TestTheCodecAllocatesNothingInASteadyState(t *testing.T) {
	for _, job := range jobs(t) {
		if allocs := testing.AllocsPerRun(20, func() { job.run() }); allocs != 0 {
			t.Errorf("%s allocates %v times", job.name, allocs)
		}
	}
}

func BenchmarkCodec(b *testing.B) {
	for _, job := range jobs(b) {
		b.Run(job.name, func(b *testing.B) {
			b.ReportAllocs()
			size := 0
			for b.Loop() {
				size = job.run()
			}
			b.ReportMetric(float64(size), "bytes")
		})
	}
}
