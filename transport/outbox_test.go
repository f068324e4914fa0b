package transport

import (
	"sync/atomic"
	"testing"
	"time"
)

func TestOutboxRefusesAtEitherBound(t *testing.T) {
	var departed atomic.Uint64
	o, start := newOutbox(&departed), time.Now()
	want := func(after time.Duration, want bool, why string) {
		t.Helper()
		if got := o.put(start.Add(after), nil); got != want {
			t.Fatalf("%s: admitted = %v, want %v", why, got, want)
		}
	}
	depart := func(n int) {
		for range n {
			<-o.ready
			departed.Add(1)
		}
	}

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

// The session is not running, so every allocation would be the caller's.
func TestSendAndPollDoNotAllocate(t *testing.T) {
	var departed atomic.Uint64
	s := &webSession{outbox: newOutbox(&departed)}
	payload := make([]byte, 200)
	oneTick := func() {
		must(t, s.Send(Datagram, payload))
		must(t, s.Send(Event, payload))
		s.inbox.putDatagram(<-s.outbox.ready)
		departed.Add(1)
		s.backlog.discard(len(s.backlog.peek()))
		must(t, s.Poll(ignore))
	}
	for range maxWaitingDatagrams {
		oneTick()
	}
	if allocs := testing.AllocsPerRun(100, oneTick); allocs != 0 {
		t.Errorf("%v allocations a tick, want none", allocs)
	}
}
