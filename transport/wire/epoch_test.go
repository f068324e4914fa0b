package wire

import (
	"bytes"
	"testing"
)

func TestADatagramOpensOnlyInItsOwnEpoch(t *testing.T) {
	var scratch []byte
	plain := []byte{typeEffects, 0xff}
	sent := Epoch(0)
	for range 40 {
		stamped := bytes.Clone(plain)
		sent.Stamp(stamped)
		before := bytes.Clone(stamped)
		if opened, current := sent.Open(stamped, &scratch); !current || !bytes.Equal(opened, plain) || !bytes.Equal(stamped, before) {
			t.Fatalf("in epoch %d, %x opened as %x", sent, before, opened)
		}
		later := sent
		for range 14 {
			later = later.Next()
			if _, current := later.Open(stamped, &scratch); current {
				t.Fatalf("a datagram of epoch %d opened in %d", sent, later)
			}
		}
		if _, current := later.Open([]byte{typeVoice, 0, 0, 0}, &scratch); !current {
			t.Fatalf("speech was dropped in epoch %d", later)
		}
		sent = sent.Next()
	}
}
