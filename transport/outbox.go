package transport

import (
	"sync"
	"sync/atomic"
	"time"
)

// quic-go queues datagrams while the congestion window is full, never lets them
// expire, and blocks its caller at 32. An outbox refuses datagrams long before
// that, at either of these bounds.
const (
	// maxWaitingDatagrams leaves room for two snapshots in several parts each.
	maxWaitingDatagrams = 8
	// maxDatagramWait is how long the oldest may have waited. After a loss the
	// window often closes until the next acknowledgement, and to refuse a
	// datagram over so short a wait would turn one loss into two.
	maxDatagramWait = 25 * time.Millisecond
)

// An outbox admits datagrams for sending and follows them until they are in a
// packet.
type outbox struct {
	// ready holds admitted datagrams, in order, for the goroutine that gives
	// them to QUIC. Each stays intact until it has departed.
	ready    chan []byte
	departed *atomic.Uint64

	mu       sync.Mutex
	admitted uint64
	slots    [maxWaitingDatagrams]outboxSlot // datagram n is in slot n % len
}

type outboxSlot struct {
	since   time.Time
	payload []byte
}

func newOutbox(departed *atomic.Uint64) *outbox {
	return &outbox{ready: make(chan []byte, maxWaitingDatagrams), departed: departed}
}

// put admits a copy of payload, or returns false if it would go stale.
func (o *outbox) put(now time.Time, payload []byte) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	oldest := o.departed.Load()
	waiting := o.admitted - oldest
	if waiting >= maxWaitingDatagrams || waiting > 0 && now.Sub(o.slot(oldest).since) > maxDatagramWait {
		return false
	}
	slot := o.slot(o.admitted)
	slot.since, slot.payload = now, append(slot.payload[:0], payload...)
	o.admitted++
	o.ready <- slot.payload // has room for all that may wait
	return true
}

func (o *outbox) slot(n uint64) *outboxSlot { return &o.slots[n%maxWaitingDatagrams] }
