package shaper

import "time"

const (
	// ackDelay is how long a receiver may keep back an acknowledgement, which a sender allows for before it sends again.
	ackDelay = 25 * time.Millisecond
	// maxResends bounds how often one packet is lost, so that even a path that loses everything delivers in the end.
	maxResends = 32
)

// PushReliable is [Queue.Push] for a packet of a reliable stream. Such packets arrive once and in order: each loss
// delays one by a round trip and more, and those behind it wait. It reports false if the queue is full.
func (q *Queue[T]) PushReliable(now time.Duration, packet T) bool {
	if len(q.inFlight) == maxInFlight {
		return false
	}
	d := q.direction
	arrival := d.arrival(now)
	for resends := 0; resends < maxResends && d.loses(now); resends++ {
		arrival += d.conditions.RTT + 2*d.conditions.Jitter + ackDelay
	}
	q.lastReliable = max(q.lastReliable, arrival)
	q.insert(q.lastReliable, packet)
	return true
}
