package transport

import (
	"sync"
	"sync/atomic"
	"time"
)

// quic-go queues datagrams while the congestion window is full, never lets them
// expire, and blocks its caller at 32. An outbox refuses datagrams before
// that, at either of these bounds.
const (
	// maxWaitingDatagrams leaves room for speech behind the largest snapshot, a legacy one
	// of 64 units with long ids. Nothing departs during a hold, so all of it must fit.
	maxWaitingDatagrams = 24
	// maxDatagramWait is how long the oldest may have waited. After a loss the
	// window often closes until the next acknowledgement, and to refuse a
	// datagram over so short a wait would turn one loss into two.
	maxDatagramWait = 25 * time.Millisecond
)

// An outbox admits datagrams for sending and follows them until they are in a
// packet.
type outbox struct {
	departed *atomic.Uint64

	mu       sync.Mutex
	admitted uint64
	since    [maxWaitingDatagrams]time.Time // of datagram n at n % len
	frames   []byte                         // of those that have not been taken
	taken    []byte
}

// put admits a copy of payload, or returns false if it would go stale.
func (o *outbox) put(now time.Time, payload []byte) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	oldest := o.departed.Load()
	waiting := o.admitted - oldest
	full := waiting >= maxWaitingDatagrams
	stale := waiting > 0 && now.Sub(o.since[oldest%maxWaitingDatagrams]) > maxDatagramWait
	if full || stale {
		return false
	}
	o.since[o.admitted%maxWaitingDatagrams] = now
	o.frames = appendFrame(o.frames, payload)
	o.admitted++
	return true
}

// take returns the frames of the datagrams admitted since the last call. They stay intact
// until the next.
func (o *outbox) take() []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.frames, o.taken = o.taken[:0], o.frames
	return o.taken
}
