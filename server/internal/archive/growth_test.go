package archive

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestALogThatGrowsForgetsNothingUntilItsLimit(t *testing.T) {
	const mostEvents, mostBytes, window = 256, 1 << 16, 100
	random := rand.New(rand.NewPCG(1, 2))
	log := NewLog[int](2, 16)
	var added [][]byte
	add := func() {
		event := bytes.Repeat([]byte{byte(len(added))}, 1+random.IntN(200))
		log.Grow(len(event), mostEvents, mostBytes)
		log.Add(len(added), event)
		added = append(added, event)
	}
	for range 2000 {
		if log.Len() == window {
			log.Pop()
		}
		add()
		if log.Len() != min(len(added), window) {
			t.Fatalf("it has %d of %d events", log.Len(), len(added))
		}
		for i := range log.Len() {
			if number, event := log.At(i); !bytes.Equal(event, added[*number]) {
				t.Fatalf("event %d is %v", *number, event)
			}
		}
	}
	if len(log.bytes) > mostBytes/4 {
		t.Errorf("it has grown to %d bytes", len(log.bytes))
	}
	for range 2000 {
		add()
	}
	if log.Len() != mostEvents || len(log.bytes) > mostBytes {
		t.Errorf("it has %d events in %d bytes", log.Len(), len(log.bytes))
	}
}
