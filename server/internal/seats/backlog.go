package seats

import (
	"time"

	"github.com/hindsight/hindsight/sim"
)

const (
	// minOutage is the shortest silence that is taken for an outage of the link.
	minOutage = 250 * time.Millisecond
	// maxBacklog is the custom events of the longest outage that a connection survives.
	maxBacklog = 10 * maxCustomRate
)

// backlog keeps the rate limit from dropping custom events, which are reliable, when a client
// sent them within the limit and an outage made them arrive together.
type backlog struct {
	lastHeard sim.Tick // 0 before the first message
	events    int      // that may still come beyond the limit
}

// heard notes a message from the client.
func (b *backlog) heard(now sim.Tick, rate sim.Rate) {
	if silence := now - b.lastHeard; b.lastHeard != 0 && silence >= rate.Ticks(minOutage) {
		b.allow(silence, rate)
	}
	b.lastHeard = now
}

// allow makes room for what the client may have sent during some ticks.
func (b *backlog) allow(outage sim.Tick, rate sim.Rate) {
	events := int(outage * maxCustomRate / rate.Ticks(time.Second))
	b.events = min(b.events+events, maxBacklog)
}

// take reports whether one more event may be part of the backlog.
func (b *backlog) take() bool {
	if b.events == 0 {
		return false
	}
	b.events--
	return true
}
