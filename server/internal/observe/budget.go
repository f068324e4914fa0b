package observe

import (
	"hash/maphash"
	"net/netip"
	"sync"

	"github.com/rs/zerolog"
	"golang.org/x/time/rate"

	"github.com/hindsight/hindsight/server/internal/limit"
)

// What one address can add to the log: enough for a full room to join and leave at once,
// and then a trickle.
const (
	logBurst = 200
	logRate  = 0.5 // lines a second
)

// logBudget keeps clients from flooding the log. Addresses share a fixed number of
// buckets, which also bounds what all of them together can write.
type logBudget struct {
	mu      sync.Mutex
	seed    maphash.Seed
	buckets [128]struct {
		lines   *rate.Limiter
		skipped int
	}
}

// Limited starts a line that a peer has caused, as in l.Limited(peer, l.Warn), and adds its address.
// It returns nil, which logs nothing, if the peer has caused too many. The peer's next line says
// how many were left out.
func (l *Log) Limited(peer netip.Addr, start func() *zerolog.Event) *zerolog.Event {
	b := &l.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	hash := maphash.Comparable(b.seed, limit.Subnet(peer))
	bucket := &b.buckets[hash%uint64(len(b.buckets))]
	if bucket.lines == nil {
		bucket.lines = rate.NewLimiter(logRate, logBurst)
	}
	if !bucket.lines.Allow() {
		bucket.skipped++
		return nil
	}
	line := start()
	if peer.IsValid() && !peer.IsUnspecified() {
		line.Stringer("address", peer)
	}
	if bucket.skipped > 0 && line.Enabled() {
		line.Int("lines_skipped", bucket.skipped)
		bucket.skipped = 0
	}
	return line
}
