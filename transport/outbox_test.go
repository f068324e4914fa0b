package transport

import (
	"sync/atomic"
	"testing"
	"time"
)

func TestOutboxRefusesAtEitherBound(t *testing.T) {
	var departed atomic.Uint64
	o := &outbox{departed: &departed}
	start := time.Now()
	want := func(after time.Duration, want bool, why string) {
		t.Helper()
		if got := o.put(start.Add(after), nil); got != want {
			t.Fatalf("%s: admitted = %v, want %v", why, got, want)
		}
	}
	depart := func(n uint64) { departed.Add(n) }

	for range maxWaitingDatagrams {
		want(0, true, "a burst")
	}
	want(0, false, "too many wait")
	depart(maxWaitingDatagrams - 1)
	want(maxDatagramWait, true, "the oldest has just reached its limit")
	want(maxDatagramWait+1, false, "the oldest has waited too long")
	depart(1)
	want(maxDatagramWait+1, true, "the oldest has left")
	depart(2)
	want(time.Hour, true, "nothing waits")
}

func TestOutboxHandsOverEachDatagramOnceAndInOrder(t *testing.T) {
	o := &outbox{departed: new(atomic.Uint64)}
	o.put(time.Now(), []byte("a"))
	o.put(time.Now(), nil)
	first := o.take()
	o.put(time.Now(), []byte("bc"))
	if got := string(first) + "|" + string(o.take()) + "|" + string(o.take()); got != "\x00\x01a\x00\x00|\x00\x02bc|" {
		t.Errorf("took %q", got)
	}
}
