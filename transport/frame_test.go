package transport

import (
	"bytes"
	"io"
	"strings"
	"testing"
)

func readFrames(stream io.Reader) (payloads []string, err error) {
	for r := newFrameReader(stream); ; {
		payload, err := r.next()
		if err != nil {
			return payloads, err
		}
		payloads = append(payloads, string(payload))
	}
}

func TestFrameBytes(t *testing.T) {
	payload := strings.Repeat("x", 0x0102)
	if got := appendFrame(nil, []byte(payload)); string(got) != "\x01\x02"+payload {
		t.Errorf("the frame starts with % x, want 01 02 78", got[:3])
	}
}

func TestFramesCutAtEveryByte(t *testing.T) {
	events := []string{"hello", "", strings.Repeat("x", 300), "goodbye"}
	var stream []byte
	boundaries := map[int]bool{0: true}
	for _, e := range events {
		stream = appendFrame(stream, []byte(e))
		boundaries[len(stream)] = true
	}

	whole := -1 // events before the cut
	for cut := range len(stream) + 1 {
		got, err := readFrames(io.MultiReader(bytes.NewReader(stream[:cut]), bytes.NewReader(stream[cut:])))
		wantMessages(t, got, events)
		wantError(t, "a stream in two pieces", err, io.EOF)

		want := ErrTruncated
		if boundaries[cut] {
			want = io.EOF
			whole++
		}
		got, err = readFrames(bytes.NewReader(stream[:cut]))
		wantMessages(t, got, events[:whole])
		wantError(t, "a stream that ends at the cut", err, want)
	}
}
