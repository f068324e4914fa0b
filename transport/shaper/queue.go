// Package shaper imitates a network path: delay, jitter, loss and duplication.
//
// A [Queue] is one direction of a path, with time as an argument. [Shape] puts
// two of them around a socket, and a [Shaper] does so for chosen peers of one.
// A [Stream] delays TCP.
package shaper

import (
	"math/rand/v2"
	"slices"
	"sort"
	"time"

	"github.com/hindsight/hindsight/transport/link"
)

// maxInFlight bounds the packets in one direction. Like a router, a full queue
// drops the newest.
const maxInFlight = 4096

func perfect(c link.Conditions) bool { return c == link.Conditions{Seed: c.Seed} }

// delayOf draws the time that one packet takes in one direction.
func delayOf(c link.Conditions, random *rand.Rand) time.Duration {
	if c.Jitter <= 0 {
		return c.RTT / 2
	}
	return c.RTT/2 + time.Duration(random.Int64N(int64(c.Jitter)))
}

// A Queue is one direction of a path. It has no clock: times are durations
// since any fixed moment. It is not safe for concurrent use.
type Queue[T any] struct {
	conditions link.Conditions
	random     *rand.Rand
	inFlight   []delayedPacket[T] // by arrival, and then in the order sent
}

type delayedPacket[T any] struct {
	arrival time.Duration
	packet  T
}

// NewQueue returns an empty queue. Queues with equal conditions treat their
// packets alike, so give each direction its own seed.
func NewQueue[T any](c link.Conditions) *Queue[T] {
	return &Queue[T]{conditions: c, random: rand.New(rand.NewPCG(c.Seed, 0))}
}

// Push sends a packet at the time now. A duplicate is the same value again, not
// a deep copy.
func (q *Queue[T]) Push(now time.Duration, packet T) {
	if q.random.Float64() < q.conditions.Loss {
		return
	}
	q.schedule(now, packet)
	if q.random.Float64() < q.conditions.Duplicate {
		q.schedule(now, packet)
	}
}

// Pop returns the next packet that has arrived by the time now, if there is one.
func (q *Queue[T]) Pop(now time.Duration) (packet T, ok bool) {
	if arrival, ok := q.nextArrival(); !ok || arrival > now {
		return packet, false
	}
	packet = q.inFlight[0].packet
	q.inFlight = slices.Delete(q.inFlight, 0, 1)
	return packet, true
}

func (q *Queue[T]) nextArrival() (time.Duration, bool) {
	if len(q.inFlight) == 0 {
		return 0, false
	}
	return q.inFlight[0].arrival, true
}

func (q *Queue[T]) schedule(now time.Duration, packet T) {
	if len(q.inFlight) == maxInFlight {
		return
	}
	arrival := now + delayOf(q.conditions, q.random)
	i := sort.Search(len(q.inFlight), func(i int) bool { return q.inFlight[i].arrival > arrival })
	q.inFlight = slices.Insert(q.inFlight, i, delayedPacket[T]{arrival, packet})
}
