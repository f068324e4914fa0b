package wire

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// paced returns a snapshot with a random detail, less the bodies that this leaves out.
func paced(s *Snapshot, random *rand.Rand) *Snapshot {
	some := func() sim.BodySet {
		return s.Present.And(sim.BodySet{random.Uint64(), random.Uint64(), random.Uint64()})
	}
	p := *s
	p.Detail = history.Detail{Paced: true, Full: random.IntN(3) == 0, Far: some()}
	if p.Detail.Full {
		p.Detail.Farness = history.Farness{some(), some()}
	}
	p.Present = p.Present.Without(omitted(&p.Detail))
	return &p
}

func TestPacedSnapshotsRoundTripAgainstAnyBaseline(t *testing.T) {
	d := generator{rand.New(rand.NewPCG(1, 2))}
	client := NewSnapshots()
	whole := &Snapshot{}
	sent := []*Snapshot{nil, nil}
	for tick := range sim.Tick(60) {
		whole = d.next(whole, tick+1, sim.MaxBodies)
		s := whole
		if d.IntN(4) > 0 {
			s = paced(whole, d.Rand)
		}
		base := 1 + d.IntN(len(sent)-1)
		deliver(t, client, s, sent[base], sent[d.IntN(base)])
		sent = append(sent, s)
	}
}

func TestTheLongestDetailLeavesRoomForABody(t *testing.T) {
	longest := 0
	for step := 1; step < 8; step++ {
		var set sim.BodySet
		for id := step - 1; id < sim.MaxBodies; id += step {
			set.Put(sim.BodyID(id), true)
		}
		detail := history.Detail{Full: true, Far: set, Farness: history.Farness{set, set}}
		longest = max(longest, len(bitsOf(func(w *bitWriter) { writeDetail(w, &detail, &history.Detail{}) })))
	}
	if bits := longestStart() + longest; bits >= 8*partBytes {
		t.Errorf("a part can have %d bits before its first body", bits)
	}
}

func TestASetWithAnIdTooLargeIsMalformed(t *testing.T) {
	for id, want := range map[uint32]error{sim.MaxBodies - 1: nil, sim.MaxBodies: ErrMalformed} {
		w := bitWriter{buf: []byte{typePacedSync}}
		w.write(1, 6+48)
		w.golomb(1, 0) // first
		w.flag(false)
		w.golomb(1, 0)
		w.golomb(id, skipOrder)
		w.mark(endOfSnapshot)
		if _, err := NewSnapshots().Parse(w.finish()); !errors.Is(err, want) {
			t.Errorf("id %d: got %v, want %v", id, err, want)
		}
	}
}
