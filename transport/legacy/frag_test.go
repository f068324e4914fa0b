package legacy_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hindsight/hindsight/transport/legacy"
)

// rejoin splits a payload, and returns what a Joiner makes of the pieces coming twice, last first.
func rejoin(t *testing.T, payload []byte) (joined [][]byte) {
	t.Helper()
	datagrams := legacy.Split(payload, legacy.Host, 1<<53)
	if len(payload) <= legacy.MaxDatagram {
		return datagrams
	}
	var j legacy.Joiner
	for _, datagram := range slices.Backward(slices.Concat(datagrams, datagrams)) {
		m, _, err := legacy.Parse(datagram)
		if err != nil || len(datagram) > legacy.MaxDatagram {
			t.Fatalf("a datagram of %d bytes: %v", len(datagram), err)
		}
		if whole, err := j.Add(m.(legacy.Frag)); err != nil {
			t.Fatal(err)
		} else if whole != nil {
			joined = append(joined, whole)
		}
	}
	return joined
}

func FuzzSplit(f *testing.F) {
	for _, unit := range []string{"A", `"`, "机", "😀x", "\u2028<"} {
		for _, size := range []int{1000, 1001, 1760, 3000} {
			f.Add(strings.Repeat(unit, size/len(unit)))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		payload := legacy.Append(nil, legacy.Hello{Name: text}, "", 0)
		if !utf8.Valid(payload) {
			t.Fatalf("%q is not UTF-8", payload)
		}
		if payload = payload[:min(len(payload), legacy.MaxMessage)]; !utf8.Valid(payload) {
			t.Skip("the cut fell within a character")
		}
		if joined := rejoin(t, payload); len(joined) != 1 || !bytes.Equal(joined[0], payload) {
			t.Errorf("%q became %q", payload, joined)
		}
	})
}

func TestTheLargestVoiceFrameCanBeRelayed(t *testing.T) {
	voice := legacy.Voice{From: strings.Repeat("<", legacy.MaxID), Data: strings.Repeat("A", legacy.MaxVoice)}
	payload := legacy.Append(nil, voice, legacy.Host, -1<<53)
	if joined := rejoin(t, payload); len(joined) != 1 || !bytes.Equal(joined[0], payload) {
		t.Errorf("%d bytes became %q", len(payload), joined)
	}
}

func TestJoinerKeepsSixteenMessages(t *testing.T) {
	for others, want := range map[int64]string{15: "ab", 16: ""} {
		var j legacy.Joiner
		for id := range others + 1 {
			if whole, err := j.Add(legacy.Frag{ID: id, Count: 2, Text: "a"}); whole != nil || err != nil {
				t.Fatalf("half a message gives %q, %v", whole, err)
			}
		}
		if whole, _ := j.Add(legacy.Frag{Index: 1, Count: 2, Text: "b"}); string(whole) != want {
			t.Errorf("after %d others the message is %q", others, whole)
		}
	}
}

func TestJoinerRefusesImpossiblePieces(t *testing.T) {
	long := strings.Repeat("x", legacy.MaxMessage)
	var j legacy.Joiner
	for _, c := range []struct {
		legacy.Frag
		err error
	}{
		{legacy.Frag{}, legacy.ErrMalformed},
		{legacy.Frag{Index: -1, Count: 2}, legacy.ErrMalformed},
		{legacy.Frag{Index: 2, Count: 2}, legacy.ErrMalformed},
		{legacy.Frag{Index: 15, Count: 16}, nil},
		{legacy.Frag{Count: 17}, legacy.ErrTooLarge},
		{legacy.Frag{Count: 2, Text: long}, nil},
		{legacy.Frag{Index: 1, Count: 2, Text: "x"}, legacy.ErrTooLarge},
	} {
		if whole, err := j.Add(c.Frag); whole != nil || !errors.Is(err, c.err) {
			t.Errorf("piece %d of %d gives %.20q, %v", c.Index, c.Count, whole, err)
		}
	}
}

func FuzzJoiner(f *testing.F) {
	f.Add([]byte{1, 0, 2, 200, 1, 1, 2, 200, 1, 1, 2, 9})
	f.Fuzz(func(t *testing.T, script []byte) {
		var j legacy.Joiner
		for ; len(script) >= 4; script = script[4:] {
			piece := legacy.Frag{ID: int64(script[0]), Index: int64(int8(script[1])), Count: int64(int8(script[2])), Text: strings.Repeat("x", 16*int(script[3]))}
			if whole, err := j.Add(piece); len(whole) > legacy.MaxMessage || whole != nil && err != nil {
				t.Fatalf("%d bytes, and %v", len(whole), err)
			}
			if again, _ := j.Add(piece); again != nil {
				t.Fatalf("a copy of %+v completes a message", piece)
			}
		}
	})
}
