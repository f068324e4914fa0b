package jsonwire_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hindsight/hindsight/transport/jsonwire"
)

// rejoin splits a payload, and returns what a Joiner makes of the pieces coming twice, last first.
func rejoin(t *testing.T, payload []byte) (joined [][]byte) {
	t.Helper()
	datagrams := jsonwire.Split(payload, jsonwire.Host, 1<<53)
	if len(payload) <= jsonwire.MaxDatagram {
		return datagrams
	}
	var j jsonwire.Joiner
	for _, datagram := range slices.Backward(slices.Concat(datagrams, datagrams)) {
		m, _, err := jsonwire.Parse(datagram)
		if err != nil || len(datagram) > jsonwire.MaxDatagram {
			t.Fatalf("a datagram of %d bytes: %v", len(datagram), err)
		}
		if whole, err := j.Add(m.(jsonwire.Frag)); err != nil {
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
		payload := jsonwire.Append(nil, jsonwire.Hello{Name: text}, "", 0)
		if !utf8.Valid(payload) {
			t.Fatalf("%q is not UTF-8", payload)
		}
		payload = payload[:min(len(payload), jsonwire.MaxMessage)]
		if !utf8.Valid(payload) {
			t.Skip("the cut fell within a character")
		}
		if joined := rejoin(t, payload); len(joined) != 1 || !bytes.Equal(joined[0], payload) {
			t.Errorf("%q became %q", payload, joined)
		}
	})
}

func TestTheLargestVoiceFrameCanBeRelayed(t *testing.T) {
	voice := jsonwire.Voice{From: strings.Repeat("<", jsonwire.MaxID), Data: strings.Repeat("A", jsonwire.MaxVoice)}
	payload := jsonwire.Append(nil, voice, jsonwire.Host, -1<<53)
	if joined := rejoin(t, payload); len(joined) != 1 || !bytes.Equal(joined[0], payload) {
		t.Errorf("%d bytes became %q", len(payload), joined)
	}
}

func TestJoinerKeepsSixteenMessages(t *testing.T) {
	for others, want := range map[int64]string{15: "ab", 16: ""} {
		var j jsonwire.Joiner
		for id := range others + 1 {
			if whole, err := j.Add(jsonwire.Frag{ID: id, Count: 2, Text: "a"}); whole != nil || err != nil {
				t.Fatalf("half a message gives %q, %v", whole, err)
			}
		}
		if whole, _ := j.Add(jsonwire.Frag{Index: 1, Count: 2, Text: "b"}); string(whole) != want {
			t.Errorf("after %d others the message is %q", others, whole)
		}
	}
}

func TestJoinerRefusesImpossiblePieces(t *testing.T) {
	long := strings.Repeat("x", jsonwire.MaxMessage)
	var j jsonwire.Joiner
	for _, c := range []struct {
		jsonwire.Frag
		err error
	}{
		{jsonwire.Frag{}, jsonwire.ErrMalformed},
		{jsonwire.Frag{Index: -1, Count: 2}, jsonwire.ErrMalformed},
		{jsonwire.Frag{Index: 2, Count: 2}, jsonwire.ErrMalformed},
		{jsonwire.Frag{Index: 15, Count: 16}, nil},
		{jsonwire.Frag{Count: 17}, jsonwire.ErrTooLarge},
		{jsonwire.Frag{Count: 2, Text: long}, nil},
		{jsonwire.Frag{Index: 1, Count: 2, Text: "x"}, jsonwire.ErrTooLarge},
	} {
		if whole, err := j.Add(c.Frag); whole != nil || !errors.Is(err, c.err) {
			t.Errorf("piece %d of %d gives %.20q, %v", c.Index, c.Count, whole, err)
		}
	}
}

func FuzzJoiner(f *testing.F) {
	f.Add([]byte{1, 0, 2, 200, 1, 1, 2, 200, 1, 1, 2, 9})
	f.Fuzz(func(t *testing.T, script []byte) {
		var j jsonwire.Joiner
		for ; len(script) >= 4; script = script[4:] {
			piece := jsonwire.Frag{ID: int64(script[0]), Index: int64(int8(script[1])), Count: int64(int8(script[2])), Text: strings.Repeat("x", 16*int(script[3]))}
			if whole, err := j.Add(piece); len(whole) > jsonwire.MaxMessage || whole != nil && err != nil {
				t.Fatalf("%d bytes, and %v", len(whole), err)
			}
			if again, _ := j.Add(piece); again != nil {
				t.Fatalf("a copy of %+v completes a message", piece)
			}
		}
	})
}
