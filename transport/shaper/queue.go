// Package shaper imitates a network path, as package link describes one.
//
// A [Queue] is one direction of a path, with time as an argument. [Shape] puts
// two of them around a socket, and a [Shaper] does so for chosen peers of one.
// A [Stream] delays TCP.
package shaper

import (
	"slices"
	"sort"
	"time"

	"github.com/hindsight/hindsight/transport/link"
)

// maxInFlight bounds the packets in one direction. Like a router, a full queue
// drops the newest.
const maxInFlight = 4096

// A Queue is one direction of a path. It has no clock: times are durations
// since any fixed moment. It is not safe for concurrent use.
type Queue[T any] struct {
	direction *direction
	inFlight  []delayedPacket[T] // by arrival, and then in the order sent

	lastReliable time.Duration // when the latest packet of PushReliable arrives
}

type delayedPacket[T any] struct {
	arrival time.Duration
	packet  T
}

// NewQueue returns an empty queue. Queues with equal conditions treat their packets alike.
func NewQueue[T any](c link.Conditions) *Queue[T] { return &Queue[T]{direction: outward(c)} }

// NewReturnQueue returns the other direction of the path that [NewQueue] makes of the same conditions.
// Given the same clock, the two stall, queue and change their route together. They lose different packets.
func NewReturnQueue[T any](c link.Conditions) *Queue[T] { return &Queue[T]{direction: inward(c)} }

// Push sends a packet at the time now. A duplicate is the same value again, not
// a deep copy.
func (q *Queue[T]) Push(now time.Duration, packet T) { q.pushAlong(q.direction, now, packet) }

// pushAlong is Push for a queue that holds the packets of several paths.
func (q *Queue[T]) pushAlong(d *direction, now time.Duration, packet T) {
	if d.loses(now) {
		return
	}
	q.schedule(d, now, packet)
	if d.duplicates() {
		q.schedule(d, now, packet)
	}
}

// Pop returns the next packet that has arrived by the time now, if there is one.
func (q *Queue[T]) Pop(now time.Duration) (packet T, ok bool) {
	if arrival, ok := q.NextArrival(); !ok || arrival > now {
		return packet, false
	}
	packet = q.inFlight[0].packet
	q.inFlight = slices.Delete(q.inFlight, 0, 1)
	return packet, true
}

// NextArrival returns when the next packet arrives, if one is on its way.
func (q *Queue[T]) NextArrival() (time.Duration, bool) {
	if len(q.inFlight) == 0 {
		return 0, false
	}
	return q.inFlight[0].arrival, true
}

func (q *Queue[T]) schedule(d *direction, now time.Duration, packet T) {
	if len(q.inFlight) == maxInFlight {
		return
	}
	q.insert(d.arrival(now), packet)
}

func (q *Queue[T]) insert(arrival time.Duration, packet T) {
	i := sort.Search(len(q.inFlight), func(i int) bool { return q.inFlight[i].arrival > arrival })
	q.inFlight = slices.Insert(q.inFlight, i, delayedPacket[T]{arrival, packet})
}
