package wire

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
)

// checkKillcamVector holds a vector of a killcam, or of its ack, against the codec in both directions.
func checkKillcamVector(t *testing.T, v vector, encodes func(...[]byte)) {
	if v.Message == "killcamAck" {
		var ack KillcamAck
		decode(t, v.Value, &ack)
		encodes(AppendKillcamAck(nil, ack))
		parsed, _ := ParseKillcamAck(v.payloads(t)[0])
		equal(t, ack, parsed)
		return
	}
	k := v.killcam(t)
	encodes(AppendKillcamPart(nil, 7, AppendKillcam(nil, k), 0))
	joined, err := new(KillcamJoiner).Add(v.payloads(t)[0])
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := ParseKillcam(joined)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, k, parsed)
}

func (v vector) killcam(t testing.TB) *Killcam {
	var value struct {
		Killcam
		Frames []struct {
			Tick   sim.Tick
			Bodies map[sim.BodyID]history.Sample
		}
		Shots []string // the names of vectors
	}
	decode(t, v.Value, &value)
	k := &value.Killcam
	for _, given := range value.Frames {
		frame := history.Frame{Tick: given.Tick, Samples: make([]history.Sample, max(k.Killer, k.Victim)+1)}
		for id, sample := range given.Bodies {
			frame.Present.Put(id, true)
			frame.Samples[id] = sample
		}
		k.Frames = append(k.Frames, frame)
	}
	for _, name := range value.Shots {
		k.Shots = append(k.Shots, loadVectors(t).named(t, name).payloads(t)[0])
	}
	return k
}

func TestAKillcamCutShortIsMalformed(t *testing.T) {
	whole := AppendKillcam(nil, loadVectors(t).named(t, "killcam").killcam(t))
	for size := range whole {
		if _, err := ParseKillcam(whole[:size]); !errors.Is(err, ErrMalformed) {
			t.Fatalf("%d of %d bytes give %v", size, len(whole), err)
		}
	}
}

func TestKillcamPartsJoinInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var j KillcamJoiner
	for i, size := range []int{1, killcamPartBytes, killcamPartBytes + 1, MaxKillcamBytes} {
		number := uint8(254 + i) // which wraps
		killcam := make([]byte, size)
		for k := range killcam {
			killcam[k] = byte(random.Uint32())
		}
		var joined [][]byte
		for _, index := range random.Perm(2 * KillcamParts(size)) { // each twice
			whole, _ := j.Add(AppendKillcamPart(nil, number, killcam, index/2))
			if whole != nil {
				joined = append(joined, whole)
			}
			if older, err := j.Add(AppendKillcamPart(nil, number-1, []byte{1}, 0)); older != nil || err != nil {
				t.Fatalf("a part of an older killcam gives %v and %v", older, err)
			}
		}
		equal(t, [][]byte{killcam}, joined)
		equal(t, KillcamAck{Number: number, Parts: uint32(uint64(1)<<KillcamParts(size) - 1)}, j.Ack())
	}
	for _, bad := range [][]byte{{typeKillcam, 9, 0, 1}, {typeKillcam, 9, 1, 1, 0}, {typeKillcam, 9, 32, 33, 0}, {typeKillcam, 9, 0, 2, 0}} {
		if _, err := j.Add(bad); !errors.Is(err, ErrMalformed) {
			t.Errorf("%v gives %v", bad, err)
		}
	}
}

func FuzzKillcam(f *testing.F) {
	f.Add(AppendKillcam(nil, loadVectors(f).named(f, "killcam").killcam(f)))
	f.Fuzz(func(t *testing.T, payload []byte) {
		k, err := ParseKillcam(payload)
		if err != nil {
			return
		}
		again, err := ParseKillcam(AppendKillcam(nil, k))
		if err != nil || len(again.Frames) != len(k.Frames) {
			t.Errorf("written again, it gives %v", err)
		}
	})
}
