package wire

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// shownTo returns a snapshot with some bodies withheld, as one player gets it.
func shownTo(d generator, s *Snapshot) *Snapshot {
	if s == nil {
		return nil
	}
	own := *s
	for range 3 {
		id := sim.BodyID(d.IntN(max(s.Present.End(), 1)))
		own.Present.Put(id, false)
		own.Hidden.Put(id, d.IntN(2) == 0)
	}
	return &own
}

func TestASyncWriterGivesTheBytesOfThePlainWay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := newGenerator(rapid.Uint64().Draw(t, "seed"))
		bodies := roomSizes.Draw(t, "bodies")
		s := &Snapshot{Frame: history.Frame{Tick: clocks.Draw(t, "start")}}
		baselines := []*Snapshot{nil}
		var shared SyncWriter
		for range 4 {
			s = d.next(s, s.Tick+sim.Tick(rapid.IntRange(1, 24).Draw(t, "ticks")), bodies)
			for receiver := range 4 {
				earlier := func(name string) *Snapshot { return shownTo(d, rapid.SampledFrom(baselines).Draw(t, name)) }
				own := shownTo(d, s)
				base := earlier("baseline")
				prior := earlier("prior")
				for first := 0; first < sim.MaxBodies; {
					want, next := plainSync(own, baselineOf(s.Tick, base, prior), first)
					if got, gotNext := shared.Append([]byte{7}, own, base, prior, first); !bytes.Equal(got[1:], want) || gotNext != next {
						t.Fatalf("receiver %d, from body %d: got %x up to %d, want %x up to %d", receiver, first, got[1:], gotNext, want, next)
					}
					first = next
				}
			}
			baselines = append(baselines, s)
		}
	})
}
