package wire

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// largeSnapshot returns a client that has a baseline, and a later snapshot of 128 ids
// that takes several datagrams.
func largeSnapshot(t testingT, seed uint64) (client *Snapshots, s, base *Snapshot) {
	d := newGenerator(seed)
	base = d.next(&Snapshot{}, 65530, sim.MaxBodies)
	client = NewSnapshots()
	deliver(t, client, base, nil, nil)
	return client, d.next(d.next(base, 65535, sim.MaxBodies), 65540, sim.MaxBodies), base
}

func TestPartsArriveInAnyOrderLostOrRepeated(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		client, s, base := largeSnapshot(t, rapid.Uint64().Draw(t, "seed"))
		if rapid.Bool().Draw(t, "keyframe") {
			base = nil
		}
		parts := split(s, base, nil)
		arrived := map[int]bool{}
		if len(parts) < 2 {
			t.Fatalf("the snapshot is not split")
		}
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(parts)-1), 1, 20).Draw(t, "arrivals") {
			part, err := client.Parse(parts[i])
			if arrived[i] {
				if !errors.Is(err, ErrStale) {
					t.Fatalf("part %d again: got %v", i, err)
				}
				continue
			}
			arrived[i] = true
			whole := len(arrived) == len(parts)
			if err != nil || part.Self != (i == 0) || part.Whole != whole || (client.Whole(s.Tick) != nil) != whole {
				t.Fatalf("part %d, with %d of %d: self %v, whole %v, %v", i, len(arrived), len(parts), part.Self, part.Whole, err)
			}
			if whole {
				sameSnapshot(t, s, part.Snapshot)
			}
		}
	})
}

func TestEachPartDecodesAlone(t *testing.T) {
	_, s, base := largeSnapshot(t, 1)
	for first := 0; first < sim.MaxBodies; {
		datagram, next := new(SyncWriter).Append(nil, s, base, nil, first)
		want := *s
		for id := range sim.BodyID(sim.MaxBodies) {
			if int(id) < first || int(id) >= next {
				want.Present.Put(id, false)
				want.Hidden.Put(id, false)
			}
		}
		if first > 0 {
			want.Self = Self{}
		}
		client, _, _ := largeSnapshot(t, 1)
		part, err := client.Parse(datagram)
		if err != nil {
			t.Fatal(err)
		}
		sameSnapshot(t, &want, part.Snapshot)
		first = next
	}
}

// The server sends against the last snapshot that the client has acknowledged,
// over a link that loses, repeats and reorders, and is down for a while.
func TestAStreamOfSnapshotsSurvivesABadLink(t *testing.T) {
	const start, ticks = 65480, 200
	d := newGenerator(7)
	client := NewSnapshots()
	sent := map[sim.Tick]*Snapshot{start: {}}
	var inFlight [][]byte
	var acked, ackedBefore sim.Tick
	whole := 0
	for tick := sim.Tick(start + 1); tick <= start+ticks; tick++ {
		sent[tick] = d.next(sent[tick-1], tick, 64)
		for _, part := range split(sent[tick], sent[acked], sent[ackedBefore]) {
			if down := tick > start+80 && tick < start+150; !down && d.IntN(10) > 0 {
				inFlight = append(inFlight, slices.Repeat([][]byte{part}, 1+d.IntN(2))...)
			}
		}
		for len(inFlight) > 10 {
			i := d.IntN(len(inFlight))
			part, err := client.Parse(inFlight[i])
			inFlight = slices.Delete(inFlight, i, i+1)
			if err != nil && !errors.Is(err, ErrStale) {
				t.Fatal(err)
			}
			if part.Whole {
				sameSnapshot(t, sent[part.Snapshot.Tick], part.Snapshot)
				whole++
				if part.Snapshot.Tick > acked {
					acked, ackedBefore = part.Snapshot.Tick, acked
				}
			}
		}
	}
	if whole < ticks/3 || acked < start+ticks-20 {
		t.Errorf("%d snapshots became whole, the last of tick %d", whole, acked)
	}
}

func bare(tick sim.Tick) *Snapshot {
	return &Snapshot{Frame: history.Frame{Tick: tick}}
}

func TestWhatIsTooOldOrHasNoBaselineIsStale(t *testing.T) {
	client := NewSnapshots()
	deliver(t, client, bare(874), nil, nil)
	deliver(t, client, bare(1000), nil, nil)
	deliver(t, client, bare(937), bare(874), nil) // as late, and against as old a baseline, as can be

	crowded := uniformSnapshot(990, -1<<31)
	if _, err := client.Parse(split(crowded, nil, nil)[0]); err != nil {
		t.Fatal(err)
	}
	for name, datagram := range map[string][]byte{
		"64 ticks late":          split(bare(936), nil, nil)[0],
		"its baseline is lost":   split(bare(1001), bare(999), nil)[0],
		"its prior is lost":      split(bare(1001), bare(1000), bare(999))[0],
		"its baseline is a part": split(bare(1001), crowded, nil)[0],
	} {
		if _, err := client.Parse(datagram); !errors.Is(err, ErrStale) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAKeyframeEndsASilenceOfAnyLength(t *testing.T) {
	client := NewSnapshots()
	for _, tick := range []sim.Tick{5, 5 + 1<<15, 5 + 1<<16, 5 + 1<<40} {
		deliver(t, client, bare(tick), nil, nil)
		deliver(t, client, bare(tick+1), bare(tick), nil)
	}
}

func TestASyncCutShortIsMalformedAndLeavesNoTrace(t *testing.T) {
	for _, keyframe := range []bool{false, true} {
		client, s, base := largeSnapshot(t, 2)
		if keyframe {
			base = nil
		}
		parts := split(s, base, nil)
		for _, datagram := range [][]byte{parts[0], parts[len(parts)-1]} {
			for size := range datagram {
				if _, err := client.Parse(datagram[:size]); !errors.Is(err, ErrMalformed) {
					t.Fatalf("at %d of %d bytes: got %v", size, len(datagram), err)
				}
			}
		}
		deliver(t, client, s, base, nil)
	}
}

func TestSyncSkipsUnknownSections(t *testing.T) {
	client, s, base := largeSnapshot(t, 3)
	for _, datagram := range split(s, base, nil) {
		if _, err := client.Parse(slices.Concat(datagram, laterSections[:len(laterSections)-1])); !errors.Is(err, ErrMalformed) {
			t.Fatalf("with a section cut short: got %v", err)
		}
		if _, err := client.Parse(slices.Concat(datagram, laterSections)); err != nil {
			t.Fatal(err)
		}
	}
	sameSnapshot(t, s, client.Whole(s.Tick))
}

func TestSyncRefuses(t *testing.T) {
	keyframe := func(first uint32, marks ...int) []byte {
		w := bitWriter{buf: []byte{typeSync}}
		w.write(50, 6+48)
		w.golomb(first, 0)
		for _, mark := range marks {
			w.mark(mark)
		}
		return w.finish()
	}
	delta := func(age uint64, gap, more uint32) []byte {
		w := bitWriter{buf: []byte{typeSync}}
		w.write(age<<16|100, 6+16)
		w.golomb(gap, gapOrder)
		w.golomb(184, 0)
		w.mark(bodiesUnchanged)
		w.golomb(more, 0)
		w.mark(endOfSnapshot)
		return w.finish()
	}
	for name, c := range map[string]struct {
		datagram []byte
		want     error
	}{
		"a run to id 191":    {delta(60, 3, 7), nil},
		"a run to id 192":    {delta(60, 3, 8), ErrMalformed},
		"a prior of age 64":  {delta(60, 4, 7), ErrMalformed},
		"the last id alone":  {keyframe(191, bodyHidden, endOfSnapshot), nil},
		"a mark for id 192":  {keyframe(191, bodyHidden, bodyHidden, endOfSnapshot), ErrMalformed},
		"a part from id 192": {keyframe(192, endOfSnapshot), ErrMalformed},
		"no next body":       {keyframe(5, nextBody, endOfSnapshot), ErrMalformed},
		"a part of no ids":   {keyframe(5, endOfPart), ErrMalformed},
		"an upd":             {AppendUpd(nil, &Upd{}), ErrUnknown},
	} {
		client := NewSnapshots()
		for _, tick := range []sim.Tick{36, 37, 40} {
			deliver(t, client, bare(tick), nil, nil)
		}
		if _, err := client.Parse(c.datagram); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}
