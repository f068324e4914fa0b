// Package link describes a network path: its delay, jitter and loss, and the stalls, queues and changes of route
// that come and go on it. A client or a benchmark that is given its [Conditions] plays as if over such a path.
package link

import "time"

// Conditions describes a path. The zero value is a perfect one.
type Conditions struct {
	// RTT is the least round-trip time. Each direction takes half of it.
	RTT time.Duration
	// Jitter is the most extra delay in each direction. Every packet draws its
	// own, uniformly, so packets overtake each other.
	Jitter time.Duration
	// Loss is the share of packets dropped in each direction, 0 to 1.
	Loss float64
	// LossRun is how many packets in a row are lost. It leaves the share as it is.
	// Without it, each packet is lost or not by itself. A pause of over 150 ms between packets ends a run.
	LossRun Run
	// Duplicate is the share of surviving packets that arrive twice, 0 to 1.
	Duplicate float64

	Stall   Stall
	Queue   Queue
	Reroute Reroute

	// Seed decides which packets meet which fate, and when the path stalls, queues and changes its route.
	Seed uint64
}

// A Run is a number of packets, drawn uniformly from Min to Max.
type Run struct{ Min, Max int }

// A Stall holds the packets of both directions, and then releases them at once and in order. None is lost.
type Stall struct {
	// Min and Max bound its length, which is drawn uniformly.
	Min, Max time.Duration
	// Every is the mean time from one stall to the next. Zero means [DefaultStallEvery].
	Every time.Duration
}

// A Queue is a router's buffer that other traffic fills. It is empty for half of the time,
// fills for a third, and drains for a sixth. It keeps packets in order.
type Queue struct {
	// Delay is what it adds to the round trip when it is full, half in each direction.
	Delay time.Duration
	// Every is the mean time from one filling to the next. Zero means [DefaultQueueEvery].
	// A queue cannot drain faster than time passes, so less than four times Delay counts as that.
	Every time.Duration
}

// A Reroute moves the path to a longer route in one step, and later back. On the way back, packets overtake those before them.
type Reroute struct {
	// Delay is what the longer route adds to the round trip, half in each direction.
	Delay time.Duration
	// Every is the mean time from one change to the next. Zero means [DefaultRerouteEvery].
	Every time.Duration
}

// How often a path stalls, queues and changes its route, unless its conditions say.
const (
	DefaultStallEvery   = 3 * time.Second
	DefaultQueueEvery   = 10 * time.Second
	DefaultRerouteEvery = 20 * time.Second
)

// Delays reports whether the path ever delays a packet.
func (c Conditions) Delays() bool {
	return max(c.RTT, c.Jitter, c.Stall.Min, c.Stall.Max, c.Queue.Delay, c.Reroute.Delay) > 0
}

// Perfect reports whether the path delivers every packet once, and at once.
func (c Conditions) Perfect() bool { return !c.Delays() && c.Loss <= 0 && c.Duplicate <= 0 }
