package wire

import (
	"bytes"
	"errors"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// Each target checks that a parser gives one of its own errors, or else a
// message that survives being written and read again.

func seed(f *testing.F) vectors {
	all := loadVectors(f)
	for _, v := range all {
		for _, payload := range v.payloads(f) {
			f.Add(payload)
		}
	}
	return all
}

func refused(t *testing.T, err error) bool {
	if err != nil && !errors.Is(err, ErrMalformed) && !errors.Is(err, ErrUnknown) && !errors.Is(err, ErrStale) {
		t.Fatalf("an error of no known kind: %v", err)
	}
	return err != nil
}

const fuzzTick sim.Tick = 1 << 16

func FuzzParseUpd(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, datagram []byte) {
		u := &Upd{}
		if refused(t, ParseUpd(u, datagram, fuzzTick, nil)) {
			return
		}
		if len(u.Inputs) > MaxUpdInputs || len(u.Shots) > MaxUpdShots {
			t.Fatalf("%d inputs and %d shots", len(u.Inputs), len(u.Shots))
		}
		unseen := &Upd{}
		if err := ParseUpd(unseen, datagram, fuzzTick, func(sim.Life, sim.Round, message.Seq) int { return len(u.Inputs) / 2 }); err != nil {
			t.Fatalf("with half its inputs known: %v", err)
		}
		equal(t, u.Inputs[len(u.Inputs)/2:], unseen.Inputs)
		again := parseUpd(t, AppendUpd(nil, u), fuzzTick)
		left := len(u.Inputs) - len(again.Inputs) // out, to fit a datagram
		u.First += message.Seq(left)
		u.Inputs = u.Inputs[left:]
		equal(t, u, again)
	})
}

func FuzzParseEvent(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, payload []byte) {
		e, err := ParseEvent(payload, fuzzTick)
		if refused(t, err) {
			return
		}
		once := AppendEvent(nil, e) // compared as bytes, since a float may be NaN
		if twice := AppendEvent(nil, parseEvent(t, once, fuzzTick)); len(once) > len(payload) || !bytes.Equal(once, twice) {
			t.Fatalf("written as %x, and then as %x", once, twice)
		}
	})
}

func FuzzParseSync(f *testing.F) {
	base := seed(f).named(f, "sync-every-field").snapshot(f)
	prior := newGenerator(1).next(base, base.Tick-2, 8)
	f.Add(split(newGenerator(2).next(base, base.Tick+5, 8), base, prior)[0])
	f.Fuzz(func(t *testing.T, datagram []byte) {
		client := NewSnapshots()
		deliver(t, client, prior, nil, nil)
		deliver(t, client, base, nil, nil)
		part, err := client.Parse(datagram)
		if refused(t, err) {
			sameSnapshot(t, base, client.Whole(base.Tick))
			return
		}
		if s := part.Snapshot; s.Present.And(s.Hidden) != (sim.BodySet{}) {
			t.Fatalf("bodies are both present and hidden: %x", s.Present.And(s.Hidden))
		}
		deliver(t, NewSnapshots(), part.Snapshot, nil, nil)
	})
}

func FuzzParseEntities(f *testing.F) {
	all := loadVectors(f)
	v := all.named(f, "entities-every-field")
	_, game, _ := all.batch(f, v)
	f.Add(v.payloads(f)[0][1:])
	f.Add(all.named(f, "entities").payloads(f)[0][1:])
	f.Fuzz(func(t *testing.T, payload []byte) {
		const leastBits = 30 // of a removal

		var batch Batch
		if refused(t, ParseEntities(&batch, payload, game, maxParts)) {
			return
		}
		if len(batch.Entities) > 8*len(payload)/leastBits {
			t.Fatalf("%d bytes have %d entities", len(payload), len(batch.Entities))
		}
		for _, e := range batch.Entities {
			// Times that are further off than any real one are written as nearer.
			one := &Batch{Tick: batch.Tick, Entities: []ReceivedEntity{e}}
			once := parseBatch(t, writeBatch(t, one, game).AppendDatagram(nil)[1:], game)
			got := once.Entities[0]
			got.Since = e.Since
			got.Path.Start = e.Path.Start
			got.Path.Return = e.Path.Return
			if got != e {
				equal(t, e, got)
			}
		}
	})
}
