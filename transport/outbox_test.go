package transport

import (
	"testing"
	"time"
)

func TestOutboxRefusesAtEitherBound(t *testing.T) {
	var o outbox
	start := time.Now()
	want := func(after time.Duration, want bool, why string) {
		t.Helper()
		if got := o.put(start.Add(after), nil); got != want {
			t.Fatalf("%s: admitted = %v, want %v", why, got, want)
		}
	}

	for range maxWaitingDatagrams {
		want(0, true, "a burst")
	}
	want(0, false, "too many wait")
	o.take()
	want(0, false, "those that QUIC has been given still wait")
	o.departed()
	want(0, true, "the burst has left")
	o.take()
	want(maxDatagramWait, true, "the oldest has just reached its limit")
	want(maxDatagramWait+1, false, "the oldest has waited too long")
	o.departed()
	want(maxDatagramWait+1, true, "the oldest has left")
	want(maxDatagramWait*2+1, false, "one that was not taken has waited too long")
	o.take()
	o.departed()
	want(time.Hour, true, "nothing waits")
}

func TestOutboxHandsOverEachDatagramOnceAndInOrder(t *testing.T) {
	var o outbox
	o.put(time.Now(), []byte("a"))
	o.put(time.Now(), nil)
	first := o.take()
	o.put(time.Now(), []byte("bc"))
	got := string(first.frames)
	for range 2 {
		o.departed()
		got += "|" + string(o.take().frames)
	}
	if got != "\x00\x01a\x00\x00|\x00\x02bc|" {
		t.Errorf("took %q", got)
	}
}
