package transport

import (
	"sync"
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
// packet. One consumer calls take and departed in turns.
type outbox struct {
	mu       sync.Mutex
	admitted datagramBatch // since the last take
	taken    datagramBatch // and not yet departed
}

// A datagramBatch is datagrams that go to QUIC together.
type datagramBatch struct {
	frames  []byte
	count   int
	largest int       // payload, in bytes
	since   time.Time // when the first was admitted
}

func (b *datagramBatch) stale(now time.Time) bool {
	return b.count > 0 && now.Sub(b.since) > maxDatagramWait
}

// put admits a copy of payload, or returns false if it would go stale.
func (o *outbox) put(now time.Time, payload []byte) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	full := o.admitted.count+o.taken.count >= maxWaitingDatagrams
	if full || o.taken.stale(now) || o.admitted.stale(now) {
		return false
	}
	b := &o.admitted
	if b.count == 0 {
		b.since = now
	}
	b.frames = appendFrame(b.frames, payload)
	b.count++
	b.largest = max(b.largest, len(payload))
	return true
}

// take returns the datagrams admitted since the last call. Their frames stay intact until departed.
func (o *outbox) take() datagramBatch {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.admitted, o.taken = o.taken, o.admitted
	return o.taken
}

// departed notes that the datagrams which were taken wait no longer.
func (o *outbox) departed() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.taken = datagramBatch{frames: o.taken.frames[:0]}
}
